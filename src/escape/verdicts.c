/* From the traced heap to verdicts.
 *
 * An object outlives a frame only if it can be reached from everywhere, from the frame's result, or
 * from something that the frame was given. If it outlives a block, or a method that is inlined, the
 * same is asked of every caller. */
#include "escape/verdicts.h"

#include "escape/causes.h"
#include "foreign/hidden.h"

#include <stdlib.h>

/* Who holds what */

/* A closure holds self, and the variables that it names. */
static void hold_captured(Tracer *t, Object *closure) {
  Activation *maker = closure->birth.activation;
  Event event = {closure->birth, WAY_CAPTURED, symbol_of(t->world->symbols, "self")};
  heap_hold(t, closure, maker->parameters[0].set, event);
  VEC_EACH (upvar, outline_of(&t->analysis->outlines, closure->block)->upvars) {
    const Activation *owner = activation_outer(maker, upvar->level - 1U);
    if (!owner || upvar->reg >= owner->irep->local_count) continue;
    event.name = owner->irep->local_names ? owner->irep->local_names[upvar->reg] : NULL;
    heap_hold(t, closure, owner->variables[upvar->reg].set, event);
  }
}

static void add_reach(Arena *arena, Reaches *reaches, Reach reach) {
  if (reach.inner && reach.holder == reaches->nearest_first.items[0]->holder && !reaches->cycle)
    reaches->cycle = arena_copy(arena, &reach, sizeof reach);
  if (map_get(&reaches->by_object, reach.holder->id)) return;
  const Reach *copy = arena_copy(arena, &reach, sizeof reach);
  map_put(arena, &reaches->by_object, reach.holder->id, copy);
  VEC_PUSH(arena, reaches->nearest_first, copy);
}

/* Stops at the first holder that can be reached from everywhere, and returns it. */
static const Reach *find_reaches(Arena *arena, Reaches *reaches, Object *object) {
  add_reach(arena, reaches, (Reach){object});
  for (uint32_t i = 0; i < reaches->nearest_first.count; i++) {
    const Reach *inner = reaches->nearest_first.items[i];
    if (inner->holder->exit.way) return inner;
    VEC_EACH (hold, inner->holder->holds)
      add_reach(arena, reaches, (Reach){hold->holder, &hold->event, inner});
  }
  return NULL;
}

/* Frames */

typedef struct Trial {
  Tracer *t;
  Verdict *verdict;
  const Irep *home; /* the method or body that has the site */
  Reaches reaches;
  Map visited;
  Route route;
} Trial;

/* An object that a frame is given is older than those that it makes, so only its contents count. */
static const Reach *reach_from(const Trial *trial, const Cell *cell, bool is_given) {
  SET_EACH(object, cell->set) {
    const Reach *reach = map_get(&trial->reaches.by_object, (*object)->id);
    if (reach && is_given && !reach->inner) reach = trial->reaches.cycle;
    if (reach) return reach;
  }
  return NULL;
}

static const Reach *reach_from_operands(const Trial *trial, const Activation *frame) {
  const Reach *reach = NULL;
  for (uint32_t reg = 0; !reach && reg < parameters_block_register(&frame->irep->parameters); reg++)
    reach = reach_from(trial, &frame->parameters[reg], true);
  return reach;
}

static const Reach *reach_from_blocks(const Trial *trial, const Activation *frame) {
  const Cell *block = &frame->parameters[parameters_block_register(&frame->irep->parameters)];
  const Reach *reach = reach_from(trial, block, true);
  if (reach || !frame->closure) return reach;
  return reach_from(trial, &(Cell){frame->closure->alone}, true);
}

static const Reach *reach_from_result(const Trial *trial, const Activation *frame) {
  /* Nothing gets the value of a file. */
  return frame->irep->kind == IREP_FILE ? NULL : reach_from(trial, &frame->result, false);
}

/* A block, and whatever stands between it and its method, count as part of that method. The method
 * counts as part of its caller if the builder has made it so, and it stores the object in nothing
 * that it was given but the instance that it constructs. */
static bool may_ascend(const Trial *trial, const Activation *frame, bool is_home_or_above,
                       bool is_in_operand) {
  if (frame->is_open || !frame->callers.count) return false;
  if (frame->closure || frame->irep->is_core || !is_home_or_above) return true;
  return trial->verdict->removal >= REMOVAL_SOMETIMES &&
         (!is_in_operand || symbol_is(frame->method->name, "initialize"));
}

static void add_frame(Trial *trial, const Irep *irep) {
  VEC_EACH (known, trial->verdict->frames)
    if (*known == irep) return;
  VEC_PUSH(trial->t->arena, trial->verdict->frames, irep);
}

static bool is_confined_by(Trial *trial, Activation *frame, bool is_home_or_above) {
  is_home_or_above |= frame->irep == trial->home;
  uint64_t key = map_pair(frame->id, is_home_or_above);
  if (map_get(&trial->visited, key)) return true;
  map_put(trial->t->scratch, &trial->visited, key, frame);

  /* A break or return passes the callers by, and lands in the frame that made the block. */
  bool is_thrown = reach_from(trial, &frame->thrown, false);
  if (is_thrown && !is_confined_by(trial, activation_outer(frame, 1), is_home_or_above))
    return false;
  const Reach *operand = reach_from_operands(trial, frame);
  const Reach *given = operand ? operand : reach_from_blocks(trial, frame);
  const Reach *returned = reach_from_result(trial, frame);
  if (!given && !returned) {
    if (!is_thrown) add_frame(trial, frame->irep);
    return true;
  }
  if (!may_ascend(trial, frame, is_home_or_above, operand != NULL)) {
    Event exit = {{frame, frame->returned_at}, WAY_RETURNED};
    trial->route = given ? (Route){given} : (Route){returned, exit};
    return false;
  }
  VEC_EACH (caller, frame->callers)
    if (!is_confined_by(trial, caller->activation, is_home_or_above)) return false;
  return true;
}

