#include "core/array.h"

#include "core/buffer.h"
#include "core/object.h"
#include "core/range.h"
#include "core/string.h"

#include <stdlib.h>

enum {
  SMALLEST_CAPACITY = 4,
  LONGEST_MOVED = 8,  /* `shift` moves up to this many elements, and else the start of the Array */
  LONGEST_COPIED = 32 /* a longer slice shares its buffer */
};

static size_t bytes_for(mrb_int count) {
  return (size_t)count * sizeof(mrb_value);
}

static void move_items(mrb_value *target, const mrb_value *source, mrb_int count) {
  if (count > 0) memmove(target, source, bytes_for(count));
}

static void set_length(mrb_value array, mrb_int length) {
  ARY_SET_LEN(rt_array(array), length);
}

/* Buffers. */

static void adopt_buffer(struct RArray *object, mrb_value *items, mrb_int length,
                         mrb_int capacity) {
  ARY_UNSET_EMBED_FLAG(object);
  ARY_UNSET_SHARED_FLAG(object);
  object->as.heap.ptr = items;
  object->as.heap.len = length;
  object->as.heap.aux.capa = capacity;
}

static void release_buffer(struct RArray *object) {
  if (ARY_SHARED_P(object)) {
    mrb_shared_array *shared = object->as.heap.aux.shared;
    if (--shared->refcnt > 0) return;
    rt_pool_free(shared->ptr);
    rt_pool_free(shared);
  } else if (!ARY_EMBED_P(object)) {
    rt_pool_free(object->as.heap.ptr);
  }
}

/* Lets the Array start anywhere in its buffer. libmruby never reads the length of a shared
 * buffer, so it can record the spare room too. */
static mrb_shared_array *share_buffer(struct RArray *object) {
  if (!ARY_SHARED_P(object)) {
    mrb_shared_array *shared = rt_pool_alloc(sizeof *shared);
    *shared = (mrb_shared_array){1, object->as.heap.aux.capa, object->as.heap.ptr};
    object->as.heap.aux.shared = shared;
    ARY_SET_SHARED_FLAG(object);
  }
  return object->as.heap.aux.shared;
}

/* How many elements fit from the start of the Array, or -1 if others can see its buffer. */
static mrb_int writable_room(struct RArray *object) {
  if (!ARY_SHARED_P(object)) return ARY_CAPA(object);
  mrb_shared_array *shared = object->as.heap.aux.shared;
  if (shared->refcnt > 1) return -1;
  mrb_int room = shared->len - (object->as.heap.ptr - shared->ptr);
  if (room == shared->len) {
    adopt_buffer(object, shared->ptr, object->as.heap.len, room);
    rt_pool_free(shared);
  }
  return room;
}

static void move_to_new_buffer(mrb_value array, mrb_int needed) {
  struct RArray *object = rt_array(array);
  mrb_int length = rt_array_length(array);
  mrb_int capacity = ARY_SHARED_P(object) ? length : ARY_CAPA(object);
  if (capacity < SMALLEST_CAPACITY) capacity = SMALLEST_CAPACITY;
  while (capacity < needed)
    capacity *= 2;
  mrb_value *items;
  if (ARY_SHARED_P(object) || ARY_EMBED_P(object)) {
    items = rt_pool_alloc(bytes_for(capacity));
    move_items(items, rt_array_items(array), length);
    release_buffer(object);
  } else {
    items = rt_buffer_resize(object->as.heap.ptr, bytes_for(capacity));
  }
  adopt_buffer(object, items, length, capacity);
}

/* Makes the first `needed` elements, which include all that it has, writable. A queue keeps its
 * buffer while there is room at the end, where libmruby would copy it on each push. */
static bool reserve(mrb_value array, mrb_int needed) {
  if (rt_frozen(rt_object(array))) return false;
  if (needed <= writable_room(rt_array(array))) return true;
  if (needed > RT_ARRAY_LONGEST || !rt_buffer_is_available(2 * bytes_for(needed))) return false;
  move_to_new_buffer(array, needed);
  return true;
}

/* Creation. */

mrb_value rt_array_allocate_buffered(enum mrb_vtype type, struct RClass *klass, mrb_int count) {
  struct RArray *object = (struct RArray *)rt_allocate(type, klass);
  adopt_buffer(object, rt_pool_alloc(bytes_for(count)), count, count);
  return rt_box_object(object);
}

