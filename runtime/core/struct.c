#include "core/struct.h"

#include "core/object.h"

bool rt_struct_to_array(mrb_value instance, mrb_value *result) {
  return rt_struct_has(instance, 0) &&
         rt_answer(rt_array_new(rt_array_length(instance), rt_array_items(instance)), result);
}

bool rt_struct_equals(mrb_value instance, mrb_value other, mrb_value *result) {
  if (mrb_immediate_p(other)) return rt_answer(rt_box_bool(false), result);
  mrb_int length = rt_array_length(instance);
  if (!rt_is_instance(other, rt_object(instance)->c) || rt_array_length(other) != length)
    return false;
  const mrb_value *left = rt_array_items(instance), *right = rt_array_items(other);
  struct RClass *trusted = NULL;
  mrb_value equal = rt_box_bool(true);
  for (mrb_int i = 0; i < length && mrb_true_p(equal); i++)
    equal = rt_try_same_or_equals(left[i], right[i], &trusted);
  return rt_answer(equal, result);
}
