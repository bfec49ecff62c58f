/* Integer and Float: the VM's operators, and the methods. */
#ifndef BC2C_RUNTIME_CORE_NUMBER_H
#define BC2C_RUNTIME_CORE_NUMBER_H

#include "core/value.h"

/* Integer arithmetic. Division rounds down, and a remainder has the sign of the divisor. */

RT_INLINE bool rt_int_add(mrb_int x, mrb_int y, mrb_int *result) {
  return RT_LIKELY(!__builtin_add_overflow(x, y, result));
}

RT_INLINE bool rt_int_sub(mrb_int x, mrb_int y, mrb_int *result) {
  return RT_LIKELY(!__builtin_sub_overflow(x, y, result));
}

RT_INLINE bool rt_int_mul(mrb_int x, mrb_int y, mrb_int *result) {
  return RT_LIKELY(!__builtin_mul_overflow(x, y, result));
}

RT_INLINE bool rt_is_known_power_of_two(mrb_int x) {
  return __builtin_constant_p(x) && x > 0 && (x & (x - 1)) == 0;
}

RT_INLINE bool rt_int_div(mrb_int x, mrb_int y, mrb_int *result) {
  if (RT_UNLIKELY(y == 0 || (y == -1 && x == MRB_INT_MIN))) return false;
  if (rt_is_known_power_of_two(y))
    *result = x >> __builtin_ctzll((uint64_t)y);
  else
    *result = x / y - (RT_UNLIKELY((x ^ y) < 0) && x % y != 0);
  return true;
}

RT_INLINE bool rt_int_mod(mrb_int x, mrb_int y, mrb_int *result) {
  if (RT_UNLIKELY(y == 0 || y == -1)) {
    *result = 0;
    return y == -1 || (RT_MRUBY_4 && x == 0);
  }
  if (rt_is_known_power_of_two(y))
    *result = x & (y - 1);
  else
    *result = x % y + (RT_UNLIKELY((x ^ y) < 0) && x % y != 0 ? y : 0);
  return true;
}

RT_INLINE bool rt_int_remainder(mrb_int x, mrb_int y, mrb_int *result) {
  if (RT_UNLIKELY(y == 0)) return false;
  *result = y == -1 ? 0 : x % y;
  return true;
}

bool rt_int_divmod(mrb_int x, mrb_int y, mrb_value *result);

/* For an exponent that is not negative, which makes the power an Integer. */
RT_INLINE bool rt_int_pow_natural(mrb_int base, mrb_int exponent, mrb_int *result) {
  mrb_int power = 1;
  for (; exponent > 1; exponent >>= 1) {
    if ((exponent & 1) && !rt_int_mul(power, base, &power)) return false;
    if (!rt_int_mul(base, base, &base)) return false;
  }
  return rt_int_mul(power, exponent ? base : 1, result);
}

bool rt_int_pow(mrb_int base, mrb_int exponent, mrb_value *result);

/* Integer bits. */

RT_INLINE mrb_int rt_int_and(mrb_int x, mrb_int y) {
  return x & y;
}

RT_INLINE mrb_int rt_int_or(mrb_int x, mrb_int y) {
  return x | y;
}

RT_INLINE mrb_int rt_int_xor(mrb_int x, mrb_int y) {
  return x ^ y;
}

RT_INLINE mrb_int rt_int_not(mrb_int x) {
  return ~x;
}

RT_INLINE bool rt_int_shift_left(mrb_int x, mrb_int count, mrb_int *result) {
  if (RT_UNLIKELY(count < 0)) {
    *result = x >> (count < -63 ? 63 : -count);
    return count != MRB_INT_MIN;
  }
  *result = (mrb_int)((uint64_t)x << (count & 63));
  return RT_LIKELY(count < 64 ? *result >> count == x : x == 0);
}

RT_INLINE bool rt_int_shift_right(mrb_int x, mrb_int count, mrb_int *result) {
  if (RT_UNLIKELY(count < 0)) return count != MRB_INT_MIN && rt_int_shift_left(x, -count, result);
  *result = x >> (count > 63 ? 63 : count);
  return true;
}