static mrb_value allocate(mrb_int count) {
  return rt_array_allocate(MRB_TT_ARRAY, rt_vm->array_class, count);
}

/* The elements must exist. */
static mrb_value part_of(mrb_value array, mrb_int start, mrb_int count) {
  if (count <= LONGEST_COPIED) return rt_array_new(count, rt_array_items(array) + start);
  struct RArray *part = (struct RArray *)rt_allocate(MRB_TT_ARRAY, rt_vm->array_class);
  part->as.heap.aux.shared = share_buffer(rt_array(array));
  part->as.heap.aux.shared->refcnt++;
  part->as.heap.ptr = rt_array_items(array) + start;
  part->as.heap.len = count;
  ARY_SET_SHARED_FLAG(part);
  return rt_box_object(part);
}

mrb_value rt_array_copy(mrb_value array) {
  return part_of(array, 0, rt_array_length(array));
}

bool rt_array_plus(mrb_value array, mrb_value other, mrb_value *result) {
  mrb_int length = rt_array_length(array), other_length = rt_array_length(other);
  if (length + other_length > RT_ARRAY_LONGEST) return false;
  *result = allocate(length + other_length);
  move_items(rt_array_items(*result), rt_array_items(array), length);
  move_items(rt_array_items(*result) + length, rt_array_items(other), other_length);
  return true;
}

bool rt_array_repeat(mrb_value array, mrb_int times, mrb_value *result) {
  mrb_int length = rt_array_length(array), total;
  if (times < 0 || __builtin_mul_overflow(length, times, &total) || total > RT_ARRAY_LONGEST)
    return false;
  *result = allocate(total);
  mrb_value *items = rt_array_items(*result);
  const mrb_value *pattern = rt_array_items(array);
  for (mrb_int done = 0; done < total; done += length)
    for (mrb_int i = 0; i < length; i++)
      items[done + i] = pattern[i];
  return true;
}

mrb_value rt_array_zip(mrb_value array, mrb_value other) {
  mrb_value pairs = allocate(rt_array_length(array));
  for (mrb_int i = 0; i < rt_array_length(array); i++)
    rt_array_items(pairs)[i] =
        rt_array_new(2, (mrb_value[]){rt_array_items(array)[i], rt_array_get(other, i)});
  return pairs;
}

mrb_value rt_array_reverse(mrb_value array) {
  mrb_int length = rt_array_length(array);
  mrb_value reversed = allocate(length);
  mrb_value *target = rt_array_items(reversed);
  const mrb_value *source = rt_array_items(array);
  for (mrb_int i = 0; i < length; i++)
    target[i] = source[length - 1 - i];
  return reversed;
}

mrb_value rt_array_slice(mrb_value array, mrb_int start, mrb_int count) {
  RtSpan span = rt_span(start, count, rt_array_length(array));
  return span.count < 0 ? RT_NIL : part_of(array, span.start, span.count);
}

bool rt_array_slice_range(mrb_value array, mrb_value range, mrb_value *result) {
  RtSpan span;
  return rt_range_span(range, rt_array_length(array), &span) &&
         rt_answer(rt_array_slice(array, span.start, span.count), result);
}

bool rt_array_take_first(mrb_value array, mrb_int count, mrb_value *result) {
  return count >= 0 && rt_answer(rt_array_slice(array, 0, count), result);
}

bool rt_array_take_last(mrb_value array, mrb_int count, mrb_value *result) {
  mrb_int length = rt_array_length(array);
  return count >= 0 &&
         rt_answer(rt_array_slice(array, count < length ? length - count : 0, count), result);
}

/* Multiple assignment. */

static mrb_int rest_length(mrb_value value, mrb_int pre, mrb_int post) {
  mrb_int length = rt_has_type(value, MRB_TT_ARRAY) ? rt_array_length(value) : 1;
  return length > pre + post ? length - pre - post : 0;
}

mrb_value rt_array_rest(mrb_value value, mrb_int pre, mrb_int post) {
  mrb_int count = rest_length(value, pre, post);
  if (count > 0 && rt_has_type(value, MRB_TT_ARRAY)) return part_of(value, pre, count);
  return count > 0 ? rt_array_new(1, &value) : allocate(0);
}

mrb_value rt_array_post(mrb_value value, mrb_int pre, mrb_int post, mrb_int index) {
  return rt_destructure(value, pre + rest_length(value, pre, post) + index);
}

