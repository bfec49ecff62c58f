/* Facts and units, and the queue of units that a grown fact has outdated. */
#include "analysis/analysis.h"

#include "bytecode/hooks.h"

/* Specialisation of one irep stops here; further callers go through its entry unit. */
enum { MOST_UNITS_OF_IREP = 48, MOST_UNITS_OF_CORE_IREP = 400, MOST_ENTRIES = 3 };

static void enqueue(Analysis *analysis, Unit *unit) {
  if (unit->is_queued) return;
  unit->is_queued = true;
  VEC_PUSH(analysis->arena, analysis->queue, unit);
}

Fact *analysis_fact(Analysis *analysis, FactKind kind, uint32_t owner, uint32_t member,
                    uint64_t context) {
  uint64_t key = map_mix(map_pair(owner, member), context + kind);
  Fact *fact = map_get(&analysis->facts, key);
  if (fact) return fact;
  fact = NEW(analysis->arena, Fact);
  map_put(analysis->arena, &analysis->facts, key, fact);
  return fact;
}

const Type *fact_read(Analysis *analysis, Fact *fact, Unit *reader) {
  if (!fact->readers.count || fact->readers.items[fact->readers.count - 1] != reader) {
    uint64_t key = map_mix((uintptr_t)fact, reader->id);
    if (!map_get(&analysis->readings, key)) {
      map_put(analysis->arena, &analysis->readings, key, fact);
      VEC_PUSH(analysis->arena, fact->readers, reader);
    }
  }
  return fact->type ? fact->type : analysis->types.none;
}

const Type *fact_await(Analysis *analysis, Fact *fact, Unit *reader) {
  if (!fact->type && !fact->is_awaited) VEC_PUSH(analysis->arena, analysis->awaited, fact);
  fact->is_awaited = true;
  return fact_read(analysis, fact, reader);
}

void fact_doubt(Analysis *analysis, Fact *fact) {
  if (!fact->is_doubted) VEC_PUSH(analysis->arena, analysis->awaited, fact);
  fact->is_doubted = true;
}

void fact_touch(Analysis *analysis, const Fact *fact) {
  VEC_EACH (reader, fact->readers)
    enqueue(analysis, *reader);
}

void fact_add(Analysis *analysis, Fact *fact, const Type *type) {
  const Type *grown = fact->type ? type_union(&analysis->types, fact->type, type) : type;
  if (grown == fact->type || type_is_empty(grown)) return;
  fact->type = grown;
  fact_touch(analysis, fact);
}

static uint64_t digest_of(const UnitKey *key) {
  uint64_t digest = map_mix(map_pair(key->irep->id, key->start), key->context);
  digest = map_mix(digest, map_pair(key->link ? key->link->id + 1 : 0,
                                    key->kind * 4 + key->spreads_rest * 2 + key->spreads_keywords));
  VEC_EACH (parameter, key->parameters)
    digest = map_mix(digest + parameter->reg,
                     map_pair(parameter->class ? parameter->class->id + 1 : 0,
                              parameter->keyword ? parameter->keyword->id + 1 : 0));
  return digest;
}

Unit *analysis_unit(Analysis *analysis, const UnitKey *key) {
  uint64_t digest = digest_of(key);
  Unit *unit = map_get(&analysis->units_by_key, digest);
  if (unit) return unit;
  UnitList *siblings = &analysis->units_of[key->irep->id];
  if (key->kind == UNIT_DIRECT &&
      siblings->count >= (key->irep->is_core ? MOST_UNITS_OF_CORE_IREP : MOST_UNITS_OF_IREP))
    return NULL;

  unit = NEW(analysis->arena, Unit);
  *unit = (Unit){.id = analysis->units.count,
                 .key = *key,
                 .may_repeat = analysis->may_repeat[key->irep->id],
                 .refusal = outline_of(&analysis->outlines, key->irep)->refusal};
  unit->key.parameters.items =
      arena_copy(analysis->arena, key->parameters.items, key->parameters.count * sizeof(Parameter));
  if (!unit->refusal && !key->irep->is_core && !hooks_fit(key->irep, 1))
    unit->refusal = REFUSAL_TOO_LARGE;
  map_put(analysis->arena, &analysis->units_by_key, digest, unit);
  VEC_PUSH(analysis->arena, analysis->units, unit);
  VEC_PUSH(analysis->arena, *siblings, unit);
  enqueue(analysis, unit);
  return unit;
}

Unit *analysis_segment(Analysis *analysis, const Irep *irep, uint32_t start) {
  UnitKey key = {.kind = UNIT_SEGMENT, .irep = irep, .start = start};
  uint32_t known_units = analysis->units.count;
  Unit *unit = analysis_unit(analysis, &key);
  if (unit->id < known_units) return unit;

  const Outline *outline = outline_of(&analysis->outlines, irep);
  unit->key.parameters = (ParameterList){0};
  for (uint32_t reg = 0; reg < irep->register_count; reg++)
    if (bits_has(outline->live[start], reg) || bits_has(outline->captured, reg))
      VEC_PUSH(analysis->arena, unit->key.parameters, (Parameter){.reg = reg});
  if (!outline_starts_segment(&analysis->outlines, irep, start))
    unit->refusal = REFUSAL_RUNS_ONCE;
  else if (!hooks_fit(irep, analysis->units_of[irep->id].count + 1))
    unit->refusal = REFUSAL_TOO_LARGE;
  return unit;
}

