/* Range, and the part of a sequence that a subscript selects. */
#ifndef BC2C_RUNTIME_CORE_RANGE_H
#define BC2C_RUNTIME_CORE_RANGE_H

#include "core/value.h"

/* The flag that a Range gets with its ends. One from Range.allocate has none, and raises. */
enum { RT_RANGE_INITIALIZED = 1 };

RT_INLINE struct RRange *rt_range(mrb_value range) {
  return (struct RRange *)rt_object(range);
}

RT_INLINE bool rt_range_has_ends(mrb_value range) {
  return RT_LIKELY(rt_range(range)->flags & RT_RANGE_INITIALIZED);
}

mrb_value rt_range_new(mrb_int first, mrb_int last, bool exclusive);

RT_INLINE bool rt_range_begin(mrb_value range, mrb_value *result) {
  *result = rt_range(range)->beg;
  return rt_range_has_ends(range);
}

RT_INLINE bool rt_range_end(mrb_value range, mrb_value *result) {
  *result = rt_range(range)->end;
  return rt_range_has_ends(range);
}

RT_INLINE bool rt_range_excludes_end(mrb_value range, bool *result) {
  *result = rt_range(range)->excl;
  return rt_range_has_ends(range);
}

/* For numbers and for Strings. */
bool rt_range_includes(mrb_value range, mrb_value value, mrb_value *result);
bool rt_range_covers(mrb_value range, mrb_value value, mrb_value *result);
/* __num_to_a, for a Range of fixnums. */
bool rt_range_to_array(mrb_value range, mrb_value *result);

/* Elements of a sequence. `count` is negative if the subscript gives nil. */
typedef struct RtSpan {
  mrb_int start, count;
} RtSpan;

/* What `[start, count]` selects among `length` elements. */
RT_INLINE RtSpan rt_span(mrb_int start, mrb_int count, mrb_int length) {
  if (start < 0) start += length;
  if (start < 0 || start > length) return (RtSpan){0, -1};
  return (RtSpan){start, count < length - start ? count : length - start};
}

/* What `[range]` selects, if each end is a fixnum or nil. */
bool rt_range_span(mrb_value range, mrb_int length, RtSpan *result);

#endif
