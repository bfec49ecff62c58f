#include "core/math.h"

#include <math.h>

#define DEFINE_ROUNDED(name, libm_function)                                                        \
  double name(double x) {                                                                          \
    return rt_round(libm_function(rt_round(x)));                                                   \
  }
#define DEFINE_UNBOUNDED(name) DEFINE_ROUNDED(rt_math_##name, name)
#define DEFINE_UNCHECKED(name, is_outside) DEFINE_ROUNDED(rt_math_unchecked_##name, name)

RT_MATH_UNBOUNDED(DEFINE_UNBOUNDED)
RT_MATH_BOUNDED(DEFINE_UNCHECKED)

double rt_math_atan2(double y, double x) {
  return rt_round(atan2(rt_round(y), rt_round(x)));
}

double rt_math_hypot(double x, double y) {
  return rt_round(hypot(rt_round(x), rt_round(y)));
}

bool rt_math_log_base(double x, double base, double *result) {
  if (x < 0 || base < 0) return false;
  *result = rt_round(log(rt_round(x)) / log(rt_round(base)));
  return true;
}
