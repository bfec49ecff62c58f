/* The fixed point: which units there are, in which order they are built, and which get code. */
#include "analysis/analysis.h"

#include "build/build.h"

/* Methods that mruby's C code calls by name. */
static const char *const CALLBACKS[] = {
    "==",   "eql?",    "hash",    "<=>",           "to_s",           "inspect",
    "to_a", "to_proc", "message", "exception",     "method_missing", "respond_to_missing?",
    "succ", "default", "coerce",  "const_missing", "initialize_copy"};

static bool is_own(const Analysis *analysis, const Irep *irep) {
  if (!irep || irep->is_core) return false;
  while (irep->parent)
    irep = irep->parent;
  VEC_EACH (file, analysis->world->program->files)
    if ((*file)->irep == irep) return !(*file)->is_foreign;
  return false;
}

static void build_queued_units(Analysis *analysis) {
  while (analysis->queue.count) {
    UnitList round = analysis->queue;
    analysis->queue = (UnitList){0};
    /* Latest first: callees were queued after their callers. */
    for (uint32_t i = round.count; i-- > 0;) {
      Arena scratch = {0};
      round.items[i]->is_queued = false;
      build_unit(&scratch, analysis, round.items[i]);
      arena_free(&scratch);
    }
  }
}

static void reach_fixed_point(Analysis *analysis) {
  build_queued_units(analysis);
  for (uint32_t i = 0; i < analysis->awaited.count; i++) {
    Fact *fact = analysis->awaited.items[i];
    if (fact->type && !(fact->is_doubted && fact->type == analysis->types.nil)) continue;
    fact_add(analysis, fact, analysis->types.any);
    build_queued_units(analysis);
  }
  analysis->awaited.count = 0;
}

static void start_body(Analysis *analysis, const Irep *irep, uint32_t start, const Type *locals) {
  Types *types = &analysis->types;
  Class *self =
      irep->kind == IREP_FILE ? analysis->world->main : world_body_class(analysis->world, irep);
  if (self && irep->kind != IREP_FILE) self = self->singleton;
  Unit *unit = analysis_segment(analysis, irep, start);
  VEC_EACH (parameter, unit->key.parameters) {
    const Type *self_type = self ? type_of_class(types, self) : types->any;
    if (!parameter->fact.type)
      fact_add(analysis, &parameter->fact, parameter->reg == 0 ? self_type : locals);
  }
}

static void expose_callbacks(Analysis *analysis) {
  World *world = analysis->world;
  for (size_t i = 0; i < COUNT_OF(CALLBACKS); i++) {
    MethodList methods = world_methods_named(world, symbol_of(world->symbols, CALLBACKS[i]));
    VEC_EACH (method, methods)
      if ((*method)->irep) analysis_expose(analysis, (*method)->irep);
  }
  /* `raise Error, message` and a Struct's `new` call initialize from C. */
  MethodList constructors = world_methods_named(world, symbol_of(world->symbols, "initialize"));
  VEC_EACH (method, constructors) {
    InstanceKind instances = (*method)->owner->instances;
    if ((*method)->irep && (instances == INSTANCE_EXCEPTION || instances == INSTANCE_STRUCT))
      analysis_expose(analysis, (*method)->irep);
  }
}

static void reach(Unit *root, Arena *arena) {
  UnitList pending = {0};
  VEC_PUSH(arena, pending, root);
  while (pending.count) {
    Unit *unit = pending.items[--pending.count];
    if (unit->is_reached) continue;
    unit->is_reached = true;
    VEC_EACH (callee, unit->callees)
      VEC_PUSH(arena, pending, *callee);
  }
}

/* The interpreter runs core methods itself, so core units get code only for compiled callers. */
static void emit_with_callees(Unit *root, Arena *arena, bool *is_covered) {
  UnitList pending = {0};
  VEC_PUSH(arena, pending, root);
  while (pending.count) {
    Unit *unit = pending.items[--pending.count];
    if (unit->is_emitted || unit->refusal) continue;
    unit->is_emitted = true;
    is_covered[unit->key.irep->id] = true;
    VEC_EACH (irep, unit->inlined)
      is_covered[(*irep)->id] = true;
    VEC_EACH (callee, unit->needed)
      VEC_PUSH(arena, pending, *callee);
  }
}

/* Returns, by irep id, whether any code was chosen for it. */
static bool *choose_emitted_units(Analysis *analysis, Arena *scratch, bool with_guesses) {
  bool *is_covered = NEW_ARRAY(scratch, bool, analysis->world->ireps.count);
  VEC_EACH (unit, analysis->units)
    (*unit)->is_reached = (*unit)->is_emitted = false;
  VEC_EACH (unit, analysis->units)
    if ((*unit)->key.kind != UNIT_DIRECT && (with_guesses || !(*unit)->is_guess))
      reach(*unit, scratch);
  VEC_EACH (unit, analysis->units)
    if ((*unit)->is_reached && !(*unit)->key.irep->is_core)
      emit_with_callees(*unit, scratch, is_covered);
  return is_covered;
}

typedef enum Visit { UNVISITED, VISITING, VISITED } Visit;

static void find_recursion(Analysis *analysis, Unit *unit, Visit *visits) {
  if (visits[unit->id] == VISITING) analysis_note_repeats(analysis, unit);
  if (visits[unit->id] != UNVISITED) return;
  visits[unit->id] = VISITING;
  VEC_EACH (callee, unit->callees)
    find_recursion(analysis, *callee, visits);
  VEC_EACH (irep, unit->sent_to)
    VEC_EACH (callee, analysis->units_of[(*irep)->id])
      find_recursion(analysis, *callee, visits);
  visits[unit->id] = VISITED;
}

