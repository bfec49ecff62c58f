#include "core/number.h"

#include "core/array.h"

#include <float.h>
#include <math.h>
#include <mruby/numeric.h>
#if MRUBY_RELEASE_NO >= 30200
#include <mruby/internal.h>
#endif

bool rt_int_divmod(mrb_int x, mrb_int y, mrb_value *result) {
  mrb_int quotient;
  if (!rt_int_div(x, y, &quotient)) return false;
  mrb_value pair[] = {rt_box_int(quotient), rt_box_int(x - quotient * y)};
  return rt_answer(rt_array_new(2, pair), result);
}

bool rt_int_pow(mrb_int base, mrb_int exponent, mrb_value *result) {
  if (exponent < 0) return rt_answer(rt_box_float(pow((double)base, (double)exponent)), result);
  mrb_int power;
  return rt_int_pow_natural(base, exponent, &power) && rt_answer(rt_box_int(power), result);
}

double rt_float_div_by_zero(double x, double zero) {
  return rt_round(mrb_div_float(x, zero));
}

double rt_float_floored_remainder(double x, double y) {
  if (isnan(y)) return y;
  double remainder = fmod(x, y);
  if (remainder == 0) return 0;
  return rt_round(remainder * y < 0 ? remainder + y : remainder);
}

/* Whether pow(x, 2) is sure to be x * x. glibc's is within 0.54 units in the last place, so it is
 * unless the true square lies close to halfway between two doubles. */
static bool squares_like_pow(double x) {
#if defined(__GLIBC__) && LDBL_MANT_DIG == 64
  double square = x * x;
  long double precise = (long double)x * x;
  return square >= 0x1p-900 && (double)(precise + (precise - square) / 8) == square;
#else
  (void)x;
  return false;
#endif
}

double rt_float_pow(double base, double exponent) {
  if (exponent == 2 && squares_like_pow(base)) return rt_float_mul(base, base);
  return rt_round(pow(base, rt_round(exponent)));
}

double rt_float_round_places(double x, mrb_int places) {
  if (places > DBL_DIG + 2) return x;
  double scale = 1;
  for (mrb_int i = 0; i < places; i++)
    scale *= 10;
  double rounded = round(x * scale) / scale;
  return isfinite(rounded) ? rt_round(rounded) : x;
}

bool rt_number_eql(mrb_value number, mrb_value other, mrb_value *result) {
  if (rt_is_int(number)) return rt_answer(rt_box_bool(rt_int_eql(rt_int(number), other)), result);
  return rt_is_float(number) &&
         rt_answer(rt_box_bool(rt_float_eql(rt_float(number), other)), result);
}

static bool is_number_of_a_gem(mrb_value value) {
#ifdef MRB_USE_BIGINT
  if (rt_has_type(value, MRB_TT_BIGINT)) return true;
#endif
  return rt_has_type(value, MRB_TT_RATIONAL) || rt_has_type(value, MRB_TT_COMPLEX);
}

bool rt_int_equals_value(mrb_int x, mrb_value other, mrb_value *result) {
  if (rt_is_int(other)) return rt_answer(rt_box_bool(x == rt_int(other)), result);
  return rt_float_equals_value((double)x, other, result);
}

bool rt_float_equals_value(double x, mrb_value other, mrb_value *result) {
  *result = rt_box_bool(rt_is_int(other) ? x == (double)rt_int(other) : rt_float_eql(x, other));
  return !is_number_of_a_gem(other);
}