bool rt_array_splat(mrb_value value, mrb_value *result) {
  if (rt_has_type(value, MRB_TT_ARRAY)) return rt_answer(rt_array_copy(value), result);
  static mrb_sym to_a;
  if (!to_a) to_a = mrb_intern_lit(rt_vm, "to_a");
  return !mrb_respond_to(rt_vm, value, to_a) && rt_answer(rt_array_new(1, &value), result);
}

/* Changing. */

bool rt_array_set_slowly(mrb_value array, mrb_int index, mrb_value value) {
  mrb_int length = rt_array_length(array);
  if (index < 0) index += length;
  if (index < 0 || index == MRB_INT_MAX) return false;
  mrb_int new_length = index < length ? length : index + 1;
  if (!reserve(array, new_length)) return false;
  mrb_value *items = rt_array_items(array);
  for (mrb_int gap = length; gap < index; gap++)
    items[gap] = RT_NIL;
  items[index] = value;
  set_length(array, new_length);
  rt_write_barrier(rt_object(array), value);
  return true;
}

bool rt_array_push_slowly(mrb_value array, mrb_value value) {
  mrb_int length = rt_array_length(array);
  if (ARY_EMBED_P(rt_array(array)) && length < MRB_ARY_EMBED_LEN_MAX &&
      !rt_frozen(rt_object(array))) {
    rt_array(array)->as.ary[length] = value;
    rt_slot(array)->header += RT_HEADER_FLAGS(1); /* the flags hold the length */
  } else if (reserve(array, length + 1)) {
    rt_array_items(array)[length] = value;
    set_length(array, length + 1);
  } else {
    return false;
  }
  rt_write_barrier(rt_object(array), value);
  return true;
}

bool rt_array_concat(mrb_value array, mrb_value other) {
  mrb_int length = rt_array_length(array), added = rt_array_length(other);
  if (length + added > RT_ARRAY_LONGEST || !reserve(array, length + added)) return false;
  mrb_value *target = rt_array_items(array) + length;
  const mrb_value *source = rt_array_items(other);
  for (mrb_int i = 0; i < added; i++) {
    target[i] = source[i];
    rt_write_barrier(rt_object(array), source[i]);
  }
  set_length(array, length + added);
  return true;
}

bool rt_array_overwrite(mrb_value array, mrb_int start, mrb_int count, mrb_value other,
                        mrb_value *result) {
  if (count != rt_array_length(other) || start < 0 || start > rt_array_length(array) - count ||
      !rt_array_is_writable(array) || array.w == other.w)
    return false;
  mrb_value *target = rt_array_items(array) + start;
  move_items(target, rt_array_items(other), count);
  for (mrb_int i = 0; i < count && rt_slot_black(rt_slot(array)); i++)
    rt_write_barrier(rt_object(array), target[i]);
  *result = other;
  return true;
}

bool rt_array_rotate(mrb_value array, mrb_int count, mrb_value *result) {
  mrb_value front[LONGEST_COPIED], *items = rt_array_items(array);
  mrb_int length = rt_array_length(array);
  if (count < 0) count += length;
  if (count < 0 || count > length || count > LONGEST_COPIED || !rt_array_is_writable(array))
    return false;
  move_items(front, items, count);
  move_items(items, items + count, length - count);
  move_items(items + length - count, front, count);
  *result = array;
  return true;
}

bool rt_array_shift(mrb_value array, mrb_value *result) {
  struct RArray *object = rt_array(array);
  if (rt_frozen(rt_object(array))) return false;
  mrb_int length = rt_array_length(array);
  if (length == 0 || (length <= LONGEST_MOVED && !ARY_SHARED_P(object)))
    return rt_array_delete_at(array, 0, result);
  share_buffer(object);
  object->as.heap.len--;
  return rt_answer(*object->as.heap.ptr++, result);
}

static bool has_room_in_front(const struct RArray *object) {
  return ARY_SHARED_P(object) && object->as.heap.aux.shared->refcnt == 1 &&
         object->as.heap.ptr > object->as.heap.aux.shared->ptr;
}

bool rt_array_unshift(mrb_value array, mrb_value value, mrb_value *result) {
  mrb_int length = rt_array_length(array);
  if (has_room_in_front(rt_array(array)) && !rt_frozen(rt_object(array)))
    rt_array(array)->as.heap.ptr--;
  else if (reserve(array, length + 1))
    move_items(rt_array_items(array) + 1, rt_array_items(array), length);
  else
    return false;
  rt_array_items(array)[0] = value;
  set_length(array, length + 1);
  rt_write_barrier(rt_object(array), value);
  return rt_answer(array, result);
}

