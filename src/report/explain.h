/* The report of `bc2c explain`: what the compiler decided, placed on the user's lines. */
#ifndef BC2C_REPORT_EXPLAIN_H
#define BC2C_REPORT_EXPLAIN_H

#include "compile.h"

/* One decision. Either `body` or `note` is set. */
typedef struct Finding {
  const ProgramFile *file;
  uint32_t line; /* 0 without debug information */
  const MethodReport *body;
  const Note *note;
} Finding;

typedef struct Tally {
  uint32_t compiled, total;
} Tally;

enum { NOTE_KIND_COUNT = NOTE_INTERPRETED + 1 };

typedef struct Explanation {
  VEC(Finding) findings; /* by file and line; on one line, bodies come before notes */
  Tally methods, other_bodies;
  uint32_t notes_by_kind[NOTE_KIND_COUNT];
} Explanation;

Explanation explain_gather(Arena *arena, const Program *program, const Compilation *compilation);
const char *explain_note_word(NoteKind kind);

/* Leaves out the notes with nothing to improve, which the summary only counts. */
void explain_print_text(const Explanation *explanation, FILE *out);
void explain_print_json(const Explanation *explanation, FILE *out);

#endif