RT_INLINE bool rt_int_is_even(mrb_int x) {
  return (x & 1) == 0;
}

RT_INLINE bool rt_int_is_odd(mrb_int x) {
  return (x & 1) != 0;
}

RT_INLINE bool rt_int_all_bits(mrb_int x, mrb_int mask) {
  return (x & mask) == mask;
}

RT_INLINE bool rt_int_any_bits(mrb_int x, mrb_int mask) {
  return (x & mask) != 0;
}

RT_INLINE bool rt_int_no_bits(mrb_int x, mrb_int mask) {
  return (x & mask) == 0;
}

RT_INLINE mrb_int rt_int_bit_length(mrb_int x) {
  return 63 - __builtin_clrsbll(x);
}

/* Float arithmetic. */

RT_INLINE double rt_float_add(double x, double y) {
  return rt_round(x + y);
}

RT_INLINE double rt_float_sub(double x, double y) {
  return rt_round(x - y);
}

RT_INLINE double rt_float_mul(double x, double y) {
  return rt_round(x * y);
}

RT_COLD RT_CONST double rt_float_div_by_zero(double x, double zero);

/* mruby's NaN from a zero divisor has another sign than the processor's. 4.0 boxes all alike. */
RT_INLINE double rt_float_div(double x, double y) {
  if (!RT_MRUBY_4 && RT_UNLIKELY(y == 0)) return rt_float_div_by_zero(x, y);
  return rt_round(x / y);
}

/* The methods box an Integer argument as a Float, and so round it. The operators do not. */
#define RT_DEFINE_METHOD(name)                                                                     \
  RT_INLINE double rt_float_##name##_method(double x, double y) {                                  \
    return rt_float_##name(x, rt_round(y));                                                        \
  }

RT_DEFINE_METHOD(add)
RT_DEFINE_METHOD(sub)
RT_DEFINE_METHOD(mul)
RT_DEFINE_METHOD(div)

RT_CONST double rt_float_floored_remainder(double x, double y);

RT_INLINE bool rt_float_mod(double x, double y, double *result) {
  if (RT_UNLIKELY(y == 0)) return false;
  *result = rt_float_floored_remainder(x, rt_round(y));
  return true;
}

RT_CONST double rt_float_pow(double base, double exponent);

RT_INLINE double rt_float_abs(double x) {
  return __builtin_fabs(x);
}

RT_INLINE bool rt_float_is_nan(double x) {
  return __builtin_isnan(x);
}

RT_INLINE bool rt_float_is_finite(double x) {
  return __builtin_isfinite(x);
}

RT_INLINE mrb_value rt_float_infinite_sign(double x) {
  return __builtin_isinf(x) ? rt_box_fixnum(x < 0 ? -1 : 1) : RT_NIL;
}

/* Conversions. Those to Integer fail for a Float that is out of its range. */

RT_INLINE mrb_int rt_int_itself(mrb_int x) {
  return x;
}

RT_INLINE double rt_float_itself(double x) {
  return x;
}

RT_INLINE double rt_int_to_float(mrb_int x) {
  return rt_round((double)x);
}

RT_INLINE bool rt_float_to_int(double x, mrb_int *result) {
  if (RT_UNLIKELY(!(__builtin_fabs(x) < 0x1p63))) return false;
  *result = (mrb_int)x;
  return true;
}

RT_INLINE bool rt_float_floor(double x, mrb_int *result) {
  if (!rt_float_to_int(x, result)) return false;
  *result -= x < (double)*result;
  return true;
}

RT_INLINE bool rt_float_ceil(double x, mrb_int *result) {
  if (!rt_float_to_int(x, result)) return false;
  *result += x > (double)*result;
  return true;
}

/* Halves go away from zero. */
RT_INLINE bool rt_float_nearest(double x, mrb_int *result) {
  if (!rt_float_to_int(x, result)) return false;
  double fraction = x - (double)*result;
  *result += (fraction >= 0.5) - (fraction <= -0.5);
  return true;
}

