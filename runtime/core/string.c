#include "core/string.h"

#include "core/array.h"
#include "core/buffer.h"
#include "core/bytes.h"
#include "core/range.h"
#include "heap.h"

#if MRUBY_RELEASE_NO >= 30200
#include <mruby/internal.h>
#endif

/* The flag by which libmruby remembers that each character of a String is one byte. */
#if !defined(MRB_UTF8_STRING)
#define NARROW 0U
#elif defined(MRB_STR_SINGLE_BYTE)
#define NARROW ((unsigned)MRB_STR_SINGLE_BYTE)
#else
#define NARROW ((unsigned)MRB_STR_ASCII)
#endif

#define STORAGE_FLAGS ((unsigned)(MRB_STR_TYPE_MASK | MRB_STR_EMBED_LEN_MASK))
#define BORROWED_FLAGS ((unsigned)(MRB_STR_SHARED | MRB_STR_FSHARED | MRB_STR_NOFREE))

enum {
  SMALLEST_CAPACITY = 63,
  LONGEST_COPIED = 127,     /* a longer part shares its buffer */
  LONGEST_REPEAT = 1 << 16, /* beyond this, the VM may want to refuse */
  LONGEST_DECIMAL = 20,     /* of an mrb_int, with its sign */
  SAFE_DIGITS = 18          /* so many always fit in a fixnum */
};

/* Storage. */

static void adopt_buffer(struct RString *object, char *bytes, mrb_int length, mrb_int capacity) {
  object->flags &= ~STORAGE_FLAGS;
  object->as.heap.ptr = bytes;
  object->as.heap.len = length;
  object->as.heap.aux.capa = capacity;
}

/* A String of `length` bytes, which the caller must fill, with room for `spare` more. */
RT_INLINE mrb_value allocate(mrb_int length, mrb_int spare) {
  mrb_int capacity = length + spare;
  bool is_embedded = spare == 0 && length <= RSTRING_EMBED_LEN_MAX;
  mrb_int flags = is_embedded ? MRB_STR_EMBED | length << MRB_STR_EMBED_LEN_SHIFT : 0;
  struct RString *object = (struct RString *)rt_allocate_slot(
      MRB_TT_STRING | RT_HEADER_FLAGS(flags), rt_vm->string_class);
  if (is_embedded) {
    RSTR_EMBED_PTR(object)[length] = '\0';
  } else {
    adopt_buffer(object, rt_pool_alloc((size_t)capacity + 1), length, capacity);
    object->as.heap.ptr[length] = '\0';
  }
  return rt_box_object(object);
}

static RT_COLD void stop_borrowing(struct RString *object) {
  RtQuiet quiet = rt_quiet_begin();
  mrb_str_modify(rt_vm, object);
  rt_quiet_end(quiet);
}

RT_INLINE bool make_writable(mrb_value string) {
  struct RString *object = rt_string(string);
  if (RT_UNLIKELY(rt_frozen(rt_object(string)))) return false;
  if (RT_UNLIKELY(object->flags & BORROWED_FLAGS)) stop_borrowing(object);
  if (NARROW) object->flags &= ~NARROW;
  return true;
}

static __attribute__((noinline)) void grow(mrb_value string, mrb_int needed) {
  struct RString *object = rt_string(string);
  mrb_int length = rt_string_bytesize(string), capacity = 2 * RSTR_CAPA(object) + 1;
  if (capacity < needed) capacity = needed;
  if (capacity < SMALLEST_CAPACITY) capacity = SMALLEST_CAPACITY;
  char *old = RSTR_EMBED_P(object) ? NULL : object->as.heap.ptr;
  char *bytes = rt_buffer_resize(old, (size_t)capacity + 1);
  if (RSTR_EMBED_P(object)) memcpy(bytes, RSTR_EMBED_PTR(object), RSTRING_EMBED_LEN_MAX);
  adopt_buffer(object, bytes, length, capacity);
}

RT_INLINE bool can_extend(mrb_value string, mrb_int added) {
  mrb_int needed = rt_string_bytesize(string) + added;
  return RT_LIKELY(needed <= RSTR_CAPA(rt_string(string))) ||
         rt_buffer_is_available(2 * (size_t)needed);
}

/* Lengthens a writable String, and returns the new bytes for the caller to fill. */
RT_INLINE char *extend(mrb_value string, mrb_int added) {
  struct RString *object = rt_string(string);
  mrb_int length = rt_string_bytesize(string);
  if (RT_UNLIKELY(length + added > RSTR_CAPA(object))) grow(string, length + added);
  char *end = rt_string_bytes(string) + length;
  RSTR_SET_LEN(object, length + added);
  end[added] = '\0';
  return end;
}