/* Returns whether any unit has to be built again, now that it is known to call itself. */
static bool note_recursions(Analysis *analysis) {
  Arena scratch = {0};
  Visit *visits = NEW_ARRAY(&scratch, Visit, analysis->units.count);
  VEC_EACH (unit, analysis->units)
    find_recursion(analysis, *unit, visits);
  arena_free(&scratch);
  return analysis->queue.count != 0;
}

static bool is_reached(const Analysis *analysis, const Irep *irep) {
  VEC_EACH (unit, analysis->units_of[irep->id])
    if ((*unit)->is_reached) return true;
  return false;
}

/* Whether there is reason to think that an irep runs, although no call to it was found. */
static bool may_run_unseen(Analysis *analysis, const Irep *irep) {
  Fact *self = analysis_fact(analysis, FACT_ARGUMENT, irep->id, 0, 0);
  if (self->type) return true;
  if (irep->kind == IREP_BLOCK) return false;
  const Method *method = world_method_of(analysis->world, irep);
  return !method || world_mentions(analysis->world, method->name) ||
         (analysis->has_computed_send && world_may_spell(analysis->world, method->name));
}

/* The rounds in which ireps without code get entries. */
typedef enum Cover {
  COVER_BY_GUESS, /* before variables are given up on, since these may be what assigns them */
  COVER_UNCALLED,
  COVER_LIKELY,
  COVER_ALL
} Cover;

/* Gives an entry unit to each irep that has no code yet, outermost first, since that may inline
 * the rest. Returns whether there was one. */
static bool cover_the_rest(Analysis *analysis, Cover round) {
  Arena scratch = {0};
  const bool *is_covered = choose_emitted_units(analysis, &scratch, round == COVER_BY_GUESS);
  bool *is_new = NEW_ARRAY(&scratch, bool, analysis->world->ireps.count), any = false;
  VEC_EACH (each, analysis->world->ireps) {
    const Irep *irep = *each;
    if (!irep || !analysis->is_own[irep->id] ||
        (irep->kind != IREP_METHOD && irep->kind != IREP_BLOCK))
      continue;
    if (irep->kind == IREP_BLOCK && is_new[irep->parent->id]) is_new[irep->id] = true;
    if (is_new[irep->id] || is_covered[irep->id] || analysis->is_exposed[irep->id] ||
        is_reached(analysis, irep))
      continue;
    bool is_idle = !may_run_unseen(analysis, irep);
    bool is_called = analysis_fact(analysis, FACT_ARGUMENT, irep->id, 0, 0)->type != NULL;
    if ((is_idle && round != COVER_ALL) || (is_called && round == COVER_UNCALLED)) continue;
    if (is_idle)
      analysis_expose_idle(analysis, irep);
    else if (round == COVER_BY_GUESS)
      analysis_guess_entry(analysis, irep);
    else
      analysis_expose_to_calls(analysis, irep, irep->kind == IREP_BLOCK);
    any = is_new[irep->id] = true;
  }
  arena_free(&scratch);
  return any;
}

/* A segment that inference never came to may still run, after a call that was expected to raise. */
static void start_missed_segments(Analysis *analysis, const Irep *irep) {
  for (uint32_t index = 0; index < irep->code.count; index++)
    if (outline_starts_segment(&analysis->outlines, irep, index))
      start_body(analysis, irep, index, analysis->types.any);
}

void analysis_settle(Analysis *analysis) {
  do
    reach_fixed_point(analysis);
  while (note_recursions(analysis) || cover_the_rest(analysis, COVER_UNCALLED) ||
         cover_the_rest(analysis, COVER_LIKELY) || cover_the_rest(analysis, COVER_ALL));
}

bool analysis_is_settled(const Analysis *analysis, const Unit *rebuilt) {
  VEC_EACH (callee, rebuilt->needed)
    if (!(*callee)->is_emitted) return false;
  return !analysis->queue.count;
}

Analysis *analysis_run(Arena *arena, World *world, bool optimize) {
  Analysis *analysis = NEW(arena, Analysis);
  *analysis = (Analysis){.arena = arena,
                         .world = world,
                         .optimize = optimize,
                         .core = core_methods_for(world),
                         .units_of = NEW_ARRAY(arena, UnitList, world->ireps.count),
                         .may_repeat = NEW_ARRAY(arena, bool, world->ireps.count),
                         .is_exposed = NEW_ARRAY(arena, bool, world->ireps.count)};
  types_init(&analysis->types, arena, world);
  outlines_init(&analysis->outlines, arena, world);

  analysis->is_own = NEW_ARRAY(arena, bool, world->ireps.count);
  VEC(const Irep *) bodies = {0};
  VEC_EACH (irep, world->ireps) {
    if (!is_own(analysis, *irep)) continue;
    analysis->is_own[(*irep)->id] = true;
    if ((*irep)->kind == IREP_FILE || (*irep)->kind == IREP_CLASS_BODY)
      VEC_PUSH(arena, bodies, *irep);
  }
  VEC_EACH (body, bodies)
    start_body(analysis, *body, 0, analysis->types.nil);
  expose_callbacks(analysis);
  build_queued_units(analysis);
  while (cover_the_rest(analysis, COVER_BY_GUESS))
    build_queued_units(analysis);
  reach_fixed_point(analysis);
  VEC_EACH (body, bodies)
    start_missed_segments(analysis, *body);
  analysis_settle(analysis);
  return analysis;
}
