#include "world/methods.h"

#include "world/mentions.h"

bool change_is_certain(Change change) {
  return change.place.reach == REACH_CLASS &&
         (change.condition == ALWAYS || change.condition == change.place.class->tables->made_under);
}

static MethodEntry *find_entry(const Class *class, const Symbol *name) {
  return map_get(&class->tables->entries_by_name, name->id);
}

static MethodEntry *make_entry(World *world, Class *class, const Symbol *name) {
  MethodEntry *entry = find_entry(class, name);
  if (entry) return entry;
  entry = NEW(world->arena, MethodEntry);
  entry->name = name;
  map_put(world->arena, &class->tables->entries_by_name, name->id, entry);
  VEC_PUSH(world->arena, class->tables->entries, entry);
  return entry;
}

const Method *method_install(World *world, Method method) {
  Method *copy = arena_copy(world->arena, &method, sizeof method);
  if (!copy->original_name) copy->original_name = copy->name;
  VEC_PUSH(world->arena, world->tables->methods, copy);
  MethodEntry *entry = make_entry(world, copy->owner, copy->name);
  entry->method = copy;
  entry->is_undefined = false;
  return copy;
}

void method_install_undefined(World *world, Class *class, const Symbol *name) {
  MethodEntry *entry = make_entry(world, class, name);
  entry->method = NULL;
  entry->is_undefined = true;
}

static Doubts *doubts_at(World *world, Place place, bool is_name_computed) {
  switch (place.reach) {
  case REACH_NOTHING: return NULL;
  case REACH_INSTANCE: return &place.class->tables->instance_doubts;
  case REACH_CLASS:
  case REACH_FAMILY: return &place.class->tables->family_doubts;
  case REACH_PROGRAM: break;
  case REACH_ANY:
    /* With neither class nor name known, the core classes get the benefit of the doubt. */
    if (!is_name_computed) return &world->tables->any_doubts;
  }
  return &world->tables->program_doubts;
}

void method_doubt(World *world, Place place, const Symbol *name) {
  Doubts *doubts = doubts_at(world, place, !name);
  if (!doubts) return;
  if (!name) {
    doubts->has_computed_name = true;
    return;
  }
  name_set_add(world->arena, &world->tables->unplaced_names, name);
  if (place.reach == REACH_CLASS)
    make_entry(world, place.class, name)->is_unsettled = true;
  else
    name_set_add(world->arena, &doubts->names, name);
}

/* Returns the entry that a change is about to overwrite, or NULL if that is not known. A name that
 * is written twice competes with itself, unless one class body does both: no call is expected
 * in between. */
static MethodEntry *begin_change(World *world, Change change, const Symbol *name) {
  if (!name || change.place.reach != REACH_CLASS) {
    method_doubt(world, change.place, name);
    return NULL;
  }
  MethodEntry *entry = make_entry(world, change.place.class, name);
  bool competes = entry->is_written && (!change.opening || entry->opening != change.opening);
  if (competes || !change_is_certain(change)) entry->is_unsettled = true;
  entry->is_written = true;
  entry->opening = change.opening;
  return entry;
}

static bool is_always_private(const Symbol *name) {
  return symbol_is(name, "initialize") || symbol_is(name, "initialize_copy") ||
         symbol_is(name, "respond_to_missing?");
}

const Method *method_define(World *world, Change change, Method method) {
  if (!begin_change(world, change, method.name)) return NULL;
  method.owner = change.place.class;
  if (!world_has_visibility(world))
    method.visibility = VISIBLE_PUBLIC;
  else if (is_always_private(method.name))
    method.visibility = VISIBLE_PRIVATE;
  return method_install(world, method);
}

/* The method that a copy of `name` is taken from. Where there is doubt about that, the copy is in
 * doubt too. Returns false if there is not even a candidate. */
static bool find_original(World *world, Place from, const Symbol *name, Place to,
                          const Symbol *copy_name, Method *original) {
  Lookup lookup = {LOOKUP_UNKNOWN, NULL};
  if (name && from.reach == REACH_CLASS) lookup = method_find(world, from.class, name);
  if (lookup.status != LOOKUP_FOUND) method_doubt(world, to, copy_name);
  if (!lookup.method) return false;
  *original = *lookup.method;
  original->name = copy_name;
  return true;
}

void method_alias(World *world, Change change, const Symbol *name, const Symbol *old_name) {
  Method copy;
  if (name && name == old_name) return;
  if (find_original(world, change.place, old_name, change.place, name, &copy))
    method_define(world, change, copy);
}

void method_make_module_function(World *world, Change change, Place module, const Symbol *name) {
  Method copy;
  if (!find_original(world, module, name, change.place, name, &copy)) return;
  copy.visibility = VISIBLE_PUBLIC;
  method_define(world, change, copy);
}

/* An inherited method is copied into the class, which becomes its owner. */
void method_set_visibility(World *world, Change change, const Symbol *name, Visibility visibility) {
  Method copy;
  if (!name || !world_has_visibility(world)) return;
  if (!find_original(world, change.place, name, change.place, name, &copy)) return;
  MethodEntry *entry = make_entry(world, change.place.class, name);
  if (!change_is_certain(change)) entry->is_unsettled = true;
  if (entry->method && entry->method->boot != entry->method) {
    ((Method *)entry->method)->visibility = visibility;
    return;
  }
  copy.owner = change.place.class;
  copy.visibility = visibility;
  method_install(world, copy);
}