/* Characters. */

#ifdef MRB_UTF8_STRING
mrb_int rt_string_length(mrb_value string) {
  mrb_int size = rt_string_bytesize(string);
  if (rt_string(string)->flags & NARROW) return size;
  mrb_int length = mrb_utf8_strlen(rt_string_bytes(string), size);
  if (length == size) rt_string(string)->flags |= NARROW;
  return length;
}
#endif

static bool is_narrow(mrb_value string) {
  return rt_string_length(string) == rt_string_bytesize(string);
}

static mrb_value with_width_of(mrb_value original, mrb_value derived) {
  if (NARROW) rt_string(derived)->flags |= rt_string(original)->flags & NARROW;
  return derived;
}

/* Writes the number so that it ends at `end`, and returns its start. */
static char *format_decimal(mrb_int number, char *end) {
  uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
  do {
    *--end = (char)('0' + rest % 10);
    rest /= 10;
  } while (rest);
  if (number < 0) *--end = '-';
  return end;
}

/* Creation. */

RT_INLINE mrb_value allocate_from(const char *bytes, mrb_int length, mrb_int spare) {
  mrb_value string = allocate(length, spare);
  rt_bytes_copy(rt_string_bytes(string), bytes, length);
  return string;
}

mrb_value rt_string_new(const char *bytes, mrb_int length) {
  return allocate_from(bytes, length, 0);
}

mrb_value rt_string_literal(const char *static_bytes, mrb_int length) {
  if (length <= RSTRING_EMBED_LEN_MAX) return rt_string_new(static_bytes, length);
  struct RString *object = (struct RString *)rt_allocate(MRB_TT_STRING, rt_vm->string_class);
  adopt_buffer(object, (char *)static_bytes, length, 0);
  object->flags |= MRB_STR_NOFREE;
  return rt_box_object(object);
}

/* Most interpolations that start short end short enough to need no buffer. */
mrb_value rt_string_buffer(const char *static_bytes, mrb_int length) {
  if (length < RSTRING_EMBED_LEN_MAX) return rt_string_new(static_bytes, length);
  return allocate_from(static_bytes, length, SMALLEST_CAPACITY);
}

/* The bytes must exist. */
static mrb_value part_of(mrb_value string, mrb_int start, mrb_int count) {
  if (count <= LONGEST_COPIED)
    return with_width_of(string, rt_string_new(rt_string_bytes(string) + start, count));
  RtQuiet quiet = rt_quiet_begin();
  mrb_value part = mrb_str_byte_subseq(rt_vm, string, start, count);
  rt_quiet_end(quiet);
  return part;
}

mrb_value rt_string_copy(mrb_value string) {
  return part_of(string, 0, rt_string_bytesize(string));
}

mrb_value rt_string_plus(mrb_value string, mrb_value other) {
  mrb_int length = rt_string_bytesize(string), added = rt_string_bytesize(other);
  mrb_value sum = allocate(length + added, 0);
  char *bytes = rt_string_bytes(sum);
  rt_bytes_copy(bytes, rt_string_bytes(string), length);
  rt_bytes_copy(bytes + length, rt_string_bytes(other), added);
  return sum;
}

bool rt_string_repeat(mrb_value string, mrb_int times, mrb_value *result) {
  mrb_int length = rt_string_bytesize(string), total;
  if (times < 0 || __builtin_mul_overflow(length, times, &total) || total > LONGEST_REPEAT)
    return false;
  *result = with_width_of(string, allocate(total, 0));
  char *bytes = rt_string_bytes(*result);
  if (total > 0) rt_bytes_copy(bytes, rt_string_bytes(string), length);
  for (mrb_int done = length; done < total; done *= 2)
    rt_bytes_copy(bytes + done, bytes, done < total - done ? done : total - done);
  return true;
}

static mrb_value new_narrow(const char *bytes, mrb_int length) {
  mrb_value string = rt_string_new(bytes, length);
  if (NARROW) rt_string(string)->flags |= NARROW;
  return string;
}

mrb_value rt_int_to_string(mrb_int number) {
  char buffer[LONGEST_DECIMAL], *end = buffer + sizeof buffer;
  const char *digits = format_decimal(number, end);
  return new_narrow(digits, end - digits);
}

bool rt_int_chr(mrb_int byte, mrb_value *result) {
  return byte >= 0 && byte <= UINT8_MAX && rt_answer(new_narrow(&(char){(char)byte}, 1), result);
}

