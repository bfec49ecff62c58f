#include "world/constants.h"

#include "foreign/hidden.h"
#include "world/sites.h"

static Constant *own_constant(const Class *class, const Symbol *name) {
  return map_get(&class->tables->constants_by_name, name->id);
}

ConstantList constants_named(const World *world, const Symbol *name) {
  const ConstantList *named = map_get(&world->tables->constants_by_name, name->id);
  return named ? *named : (ConstantList){0};
}

Constant *constant_install(World *world, Constant constant) {
  Constant *copy = arena_copy(world->arena, &constant, sizeof constant);
  VEC_PUSH(world->arena, world->tables->constants, copy);
  map_put(world->arena, &copy->owner->tables->constants_by_name, copy->name->id, copy);
  ConstantList *named = map_get(&world->tables->constants_by_name, copy->name->id);
  if (!named) {
    named = NEW(world->arena, ConstantList);
    map_put(world->arena, &world->tables->constants_by_name, copy->name->id, named);
  }
  VEC_PUSH(world->arena, *named, copy);
  return copy;
}

static void make_computed(Constant *constant) {
  constant->kind = CONSTANT_COMPUTED;
  constant->class = NULL;
  constant->is_settled = false;
}

Constant *constant_assign(World *world, Change change, const Symbol *name, Class *class) {
  if (change.place.reach != REACH_CLASS) {
    constant_doubt(world, change.place, name);
    return NULL;
  }
  Class *owner = change.place.class;
  Constant *constant = own_constant(owner, name);
  if (constant) {
    if (constant->kind != CONSTANT_CLASS || constant->class != class) make_computed(constant);
    return constant;
  }
  if (class) class_take_name(world, class, owner, name);
  return constant_install(world, (Constant){.kind = class ? CONSTANT_CLASS : CONSTANT_COMPUTED,
                                            .name = name,
                                            .owner = owner,
                                            .class = class,
                                            .is_settled = change_is_certain(change)});
}

void constant_doubt(World *world, Place place, const Symbol *name) {
  Constant *constant = place.reach == REACH_CLASS ? own_constant(place.class, name) : NULL;
  if (constant)
    make_computed(constant);
  else if (place.reach != REACH_NOTHING)
    name_set_add(world->arena, &world->tables->unsettled_constants, name);
}

/* Ends before the chain of `stop`, if that is not NULL, and at a class of unknown descent. */
static Constant *search(Ancestry from, const Class *stop, const Symbol *name) {
  for (const Class *ancestor; (ancestor = ancestry_next(&from)) && from.class != stop;) {
    Constant *constant = own_constant(ancestor, name);
    if (constant || ancestor->tables->is_opaque) return constant;
  }
  return NULL;
}

/* The class object is passed over. After a prepend, it is not the one that holds the constants. */
static Constant *search_above(const Class *class, const Symbol *name) {
  if (class->tables->is_opaque) return NULL;
  return search((Ancestry){class, class->tables->has_origin ? 0 : 1}, NULL, name);
}

static Constant *search_object(const World *world, const Symbol *name) {
  return search((Ancestry){world->object, 0}, NULL, name);
}

/* In mruby 3.1, `A::B` falls back on the top level, and a singleton class inherits no constants
 * but those of the class that it is attached to. */
static bool has_early_search_order(const World *world) {
  return world->target->release < 30200;
}

Constant *constant_to_reopen(const World *world, const Class *outer, const Symbol *name) {
  return outer == world->object ? search_object(world, name) : own_constant(outer, name);
}

Constant *constant_find_scoped(const World *world, const Class *scope, const Symbol *name) {
  bool sees_object = has_early_search_order(world);
  if (scope == world->object) return search_object(world, name);
  Constant *constant = search((Ancestry){scope, 0}, sees_object ? NULL : world->object, name);
  if (!constant && sees_object && scope->kind == CLASS_MODULE) return search_object(world, name);
  return constant;
}

static Constant *find_inherited(const World *world, const Class *scope, const Symbol *name) {
  if (scope->attached) {
    Constant *constant = has_early_search_order(world) ? NULL : search_above(scope, name);
    if (constant) return constant;
    scope = scope->attached;
  }
  Constant *constant = search_above(scope, name);
  return constant || scope->kind != CLASS_MODULE ? constant : search_object(world, name);
}

/* Every chain of scopes ends with Object, which therefore comes before any superclass. A computed
 * scope is passed only for a name that no second constant has. */
Constant *constant_find(const World *world, const Irep *irep, const Symbol *name) {
  uint32_t namesakes = constants_named(world, name).count;
  if (!namesakes) return NULL;
  Scopes scopes = {irep, 0};
  for (Class *scope; scopes_next(world, &scopes, &scope);) {
    Constant *constant = scope ? own_constant(scope, name) : NULL;
    if (constant || (!scope && namesakes > 1)) return constant;
  }
  Constant *constant = own_constant(world->object, name);
  if (constant) return constant;
  const Class *innermost = site_scope(world, irep);
  return innermost ? find_inherited(world, innermost, name) : search_object(world, name);
}

void constants_finish(World *world) {
  VEC_EACH (each, world->tables->constants) {
    Constant *constant = *each;
    if (!constant->owner->tables->is_in_world) continue;
    if (constant->class && !constant->class->tables->is_in_world) make_computed(constant);
    if (name_set_has(&world->tables->unsettled_constants, constant->name) ||
        hidden_may_write(world->tables->hidden, constant->name))
      constant->is_settled = false;
    constant->id = world->constants.count;
    VEC_PUSH(world->arena, world->constants, constant);
  }
}

static const Constant *if_in_world(const Constant *constant) {
  return constant && constant->owner->tables->is_in_world ? constant : NULL;
}

const Constant *world_find_constant(World *world, const Irep *irep, const Symbol *name) {
  static const Constant NONE;
  uint64_t key = map_pair(irep->id, name->id);
  const Constant *constant = map_get(&world->tables->found_constants, key);
  if (!constant) {
    constant = if_in_world(constant_find(world, irep, name));
    map_put(world->arena, &world->tables->found_constants, key, constant ? constant : &NONE);
  }
  return constant == &NONE ? NULL : constant;
}

const Constant *world_find_scoped(World *world, const Class *scope, const Symbol *name) {
  return if_in_world(constant_find_scoped(world, scope, name));
}
