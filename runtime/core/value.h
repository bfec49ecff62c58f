/* Testing, boxing and unboxing of values under word boxing. */
#ifndef BC2C_RUNTIME_CORE_VALUE_H
#define BC2C_RUNTIME_CORE_VALUE_H

#include "vm.h"

/* Reads memory, and changes nothing that a caller can see. */
#define RT_PURE __attribute__((pure))
/* Depends on its arguments alone. */
#define RT_CONST __attribute__((const))

/* No value: what an out-of-line function returns for a case that it leaves to the VM. Its inline
 * wrapper passes the value to rt_answer, so that the caller's variable can stay in a register. */
#define RT_DECLINED ((mrb_value){MRB_Qundef})
#define RT_NIL ((mrb_value){MRB_Qnil})

RT_INLINE bool rt_answer(mrb_value value, mrb_value *result) {
  *result = value;
  return value.w != MRB_Qundef;
}

RT_INLINE bool rt_same(mrb_value a, mrb_value b) {
  return a.w == b.w;
}

RT_INLINE mrb_value rt_box_object(const void *object) {
  return (mrb_value){(uintptr_t)object};
}

RT_INLINE struct RBasic *rt_object(mrb_value value) {
  return mrb_basic_ptr(value);
}

RT_INLINE bool rt_has_type(mrb_value value, enum mrb_vtype type) {
  return !mrb_immediate_p(value) && rt_object(value)->tt == type;
}

/* Whether it is a heap object of exactly this class, with no singleton class in between. */
RT_INLINE bool rt_is_instance(mrb_value value, const struct RClass *klass) {
  return !mrb_immediate_p(value) && rt_object(value)->c == klass;
}

RT_INLINE bool rt_is_symbol(mrb_value value) {
  return mrb_symbol_p(value);
}

RT_INLINE mrb_value rt_box_bool(bool truth) {
  return (mrb_value){truth ? MRB_Qtrue : MRB_Qfalse};
}

/* Integers. Those that need all 64 bits live on the heap; a big Integer is another type. */

RT_COLD mrb_value rt_heap_int(mrb_int number);

RT_INLINE bool rt_is_int(mrb_value value) {
  return RT_LIKELY(mrb_fixnum_p(value)) || RT_UNLIKELY(rt_has_type(value, MRB_TT_INTEGER));
}

RT_INLINE mrb_int rt_int(mrb_value value) {
  return RT_LIKELY(mrb_fixnum_p(value)) ? mrb_fixnum(value)
                                        : ((struct RInteger *)rt_object(value))->i;
}

RT_INLINE bool rt_unbox_int(mrb_value value, mrb_int *result) {
  if (!rt_is_int(value)) return false;
  *result = rt_int(value);
  return true;
}

/* `number` must fit in 63 bits. */
RT_INLINE mrb_value rt_box_fixnum(mrb_int number) {
  return (mrb_value){(uintptr_t)number * 2 + WORDBOX_FIXNUM_FLAG};
}

RT_INLINE mrb_value rt_box_int(mrb_int number) {
  mrb_int doubled;
  if (RT_UNLIKELY(__builtin_add_overflow(number, number, &doubled))) return rt_heap_int(number);
  return (mrb_value){(uintptr_t)doubled | WORDBOX_FIXNUM_FLAG};
}

/* Floats. */

typedef union RtFloatBits {
  double real;
  uint64_t bits;
} RtFloatBits;

RT_INLINE uint64_t rt_float_bits(double real) {
  return (RtFloatBits){.real = real}.bits;
}

RT_INLINE double rt_float_from_bits(uint64_t bits) {
  return (RtFloatBits){.bits = bits}.real;
}

RT_INLINE bool rt_is_immediate_float(mrb_value value) {
  return (value.w & WORDBOX_FLOAT_MASK) == WORDBOX_FLOAT_FLAG;
}

#if RT_MRUBY_4

/* The exponent is biased so that, for all but extreme ones, its top two bits are the tag once the
 * word is rotated. The lowest tagged words stand for the zeros, the infinities and NaN. */
#define RT_FLOAT_BIAS ((uint64_t)-256 << 52)
enum { RT_FLOAT_ROTATION = 3, RT_FLOAT_ZERO = 0x02, RT_FLOAT_LAST_SPECIAL = 0x12 };

mrb_value rt_box_unusual_float(double real);
RT_PURE double rt_unusual_float(mrb_value value);

RT_INLINE bool rt_is_usual_float(mrb_value value) {
  return RT_LIKELY(rt_is_immediate_float(value)) && RT_LIKELY(value.w > RT_FLOAT_LAST_SPECIAL);
}

RT_INLINE bool rt_is_float(mrb_value value) {
  return RT_LIKELY(rt_is_immediate_float(value)) || RT_UNLIKELY(rt_has_type(value, MRB_TT_FLOAT));
}

RT_INLINE double rt_float(mrb_value value) {
  if (!rt_is_usual_float(value)) return value.w == RT_FLOAT_ZERO ? 0.0 : rt_unusual_float(value);
  uint64_t biased = value.w >> RT_FLOAT_ROTATION | value.w << (64 - RT_FLOAT_ROTATION);
  return rt_float_from_bits(biased + RT_FLOAT_BIAS);
}

RT_INLINE mrb_value rt_box_float(double real) {
  uint64_t biased = rt_float_bits(real) - RT_FLOAT_BIAS;
  mrb_value value = {biased << RT_FLOAT_ROTATION | biased >> (64 - RT_FLOAT_ROTATION)};
  return rt_is_usual_float(value) ? value : rt_box_unusual_float(real);
}

RT_INLINE double rt_round(double real) {
  return real;
}

#else

/* The tag takes the place of the two lowest bits. */
#define RT_FLOAT_KEPT_BITS (~(uint64_t)WORDBOX_FLOAT_MASK)

RT_INLINE bool rt_is_float(mrb_value value) {
  return rt_is_immediate_float(value);
}

RT_INLINE double rt_float(mrb_value value) {
  return rt_float_from_bits(value.w - WORDBOX_FLOAT_FLAG);
}

RT_INLINE mrb_value rt_box_float(double real) {
  return (mrb_value){(rt_float_bits(real) & RT_FLOAT_KEPT_BITS) | WORDBOX_FLOAT_FLAG};
}

/* What boxing and unboxing does to a Float. Compilers take the C form through an integer
 * register, which costs several times the arithmetic that it follows. */
RT_INLINE double rt_round(double real) {
#if defined(__SSE2__) && !defined(__AVX__)
  if (!__builtin_constant_p(real)) {
    __asm__("andpd %1, %0" : "+x"(real) : "x"(rt_float_from_bits(RT_FLOAT_KEPT_BITS)));
    return real;
  }
#endif
  return rt_float_from_bits(rt_float_bits(real) & RT_FLOAT_KEPT_BITS);
}

#endif

RT_INLINE bool rt_unbox_float(mrb_value value, double *result) {
  if (!rt_is_float(value)) return false;
  *result = rt_float(value);
  return true;
}

#endif
