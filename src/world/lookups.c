#include "world/lookups.h"

#include "foreign/hidden.h"
#include "world/constants.h"

#include <string.h>

/* The classes that some hidden owners may stand for. */
typedef struct Owners {
  Map classes;       /* by id */
  bool is_any_class; /* one is opened through a constant whose value is computed */
  bool has_unplaced; /* one is not in the world */
} Owners;

struct LookupTables {
  Owners wild;
  Map mixed_in_names;
  Map owners_by_name;
  Map exact, families, supers;       /* memos, by the ids of a class and a name or method */
  uint32_t *last_union, union_count; /* by method id: the latest union that took it */
};

/* Symbols of the scan may come from another table. */
static ConstantList constants_spelled(World *world, const Symbol *segment) {
  return constants_named(world, symbol_intern(world->symbols, segment->text, segment->length));
}

static bool is_in_world(World *world, const Symbol *path) {
  const Class *class = world->object;
  for (const char *segment = path->text; class && *segment;) {
    size_t length = strcspn(segment, ":");
    const Constant *constant =
        constant_to_reopen(world, class, symbol_intern(world->symbols, segment, length));
    class = constant && constant->kind == CONSTANT_CLASS ? constant->class : NULL;
    segment += length + strspn(segment + length, ":");
  }
  return class && class->tables->is_in_world;
}

/* An owner is compared by its last segment, with every constant that holds a class: `B = A` makes
 * B a name of A. */
static Owners resolve_owners(World *world, HiddenClassList hidden) {
  Owners owners = {0};
  VEC_EACH (owner, hidden) {
    if (!is_in_world(world, (*owner)->path)) owners.has_unplaced = true;
    ConstantList constants = constants_spelled(world, (*owner)->segment);
    VEC_EACH (constant, constants) {
      const Class *class = (*constant)->class;
      if ((*constant)->kind == CONSTANT_COMPUTED) owners.is_any_class = true;
      if ((*constant)->kind == CONSTANT_CLASS && class->tables->is_in_world)
        map_put(world->arena, &owners.classes, class->id, class);
    }
  }
  return owners;
}

static void refuse_names_of(World *world, const Class *module) {
  VEC_EACH (part, module->tables->chain)
    VEC_EACH (entry, (*part)->tables->entries)
      name_set_add(world->arena, &world->tables->lookups->mixed_in_names, (*entry)->name);
}

void lookups_prepare(World *world) {
  struct LookupTables *tables = world->tables->lookups = NEW(world->arena, struct LookupTables);
  tables->last_union = NEW_ARRAY(world->arena, uint32_t, world->methods.count);
  tables->wild = resolve_owners(world, hidden_wild_owners(world->tables->hidden));
  HiddenNameList mixins = hidden_mixins(world->tables->hidden);
  VEC_EACH (mixin, mixins) {
    ConstantList constants = constants_spelled(world, *mixin);
    VEC_EACH (constant, constants)
      if ((*constant)->class && (*constant)->class->kind == CLASS_MODULE)
        refuse_names_of(world, (*constant)->class);
  }
}

static const Owners *owners_of(World *world, const Symbol *name) {
  struct LookupTables *tables = world->tables->lookups;
  Owners *owners = map_get(&tables->owners_by_name, name->id);
  if (owners) return owners;
  owners = NEW(world->arena, Owners);
  *owners = resolve_owners(world, hidden_owners(world->tables->hidden, name));
  if (hidden_refuses(world->tables->hidden, name) || name_set_has(&tables->mixed_in_names, name))
    owners->is_any_class = true;
  map_put(world->arena, &tables->owners_by_name, name->id, owners);
  return owners;
}

static bool owns_ancestor(const Owners *owners, const Class *receiver) {
  if (owners->is_any_class) return true;
  VEC_EACH (ancestor, receiver->ancestors)
    if (map_get(&owners->classes, (*ancestor)->id)) return true;
  return false;
}

static bool is_hidden_for(World *world, const Class *receiver, const Symbol *name) {
  return owns_ancestor(owners_of(world, name), receiver) ||
         owns_ancestor(&world->tables->lookups->wild, receiver);
}

static bool has_any_owner(const Owners *owners) {
  return owners->is_any_class || owners->has_unplaced || owners->classes.count;
}

Definitions defs_named(World *world, const Symbol *name) {
  return (Definitions){.is_unknown = has_any_owner(owners_of(world, name)) ||
                                     has_any_owner(&world->tables->lookups->wild),
                       .is_unsettled = name_set_has(&world->tables->unplaced_names, name),
                       .may_be_missing = true,
                       .methods = world_methods_named(world, name)};
}

