/* Array. Up to three elements live in the object; more live in a buffer, which slices and copies
 * may share until one of them is changed. */
#ifndef BC2C_RUNTIME_CORE_ARRAY_H
#define BC2C_RUNTIME_CORE_ARRAY_H

#include "core/value.h"
#include "heap.h"

/* Whether an Array may be longer than this is for the VM to say: from 3.2 it has a limit. */
#if defined(MRB_ARY_LENGTH_MAX) && MRB_ARY_LENGTH_MAX != 0
#define RT_ARRAY_LONGEST MRB_ARY_LENGTH_MAX
#elif !defined(MRB_ARY_LENGTH_MAX) && MRUBY_RELEASE_NO >= 30200
#define RT_ARRAY_LONGEST 131072
#else
#define RT_ARRAY_LONGEST (1 << 24)
#endif

RT_INLINE struct RArray *rt_array(mrb_value array) {
  return (struct RArray *)rt_object(array);
}

RT_INLINE mrb_int rt_array_length(mrb_value array) {
  const struct RArray *object = rt_array(array);
  mrb_int length = ARY_LEN(object);
  if ((uint64_t)length > MRB_FIXNUM_MAX / sizeof(mrb_value)) __builtin_unreachable();
  return length;
}

RT_INLINE mrb_value *rt_array_items(mrb_value array) {
  struct RArray *object = rt_array(array);
  return ARY_PTR(object);
}

/* Whether its elements may be overwritten where they are. */
RT_INLINE bool rt_array_is_writable(mrb_value array) {
  return !ARY_SHARED_P(rt_array(array)) && !rt_frozen(rt_object(array));
}

/* Creation. */

mrb_value rt_array_allocate_buffered(enum mrb_vtype type, struct RClass *klass, mrb_int count);

/* An object with an Array's layout and `count` elements, which the caller must fill. */
RT_INLINE mrb_value rt_array_allocate(enum mrb_vtype type, struct RClass *klass, mrb_int count) {
  if (count > MRB_ARY_EMBED_LEN_MAX) return rt_array_allocate_buffered(type, klass, count);
  return rt_box_object(rt_allocate_slot(type | RT_HEADER_FLAGS(count + 1), klass));
}

RT_INLINE mrb_value rt_array_allocate_from(enum mrb_vtype type, struct RClass *klass, mrb_int count,
                                           const mrb_value *items) {
  mrb_value array = rt_array_allocate(type, klass, count);
  struct RArray *object = rt_array(array);
  mrb_value *target = count <= MRB_ARY_EMBED_LEN_MAX ? object->as.ary : object->as.heap.ptr;
  /* Word by word, so that a short list of items need never be in memory. */
  for (mrb_int i = 0; i < count; i++)
    target[i] = items[i];
  return array;
}

RT_INLINE mrb_value rt_array_new(mrb_int count, const mrb_value *items) {
  return rt_array_allocate_from(MRB_TT_ARRAY, rt_vm->array_class, count, items);
}

mrb_value rt_array_copy(mrb_value array);
bool rt_array_plus(mrb_value array, mrb_value other, mrb_value *result);
bool rt_array_repeat(mrb_value array, mrb_int times, mrb_value *result);
mrb_value rt_array_zip(mrb_value array, mrb_value other);
mrb_value rt_array_reverse(mrb_value array);
mrb_value rt_array_slice(mrb_value array, mrb_int start, mrb_int count);
bool rt_array_slice_range(mrb_value array, mrb_value range, mrb_value *result);
bool rt_array_take_first(mrb_value array, mrb_int count, mrb_value *result);
bool rt_array_take_last(mrb_value array, mrb_int count, mrb_value *result);

/* Reading. */

RT_INLINE mrb_value rt_array_get(mrb_value array, mrb_int index) {
  uint64_t length = (uint64_t)rt_array_length(array), position = (uint64_t)index;
  if (RT_UNLIKELY(position >= length)) {
    position += length;
    if (position >= length) return RT_NIL;
  }
  return rt_array_items(array)[position];
}

RT_INLINE bool rt_array_is_empty(mrb_value array) {
  return rt_array_length(array) == 0;
}

RT_INLINE mrb_value rt_array_first(mrb_value array) {
  return rt_array_get(array, 0);
}

RT_INLINE mrb_value rt_array_last(mrb_value array) {
  mrb_int length = rt_array_length(array);
  return length ? rt_array_items(array)[length - 1] : RT_NIL;
}

/* __svalue: what a block's `*arguments` are as one value. */
RT_INLINE mrb_value rt_array_single_value(mrb_value array) {
  return rt_array_length(array) > 1 ? array : rt_array_first(array);
}

/* Multiple assignment, where anything but an Array stands for an Array of itself. */

