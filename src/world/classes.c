#include "world/classes.h"

#include <string.h>

Class *class_allocate(World *world, ClassKind kind) {
  Class *class = NEW(world->arena, Class);
  class->kind = kind;
  class->instances = INSTANCE_OTHER;
  class->tables = NEW(world->arena, struct ClassTables);
  return class;
}

static Class *derive(World *world, ClassKind kind, Class *superclass, Condition condition) {
  Class *class = class_allocate(world, kind);
  class->superclass = superclass;
  class->tables->made_under = condition;
  class_insert_in_chain(world, class, 0, class);
  return class;
}

void class_add_singleton(World *world, Class *class) {
  Class *parent = class->superclass ? class->superclass->singleton : world->tables->module_class;
  class->singleton = derive(world, CLASS_SINGLETON, parent, class->tables->made_under);
  class->singleton->attached = class;
  class->singleton->is_core = class->is_core;
}

Class *class_new(World *world, Class *superclass, Condition condition) {
  Class *class = derive(world, superclass ? CLASS_PLAIN : CLASS_MODULE, superclass, condition);
  if (superclass) {
    class->instances = superclass->instances;
    class->members = superclass->members;
  }
  class_add_singleton(world, class);
  return class;
}

void class_make_opaque(Class *class) {
  class->instances = INSTANCE_OTHER;
  class->tables->is_opaque = class->singleton->tables->is_opaque = true;
}

Class *class_new_opaque(World *world, Class *superclass, Condition condition) {
  Class *class = class_new(world, superclass, condition);
  class_make_opaque(class);
  return class;
}

Class *class_new_below(World *world, Class *superclass, Condition condition) {
  if (superclass && superclass->kind == CLASS_PLAIN) return class_new(world, superclass, condition);
  Class *class = class_new_opaque(world, world->object, condition);
  class->tables->has_computed_superclass = true;
  return class;
}

void class_enter_world(World *world, Class *class) {
  class->id = world->classes.count;
  class->tables->is_in_world = true;
  VEC_PUSH(world->arena, world->classes, class);
}

static void enter_with_singleton(World *world, Class *class, const char *path) {
  class->path = path;
  class->singleton->path = arena_printf(world->arena, "#<Class:%s>", path);
  class_enter_world(world, class);
  class_enter_world(world, class->singleton);
}

static bool has_known_superclasses(const Class *class) {
  for (; class && !class->tables->is_in_world; class = class->superclass)
    if (class->tables->has_computed_superclass) return false;
  return true;
}

void class_take_name(World *world, Class *class, Class *outer, const Symbol *name) {
  if (class->tables->is_in_world || class->kind == CLASS_SINGLETON) return;
  if (!outer->tables->is_in_world || outer->kind == CLASS_SINGLETON) return;
  if (!has_known_superclasses(class)) return;
  class->name = name;
  class->outer = outer;
  const char *path = name->text;
  if (outer != world->object) path = arena_printf(world->arena, "%s::%s", outer->path, path);
  enter_with_singleton(world, class, path);

  for (; class->superclass && !class->superclass->tables->is_in_world; class = class->superclass) {
    class->superclass->heir = class;
    enter_with_singleton(world, class->superclass,
                         arena_printf(world->arena, "#<Superclass:%s>", class->path));
  }
}

/* Returns the length of the chain if `module` is not there. */
static uint32_t chain_position(const Class *class, uint32_t from, const Class *module) {
  const ClassList *chain = &class->tables->chain;
  while (from < chain->count && chain->items[from] != module)
    from++;
  return from;
}

static bool chain_has(const Class *class, const Class *module) {
  return chain_position(class, 0, module) < class->tables->chain.count;
}

