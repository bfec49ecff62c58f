#include "ivar_cache.h"

#include "shape.h"

/* The variable's place in a table, or NULL. */
RT_INLINE mrb_value *find_in_table(const void *variables, mrb_sym name, RtIvarCache *cache) {
  const RtVariableTable *table = variables;
  if (RT_LIKELY(rt_table_holds(table, cache->position, name)))
    return &table->values[cache->position];
  for (uint32_t position = 0; table && position < rt_table_extent(table); position++) {
    if (!rt_table_holds(table, position, name)) continue;
    cache->position = position;
    return &table->values[position];
  }
  return NULL;
}

#if RT_MRUBY_4
/* mruby's shapes, which last as long as the VM. */
typedef struct MrubyShape {
  const struct MrubyShape *parent, *first_child, *sibling;
  mrb_sym last_name;
  uint16_t count;
} MrubyShape;

typedef struct ShapedVariables {
  const MrubyShape *shape;
  mrb_value values[];
} ShapedVariables;

RT_INLINE mrb_value *find_by_shape(ShapedVariables *variables, mrb_sym name, RtIvarCache *cache) {
  if (!variables) return NULL;
  if (RT_UNLIKELY(variables->shape != cache->mruby_shape)) {
    const MrubyShape *shape = variables->shape;
    while (shape->count > 0 && shape->last_name != name)
      shape = shape->parent;
    if (shape->count == 0) return NULL;
    cache->mruby_shape = variables->shape;
    cache->shaped_position = shape->count - 1U;
  }
  return &variables->values[cache->shaped_position];
}
#endif

/* For an object without a layout. */
RT_INLINE mrb_value *find_variable(const struct RObject *object, mrb_sym name, RtIvarCache *cache) {
#if RT_MRUBY_4
  if (MRB_OBJ_SHAPED_P(object)) return find_by_shape((ShapedVariables *)object->iv, name, cache);
#endif
  return find_in_table(object->iv, name, cache);
}

RT_INLINE bool can_have_variables(mrb_value self) {
  const uint64_t types = 1U << MRB_TT_OBJECT | 1U << MRB_TT_CLASS | 1U << MRB_TT_MODULE |
                         1U << MRB_TT_SCLASS | 1U << MRB_TT_HASH | 1U << MRB_TT_DATA |
                         1U << MRB_TT_EXCEPTION;
  return !mrb_immediate_p(self) && (types >> rt_slot_type(rt_slot(self)) & 1);
}

mrb_value rt_ivar_get(mrb_value self, mrb_sym name, RtIvarCache *cache) {
  if (!can_have_variables(self)) return mrb_nil_value();
  if (rt_has_layout(rt_slot(self))) return mrb_iv_get(rt_vm, self, name);
  const mrb_value *place = find_variable(mrb_obj_ptr(self), name, cache);
  return place ? *place : mrb_nil_value();
}

__attribute__((noinline)) static void set_by_name(mrb_value self, mrb_sym name, mrb_value value) {
  RtQuiet quiet = rt_quiet_begin();
  mrb_iv_set(rt_vm, self, name, value);
  rt_quiet_end(quiet);
}

bool rt_ivar_set(mrb_value self, mrb_sym name, mrb_value value, RtIvarCache *cache) {
  if (!can_have_variables(self) || rt_frozen(mrb_basic_ptr(self))) return false;
  mrb_value *place =
      rt_has_layout(rt_slot(self)) ? NULL : find_variable(mrb_obj_ptr(self), name, cache);
  if (place) {
    *place = value;
    rt_write_barrier(mrb_basic_ptr(self), value);
  } else {
    set_by_name(self, name, value);
  }
  return true;
}

mrb_value rt_global_get_slowly(mrb_sym name, RtIvarCache *cache) {
  const mrb_value *place = find_in_table(rt_vm->globals, name, cache);
  return place ? *place : mrb_nil_value();
}

void rt_global_set_slowly(mrb_sym name, mrb_value value, RtIvarCache *cache) {
  RtQuiet quiet = rt_quiet_begin();
  mrb_gv_set(rt_vm, name, value);
  rt_quiet_end(quiet);
  find_in_table(rt_vm->globals, name, cache);
}
