/* The pipeline, from a world to C. */
#ifndef BC2C_COMPILE_H
#define BC2C_COMPILE_H

#include "escape/escape.h"

#include <stdio.h>

typedef struct CompileOptions {
  bool optimize;           /* false for -O0 */
  bool line_directives;    /* -g */
  bool verify;             /* check the IR after each pass */
  const char *print_after; /* a pass name or "all": print the IR to `print_to` after it */
  FILE *print_to;
  bool judges_escapes; /* fill in Compilation.verdicts; the code is the same either way */
  bool names_only;     /* for those, ignore which class owns a hidden definition */
  uint32_t jobs;       /* how many C files can be compiled at once */
} CompileOptions;

typedef struct MethodReport {
  const Irep *irep; /* a method, block, class body or file of the user's */
  const char *name;
  bool compiled;
  const char *reason;      /* if not compiled: a word such as "defines_methods" */
  const char *explanation; /* and a sentence for the user */
} MethodReport;

/* From best to worst. */
typedef enum NoteKind {
  NOTE_INLINED,
  NOTE_DIRECT,
  NOTE_GUARDED,
  NOTE_ALLOCATED,
  NOTE_BOXED,
  NOTE_DYNAMIC,
  NOTE_INTERPRETED
} NoteKind;

/* What became of one instruction: the worst of its compiled copies. */
typedef struct Note {
  const Irep *irep;
  uint32_t index;
  NoteKind kind;
  const char *subject; /* the method called, or the class allocated */
  const char *reason;  /* NULL when there is nothing to improve */
} Note;

typedef struct Compilation {
  VEC(MethodReport) methods; /* in file order */
  VEC(Note) notes;           /* in file order */
  Verdicts verdicts;
  /* C files, each of which includes "bc2c_runtime.h". Linked with the runtime and libmruby, they
   * make the executable. */
  VEC(Bytes) sources;
} Compilation;

/* The names that `print_after` accepts, in order, ending with NULL. */
extern const char *const COMPILE_PASS_NAMES[];

/* Cannot fail: what it cannot compile is left to the interpreter. */
Compilation *compile_program(World *world, const CompileOptions *options);

#endif
