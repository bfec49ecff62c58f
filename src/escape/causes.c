#include "escape/causes.h"

#include "foreign/merge.h"

static Step blame(const Place *place, const char *text) {
  return (Step){place->path, place->finding.line, text};
}

static const char *text_of(World *world, Bytes bytes) {
  return arena_printf(world->arena, "%.*s", (int)bytes.length, bytes.data ? bytes.data : "");
}

static const Place *place_of(const HiddenName *name, FindingKind kind) {
  if (!name) return NULL;
  VEC_EACH (place, name->places)
    if (place->finding.kind == kind) return place;
  return NULL;
}

static bool is_ancestor(World *world, const Class *receiver, Bytes owner) {
  if (!receiver) return true;
  VEC_EACH (constant, world->constants)
    if ((*constant)->kind == CONSTANT_CLASS && class_inherits(receiver, (*constant)->class) &&
        bytes_equal(symbol_bytes((*constant)->name), last_segment(owner)))
      return true;
  return false;
}

static Step refusal_of_every_name(World *world) {
  const HiddenDefinitions *hidden = world_hidden(world);
  if (!hidden->refusals.count) return (Step){0};
  const Place *place = hidden->refusals.items;
  return blame(place, arena_printf(world->arena, "may define any method (%s)",
                                   reason_word(place->finding.reason)));
}

/* With no receiver, any owner will do. */
static Step definition(World *world, const Symbol *name, const Class *receiver) {
  const HiddenDefinitions *hidden = world_hidden(world);
  const HiddenName *known = hidden_find(hidden, symbol_bytes(name));
  for (uint32_t i = 0; known && i < known->places.count; i++) {
    const Place *place = &known->places.items[i];
    const Finding *finding = &place->finding;
    if (finding->kind != FOUND_DEFINITION && finding->kind != FOUND_CHANGE) continue;
    const char *verb = finding->kind == FOUND_CHANGE ? "changes" : "defines";
    if (finding->reason != REASON_NONE || !finding->subject.data)
      return blame(place, arena_printf(world->arena, "%s %s on a class that is not known (%s)",
                                       verb, name->text, reason_word(finding->reason)));
    if (is_ancestor(world, receiver, finding->subject))
      return blame(place, arena_printf(world->arena, "%s %s#%s", verb,
                                       text_of(world, finding->subject), name->text));
  }
  VEC_EACH (place, hidden->wild_places)
    if (is_ancestor(world, receiver, place->finding.subject))
      return blame(place, arena_printf(world->arena, "may define any method on %s",
                                       text_of(world, place->finding.subject)));
  return (Step){0};
}

static Step mixin(World *world, const Symbol *name) {
  MethodList methods = world_methods_named(world, name);
  VEC_EACH (method, methods) {
    VEC_EACH (module, world->classes) {
      if ((*module)->kind != CLASS_MODULE || !class_inherits(*module, (*method)->owner)) continue;
      const Place *place =
          place_of(hidden_find(world_hidden(world), symbol_bytes((*module)->name)), FOUND_MIXIN);
      if (place)
        return blame(place, arena_printf(world->arena, "mixes in %s, which has %s", (*module)->path,
                                         name->text));
    }
  }
  return (Step){0};
}

Step cause_of_lookup(World *world, const Symbol *name, const Class *receiver) {
  if (!world_hidden(world)) return (Step){0};
  Step cause = definition(world, name, receiver);
  if (!cause.text) cause = refusal_of_every_name(world);
  if (!cause.text) cause = mixin(world, name);
  return cause.text ? cause : definition(world, name, NULL);
}

Step cause_of_constant(World *world, const Symbol *name) {
  const HiddenDefinitions *hidden = world_hidden(world);
  if (!hidden_may_write(hidden, name)) return (Step){0};
  const HiddenName *known = hidden_find(hidden, symbol_bytes(name));
  const Place *place = place_of(known, FOUND_ALIAS);
  if (!place) place = place_of(known, FOUND_WRITE);
  if (!place) place = place_of(hidden_find(hidden, bytes_of("")), FOUND_WRITE);
  return place ? blame(place, arena_printf(world->arena, "may rebind %s", name->text))
               : cause_of_reflection(world);
}

Step cause_of_reflection(World *world) {
  const HiddenDefinitions *hidden = world_hidden(world);
  if (!hidden_may_reflect(hidden)) return (Step){0};
  if (hidden->refusals.count) return refusal_of_every_name(world);
  if (hidden->computed_sends.count)
    return blame(hidden->computed_sends.items, "calls a method whose name is computed");
  VEC_EACH (name, hidden->by_id) {
    const Place *place = place_of(*name, FOUND_REFLECTION);
    if (place) return blame(place, arena_printf(world->arena, "uses %s", (*name)->symbol->text));
  }
  return (Step){0};
}
