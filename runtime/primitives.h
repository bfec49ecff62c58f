/* The primitives of the IR that are not core methods, closures or calls. None raises or collects.
 */
#ifndef BC2C_RUNTIME_PRIMITIVES_H
#define BC2C_RUNTIME_PRIMITIVES_H

#include "core/core.h"

#define RT_EQ(left, right) ((left) == (right))
#define RT_LT(left, right) ((left) < (right))
#define RT_LE(left, right) ((left) <= (right))
#define RT_GT(left, right) ((left) > (right))
#define RT_GE(left, right) ((left) >= (right))
#define rt_not(truth) (!(truth))
#define rt_and(left, right) ((left) & (right))
#define rt_never() false

RT_INLINE bool rt_is_truthy(mrb_value value) {
  return mrb_test(value);
}

RT_INLINE bool rt_is_bool(mrb_value value) {
  return mrb_true_p(value) || mrb_false_p(value);
}

/* A Symbol, nil, true or false. */
RT_INLINE bool rt_is_special(mrb_value value) {
  return RT_LIKELY(mrb_symbol_p(value)) || mrb_nil_p(value) || rt_is_bool(value);
}

RT_INLINE bool rt_is_block(mrb_value value) {
  return mrb_nil_p(value) || rt_is_instance(value, rt_vm->proc_class);
}

RT_INLINE bool rt_is_module(mrb_value value) {
  return rt_has_type(value, MRB_TT_CLASS) || rt_has_type(value, MRB_TT_MODULE);
}

RT_PURE struct RClass *rt_class_of_immediate(mrb_value value);
RT_PURE bool rt_inherits(const struct RClass *klass, const struct RClass *ancestor);

/* The class in which its methods are looked up, which may be a singleton class. */
RT_INLINE struct RClass *rt_receiver_class(mrb_value value) {
  return mrb_immediate_p(value) ? rt_class_of_immediate(value) : rt_object(value)->c;
}

RT_INLINE mrb_value rt_class_of(mrb_value value) {
  return rt_box_object(mrb_class_real(rt_receiver_class(value)));
}

RT_INLINE bool rt_is_kind_of(mrb_value value, mrb_value module) {
  const struct RClass *klass = rt_receiver_class(value);
  return klass == mrb_class_ptr(module) || rt_inherits(klass, mrb_class_ptr(module));
}

RT_INLINE void rt_freeze(mrb_value object) {
  rt_slot(object)->header |= RT_HEADER_FROZEN;
}

/* OP_EQ with a number on the left. They fail for a number that is no Integer or Float. */
bool rt_int_is_object(mrb_int x, mrb_value other, bool *result);
bool rt_float_is(double x, mrb_value other, bool *result);

RT_INLINE bool rt_int_is(mrb_int x, mrb_value other, bool *result) {
  if (RT_LIKELY(mrb_fixnum_p(other))) {
    *result = x == mrb_fixnum(other);
    return true;
  }
  bool equal = false, is_decided = mrb_nil_p(other) || rt_int_is_object(x, other, &equal);
  *result = equal;
  return is_decided;
}

RT_INLINE bool rt_string_is(mrb_value value, const char *bytes, mrb_int length) {
  return rt_has_type(value, MRB_TT_STRING) && RSTRING_LEN(value) == length &&
         memcmp(RSTRING_PTR(value), bytes, (size_t)length) == 0;
}

/* Indexes an Array that was never made. */
RT_INLINE mrb_value rt_select(mrb_int index, mrb_int count, const mrb_value *items) {
  if (index < 0) index += count;
  return index == 0                ? items[0]
         : index == 1 && count > 1 ? items[1]
         : index == 2 && count > 2 ? items[2]
         : index == 3 && count > 3 ? items[3]
                                   : RT_NIL;
}

/* What a block with several parameters takes them from, given this Array of arguments. */
RT_INLINE mrb_value rt_block_arguments(mrb_value arguments) {
  mrb_value first = rt_array_first(arguments);
  return rt_array_length(arguments) == 1 && mrb_array_p(first) ? first : arguments;
}

/* A copy of `array` in which the Array at `position` is replaced by its elements. */
mrb_value rt_array_spread(mrb_value array, mrb_int position);

bool rt_has_keyword(mrb_value keywords, mrb_value name);
bool rt_take_keyword(mrb_value keywords, mrb_value name, mrb_value *result);

RT_INLINE bool rt_no_keywords(mrb_value keywords) {
  return !rt_has_type(keywords, MRB_TT_HASH) || rt_hash_is_empty(keywords);
}

/* Class variables, as seen from the code of `proc`. They fail where the VM raises. */
bool rt_cvar_get(mrb_value proc, mrb_sym name, mrb_value *result);
bool rt_cvar_set(mrb_value proc, mrb_sym name, mrb_value value);

#endif
