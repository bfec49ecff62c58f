#include "core/object.h"

#include "core/array.h"
#include "core/builtin.h"
#include "core/hash.h"
#include "core/number.h"
#include "core/string.h"

static bool is_number(mrb_value value) {
  return rt_is_int(value) || rt_is_float(value);
}

static double as_float(mrb_value number) {
  return rt_is_int(number) ? (double)rt_int(number) : rt_float(number);
}

static mrb_value number_equals(mrb_value number, mrb_value other) {
  mrb_value equal;
  bool is_known = rt_is_int(number) ? rt_int_equals_value(rt_int(number), other, &equal)
                                    : rt_float_equals_value(rt_float(number), other, &equal);
  return is_known ? equal : RT_DECLINED;
}

/* 3.1 compares two heap Integers by address. Unboxing loses that, so this gives Ruby's answer. */
mrb_value rt_equal_distinct(mrb_value a, mrb_value b) {
  if (RT_MRUBY_4 && rt_is_symbol(a)) return rt_box_bool(false);
  return is_number(a) && is_number(b) ? number_equals(a, b) : RT_DECLINED;
}

static bool has_builtin_equality(mrb_value value, struct RClass *klass) {
  if (rt_is_int(value)) return rt_has_builtin(klass, RT_INTEGER_EQUAL);
  if (rt_is_float(value)) return rt_has_builtin(klass, RT_FLOAT_EQUAL);
  if (rt_has_type(value, MRB_TT_STRING)) return rt_has_builtin(klass, RT_STRING_EQUAL);
  /* On 3.x a Symbol has Comparable's `==`. */
  if (rt_is_symbol(value))
    return rt_has_builtin(klass, RT_SYMBOL_EQUAL) && rt_has_builtin(klass, RT_SYMBOL_COMPARE);
  return rt_has_builtin(klass, RT_OBJECT_EQUAL);
}

mrb_value rt_try_equals(mrb_value a, mrb_value b, struct RClass **trusted) {
  struct RClass *klass = mrb_class(rt_vm, a);
  /* A big Integer shares its class with the others. */
  if (klass == rt_vm->integer_class && !rt_is_int(a)) return RT_DECLINED;
  if (klass != *trusted && !has_builtin_equality(a, klass)) return RT_DECLINED;
  *trusted = klass;
  if (is_number(a)) return number_equals(a, b);
  return rt_box_bool(rt_has_type(a, MRB_TT_STRING) ? rt_string_equals_value(a, b) : rt_same(a, b));
}

mrb_value rt_try_same_or_equals(mrb_value a, mrb_value b, struct RClass **trusted) {
  return rt_same(a, b) ? rt_box_bool(true) : rt_try_equals(a, b, trusted);
}

bool rt_try_compare(mrb_value a, mrb_value b, mrb_int *result) {
  if (rt_is_int(a) && rt_is_int(b))
    *result = rt_int_compare(rt_int(a), rt_int(b));
  else if (is_number(a) && is_number(b))
    *result = rt_float_compare(rt_round(as_float(a)), as_float(b));
  else if (rt_has_type(a, MRB_TT_STRING) && rt_has_type(b, MRB_TT_STRING))
    *result = rt_string_compare(a, b);
  else
    return false;
  return true;
}

static bool copies_as_booted(mrb_value value, struct RClass *klass, RtBuiltin copy) {
  return rt_is_instance(value, klass) && rt_has_builtin(klass, copy);
}

bool rt_dup(mrb_value value, mrb_value *result) {
  if (mrb_immediate_p(value)) return rt_answer(value, result);
  if (copies_as_booted(value, rt_vm->array_class, RT_ARRAY_COPY))
    return rt_answer(rt_array_copy(value), result);
  if (copies_as_booted(value, rt_vm->string_class, RT_STRING_COPY))
    return rt_answer(rt_string_copy(value), result);
  return copies_as_booted(value, rt_vm->hash_class, RT_HASH_COPY) && rt_hash_copy(value, result);
}
