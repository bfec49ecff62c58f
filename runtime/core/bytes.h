/* Comparing, copying and hashing runs of bytes. Most are short, and for those two overlapping
 * words do better than a call to libc. */
#ifndef BC2C_RUNTIME_CORE_BYTES_H
#define BC2C_RUNTIME_CORE_BYTES_H

#include "vm.h"

/* Whether the first `width` bytes and the last `width` are the same in both. */
RT_INLINE bool rt_ends_equal(const char *a, const char *b, size_t length, size_t width) {
  return memcmp(a, b, width) == 0 && memcmp(a + length - width, b + length - width, width) == 0;
}

RT_INLINE bool rt_bytes_equal(const char *a, const char *b, mrb_int count) {
  size_t length = (size_t)count;
  if (length < 4)
    return length == 0 || (rt_ends_equal(a, b, length, 1) && a[length / 2] == b[length / 2]);
  if (length <= 8) return rt_ends_equal(a, b, length, 4);
  return length <= 16 ? rt_ends_equal(a, b, length, 8) : memcmp(a, b, length) == 0;
}

RT_INLINE void rt_copy_ends(char *target, const char *source, size_t length, size_t width) {
  memcpy(target, source, width);
  memcpy(target + length - width, source + length - width, width);
}

/* The two must not overlap. */
RT_INLINE void rt_bytes_copy(char *target, const char *source, mrb_int count) {
  size_t length = (size_t)count;
  if (length > 16) {
    memcpy(target, source, length);
  } else if (length >= 8) {
    rt_copy_ends(target, source, length, 8);
  } else if (length >= 4) {
    rt_copy_ends(target, source, length, 4);
  } else if (length > 0) {
    rt_copy_ends(target, source, length, 1);
    target[length / 2] = source[length / 2];
  }
}

/* -1, 0 or 1, in dictionary order. */
RT_INLINE mrb_int rt_bytes_compare(const char *a, mrb_int a_length, const char *b,
                                   mrb_int b_length) {
  mrb_int shorter = a_length < b_length ? a_length : b_length, order = 0;
  if (shorter > 0) order = (uint8_t)*a - (uint8_t)*b;
  if (shorter > 1 && order == 0) order = memcmp(a, b, (size_t)shorter);
  if (order == 0) order = a_length - b_length;
  return (order > 0) - (order < 0);
}

/* The 32-bit FNV-1 hash, which is mruby's. */
RT_INLINE uint32_t rt_bytes_hash(const void *bytes, mrb_int length) {
  uint32_t hash = 0x811c9dc5;
  for (mrb_int i = 0; i < length; i++)
    hash = hash * 0x01000193 ^ ((const uint8_t *)bytes)[i];
  return hash;
}

#endif
