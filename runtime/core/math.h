/* The functions of Math. Each rounds its argument, which may have been an Integer.
 *
 * They call libm from another file. A C compiler that saw the call would fold constant arguments
 * with its own arithmetic, which may differ from libm's in the last bit. */
#ifndef BC2C_RUNTIME_CORE_MATH_H
#define BC2C_RUNTIME_CORE_MATH_H

#include "core/value.h"

/* Those that take any Float. */
#define RT_MATH_UNBOUNDED(X)                                                                       \
  X(sin)                                                                                           \
  X(cos) X(tan) X(atan) X(sinh) X(cosh) X(tanh) X(asinh) X(exp) X(expm1) X(cbrt) X(erf) X(erfc)

/* Those that raise outside a domain, each with the condition for that. */
#define RT_MATH_BOUNDED(X)                                                                         \
  X(asin, x<-1 || x> 1)                                                                            \
  X(acos, x<-1 || x> 1)                                                                            \
  X(atanh, x<-1 || x> 1)                                                                           \
  X(acosh, x < 1)                                                                                  \
  X(log, x < 0)                                                                                    \
  X(log2, x < 0)                                                                                   \
  X(log10, x < 0)

#define RT_DECLARE_UNBOUNDED(name) RT_CONST double rt_math_##name(double x);
#define RT_DEFINE_BOUNDED(name, is_outside)                                                        \
  RT_CONST double rt_math_unchecked_##name(double x);                                              \
  RT_INLINE bool rt_math_##name(double x, double *result) {                                        \
    if (RT_UNLIKELY(is_outside)) return false;                                                     \
    *result = rt_math_unchecked_##name(x);                                                         \
    return true;                                                                                   \
  }

RT_MATH_UNBOUNDED(RT_DECLARE_UNBOUNDED)
RT_MATH_BOUNDED(RT_DEFINE_BOUNDED)

RT_CONST double rt_math_atan2(double y, double x);
RT_CONST double rt_math_hypot(double x, double y);
bool rt_math_log_base(double x, double base, double *result);

/* IEEE 754 defines a square root exactly, so this one may be inline. */
RT_INLINE bool rt_math_sqrt(double x, double *result) {
  if (RT_UNLIKELY(x < 0)) return false;
  *result = rt_round(__builtin_sqrt(rt_round(x)));
  return true;
}

#endif