void method_undefine(World *world, Change change, const Symbol *name) {
  if (!name) return;
  if (begin_change(world, change, name) && change_is_certain(change))
    method_install_undefined(world, change.place.class, name);
}

void method_remove(World *world, Change change, const Symbol *name) {
  MethodEntry *entry = name ? begin_change(world, change, name) : NULL;
  if (!entry) return;
  entry->is_unsettled = true;
  if (change_is_certain(change)) entry->method = NULL;
}

/* Looks among the definitions that did not land in any one table. A computed name is expected to
 * be a new one, so it casts doubt only on a search that has failed. */
static bool is_doubted(const Doubts *doubts, const Symbol *name, bool is_missing) {
  return name_set_has(&doubts->names, name) || (is_missing && doubts->has_computed_name);
}

static bool may_be_defined_elsewhere(const World *world, const Class *receiver, const Symbol *name,
                                     bool is_missing) {
  bool is_programs = !receiver->is_core || receiver == world->object || receiver == world->main;
  if (is_programs && is_doubted(&world->tables->program_doubts, name, is_missing)) return true;
  if (is_doubted(&world->tables->any_doubts, name, is_missing)) return true;
  if (is_doubted(&receiver->tables->instance_doubts, name, is_missing)) return true;
  Ancestry ancestry = {receiver, 0};
  for (const Class *ancestor; (ancestor = ancestry_next(&ancestry));)
    if (is_doubted(&ancestor->tables->family_doubts, name, is_missing)) return true;
  return false;
}

bool world_may_define_computed_names(const World *world, const Class *class, bool exact) {
  if (world->tables->program_doubts.has_computed_name ||
      class->tables->instance_doubts.has_computed_name)
    return true;
  VEC_EACH (ancestor, class->ancestors)
    if ((*ancestor)->tables->family_doubts.has_computed_name) return true;
  VEC_EACH (member, class->tables->family)
    if (!exact && world_may_define_computed_names(world, *member, true)) return true;
  return false;
}

Lookup method_search(const World *world, const Class *receiver, Ancestry from, const Symbol *name) {
  const Method *method = NULL;
  bool is_unsettled = false;
  for (const Class *ancestor; (ancestor = ancestry_next(&from));) {
    const MethodEntry *entry = find_entry(ancestor, name);
    if (entry) {
      is_unsettled |= entry->is_unsettled;
      method = entry->method;
      if (method || entry->is_undefined) break;
    }
    if (ancestor->tables->is_opaque) return (Lookup){LOOKUP_UNKNOWN, NULL};
  }
  if (is_unsettled || may_be_defined_elsewhere(world, receiver, name, !method))
    return (Lookup){LOOKUP_UNKNOWN, method};
  return (Lookup){method ? LOOKUP_FOUND : LOOKUP_MISSING, method};
}

Lookup method_find(const World *world, const Class *receiver, const Symbol *name) {
  return method_search(world, receiver, (Ancestry){receiver, 0}, name);
}

bool method_has_unsettled_super(const Method *method) {
  return find_entry(method->owner, method->name)->has_unsettled_super;
}

static void doubt_possible_mixin(World *world, const PossibleMixin *mixin) {
  Place place = mixin->place;
  if (mixin->comes_first && place.reach == REACH_CLASS) place.reach = REACH_FAMILY;
  VEC_EACH (part, mixin->module->tables->chain) {
    if (*part == place.class) continue;
    if ((*part)->tables->family_doubts.has_computed_name) method_doubt(world, place, NULL);
    VEC_EACH (entry, (*part)->tables->entries) {
      const Symbol *name = (*entry)->name;
      MethodEntry *override = place.reach == REACH_CLASS ? find_entry(place.class, name) : NULL;
      if (override)
        override->has_unsettled_super = true;
      else
        method_doubt(world, place, name);
    }
  }
}

static void enter_world(World *world, Method *method) {
  method->id = world->methods.count;
  VEC_PUSH(world->arena, world->methods, method);
  MethodList *named = map_get(&world->tables->methods_by_name, method->name->id);
  if (!named) {
    named = NEW(world->arena, MethodList);
    map_put(world->arena, &world->tables->methods_by_name, method->name->id, named);
  }
  VEC_PUSH(world->arena, *named, method);
  if (!method->irep) return;
  /* Of the core's aliases, which come sorted by name, the one that was defined counts as first. */
  Site *site = site_of(world, method->irep);
  bool is_original = method->boot == method && method->name == method->original_name;
  if (!site->method || (is_original && site->method->name != site->method->original_name))
    site->method = method;
}

void methods_finish(World *world) {
  VEC_EACH (mixin, world->tables->possible_mixins)
    doubt_possible_mixin(world, mixin);
  VEC_EACH (method, world->tables->methods) {
    if ((*method)->owner->tables->is_in_world) {
      enter_world(world, *method);
      continue;
    }
    name_set_add(world->arena, &world->tables->unplaced_names, (*method)->name);
    if ((*method)->kind == METHOD_WRITER) mentions_add_unseen_writer(world, (*method)->ivar);
  }
}

MethodList world_methods_named(World *world, const Symbol *name) {
  const MethodList *named = map_get(&world->tables->methods_by_name, name->id);
  return named ? *named : (MethodList){0};
}