bool rt_array_delete_at(mrb_value array, mrb_int index, mrb_value *result) {
  mrb_int length = rt_array_length(array);
  if (index < 0) index += length;
  if (index < 0 || index >= length) return rt_answer(RT_NIL, result);
  if (!reserve(array, length)) return false;
  mrb_value *item = rt_array_items(array) + index;
  *result = *item;
  move_items(item, item + 1, length - index - 1);
  set_length(array, length - 1);
  return true;
}

bool rt_array_clear(mrb_value array, mrb_value *result) {
  struct RArray *object = rt_array(array);
  if (rt_frozen(rt_object(array))) return false;
  release_buffer(object);
  ARY_UNSET_SHARED_FLAG(object);
  ARY_SET_EMBED_LEN(object, 0);
  return rt_answer(array, result);
}

bool rt_array_replace(mrb_value array, mrb_value other, mrb_value *result) {
  if (rt_frozen(rt_object(array)) || rt_array_length(other) > RT_ARRAY_LONGEST) return false;
  RtQuiet quiet = rt_quiet_begin();
  mrb_ary_replace(rt_vm, array, other);
  rt_quiet_end(quiet);
  return rt_answer(array, result);
}

static int compare_fixnums(const void *a, const void *b) {
  mrb_int x = mrb_fixnum(*(const mrb_value *)a), y = mrb_fixnum(*(const mrb_value *)b);
  return (x > y) - (x < y);
}

/* Equal fixnums cannot be told apart, so any algorithm gives the VM's order. */
bool rt_array_sort(mrb_value array, mrb_value *result) {
  mrb_int length = rt_array_length(array);
  for (mrb_int i = 0; i < length; i++)
    if (!mrb_fixnum_p(rt_array_items(array)[i])) return false;
  if (!reserve(array, length)) return false;
  if (length > 1) qsort(rt_array_items(array), (size_t)length, sizeof(mrb_value), compare_fixnums);
  return rt_answer(array, result);
}

/* Methods that call a method on each element. */

bool rt_array_index(mrb_value array, mrb_value wanted, mrb_value *result) {
  const mrb_value *items = rt_array_items(array);
  struct RClass *trusted = NULL;
  for (mrb_int i = 0, length = rt_array_length(array); i < length; i++) {
    if (!rt_answer(rt_try_same_or_equals(items[i], wanted, &trusted), result)) return false;
    if (mrb_test(*result)) return rt_answer(rt_box_fixnum(i), result);
  }
  return rt_answer(RT_NIL, result);
}

bool rt_array_equals(mrb_value array, mrb_value other, mrb_value *result) {
  *result = rt_array_begin_equals(array, other);
  if (mrb_immediate_p(*result)) return true;
  const mrb_value *left = rt_array_items(array), *right = rt_array_items(other);
  struct RClass *trusted = NULL;
  mrb_value equal = rt_box_bool(true);
  for (mrb_int i = 0, length = rt_array_length(array); i < length && mrb_true_p(equal); i++)
    equal = rt_try_equals(left[i], right[i], &trusted);
  return rt_answer(equal, result);
}

bool rt_array_compare(mrb_value array, mrb_value other, mrb_value *result) {
  *result = rt_array_begin_compare(array, other);
  if (mrb_immediate_p(*result)) return true;
  mrb_int length = rt_array_length(array), other_length = rt_array_length(other), order = 0;
  for (mrb_int i = 0; order == 0 && i < length && i < other_length; i++)
    if (!rt_try_compare(rt_array_items(array)[i], rt_array_items(other)[i], &order)) return false;
  if (order == 0) order = (length > other_length) - (length < other_length);
  return rt_answer(rt_box_fixnum(order), result);
}

/* `separator` may be nil. */
bool rt_array_join_with(mrb_value array, mrb_value separator, mrb_value *result) {
  const mrb_value *items = rt_array_items(array);
  mrb_value joined = rt_string_new("", 0);
  for (mrb_int i = 0, length = rt_array_length(array); i < length; i++) {
    if (i > 0 && !mrb_nil_p(separator)) rt_string_append(joined, separator);
    if (!rt_string_append(joined, items[i])) return false;
  }
  return rt_answer(joined, result);
}

bool rt_array_join(mrb_value array, mrb_value *result) {
  return rt_array_join_with(array, RT_NIL, result);
}
