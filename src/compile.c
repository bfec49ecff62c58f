/* The pipeline: inference over the whole program, then each unit through the passes to C. */
#include "compile.h"

#include "build/build.h"
#include "emit/emit.h"
#include "passes/passes.h"

#include <stdlib.h>
#include <string.h>

#define PASSES(X) X(simplify) X(boxing) X(reuse) X(prune) X(polls) X(roots)

#define X(name) #name,
const char *const COMPILE_PASS_NAMES[] = {"build", PASSES(X) NULL};
#undef X

#define X(name) pass_##name,
static void (*const RUN_PASS[])(Function *) = {ir_order_blocks, PASSES(X)};
#undef X

static void run_passes(Function *function, const CompileOptions *options) {
  bool is_boxed = false;
  for (size_t i = 0; i < COUNT_OF(RUN_PASS); i++) {
    const char *name = COMPILE_PASS_NAMES[i], *wanted = options->print_after;
    if (options->optimize || RUN_PASS[i] != pass_reuse) RUN_PASS[i](function);
    is_boxed |= RUN_PASS[i] == pass_boxing;
    if (wanted && (!strcmp(wanted, name) || !strcmp(wanted, "all")))
      ir_print(options->print_to, function, name);
    const char *fault = options->verify ? ir_verify(function, is_boxed) : NULL;
    if (!fault) continue;
    ir_print(stderr, function, name);
    (void)fprintf(stderr, "bc2c: internal error: after %s, %s\n", name, fault);
    abort();
  }
}

/* What the reports are made from. */
typedef struct Findings {
  bool *has_code; /* by irep id */
  Note **notes;   /* by irep id, then by instruction */
  Removals removals;
} Findings;

static void gather(Arena *arena, Findings *findings, const Function *function) {
  findings->has_code[function->unit->key.irep->id] = true;
  VEC_EACH (irep, function->unit->inlined)
    findings->has_code[(*irep)->id] = true;
  VEC_EACH (remark, function->remarks) {
    Note **notes = &findings->notes[remark->irep->id];
    if (!*notes) *notes = NEW_ARRAY(arena, Note, remark->irep->code.count);
    Note *note = &(*notes)[remark->index];
    if (!note->irep || (int)note->kind < remark->kind)
      *note = (Note){remark->irep, remark->index, (NoteKind)remark->kind, remark->subject,
                     remark->reason};
  }
}

static Refusal refusal_of(const Analysis *analysis, const Irep *irep) {
  Refusal refusal = REFUSAL_RUNS_ONCE;
  VEC_EACH (unit, analysis->units_of[irep->id])
    if ((*unit)->refusal && (*unit)->refusal < refusal) refusal = (*unit)->refusal;
  return refusal;
}

static void report(Compilation *compilation, const Analysis *analysis, const Findings *findings,
                   const Irep *irep) {
  Arena *arena = analysis->arena;
  Refusal refusal = findings->has_code[irep->id] ? REFUSAL_NONE : refusal_of(analysis, irep);
  VEC_PUSH(arena, compilation->methods,
           (MethodReport){irep, world_irep_name(analysis->world, irep), !refusal,
                          refusal_word(refusal), refusal_explanation(refusal)});
  const Note *notes = findings->notes[irep->id];
  for (uint32_t i = 0; notes && i < irep->code.count; i++)
    if (notes[i].irep) VEC_PUSH(arena, compilation->notes, notes[i]);
  VEC_EACH (child, irep->children)
    report(compilation, analysis, findings, *child);
}

/* Returns NULL if a build has unsettled inference, which outdates the code. The other units are
 * still built, so that one more round serves for them all. */
static Output *emit_units(Analysis *analysis, const CompileOptions *options, Findings *findings) {
  Arena *arena = analysis->arena;
  Output *output = emit_begin(arena, analysis, options->line_directives);
  *findings = (Findings){NEW_ARRAY(arena, bool, analysis->world->ireps.count),
                         NEW_ARRAY(arena, Note *, analysis->world->ireps.count)};
  for (uint32_t i = 0; i < analysis->units.count; i++) {
    if (!analysis->units.items[i]->is_emitted) continue;
    Arena scratch = {0};
    Function *function = build_unit(&scratch, analysis, analysis->units.items[i]);
    if (!analysis_is_settled(analysis, function->unit)) output = NULL;
    if (output) {
      run_passes(function, options);
      gather(arena, findings, function);
      if (options->judges_escapes) removals_gather(arena, &findings->removals, function);
      emit_function(output, function);
    }
    arena_free(&scratch);
  }
  return output;
}

Compilation *compile_program(World *world, const CompileOptions *options) {
  Arena *arena = world->arena;
  Analysis *analysis = analysis_run(arena, world, options->optimize);
  Findings findings;
  Output *output;
  while (!(output = emit_units(analysis, options, &findings)))
    analysis_settle(analysis);
  Compilation *compilation = NEW(arena, Compilation);
  emit_end(output, options->jobs, compilation);
  VEC_EACH (file, world->program->files)
    if (!(*file)->is_foreign) report(compilation, analysis, &findings, (*file)->irep);
  if (options->judges_escapes)
    compilation->verdicts = escape_judge(analysis, &findings.removals, options->names_only);
  return compilation;
}
