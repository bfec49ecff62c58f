#include "analysis/types.h"

#include <stdlib.h>

/* A larger union is cut short and opened, which bounds the cost of any one type. */
enum { MOST_ATOMS = 400 };

static void list_classes(Types *types, Type *type) {
  for (uint32_t i = 0; i < type->count; i++)
    if (!type_has(type, type->atoms[i]->class))
      VEC_PUSH(types->arena, type->classes, type->atoms[i]->class);
}

static const Type *intern(Types *types, Atom *const *atoms, uint32_t count, bool is_open) {
  uint64_t key = is_open;
  for (uint32_t i = 0; i < count; i++)
    key = map_mix(key, atoms[i]->id);
  Type *type = map_get(&types->by_content, key);
  if (type) return type;
  type = NEW(types->arena, Type);
  *type = (Type){.id = types->type_count++, .count = count, .is_open = is_open};
  type->atoms = arena_copy(types->arena, atoms, count * sizeof(Atom *));
  list_classes(types, type);
  map_put(types->arena, &types->by_content, key, type);
  return type;
}

static const Type *singleton_type(Types *types, Map *known, uint64_t key, Atom atom) {
  const Type *type = map_get(known, key);
  if (type) return type;
  atom.id = types->atom_count++;
  Atom *copy = arena_copy(types->arena, &atom, sizeof atom);
  type = intern(types, &copy, 1, false);
  map_put(types->arena, known, key, type);
  return type;
}

const Type *type_of_class(Types *types, Class *class) {
  return singleton_type(types, &types->by_class, class->id, (Atom){.class = class});
}

const Type *type_of_site(Types *types, Class *class, uint64_t site) {
  return singleton_type(types, &types->by_site, map_mix(site, class->id),
                        (Atom){.class = class, .is_site = true});
}

const Type *type_of_symbol(Types *types, const Symbol *symbol) {
  if (!world_methods_named(types->world, symbol).count) return types->symbol;
  return singleton_type(types, &types->by_site, symbol->id,
                        (Atom){.class = types->world->symbol, .symbol = symbol});
}

void types_init(Types *types, Arena *arena, World *world) {
  *types = (Types){.arena = arena, .world = world};
  types->none = intern(types, NULL, 0, false);
  types->any = intern(types, NULL, 0, true);
  types->integer = type_of_class(types, world->integer);
  types->real = type_of_class(types, world->float_class);
  types->symbol = type_of_class(types, world->symbol);
  types->nil = type_of_class(types, world->nil);
  const Type *true_type = type_of_class(types, world->true_class);
  types->boolean = type_union(types, true_type, type_of_class(types, world->false_class));
  types->string = type_of_class(types, world->string);
}

const Type *type_union(Types *types, const Type *left, const Type *right) {
  if (left == right || right == types->none) return left;
  if (left == types->none) return right;
  uint64_t key = map_pair(left->id, right->id);
  const Type *known = map_get(&types->unions, key);
  if (known) return known;

  Atom *atoms[MOST_ATOMS];
  uint32_t count = 0, i = 0, j = 0;
  while (count < MOST_ATOMS && (i < left->count || j < right->count)) {
    uint32_t left_id = i < left->count ? left->atoms[i]->id : UINT32_MAX;
    uint32_t right_id = j < right->count ? right->atoms[j]->id : UINT32_MAX;
    atoms[count++] = left_id <= right_id ? left->atoms[i] : right->atoms[j];
    i += left_id <= right_id;
    j += right_id <= left_id;
  }
  bool is_open = left->is_open || right->is_open || i < left->count || j < right->count;
  known = intern(types, atoms, count, is_open);
  map_put(types->arena, &types->unions, key, known);
  return known;
}

const Type *type_filter(Types *types, const Type *type, bool is_open, ClassFilter *keep,
                        const void *data) {
  Atom *atoms[MOST_ATOMS];
  uint32_t count = 0;
  for (uint32_t i = 0; i < type->count; i++)
    if (!keep || keep(type->atoms[i]->class, data)) atoms[count++] = type->atoms[i];
  if (count == type->count && is_open == type->is_open) return type;
  return intern(types, atoms, count, is_open);
}

static bool is_class(const Class *class, const void *wanted) {
  return class == wanted;
}

static bool is_not_class(const Class *class, const void *unwanted) {
  return class != unwanted;
}

const Type *type_narrow(Types *types, const Type *type, Class *class) {
  const Type *part = type_filter(types, type, false, is_class, class);
  return type->is_open || !part->count ? type_union(types, part, type_of_class(types, class))
                                       : part;
}

const Type *type_without(Types *types, const Type *type, const Class *class) {
  return type_filter(types, type, type->is_open, is_not_class, class);
}

const Type *type_closed(Types *types, const Type *type) {
  return type_filter(types, type, false, NULL, NULL);
}

bool type_has(const Type *type, const Class *class) {
  VEC_EACH (member, type->classes)
    if (*member == class) return true;
  return false;
}

Class *type_sole_class(const Type *type) {
  return !type->is_open && type->classes.count == 1 ? type->classes.items[0] : NULL;
}

const char *type_text(Arena *arena, const Type *type) {
  const char *text = "";
  VEC_EACH (class, type->classes)
    text = arena_printf(arena, "%s%s%s", text, *text ? "|" : "", (*class)->path);
  if (type->is_open) return arena_printf(arena, "%s%s?", text, *text ? "|" : "");
  return *text ? text : "!";
}