/* A copy in which the 26 letters from `first` have the other case. */
static mrb_value with_case_changed(mrb_value string, char first) {
  mrb_int length = rt_string_bytesize(string);
  mrb_value changed = with_width_of(string, allocate(length, 0));
  const char *source = rt_string_bytes(string);
  char *target = rt_string_bytes(changed);
  for (mrb_int i = 0; i < length; i++)
    target[i] = (char)(source[i] ^ ((uint8_t)(source[i] - first) < 26 ? 'a' - 'A' : 0));
  return changed;
}

mrb_value rt_string_upcase(mrb_value string) {
  return with_case_changed(string, 'a');
}

mrb_value rt_string_downcase(mrb_value string) {
  return with_case_changed(string, 'A');
}

/* Searching. */

/* The first position of `part` from `start`, which must not be negative, or -1. */
static mrb_int find(mrb_value string, mrb_value part, mrb_int start) {
  const char *bytes = rt_string_bytes(string), *wanted = rt_string_bytes(part);
  mrb_int length = rt_string_bytesize(part), last = rt_string_bytesize(string) - length;
  for (mrb_int at = start; at <= last; at++) {
    if (length == 0) return at;
    const char *candidate = memchr(bytes + at, *wanted, (size_t)(last - at + 1));
    if (!candidate) break;
    at = candidate - bytes;
    if (rt_bytes_equal(candidate, wanted, length)) return at;
  }
  return -1;
}

bool rt_string_has_bytes(mrb_value string, const char *bytes, mrb_int length) {
  return rt_string_bytesize(string) == length &&
         rt_bytes_equal(rt_string_bytes(string), bytes, length);
}

mrb_int rt_string_compare(mrb_value string, mrb_value other) {
  return rt_bytes_compare(rt_string_bytes(string), rt_string_bytesize(string),
                          rt_string_bytes(other), rt_string_bytesize(other));
}

mrb_int rt_string_hash(mrb_value string) {
  return rt_bytes_hash(rt_string_bytes(string), rt_string_bytesize(string));
}

bool rt_string_starts_with(mrb_value string, mrb_value prefix) {
  mrb_int length = rt_string_bytesize(prefix);
  return length <= rt_string_bytesize(string) &&
         rt_string_has_bytes(prefix, rt_string_bytes(string), length);
}

bool rt_string_ends_with(mrb_value string, mrb_value suffix) {
  mrb_int length = rt_string_bytesize(suffix), start = rt_string_bytesize(string) - length;
  return start >= 0 && rt_string_has_bytes(suffix, rt_string_bytes(string) + start, length);
}

bool rt_string_includes(mrb_value string, mrb_value part) {
  return find(string, part, 0) >= 0;
}

bool rt_string_index_from(mrb_value string, mrb_value part, mrb_int start, mrb_value *result) {
  if (!is_narrow(string)) return false;
  if (start < 0) start += rt_string_bytesize(string);
  mrb_int position = start < 0 ? -1 : find(string, part, start);
  return rt_answer(position < 0 ? RT_NIL : rt_box_fixnum(position), result);
}

bool rt_string_to_int(mrb_value string, mrb_value *result) {
  const char *bytes = rt_string_bytes(string);
  mrb_int length = rt_string_bytesize(string), number = 0;
  if (length == 0 || length > SAFE_DIGITS) return false;
  bool is_negative = *bytes == '-';
  for (mrb_int i = is_negative; i < length; i++) {
    if (!ISDIGIT(bytes[i])) return false;
    number = number * 10 + (bytes[i] - '0');
  }
  return rt_answer(rt_box_fixnum(is_negative ? -number : number), result);
}

/* Parts. */

mrb_value rt_string_try_get(mrb_value string, mrb_int index) {
  if (!is_narrow(string)) return RT_DECLINED;
  mrb_value byte = rt_string_getbyte(string, index);
  if (mrb_nil_p(byte)) return RT_NIL;
  return with_width_of(string, allocate_from(&(char){(char)mrb_fixnum(byte)}, 1, 0));
}

mrb_value rt_string_byteslice(mrb_value string, mrb_int start, mrb_int count) {
  RtSpan span = rt_span(start, count, rt_string_bytesize(string));
  return span.count < 0 ? RT_NIL : part_of(string, span.start, span.count);
}

bool rt_string_byteslice_range(mrb_value string, mrb_value range, mrb_value *result) {
  RtSpan span;
  return rt_range_span(range, rt_string_bytesize(string), &span) &&
         rt_answer(rt_string_byteslice(string, span.start, span.count), result);
}

