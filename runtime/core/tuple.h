/* Compound Hash keys. For these libmruby calls `hash` and `eql?` methods that mrblib has in Ruby.
 *
 * A tuple is an Array, a Struct or a Range of fixnums whose methods are those that the VM booted
 * with, and whose items are tuples, fixnums, Symbols, Strings, or equal only to themselves. */
#ifndef BC2C_RUNTIME_CORE_TUPLE_H
#define BC2C_RUNTIME_CORE_TUPLE_H

#include "core/array.h"
#include "core/bytes.h"
#include "core/string.h"

RT_INLINE bool rt_is_compound(mrb_value value) {
  return rt_has_type(value, MRB_TT_ARRAY) || rt_has_type(value, MRB_TT_STRUCT) ||
         rt_has_type(value, MRB_TT_RANGE);
}

RT_INLINE bool rt_string_matches(mrb_value string, mrb_value stored) {
  mrb_int length = rt_string_bytesize(string);
  return rt_has_type(stored, MRB_TT_STRING) && rt_string_bytesize(stored) == length &&
         rt_bytes_equal(rt_string_bytes(string), rt_string_bytes(stored), length);
}

bool rt_is_tuple(mrb_value compound);
/* The low bits of `tuple.hash`. */
uint32_t rt_tuple_hash(mrb_value tuple);
/* `tuple.eql?(stored)`, for anything stored. */
bool rt_tuple_matches(mrb_value tuple, mrb_value stored);

#endif
