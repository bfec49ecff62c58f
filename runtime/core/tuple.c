#include "core/tuple.h"

#include "core/builtin.h"
#include "core/range.h"

enum { DEEPEST = 4, ENUMERABLE_SEED = 12347 };

static bool is_item(mrb_value value, int depth);

static bool is_compound_of_items(mrb_value value, int depth) {
  struct RClass *klass = rt_object(value)->c;
  if (rt_has_type(value, MRB_TT_RANGE))
    return klass == rt_vm->range_class && rt_range_has_ends(value) &&
           mrb_fixnum_p(rt_range(value)->beg) && mrb_fixnum_p(rt_range(value)->end);
  mrb_int length = rt_array_length(value);
  if (depth == DEEPEST ||
      (rt_has_type(value, MRB_TT_ARRAY) ? klass != rt_vm->array_class
                                        : rt_builtin_struct_length(klass) != length))
    return false;
  for (mrb_int i = 0; i < length; i++) {
    mrb_value item = rt_array_items(value)[i];
    if (!mrb_fixnum_p(item) && !is_item(item, depth + 1)) return false;
  }
  return true;
}

static bool is_item(mrb_value value, int depth) {
  if (rt_is_symbol(value) || rt_is_instance(value, rt_vm->string_class)) return true;
  return rt_is_compound(value) ? is_compound_of_items(value, depth)
                               : rt_has_builtin_identity(mrb_class(rt_vm, value));
}

bool rt_is_tuple(mrb_value compound) {
  return is_compound_of_items(compound, 0) && rt_tuples_are_builtin();
}

RT_INLINE uint32_t hash_of(mrb_value item) {
  mrb_int number = mrb_fixnum(item);
  if (RT_MRUBY_4 && mrb_fixnum_p(item)) return rt_bytes_hash(&number, sizeof number);
  if (rt_has_type(item, MRB_TT_STRING))
    return rt_bytes_hash(rt_string_bytes(item), rt_string_bytesize(item));
  return rt_is_compound(item) ? rt_tuple_hash(item) : (uint32_t)item.w;
}

uint32_t rt_tuple_hash(mrb_value tuple) {
  if (rt_has_type(tuple, MRB_TT_RANGE))
    return (hash_of(rt_range(tuple)->beg) ^ hash_of(rt_range(tuple)->end)) + rt_range(tuple)->excl;
  uint32_t hash = ENUMERABLE_SEED;
  for (mrb_int i = 0; i < rt_array_length(tuple); i++)
    hash ^= hash_of(rt_array_items(tuple)[i]) << i % 16;
  return hash;
}

RT_INLINE bool item_matches(mrb_value item, mrb_value stored) {
  if (rt_same(item, stored)) return true;
  if (mrb_immediate_p(item)) return false;
  return rt_has_type(item, MRB_TT_STRING) ? rt_string_matches(item, stored)
                                          : rt_is_compound(item) && rt_tuple_matches(item, stored);
}

bool rt_tuple_matches(mrb_value tuple, mrb_value stored) {
  enum mrb_vtype type = rt_object(tuple)->tt;
  if (!rt_has_type(stored, type)) return false;
  if (type == MRB_TT_RANGE) {
    const struct RRange *wanted = rt_range(tuple), *range = rt_range(stored);
    return rt_range_has_ends(stored) && rt_same(wanted->beg, range->beg) &&
           rt_same(wanted->end, range->end) && wanted->excl == range->excl;
  }
  mrb_int length = rt_array_length(tuple);
  if (rt_array_length(stored) != length) return false;
  const mrb_value *wanted = rt_array_items(tuple), *items = rt_array_items(stored);
  for (mrb_int i = 0; i < length; i++)
    if (!item_matches(wanted[i], items[i])) return false;
  return type == MRB_TT_ARRAY || mrb_obj_class(rt_vm, stored) == rt_object(tuple)->c;
}
