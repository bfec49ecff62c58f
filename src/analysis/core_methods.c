/* Joins the rows of core_methods.def with the methods of the booted VM. */
#include "analysis/core_methods.h"

#include <string.h>

static const CoreMethod ROWS[] = {
#define CALL_ROW(...) {__VA_ARGS__},
#define INLINE_ROW(name_in_c, ...) {__VA_ARGS__, .function = #name_in_c},
#include "analysis/core_methods.def"
};

static const CoreFlow FLOWS[] = {
#include "analysis/core_flows.def"
};

struct CoreMethods {
  Map flows;                 /* by key_of */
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
static const Class *owner_of(World *world, const char *path) {
  int length = (int)strlen(path);
  if (path[length - 1] != '.') return world_core_class(world, path);
  const Class *attached =
      world_core_class(world, arena_printf(world->arena, "%.*s", length - 1, path));
  return attached ? attached->singleton : NULL;
}

/* Rows belong to a C function on one owner, for mruby shares functions between classes that need
 * different rows: Integer#to_i is Float#to_f on 4.0. */
static uint64_t key_of(const Class *owner, uint32_t function) {
  return map_pair(owner->id, function);
}

static Map index_natives(World *world) {
  Map by_name = {0};
  VEC_EACH (method, world->methods)
    if (is_booted_native(*method))
      map_put(world->arena, &by_name, map_pair((*method)->owner->id, (*method)->name->id), *method);
  return by_name;
}

/* Maps each key to its CoreMethodList. */
static Map group_rows(World *world, Map by_name) {
  Map groups = {0};
  for (const CoreMethod *row = ROWS; row < ROWS + COUNT_OF(ROWS); row++) {
    const Class *owner =
        holds_for(row, world->target->release) ? owner_of(world, row->owner) : NULL;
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

/* Maps each key to its CoreFlow. A flow without names has the key of function 0. */
static Map index_flows(World *world, Map by_name) {
  Map flows = {0};
  for (const CoreFlow *flow = FLOWS; flow < FLOWS + COUNT_OF(FLOWS); flow++) {
    const Class *owner = owner_of(world, flow->owner);
    if (owner && !flow->names) map_put(world->arena, &flows, key_of(owner, 0), flow);
    for (const char *at = flow->names; owner && at && *at; at += strspn(at, " ")) {
      size_t length = strcspn(at, " ");
      const Symbol *name = symbol_find(world->symbols, at, length);
      const Method *method = name ? map_get(&by_name, map_pair(owner->id, name->id)) : NULL;
      if (method) map_put(world->arena, &flows, key_of(owner, method->function), flow);
      at += length;
    }
  }
  return flows;
}

/* The two halves of a module function share what either has. */
static const void *entry_of(const Map *entries, const Class *owner, uint32_t function) {
  const void *entry = map_get(entries, key_of(owner, function));
  const Class *twin = owner->singleton ? owner->singleton : owner->attached;
  return entry || !twin ? entry : map_get(entries, key_of(twin, function));
}

CoreMethods *core_methods_for(World *world) {
  CoreMethods *table = NEW(world->arena, CoreMethods);
  table->method_count = world->methods.count;
  table->by_method = NEW_ARRAY(world->arena, CoreMethodList, table->method_count);
  Map by_name = index_natives(world), groups = group_rows(world, by_name);
  table->flows = index_flows(world, by_name);
  VEC_EACH (method, world->methods) {
    const CoreMethodList *rows =
        is_booted_native(*method) ? entry_of(&groups, (*method)->owner, (*method)->function) : NULL;
    if (rows) table->by_method[(*method)->id] = *rows;
  }
  return table;
}

CoreMethodList core_methods_find(const CoreMethods *table, const Method *method) {
  if (!method->boot || method->boot->id >= table->method_count) return (CoreMethodList){0};
  return table->by_method[method->boot->id];
}

const CoreFlow *core_flow_find(const CoreMethods *table, const Method *method) {
  const Method *boot = method->boot;
  if (!boot) return NULL;
  const CoreFlow *flow = entry_of(&table->flows, boot->owner, boot->function);
  if (flow || !core_methods_find(table, method).count) return flow;
  return entry_of(&table->flows, boot->owner, 0);
}

Class *core_letter_class(const World *world, char letter) {
  switch (letter) {
  case 'i': return world->integer;
  case 'f': return world->float_class;
  case 's': return world->string;
  case 'y': return world->symbol;
  case 'a': return world->array;
  case 'h': return world->hash;
  case 'r': return world->range;
  default: return NULL;
  }
}

bool core_letter_accepts(const World *world, char letter, const Class *class) {
  if (letter == 'n') return class == world->integer || class == world->float_class;
  return letter == 'v' || (class && class == core_letter_class(world, letter));
}
