/* Hash, on mruby's own tables.
 *
 * A key may be a Symbol, a fixnum, a String, a Float, or anything whose `hash` and `eql?` are still
 * Kernel's. An operation declines any other, since the VM would call its methods. */
#ifndef BC2C_RUNTIME_CORE_HASH_H
#define BC2C_RUNTIME_CORE_HASH_H

#include "core/value.h"

/* Whether Hash#default, which the VM calls for a missing key, is still the booted one. */
extern bool rt_hash_default_is_builtin;

RT_INLINE struct RHash *rt_hash(mrb_value hash) {
  return (struct RHash *)rt_object(hash);
}

RT_INLINE mrb_int rt_hash_size(mrb_value hash) {
  return rt_hash(hash)->size;
}

RT_INLINE bool rt_hash_is_empty(mrb_value hash) {
  return rt_hash_size(hash) == 0;
}

mrb_value rt_hash_new(mrb_int capacity);
/* `dup`, for a Hash without a default or instance variables. */
bool rt_hash_copy(mrb_value hash, mrb_value *result);
bool rt_hash_keys(mrb_value hash, mrb_value *result);
bool rt_hash_values(mrb_value hash, mrb_value *result);

mrb_value rt_hash_try_get(mrb_value hash, mrb_value key);
mrb_value rt_hash_try_has_key(mrb_value hash, mrb_value key);

/* Declines a missing key if there is a default proc. */
RT_INLINE bool rt_hash_get(mrb_value hash, mrb_value key, mrb_value *result) {
  return rt_answer(rt_hash_try_get(hash, key), result);
}

RT_INLINE bool rt_hash_has_key(mrb_value hash, mrb_value key, mrb_value *result) {
  return rt_answer(rt_hash_try_has_key(hash, key), result);
}

/* Also declines when the index must be rebuilt, and some key in it has a `hash` method to call. */
bool rt_hash_set(mrb_value hash, mrb_value key, mrb_value value);

RT_INLINE bool rt_hash_store(mrb_value hash, mrb_value key, mrb_value value, mrb_value *result) {
  *result = value;
  return rt_hash_set(hash, key, value);
}

bool rt_hash_delete(mrb_value hash, mrb_value key, mrb_value *result);

#endif