/* Float#round for a positive number of decimal places, which makes the result a Float. */
RT_CONST double rt_float_round_places(double x, mrb_int places);

RT_INLINE bool rt_float_round_to(double x, mrb_int places, mrb_value *result) {
  return places > 0 && rt_answer(rt_box_float(rt_float_round_places(x, places)), result);
}

/* Kernel#__to_int. */
RT_INLINE bool rt_number_to_int(mrb_value value, mrb_int *result) {
  return rt_unbox_int(value, result) ||
         (rt_is_float(value) && rt_float_to_int(rt_float(value), result));
}

/* Comparisons. */

/* OP_EQ tries identity first, so there a NaN equals a NaN that is boxed alike. */
RT_INLINE bool rt_float_equal(double x, double y) {
  if (RT_LIKELY(!__builtin_isunordered(x, y))) return x == y;
  return RT_MRUBY_4 ? __builtin_isnan(x) && __builtin_isnan(y)
                    : rt_float_bits(x) == rt_float_bits(y);
}

/* The rest are the methods, which differ from the operators: a NaN is level with everything. */
RT_INLINE mrb_int rt_float_compare(double x, double y) {
  return (x > y) - (x < y);
}

/* Integers are compared as Floats, with only the receiver rounded; on 4.0, just heap ones are. */
RT_INLINE mrb_int rt_int_compare(mrb_int x, mrb_int y) {
  const uint64_t limit = (uint64_t)1 << (RT_MRUBY_4 ? 62 : 51);
  if (RT_LIKELY((((uint64_t)x + limit) | ((uint64_t)y + limit)) < 2 * limit))
    return (x > y) - (x < y);
  return rt_float_compare(rt_int_to_float(x), (double)y);
}

RT_INLINE mrb_int rt_mixed_compare(mrb_int x, double y) {
  return rt_float_compare(rt_int_to_float(x), y);
}

#define RT_DEFINE_ORDER(name, relation)                                                            \
  RT_INLINE bool rt_int_##name(mrb_int x, mrb_int y) {                                             \
    return rt_int_compare(x, y) relation 0;                                                        \
  }                                                                                                \
  RT_INLINE bool rt_float_##name(double x, double y) {                                             \
    return rt_float_compare(x, y) relation 0;                                                      \
  }

RT_DEFINE_ORDER(below, <)
RT_DEFINE_ORDER(at_most, <=)
RT_DEFINE_ORDER(above, >)
RT_DEFINE_ORDER(at_least, >=)

RT_INLINE bool rt_int_equals(mrb_int x, mrb_int y) {
  return x == y;
}

RT_INLINE bool rt_float_equals(double x, double y) {
  return x == y;
}

RT_INLINE bool rt_int_eql(mrb_int x, mrb_value other) {
  return rt_is_int(other) && rt_int(other) == x;
}

RT_INLINE bool rt_float_eql(double x, mrb_value other) {
  return rt_is_float(other) && rt_float(other) == x;
}

bool rt_number_eql(mrb_value number, mrb_value other, mrb_value *result);
/* `==` with anything but a Rational, a Complex or a big Integer. */
bool rt_int_equals_value(mrb_int x, mrb_value other, mrb_value *result);
bool rt_float_equals_value(double x, mrb_value other, mrb_value *result);

/* An Integer receiver with a Float argument is converted first. */
#define RT_DEFINE_MIXED(Result, name)                                                              \
  RT_INLINE Result rt_mixed_##name(mrb_int x, double y) {                                          \
    return rt_float_##name((double)x, y);                                                          \
  }

RT_DEFINE_MIXED(double, add)
RT_DEFINE_MIXED(double, sub)
RT_DEFINE_MIXED(double, mul)
RT_DEFINE_MIXED(double, div)
RT_DEFINE_MIXED(double, pow)
RT_DEFINE_MIXED(bool, equals)

RT_INLINE bool rt_int_fdiv(mrb_int x, double y, double *result) {
  *result = rt_mixed_div(x, y);
  return y != 0;
}

#endif
