/* String. A short one lives in the object; a longer one has a buffer of its own, a shared buffer,
 * or static bytes. Under MRB_UTF8_STRING, forms that count characters decline a String that has
 * wide ones. */
#ifndef BC2C_RUNTIME_CORE_STRING_H
#define BC2C_RUNTIME_CORE_STRING_H

#include "core/value.h"

RT_INLINE struct RString *rt_string(mrb_value string) {
  return (struct RString *)rt_object(string);
}

RT_INLINE char *rt_string_bytes(mrb_value string) {
  struct RString *object = rt_string(string);
  return RSTR_PTR(object);
}

RT_INLINE mrb_int rt_string_bytesize(mrb_value string) {
  const struct RString *object = rt_string(string);
  mrb_int length = RSTR_LEN(object);
  if ((uint64_t)length > MRB_FIXNUM_MAX / 2) __builtin_unreachable();
  return length;
}

#ifdef MRB_UTF8_STRING
mrb_int rt_string_length(mrb_value string);
#else
RT_INLINE mrb_int rt_string_length(mrb_value string) {
  return rt_string_bytesize(string);
}
#endif

RT_INLINE bool rt_string_is_empty(mrb_value string) {
  return rt_string_bytesize(string) == 0;
}

/* Creation. */

mrb_value rt_string_new(const char *bytes, mrb_int length);
/* `static_bytes` must have a NUL after them, as a C literal does. */
mrb_value rt_string_literal(const char *static_bytes, mrb_int length);
/* A literal that is about to be appended to. */
mrb_value rt_string_buffer(const char *static_bytes, mrb_int length);
mrb_value rt_string_copy(mrb_value string);
mrb_value rt_string_plus(mrb_value string, mrb_value other);
bool rt_string_repeat(mrb_value string, mrb_int times, mrb_value *result);
mrb_value rt_int_to_string(mrb_int number);
bool rt_int_chr(mrb_int byte, mrb_value *result);
mrb_value rt_string_upcase(mrb_value string);
mrb_value rt_string_downcase(mrb_value string);

/* Parts. */

mrb_value rt_string_try_get(mrb_value string, mrb_int index);

RT_INLINE bool rt_string_get(mrb_value string, mrb_int index, mrb_value *result) {
  return rt_answer(rt_string_try_get(string, index), result);
}

bool rt_string_slice(mrb_value string, mrb_int start, mrb_int count, mrb_value *result);
bool rt_string_slice_range(mrb_value string, mrb_value range, mrb_value *result);
mrb_value rt_string_byteslice(mrb_value string, mrb_int start, mrb_int count);
bool rt_string_byteslice_range(mrb_value string, mrb_value range, mrb_value *result);
/* `split` at a separator other than a single space. */
bool rt_string_split(mrb_value string, mrb_value separator, mrb_value *result);
bool rt_string_to_bytes(mrb_value string, mrb_value *result);

RT_INLINE mrb_value rt_string_getbyte(mrb_value string, mrb_int index) {
  uint64_t length = (uint64_t)rt_string_bytesize(string), position = (uint64_t)index;
  if (RT_UNLIKELY(position >= length)) {
    position += length;
    if (position >= length) return RT_NIL;
  }
  return rt_box_fixnum((uint8_t)rt_string_bytes(string)[position]);
}

/* Fails for an empty String, and for a character that may be wide. */
RT_INLINE bool rt_string_ord(mrb_value string, mrb_value *result) {
  *result = rt_string_getbyte(string, 0);
#ifdef MRB_UTF8_STRING
  if (mrb_fixnum(*result) > 0x7f) return false;
#endif
  return !mrb_nil_p(*result);
}

/* Changing. Each fails for a frozen String. */

/* `bytes` must not be part of the String. */
bool rt_string_append_literal(mrb_value string, const char *bytes, mrb_int length);
bool rt_string_append_int(mrb_value string, mrb_int number);
/* OP_STRCAT, for a String, a Symbol, an Integer, a class or a module. */
bool rt_string_append(mrb_value string, mrb_value value);
bool rt_string_append_code(mrb_value string, mrb_int code, mrb_value *result);
bool rt_string_setbyte(mrb_value string, mrb_int index, mrb_int byte, mrb_int *result);

RT_INLINE bool rt_string_concat(mrb_value string, mrb_value other, mrb_value *result) {
  *result = string;
  return rt_string_append(string, other);
}

/* Comparing and searching. */

RT_PURE bool rt_string_has_bytes(mrb_value string, const char *bytes, mrb_int length);

RT_INLINE bool rt_string_equals(mrb_value string, mrb_value other) {
  mrb_int length = rt_string_bytesize(other);
  return rt_string_bytesize(string) == length &&
         rt_string_has_bytes(string, rt_string_bytes(other), length);
}

RT_INLINE bool rt_string_equals_value(mrb_value string, mrb_value other) {
  return rt_has_type(other, MRB_TT_STRING) && rt_string_equals(string, other);
}

RT_PURE mrb_int rt_string_compare(mrb_value string, mrb_value other);
RT_PURE mrb_int rt_string_hash(mrb_value string);
RT_PURE bool rt_string_starts_with(mrb_value string, mrb_value prefix);
RT_PURE bool rt_string_ends_with(mrb_value string, mrb_value suffix);
RT_PURE bool rt_string_includes(mrb_value string, mrb_value part);
bool rt_string_index_from(mrb_value string, mrb_value part, mrb_int start, mrb_value *result);

RT_INLINE bool rt_string_index(mrb_value string, mrb_value part, mrb_value *result) {
  return rt_string_index_from(string, part, 0, result);
}

/* to_i, for a short run of digits with an optional minus sign. */
bool rt_string_to_int(mrb_value string, mrb_value *result);

#endif