static const Definitions *remember(World *world, Map *memo, uint64_t key, Definitions answer) {
  const Definitions *copy = arena_copy(world->arena, &answer, sizeof answer);
  map_put(world->arena, memo, key, copy);
  return copy;
}

static Definitions search(World *world, const Class *receiver, Ancestry from, const Symbol *name) {
  Lookup lookup = method_search(world, receiver, from, name);
  Definitions answer = {.is_unknown = is_hidden_for(world, receiver, name),
                        .is_unsettled = lookup.status == LOOKUP_UNKNOWN,
                        .may_be_missing = lookup.status != LOOKUP_FOUND};
  /* A list of one needs no memory of its own. */
  if (lookup.method) answer.methods = (MethodList){&world->methods.items[lookup.method->id], 1, 1};
  return answer;
}

static const Definitions *defs_for_exact(World *world, const Symbol *name, const Class *class) {
  Map *memo = &world->tables->lookups->exact;
  uint64_t key = map_pair(class->id, name->id);
  const Definitions *known = map_get(memo, key);
  return known ? known
               : remember(world, memo, key, search(world, class, (Ancestry){class, 0}, name));
}

/* `part` must not begin a union of its own. */
static Definitions unite(World *world, const Symbol *name, ClassList classes,
                         const Definitions *(*part)(World *world, const Symbol *name,
                                                    const Class *class)) {
  struct LookupTables *tables = world->tables->lookups;
  Definitions all = {0};
  tables->union_count++;
  VEC_EACH (class, classes) {
    const Definitions *some = part(world, name, *class);
    all.is_unknown |= some->is_unknown;
    all.is_unsettled |= some->is_unsettled;
    all.may_be_missing |= some->may_be_missing;
    VEC_EACH (method, some->methods) {
      if (tables->last_union[(*method)->id] == tables->union_count) continue;
      tables->last_union[(*method)->id] = tables->union_count;
      VEC_PUSH(world->arena, all.methods, *method);
    }
  }
  return all;
}

static const Definitions *defs_for_family(World *world, const Symbol *name, const Class *class) {
  struct LookupTables *tables = world->tables->lookups;
  uint64_t key = map_pair(class->id, name->id);
  const Definitions *known = map_get(&tables->families, key);
  if (known) return known;
  Definitions all = unite(world, name, class->tables->family, defs_for_exact);
  all.is_unknown |= owners_of(world, name)->has_unplaced || tables->wild.has_unplaced;
  all.is_unsettled |= name_set_has(&world->tables->unplaced_names, name);
  return remember(world, &tables->families, key, all);
}

Definitions defs_for(World *world, const Symbol *name, ClassList classes, bool exact) {
  __typeof__(defs_for_exact) *part = exact ? defs_for_exact : defs_for_family;
  if (classes.count == 1) return *part(world, name, classes.items[0]);
  /* With every part memoised first, the unions of families do not nest in this one. */
  VEC_EACH (class, classes)
    part(world, name, *class);
  return unite(world, name, classes, part);
}

static Lookup as_lookup(const Definitions *definitions) {
  const Method *method = definitions->methods.count ? definitions->methods.items[0] : NULL;
  if (definitions->is_unknown || definitions->is_unsettled) return (Lookup){LOOKUP_UNKNOWN, method};
  return (Lookup){method ? LOOKUP_FOUND : LOOKUP_MISSING, method};
}

Lookup world_find_method(World *world, const Class *receiver, const Symbol *name) {
  return as_lookup(defs_for_exact(world, name, receiver));
}

static Definitions search_super(World *world, const Class *receiver, const Method *from) {
  Ancestry ancestry = {receiver, 0}, after_owner = {0};
  uint32_t occurrences = 0;
  for (const Class *ancestor; (ancestor = ancestry_next(&ancestry));)
    if (ancestor == from->owner && occurrences++ == 0) after_owner = ancestry;
  if (!occurrences || from->owner->tables->is_opaque) return (Definitions){.is_unsettled = true};
  Definitions answer = search(world, receiver, after_owner, from->original_name);
  answer.is_unsettled |= occurrences > 1 || method_has_unsettled_super(from);
  return answer;
}

Lookup world_find_super(World *world, const Class *receiver, const Method *from) {
  Map *memo = &world->tables->lookups->supers;
  uint64_t key = map_pair(receiver->id, from->id);
  const Definitions *known = map_get(memo, key);
  return as_lookup(known ? known : remember(world, memo, key, search_super(world, receiver, from)));
}
