#include "core/range.h"

#include "core/array.h"
#include "core/object.h"
#include "heap.h"

mrb_value rt_range_new(mrb_int first, mrb_int last, bool exclusive) {
  struct RRange *range = (struct RRange *)rt_allocate(MRB_TT_RANGE, rt_vm->range_class);
  range->beg = rt_box_int(first);
  range->end = rt_box_int(last);
  range->excl = exclusive;
  range->flags |= RT_RANGE_INITIALIZED;
  return rt_box_object(range);
}

/* On 3.x the order of two large numbers may depend on which one is asked. */
RT_INLINE bool contains(mrb_value range, mrb_value value, bool asks_end, mrb_value *result) {
  const struct RRange *object = rt_range(range);
  mrb_int order;
  if (!rt_range_has_ends(range) || !rt_try_compare(object->beg, value, &order)) return false;
  if (order > 0 || mrb_nil_p(object->end)) return rt_answer(rt_box_bool(order <= 0), result);
  if (!rt_try_compare(asks_end ? object->end : value, asks_end ? value : object->end, &order))
    return false;
  return rt_answer(rt_box_bool((asks_end ? order : -order) >= object->excl), result);
}

bool rt_range_includes(mrb_value range, mrb_value value, mrb_value *result) {
  return contains(range, value, true, result);
}

bool rt_range_covers(mrb_value range, mrb_value value, mrb_value *result) {
  return contains(range, value, false, result);
}

bool rt_range_to_array(mrb_value range, mrb_value *result) {
  const struct RRange *object = rt_range(range);
  if (!rt_range_has_ends(range) || !mrb_fixnum_p(object->beg) || !mrb_fixnum_p(object->end))
    return false;
  mrb_int first = mrb_fixnum(object->beg), distance = mrb_fixnum(object->end) - first;
  if (distance < 0 || distance >= RT_ARRAY_LONGEST) return false;
  mrb_int count = distance + !object->excl;
  *result = rt_array_allocate(MRB_TT_ARRAY, rt_vm->array_class, count);
  mrb_value *items = rt_array_items(*result);
  for (mrb_int i = 0; i < count; i++)
    items[i] = rt_box_fixnum(first + i);
  return true;
}

static bool is_position(mrb_value end) {
  return mrb_fixnum_p(end) || mrb_nil_p(end);
}

bool rt_range_span(mrb_value range, mrb_int length, RtSpan *result) {
  const struct RRange *object = rt_range(range);
  if (!rt_range_has_ends(range) || !is_position(object->beg) || !is_position(object->end))
    return false;
  *result = rt_span(mrb_nil_p(object->beg) ? 0 : mrb_fixnum(object->beg), length, length);
  if (result->count < 0 || mrb_nil_p(object->end)) return true;
  mrb_int last = mrb_fixnum(object->end);
  mrb_int count = (last < 0 ? last + length : last) + !object->excl - result->start;
  if (count < result->count) result->count = count < 0 ? 0 : count;
  return true;
}
