/* Joins the rows of core_methods.def with the methods of the booted VM. */
#include "analysis/core_methods.h"

#include <string.h>

static const CoreMethod ROWS[] = {
#define CALL_ROW(...) {__VA_ARGS__},
#define INLINE_ROW(name_in_c, ...) {__VA_ARGS__, .function = #name_in_c},
#include "analysis/core_methods.def"
};

struct CoreMethods {
  CoreMethodList *by_method; /* by the id of a booted method */
  uint32_t method_count;
};

static bool is_booted_native(const Method *method) {
  return method->kind == METHOD_NATIVE && method->boot == method;
}

static bool holds_for(const CoreMethod *row, uint32_t release) {
  return release >= row->since && (row->until == 0 || release <= row->until);
}

/* NULL if the target lacks the gem that defines it. */
static const Class *owner_of(World *world, const CoreMethod *row) {
  int length = (int)strlen(row->owner);
  if (row->owner[length - 1] != '.') return world_core_class(world, row->owner);
  const Class *attached =
      world_core_class(world, arena_printf(world->arena, "%.*s", length - 1, row->owner));
  return attached ? attached->singleton : NULL;
}

/* Rows belong to a C function on one owner, for mruby shares functions between classes that need
 * different rows: Integer#to_i is Float#to_f on 4.0. */
static uint64_t key_of(const Class *owner, uint32_t function) {
  return map_pair(owner->id, function);
}

/* Maps each key to its CoreMethodList. */
static Map group_rows(World *world) {
  Map by_name = {0}, groups = {0};
  VEC_EACH (method, world->methods)
    if (is_booted_native(*method))
      map_put(world->arena, &by_name, map_pair((*method)->owner->id, (*method)->name->id), *method);
  for (const CoreMethod *row = ROWS; row < ROWS + COUNT_OF(ROWS); row++) {
    const Class *owner = holds_for(row, world->target->release) ? owner_of(world, row) : NULL;
    if (!owner) continue;
    uint32_t name = symbol_of(world->symbols, row->name)->id;
    const Method *method = map_get(&by_name, map_pair(owner->id, name));
    if (!method) continue;
    uint64_t key = key_of(owner, method->function);
    CoreMethodList *group = map_get(&groups, key);
    if (!group) map_put(world->arena, &groups, key, group = NEW(world->arena, CoreMethodList));
    VEC_PUSH(world->arena, *group, row);
  }
  return groups;
}

/* The two halves of a module function share the rows of whichever has any. */
static const CoreMethodList *rows_of(const Map *groups, const Method *method) {
  const CoreMethodList *rows = map_get(groups, key_of(method->owner, method->function));
  const Class *twin = method->owner->singleton ? method->owner->singleton : method->owner->attached;
  return rows || !twin ? rows : map_get(groups, key_of(twin, method->function));
}

CoreMethods *core_methods_for(World *world) {
  CoreMethods *table = NEW(world->arena, CoreMethods);
  table->method_count = world->methods.count;
  table->by_method = NEW_ARRAY(world->arena, CoreMethodList, table->method_count);
  Map groups = group_rows(world);
  VEC_EACH (method, world->methods) {
    const CoreMethodList *rows = is_booted_native(*method) ? rows_of(&groups, *method) : NULL;
    if (rows) table->by_method[(*method)->id] = *rows;
  }
  return table;
}

CoreMethodList core_methods_find(const CoreMethods *table, const Method *method) {
  if (!method->boot || method->boot->id >= table->method_count) return (CoreMethodList){0};
  return table->by_method[method->boot->id];
}
