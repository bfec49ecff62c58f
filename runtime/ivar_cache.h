/* Global variables, and instance variables of any receiver, by name. Each site remembers where it
 * last found its variable, unless that was a field, which its layout finds quickly. Nothing here
 * collects or raises. */
#ifndef BC2C_RUNTIME_IVAR_CACHE_H
#define BC2C_RUNTIME_IVAR_CACHE_H

#include "heap.h"

/* One for each site, zeroed at first. */
typedef struct RtIvarCache {
  uint32_t position; /* in one of mruby's tables */
#if RT_MRUBY_4
  uint32_t shaped_position; /* among the values of an object with... */
  const void *mruby_shape;  /* ...this one of mruby's own shapes */
#endif
} RtIvarCache;

/* mruby's table of variables: `capacity` values, then as many names. */
typedef struct RtVariableTable {
  uint32_t count, capacity;
  mrb_value *values;
} RtVariableTable;

mrb_value rt_ivar_get(mrb_value self, mrb_sym name, RtIvarCache *cache);
/* False, with no effect, where mruby raises: `self` is frozen or cannot have variables. */
bool rt_ivar_set(mrb_value self, mrb_sym name, mrb_value value, RtIvarCache *cache);

mrb_value rt_global_get_slowly(mrb_sym name, RtIvarCache *cache);
void rt_global_set_slowly(mrb_sym name, mrb_value value, RtIvarCache *cache);

/* How many positions may hold a variable: 4.0 keeps them sorted, and 3.x hashes them. */
RT_INLINE uint32_t rt_table_extent(const RtVariableTable *table) {
  return RT_MRUBY_4 ? table->count : table->capacity;
}

RT_INLINE bool rt_table_holds(const RtVariableTable *table, uint32_t position, mrb_sym name) {
  return table && position < rt_table_extent(table) &&
         ((const mrb_sym *)(table->values + table->capacity))[position] == name;
}

RT_INLINE mrb_value rt_global_get(mrb_sym name, RtIvarCache *cache) {
  const RtVariableTable *table = (const RtVariableTable *)rt_vm->globals;
  if (RT_LIKELY(rt_table_holds(table, cache->position, name)))
    return table->values[cache->position];
  return rt_global_get_slowly(name, cache);
}

RT_INLINE void rt_global_set(mrb_sym name, mrb_value value, RtIvarCache *cache) {
  const RtVariableTable *table = (const RtVariableTable *)rt_vm->globals;
  if (RT_LIKELY(rt_table_holds(table, cache->position, name)))
    table->values[cache->position] = value;
  else
    rt_global_set_slowly(name, value, cache);
}

#endif
