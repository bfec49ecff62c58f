/* Instances of the classes that Struct.new makes. They are laid out as Arrays. */
#ifndef BC2C_RUNTIME_CORE_STRUCT_H
#define BC2C_RUNTIME_CORE_STRUCT_H

#include "core/array.h"

/* `items` has a value for each member. */
RT_INLINE mrb_value rt_struct_new(struct RClass *klass, mrb_int count, const mrb_value *items) {
  return rt_array_allocate_from(MRB_TT_STRUCT, klass, count, items);
}

/* An instance that was never initialized has no members. */
RT_INLINE bool rt_struct_has(mrb_value instance, mrb_int index) {
  return RT_LIKELY((uint64_t)index < (uint64_t)rt_array_length(instance));
}

RT_INLINE bool rt_struct_get(mrb_value instance, mrb_int index, mrb_value *result) {
  if (!rt_struct_has(instance, index)) return false;
  *result = rt_array_items(instance)[index];
  return true;
}

RT_INLINE bool rt_struct_set(mrb_value instance, mrb_int index, mrb_value value) {
  if (!rt_struct_has(instance, index) || RT_UNLIKELY(!rt_array_is_writable(instance))) return false;
  rt_array_items(instance)[index] = value;
  rt_write_barrier(rt_object(instance), value);
  return true;
}

bool rt_struct_to_array(mrb_value instance, mrb_value *result);
bool rt_struct_equals(mrb_value instance, mrb_value other, mrb_value *result);

#endif