RT_INLINE mrb_value rt_destructure(mrb_value value, mrb_int index) {
  if (rt_has_type(value, MRB_TT_ARRAY)) return rt_array_get(value, index);
  return index == 0 ? value : RT_NIL;
}

/* What `*rest` gets, with `pre` variables before it and `post` after. */
mrb_value rt_array_rest(mrb_value value, mrb_int pre, mrb_int post);
/* What the variable at `index` among those after it gets. */
RT_PURE mrb_value rt_array_post(mrb_value value, mrb_int pre, mrb_int post, mrb_int index);
bool rt_array_splat(mrb_value value, mrb_value *result);

/* Changing. Each fails for a frozen Array, and for growth that the VM may refuse. */

bool rt_array_set_slowly(mrb_value array, mrb_int index, mrb_value value);
bool rt_array_push_slowly(mrb_value array, mrb_value value);

RT_INLINE bool rt_array_set(mrb_value array, mrb_int index, mrb_value value) {
  if (RT_UNLIKELY(!rt_array_is_writable(array) ||
                  (uint64_t)index >= (uint64_t)rt_array_length(array)))
    return rt_array_set_slowly(array, index, value);
  rt_array_items(array)[index] = value;
  rt_write_barrier(rt_object(array), value);
  return true;
}

RT_INLINE bool rt_array_push(mrb_value array, mrb_value value) {
  struct RArray *object = rt_array(array);
  if (RT_UNLIKELY(ARY_EMBED_P(object) || !rt_array_is_writable(array) ||
                  object->as.heap.len == object->as.heap.aux.capa))
    return rt_array_push_slowly(array, value);
  object->as.heap.ptr[object->as.heap.len++] = value;
  rt_write_barrier(rt_object(array), value);
  return true;
}

RT_INLINE bool rt_array_pop(mrb_value array, mrb_value *result) {
  struct RArray *object = rt_array(array);
  if (RT_UNLIKELY(rt_frozen(rt_object(array)))) return false;
  mrb_int length = rt_array_length(array);
  *result = rt_array_last(array);
  if (length) ARY_SET_LEN(object, length - 1);
  return true;
}

bool rt_array_concat(mrb_value array, mrb_value other);
/* `array[start, count] = other`, where that keeps the length. */
bool rt_array_overwrite(mrb_value array, mrb_int start, mrb_int count, mrb_value other,
                        mrb_value *result);
bool rt_array_rotate(mrb_value array, mrb_int count, mrb_value *result);
bool rt_array_shift(mrb_value array, mrb_value *result);
bool rt_array_unshift(mrb_value array, mrb_value value, mrb_value *result);
bool rt_array_delete_at(mrb_value array, mrb_int index, mrb_value *result);
bool rt_array_clear(mrb_value array, mrb_value *result);
bool rt_array_replace(mrb_value array, mrb_value other, mrb_value *result);
/* sort!, for an Array of fixnums. */
bool rt_array_sort(mrb_value array, mrb_value *result);

/* The same changes with the results of the methods. */

RT_INLINE bool rt_array_store(mrb_value array, mrb_int index, mrb_value value, mrb_value *result) {
  *result = value;
  return rt_array_set(array, index, value);
}

RT_INLINE bool rt_array_append(mrb_value array, mrb_value value, mrb_value *result) {
  *result = array;
  return rt_array_push(array, value);
}

RT_INLINE bool rt_array_append_all(mrb_value array, mrb_value other, mrb_value *result) {
  *result = array;
  return rt_array_concat(array, other);
}

/* Methods that call a method on each element. They decline unless it is a builtin one. */

bool rt_array_index(mrb_value array, mrb_value wanted, mrb_value *result);
bool rt_array_equals(mrb_value array, mrb_value other, mrb_value *result);
bool rt_array_compare(mrb_value array, mrb_value other, mrb_value *result);
bool rt_array_join(mrb_value array, mrb_value *result);
bool rt_array_join_with(mrb_value array, mrb_value separator, mrb_value *result);

/* __ary_eq and __ary_cmp: the answer if it is plain without the elements, and otherwise `other`. */

RT_INLINE mrb_value rt_array_begin_equals(mrb_value array, mrb_value other) {
  if (rt_same(array, other)) return rt_box_bool(true);
  bool is_alike =
      rt_has_type(other, MRB_TT_ARRAY) && rt_array_length(array) == rt_array_length(other);
  return is_alike ? other : rt_box_bool(false);
}

RT_INLINE mrb_value rt_array_begin_compare(mrb_value array, mrb_value other) {
  if (rt_same(array, other)) return rt_box_fixnum(0);
  return rt_has_type(other, MRB_TT_ARRAY) ? other : RT_NIL;
}

#endif
