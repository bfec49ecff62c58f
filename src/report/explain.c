#include "report/explain.h"

#include <stdlib.h>

const char *explain_note_word(NoteKind kind) {
  static const char *const WORDS[NOTE_KIND_COUNT] = {
      [NOTE_INLINED] = "inlined",        [NOTE_DIRECT] = "direct", [NOTE_GUARDED] = "guarded",
      [NOTE_ALLOCATED] = "allocated",    [NOTE_BOXED] = "boxed",   [NOTE_DYNAMIC] = "dynamic",
      [NOTE_INTERPRETED] = "interpreted"};
  return WORDS[kind];
}

/* NULL for an irep of the core library. */
static const ProgramFile *file_of(const Map *files_by_root, const Irep *irep) {
  while (irep->parent)
    irep = irep->parent;
  return map_get(files_by_root, irep->id);
}

#define ORDER(first, second) (((first) > (second)) - ((first) < (second)))

static int compare_findings(const void *first, const void *second) {
  const Finding *one = first, *other = second;
  if (one->file != other->file) return ORDER(one->file->index, other->file->index);
  if (one->line != other->line) return ORDER(one->line, other->line);
  if (!one->body != !other->body) return one->body ? -1 : 1;
  return one->body ? ORDER(one->body, other->body) : ORDER(one->note, other->note);
}

Explanation explain_gather(Arena *arena, const Program *program, const Compilation *compilation) {
  Map files = {0};
  VEC_EACH (file, program->files)
    map_put(arena, &files, (*file)->irep->id, *file);

  Explanation result = {0};
  VEC_EACH (body, compilation->methods) {
    const ProgramFile *file = file_of(&files, body->irep);
    if (!file) continue;
    VEC_PUSH(arena, result.findings, (Finding){file, body->irep->line, .body = body});
    Tally *tally = body->irep->kind == IREP_METHOD ? &result.methods : &result.other_bodies;
    tally->compiled += body->compiled;
    tally->total++;
  }
  VEC_EACH (note, compilation->notes) {
    const ProgramFile *file = file_of(&files, note->irep);
    if (!file) continue;
    uint32_t line = note->irep->code.items[note->index].line;
    VEC_PUSH(arena, result.findings, (Finding){file, line, .note = note});
    result.notes_by_kind[note->kind]++;
  }
  if (result.findings.count)
    qsort(result.findings.items, result.findings.count, sizeof(Finding), compare_findings);
  return result;
}