void class_insert_in_chain(World *world, Class *class, uint32_t position, Class *ancestor) {
  if (ancestor != class && !chain_has(class, ancestor))
    VEC_PUSH(world->arena, ancestor->tables->hosts, class);
  ClassList *chain = &class->tables->chain;
  VEC_PUSH(world->arena, *chain, ancestor);
  memmove((void *)&chain->items[position + 1], (const void *)&chain->items[position],
          (chain->count - 1 - position) * sizeof(Class *));
  chain->items[position] = ancestor;
}

/* The arguments of mruby's include_module_at, as positions in a chain. */
typedef struct Splice {
  uint32_t search_from, insert_at;
  bool searches_superclasses;
} Splice;

/* mruby's search stops at a plain class only, so it always passes through singleton classes. */
static bool is_inherited(const Class *class, const Class *module, Splice splice) {
  for (const Class *above = class->superclass; above; above = above->superclass) {
    if (!splice.searches_superclasses && above->kind != CLASS_SINGLETON) return false;
    if (chain_has(above, module)) return true;
  }
  return false;
}

/* A module that is there already is skipped. It draws the rest after it only if nothing has been
 * placed yet: that is less than CRuby does. */
static void splice_module(World *world, Class *class, const Class *module, Splice splice) {
  if (chain_has(module, class)) return;
  VEC_EACH (part, module->tables->chain) {
    uint32_t present = chain_position(class, splice.search_from, *part);
    if (present < class->tables->chain.count) {
      if (splice.insert_at == splice.search_from) splice.insert_at = present + 1;
    } else if (!is_inherited(class, *part, splice)) {
      class_insert_in_chain(world, class, splice.insert_at++, *part);
      if (*part == module && !module->tables->has_origin) module->tables->updates_hosts = true;
    }
  }
}

/* The first position that follows the class object itself. With a prepend, that object is an empty
 * head before the chain. */
static uint32_t after_head(const Class *class) {
  return class->tables->has_origin ? 0 : 1;
}

static void include_after(World *world, Class *host, const Class *link, const Class *module) {
  for (uint32_t i = 0; i < host->tables->chain.count; i++)
    if (host->tables->chain.items[i] == link)
      splice_module(world, host, module, (Splice){i + 1, i + 1, true});
}

/* mruby passes a late include on to the hosts only if one took the module before any prepend. It
 * meets them in the order of the heap, which is usually the newest first. */
void class_include(World *world, Class *class, Class *module) {
  splice_module(world, class, module,
                (Splice){after_head(class), chain_position(class, 0, class) + 1, true});
  if (!class->tables->updates_hosts) return;
  for (uint32_t i = class->tables->hosts.count; i-- > 0;)
    include_after(world, class->tables->hosts.items[i], class, module);
}

/* mruby passes a late prepend on to the head of each host, and not to the module's own place. */
void class_prepend(World *world, Class *class, Class *module) {
  class->tables->has_origin = true;
  splice_module(world, class, module, (Splice){0, 0, false});
  VEC_EACH (host, class->tables->hosts)
    if ((*host)->kind != CLASS_SINGLETON)
      splice_module(world, *host, module, (Splice){after_head(*host), after_head(*host), false});
}

Class *ancestry_next(Ancestry *ancestry) {
  while (ancestry->class && ancestry->position == ancestry->class->tables->chain.count)
    *ancestry = (Ancestry){ancestry->class->superclass, 0};
  return ancestry->class ? ancestry->class->tables->chain.items[ancestry->position++] : NULL;
}

void classes_finish(World *world) {
  VEC_EACH (each, world->classes) {
    Class *class = *each;
    if (class->superclass) VEC_PUSH(world->arena, class->superclass->subclasses, class);
    Ancestry ancestry = {class, 0};
    for (Class *ancestor; (ancestor = ancestry_next(&ancestry));) {
      VEC_PUSH(world->arena, class->ancestors, ancestor);
      VEC_PUSH(world->arena, ancestor->tables->family, class);
    }
  }
}

bool class_inherits(const Class *class, const Class *ancestor) {
  VEC_EACH (each, class->ancestors)
    if (*each == ancestor) return true;
  return false;
}