bool rt_string_slice(mrb_value string, mrb_int start, mrb_int count, mrb_value *result) {
  return is_narrow(string) && rt_answer(rt_string_byteslice(string, start, count), result);
}

bool rt_string_slice_range(mrb_value string, mrb_value range, mrb_value *result) {
  return is_narrow(string) && rt_string_byteslice_range(string, range, result);
}

bool rt_string_split(mrb_value string, mrb_value separator, mrb_value *result) {
  mrb_int length = rt_string_bytesize(string), gap = rt_string_bytesize(separator);
  if (rt_string_has_bytes(separator, " ", 1) || (gap == 0 && !is_narrow(string))) return false;
  mrb_value fields = rt_array_new(0, NULL), dropped;
  for (mrb_int start = 0, end; start < length; start = end + gap) {
    end = gap == 0 ? start + 1 : find(string, separator, start);
    if (end < 0) end = length;
    if (!rt_array_push(fields, part_of(string, start, end - start))) return false;
  }
  while (!rt_array_is_empty(fields) && rt_string_is_empty(rt_array_last(fields)))
    rt_array_pop(fields, &dropped);
  return rt_answer(fields, result);
}

bool rt_string_to_bytes(mrb_value string, mrb_value *result) {
  mrb_int length = rt_string_bytesize(string);
  if (length > RT_ARRAY_LONGEST) return false;
  *result = rt_array_allocate(MRB_TT_ARRAY, rt_vm->array_class, length);
  mrb_value *items = rt_array_items(*result);
  const uint8_t *bytes = (const uint8_t *)rt_string_bytes(string);
  for (mrb_int i = 0; i < length; i++)
    items[i] = rt_box_fixnum(bytes[i]);
  return true;
}

/* Changing. Appending nothing succeeds even on a frozen String, as in the VM. */

bool rt_string_append_literal(mrb_value string, const char *bytes, mrb_int length) {
  if (length == 0) return true;
  if (!make_writable(string) || !can_extend(string, length)) return false;
  rt_bytes_copy(extend(string, length), bytes, length);
  return true;
}

bool rt_string_append_int(mrb_value string, mrb_int number) {
  char buffer[LONGEST_DECIMAL], *end = buffer + sizeof buffer;
  const char *digits = format_decimal(number, end);
  return rt_string_append_literal(string, digits, end - digits);
}

static RT_COLD bool append_itself(mrb_value string) {
  mrb_int length = rt_string_bytesize(string);
  if (!make_writable(string) || !can_extend(string, length)) return false;
  char *added = extend(string, length);
  rt_bytes_copy(added, rt_string_bytes(string), length);
  return true;
}

static bool append_symbol(mrb_value string, mrb_value symbol) {
  mrb_int length;
  const char *name = mrb_sym_name_len(rt_vm, mrb_symbol(symbol), &length);
  return rt_string_append_literal(string, name, length);
}

static RT_COLD bool append_module_name(mrb_value string, mrb_value module) {
  RtQuiet quiet = rt_quiet_begin();
  mrb_value name = mrb_obj_as_string(rt_vm, module);
  rt_quiet_end(quiet);
  return rt_string_append(string, name);
}

bool rt_string_append(mrb_value string, mrb_value value) {
  if (rt_has_type(value, MRB_TT_STRING)) {
    if (rt_same(string, value)) return append_itself(string);
    return rt_string_append_literal(string, rt_string_bytes(value), rt_string_bytesize(value));
  }
  if (rt_is_int(value)) return rt_string_append_int(string, rt_int(value));
  if (rt_is_symbol(value)) return append_symbol(string, value);
  return (rt_has_type(value, MRB_TT_CLASS) || rt_has_type(value, MRB_TT_MODULE)) &&
         append_module_name(string, value);
}

bool rt_string_append_code(mrb_value string, mrb_int code, mrb_value *result) {
  if (code < 0 || code > (NARROW ? INT8_MAX : UINT8_MAX) || !make_writable(string) ||
      !can_extend(string, 1))
    return false;
  *extend(string, 1) = (char)code;
  return rt_answer(string, result);
}

bool rt_string_setbyte(mrb_value string, mrb_int index, mrb_int byte, mrb_int *result) {
  mrb_int length = rt_string_bytesize(string);
  if (index < -length || index >= length || !make_writable(string)) return false;
  rt_string_bytes(string)[index < 0 ? index + length : index] = (char)byte;
  *result = byte & UINT8_MAX;
  return true;
}
