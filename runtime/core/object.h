/* Operations on a value of any class: equality, order, and Kernel's methods. */
#ifndef BC2C_RUNTIME_CORE_OBJECT_H
#define BC2C_RUNTIME_CORE_OBJECT_H

#include "core/value.h"
#include "heap.h"

RT_PURE mrb_value rt_equal_distinct(mrb_value a, mrb_value b);

/* OP_EQ, where it calls no method. */
RT_INLINE bool rt_equal(mrb_value a, mrb_value b, mrb_value *result) {
  if (rt_same(a, b) || (a.w & b.w & WORDBOX_FIXNUM_FLAG))
    return rt_answer(rt_box_bool(rt_same(a, b)), result);
  return rt_answer(rt_equal_distinct(a, b), result);
}

/* What the method `a == b` returns if it is a builtin one, and otherwise RT_DECLINED. A loop keeps
 * `trusted`, at first NULL, so as to check a class once for a run of its instances. */
mrb_value rt_try_equals(mrb_value a, mrb_value b, struct RClass **trusted);
/* The same for mrb_equal, which answers for identical values without the method. */
mrb_value rt_try_same_or_equals(mrb_value a, mrb_value b, struct RClass **trusted);
/* mrb_cmp, for two numbers or two Strings. */
bool rt_try_compare(mrb_value a, mrb_value b, mrb_int *result);

bool rt_dup(mrb_value value, mrb_value *result);

RT_INLINE mrb_value rt_itself(mrb_value value) {
  return value;
}

RT_INLINE bool rt_is_frozen(mrb_value value) {
  return mrb_immediate_p(value) || rt_frozen(rt_object(value));
}

RT_INLINE bool rt_freeze_plain(mrb_value value, mrb_value *result) {
  *result = value;
  if (rt_is_frozen(value)) return true;
  if (rt_object(value)->c->tt == MRB_TT_SCLASS) return false;
  rt_slot(value)->header |= RT_HEADER_FROZEN;
  return true;
}

RT_INLINE mrb_int rt_identity_hash(mrb_value value) {
  return mrb_obj_id(value);
}

/* `&`, `|` and `^` of true, false and nil. */

RT_INLINE bool rt_logical_and(mrb_value a, mrb_value b) {
  return mrb_test(a) && mrb_test(b);
}

RT_INLINE bool rt_logical_or(mrb_value a, mrb_value b) {
  return mrb_test(a) || mrb_test(b);
}

RT_INLINE bool rt_logical_xor(mrb_value a, mrb_value b) {
  return mrb_test(a) != mrb_test(b);
}

#endif