void analysis_note_repeats(Analysis *analysis, Unit *unit) {
  if (!unit->may_repeat) enqueue(analysis, unit);
  unit->may_repeat = true;
}

void analysis_refuse(Analysis *analysis, Unit *unit, Refusal refusal) {
  unit->refusal = refusal;
  enqueue(analysis, unit);
  fact_touch(analysis, &unit->result);
}

bool unit_is_enterable(const Unit *unit) {
  const Irep *irep = unit->key.irep;
  return unit->key.kind != UNIT_SEGMENT && !unit->key.spreads_keywords && !unit->key.spreads_rest &&
         unit->key.start == (uint32_t)irep->has_enter + irep->parameters.optional;
}

/* `method` and `receiver` are NULL for an entry that takes any self. */
static Unit *add_entry(Analysis *analysis, const Irep *irep, const Method *method,
                       Class *receiver) {
  UnitKey key = {
      .kind = UNIT_ENTRY, .irep = irep, .start = irep->has_enter + irep->parameters.optional};
  if (method)
    key.link = link_intern(
        analysis->arena, &analysis->links,
        (Link){.kind = LINK_METHOD, .class = receiver, .name = method->name, .method = method});
  uint32_t last = irep->has_enter ? parameters_block_register(&irep->parameters) : 0;
  for (uint32_t reg = 0; reg <= last && reg < irep->register_count; reg++)
    VEC_PUSH(analysis->arena, key.parameters, (Parameter){reg, NULL, reg ? NULL : receiver, {0}});
  return analysis_unit(analysis, &key);
}

Unit *analysis_general_entry(Analysis *analysis, const Irep *irep) {
  Unit *unit = add_entry(analysis, irep, NULL, NULL);
  unit->is_guess = false;
  analysis_note_repeats(analysis, unit);
  return unit;
}

static void list_receivers(Analysis *analysis, Class *class, const Method *method,
                           ClassList *receivers) {
  Lookup lookup = world_find_method(analysis->world, class, method->name);
  bool inherits = lookup.status == LOOKUP_FOUND && lookup.method == method;
  VEC_PUSH(analysis->arena, *receivers, inherits ? class : NULL);
  VEC_EACH (subclass, class->subclasses)
    if (receivers->count <= MOST_ENTRIES) list_receivers(analysis, *subclass, method, receivers);
}

/* A method of a class with few descendants gets an entry for each, in which self is known. */
static bool add_entries_by_receiver(Analysis *analysis, const Irep *irep) {
  const Method *method = irep->kind == IREP_METHOD ? world_method_of(analysis->world, irep) : NULL;
  if (!method || method->owner->kind == CLASS_MODULE || method->owner->is_core) return false;
  ClassList receivers = {0};
  list_receivers(analysis, method->owner, method, &receivers);
  if (receivers.count > MOST_ENTRIES) return false;
  VEC_EACH (receiver, receivers)
    if (!*receiver) return false;
  VEC_EACH (receiver, receivers)
    add_entry(analysis, irep, method, *receiver);
  return true;
}

static void add_entries(Analysis *analysis, const Irep *irep, bool is_guess) {
  if (!add_entries_by_receiver(analysis, irep)) add_entry(analysis, irep, NULL, NULL);
  VEC_EACH (unit, analysis->units_of[irep->id])
    (*unit)->is_guess = is_guess && (*unit)->key.kind == UNIT_ENTRY;
}

void analysis_guess_entry(Analysis *analysis, const Irep *irep) {
  add_entries(analysis, irep, true);
}

void analysis_expose_to_calls(Analysis *analysis, const Irep *irep, bool may_repeat) {
  if (irep->is_core) return;
  if (may_repeat && !analysis->may_repeat[irep->id]) {
    analysis->may_repeat[irep->id] = true;
    VEC_EACH (unit, analysis->units_of[irep->id])
      analysis_note_repeats(analysis, *unit);
  }
  if (!analysis->is_exposed[irep->id]) add_entries(analysis, irep, false);
  analysis->is_exposed[irep->id] = true;
}

void analysis_expose(Analysis *analysis, const Irep *irep) {
  if (irep->is_core) return;
  for (uint32_t reg = 1; reg <= parameters_positional(&irep->parameters); reg++)
    fact_add(analysis, analysis_fact(analysis, FACT_ARGUMENT, irep->id, reg, 0),
             analysis->types.any);
  analysis_expose_to_calls(analysis, irep, true);
}

void analysis_expose_idle(Analysis *analysis, const Irep *irep) {
  analysis->is_exposed[irep->id] = true;
  Unit *unit = add_entry(analysis, irep, NULL, NULL);
  unit->is_idle |= !unit->is_guess;
  unit->is_guess = false;
}
