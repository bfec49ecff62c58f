/* Calls an inline form of any type with boxed operands. SIGNATURE_OF(function) also spells the type
 * out, so that a test can hold it against the row: "vi:b" is `bool f(mrb_value, mrb_int)`, and
 * "vi?b" is `bool f(mrb_value, mrb_int, bool *)`. */
#ifndef BC2C_TESTS_SIGNATURES_H
#define BC2C_TESTS_SIGNATURES_H

#include "core/value.h"

#include <stdlib.h>

typedef struct Signature {
  const char *text;
  mrb_value (*call)(void (*function)(void), const mrb_value *operands);
} Signature;

typedef mrb_int Type_i;
typedef double Type_f;
typedef bool Type_b;
typedef mrb_value Type_v;

static double unbox_number(mrb_value value) {
  return rt_is_int(value) ? (double)rt_int(value) : rt_float(value);
}

/* Boxing would hide a result that was not rounded. */
static mrb_value box_rounded(double real) {
  if (rt_float_bits(rt_round(real)) != rt_float_bits(real)) abort();
  return rt_box_float(real);
}

#define UNBOX_i(n) rt_int(operands[n])
#define UNBOX_f(n) unbox_number(operands[n])
#define UNBOX_v(n) operands[n]
#define BOX_i rt_box_int
#define BOX_f box_rounded
#define BOX_b rt_box_bool
#define BOX_v
#define UNPACK(...) __VA_ARGS__

/* Each calls X(result, name, (types), (arguments)). */
#define WITH_RESULTS(X, ...) X(i, __VA_ARGS__) X(f, __VA_ARGS__) X(b, __VA_ARGS__) X(v, __VA_ARGS__)
#define UNARY(X, a) WITH_RESULTS(X, a, (Type_##a), (UNBOX_##a(0)))
#define BINARY(X, a, b) WITH_RESULTS(X, a##b, (Type_##a, Type_##b), (UNBOX_##a(0), UNBOX_##b(1)))
#define TERNARY(X, a, b, c)                                                                        \
  WITH_RESULTS(X, a##b##c, (Type_##a, Type_##b, Type_##c),                                         \
               (UNBOX_##a(0), UNBOX_##b(1), UNBOX_##c(2)))
#define SPLICE(X)                                                                                  \
  X(v, viiv, (Type_v, Type_i, Type_i, Type_v), (UNBOX_v(0), UNBOX_i(1), UNBOX_i(2), UNBOX_v(3)))
#define STARTING_WITH(X, a) UNARY(X, a) BINARY(X, a, i) BINARY(X, a, f) BINARY(X, a, v)
#define EACH_SIGNATURE(X)                                                                          \
  STARTING_WITH(X, i)                                                                              \
  STARTING_WITH(X, f)                                                                              \
  STARTING_WITH(X, v)                                                                              \
  TERNARY(X, v, i, i) TERNARY(X, v, i, v) TERNARY(X, v, v, i) TERNARY(X, v, v, v) SPLICE(X)

#define TOTAL_TYPE(r, types) __typeof__(Type_##r(*)(UNPACK types))
#define FALLIBLE_TYPE(r, types) __typeof__(bool (*)(UNPACK types, Type_##r *))

#define DEFINE_SIGNATURES(r, name, types, arguments)                                               \
  static mrb_value call_total_##name##_##r(void (*function)(void), const mrb_value *operands) {    \
    return BOX_##r(((TOTAL_TYPE(r, types))function)(UNPACK arguments));                            \
  }                                                                                                \
  static mrb_value call_fallible_##name##_##r(void (*function)(void), const mrb_value *operands) { \
    Type_##r result;                                                                               \
    if (!((FALLIBLE_TYPE(r, types))function)(UNPACK arguments, &result)) return RT_DECLINED;       \
    return BOX_##r(result);                                                                        \
  }                                                                                                \
  static const Signature total_##name##_##r = {#name ":" #r, call_total_##name##_##r};             \
  static const Signature fallible_##name##_##r = {#name "?" #r, call_fallible_##name##_##r};

EACH_SIGNATURE(DEFINE_SIGNATURES)

#define ASSOCIATE(r, name, types, arguments)                                                       \
  , TOTAL_TYPE(r, types) : &total_##name##_##r, FALLIBLE_TYPE(r, types) : &fallible_##name##_##r
#define SIGNATURE_OF(function) _Generic(&(function)EACH_SIGNATURE(ASSOCIATE))

#endif