static void try_object(Tracer *t, Verdict *verdict, Activation *frame, Object *object) {
  Trial trial = {t, verdict, home_of(verdict->site.irep)};
  const Reach *public = find_reaches(t->scratch, &trial.reaches, object);
  if (public) trial.route = (Route){public, public->holder->exit};
  if (public || !is_confined_by(&trial, frame, false))
    route_explain(t, verdict, &trial.reaches, trial.route);
}

/* Sites */

static void add_class(Tracer *t, Verdict *verdict, const Object *object) {
  if (!object->is_exact || !is_first_time(t, object->class, site_key(verdict->site))) return;
  verdict->classes = verdict->classes
                         ? arena_printf(t->arena, "%s,%s", verdict->classes, object->class->path)
                         : object->class->path;
}

/* What may reach any object, or redefine any method, spoils every proof that is left. */
static void allow_for_reflection(Tracer *t, Verdict *verdict) {
  const Survey *survey = t->survey;
  if (!survey->reflector && !hidden_may_reflect(world_hidden(t->world))) return;
  verdict->way = WAY_REFLECTION;
  Location site = survey->reflection;
  const char *means = survey->reflector ? survey->reflector->text : "foreign code";
  Step step = {.text = arena_printf(t->arena, "it %s", way_text(t->arena, WAY_REFLECTION, means))};
  if (site.irep) step = step_at(t->world, site, step.text);
  VEC_PUSH(t->arena, verdict->steps, step);
  if (!survey->reflector) verdict->cause = cause_of_reflection(t->world);
}

/* A site that is never reached makes nothing, and so is confined. */
static void judge(Tracer *t, Verdict *verdict) {
  static const MakingList NONE;
  const MakingList *found = map_get(&t->makings_by_site, site_key(verdict->site));
  MakingList makings = found ? *found : NONE;
  VEC_EACH (making, makings) {
    SET_EACH(object, (*making)->made.set) {
      add_class(t, verdict, *object);
      if (!verdict->way && (*object)->birth.activation)
        try_object(t, verdict, (*making)->at.activation, *object);
    }
  }
  VEC_EACH (making, makings)
    if (!verdict->way && (*making)->failure.way)
      route_explain(t, verdict, NULL, (Route){NULL, (*making)->failure});
  if (!verdict->way) allow_for_reflection(t, verdict);
  if (verdict->way) verdict->frames.count = 0;
}

static void judge_irep(Tracer *t, uint32_t number, Verdicts *verdicts) {
  const Irep *irep = t->survey->ireps.items[number], *home = home_of(irep);
  for (Location site = {irep, 0}; site.index < irep->code.count; site.index++) {
    if (!site_kind(site)) continue;
    Verdict verdict = {.site = site,
                       .irep_number = number,
                       .path = step_at(t->world, site, NULL).path,
                       .method = world_irep_name(t->world, home),
                       .is_in_method = home->kind == IREP_METHOD,
                       .removal = removal_of(t->removals, site)};
    judge(t, &verdict);
    VEC_PUSH(t->arena, *verdicts, verdict);
    arena_free(t->scratch);
  }
}

static int by_line(const void *first, const void *second) {
  const Verdict *one = first, *other = second;
  uint32_t line = site_instruction(one->site)->line,
           other_line = site_instruction(other->site)->line;
  if (line != other_line) return line < other_line ? -1 : 1;
  if (one->irep_number != other->irep_number) return one->irep_number < other->irep_number ? -1 : 1;
  return one->site.index < other->site.index ? -1 : 1;
}

Verdicts escape_judge(Analysis *analysis, const Removals *removals, bool names_only) {
  World *world = analysis->world;
  Arena *arena = analysis->arena, scratch = {0};
  Tracer t = {.arena = arena,
              .scratch = &scratch,
              .world = world,
              .analysis = analysis,
              .survey = survey_program(arena, world),
              .removals = removals,
              .names_only = names_only,
              .activations = NEW_ARRAY(arena, ActivationList, world->ireps.count),
              .is_class_open = NEW_ARRAY(arena, bool, world->classes.count)};
  heap_init(&t);
  trace_program(&t);
  VEC_EACH (object, t.objects)
    if ((*object)->block) hold_captured(&t, *object);

  Verdicts verdicts = {0};
  uint32_t start_of_file = 0;
  for (uint32_t i = 0; i < t.survey->ireps.count; i++) {
    judge_irep(&t, i, &verdicts);
    if (i + 1 < t.survey->ireps.count && t.survey->ireps.items[i + 1]->parent) continue;
    if (verdicts.count > start_of_file)
      qsort(verdicts.items + start_of_file, verdicts.count - start_of_file, sizeof(Verdict),
            by_line);
    start_of_file = verdicts.count;
  }
  arena_free(&scratch);
  return verdicts;
}
