/* Each change leaves a table exactly as libmruby's own would. That matters on 3.x, where a store
 * stops at the first deleted bucket and so may add a key a second time. */
#include "core/hash.h"

#include "core/array.h"
#include "core/buffer.h"
#include "core/builtin.h"
#include "core/bytes.h"
#include "core/hash_table.h"
#include "core/number.h"
#include "core/string.h"
#include "heap.h"

bool rt_hash_default_is_builtin = true;

/* Keys. Functions that take a KeyKind are expanded once for each of the common ones. */

typedef enum KeyKind {
  KEY_WORD, /* equal only to itself */
  KEY_STRING,
  KEY_FLOAT,
  KEY_OPAQUE /* has methods that the VM would call */
} KeyKind;

RT_INLINE bool is_common_word(mrb_value key) {
  return mrb_fixnum_p(key) || rt_is_symbol(key);
}

static KeyKind uncommon_kind(mrb_value key) {
  if (rt_is_float(key)) return KEY_FLOAT;
  struct RClass *klass = mrb_class(rt_vm, key);
  bool is_word = !rt_is_int(key) && rt_has_builtin(klass, RT_OBJECT_EQL) &&
                 rt_has_builtin(klass, RT_OBJECT_HASH);
  return is_word ? KEY_WORD : KEY_OPAQUE;
}

static uint32_t float_code(mrb_value key) {
  if (!RT_MRUBY_4) return (uint32_t)key.w;
  double real = rt_float(key);
  return real == 0 ? 0 : rt_bytes_hash(&real, sizeof real);
}

RT_INLINE uint32_t key_code(KeyKind kind, mrb_value key) {
  if (kind == KEY_STRING) return rt_bytes_hash(rt_string_bytes(key), rt_string_bytesize(key));
  if (kind == KEY_FLOAT) return float_code(key);
  return mrb_immediate_p(key) ? (uint32_t)mrb_fixnum(key) : (uint32_t)key.w ^ rt_object(key)->tt;
}

RT_INLINE bool key_matches(KeyKind kind, mrb_value key, mrb_value stored) {
  if (kind == KEY_WORD) return rt_same(key, stored);
  if (kind == KEY_FLOAT) return rt_float_eql(rt_float(key), stored);
  mrb_int length = rt_string_bytesize(key);
  return rt_has_type(stored, MRB_TT_STRING) && rt_string_bytesize(stored) == length &&
         rt_bytes_equal(rt_string_bytes(key), rt_string_bytes(stored), length);
}

/* Runs `operation(kind, key, ...)`, which is inline, with the kind a constant where that pays. */
#define DEFINE_BY_KIND(Result, name, operation, declined, parameters, ...)                         \
  static __attribute__((noinline)) Result operation##_string parameters {                          \
    return operation(KEY_STRING, __VA_ARGS__);                                                     \
  }                                                                                                \
  static __attribute__((noinline)) Result operation##_uncommon parameters {                        \
    KeyKind kind = uncommon_kind(key);                                                             \
    return kind == KEY_OPAQUE ? (declined) : operation(kind, __VA_ARGS__);                         \
  }                                                                                                \
  Result name parameters {                                                                         \
    if (is_common_word(key)) return operation(KEY_WORD, __VA_ARGS__);                              \
    return rt_has_type(key, MRB_TT_STRING) ? operation##_string(__VA_ARGS__)                       \
                                           : operation##_uncommon(__VA_ARGS__);                    \
  }

/* Searching. */

RT_INLINE HashEntry *scan(KeyKind kind, const struct RHash *hash, mrb_value key) {
  HashEntry *entries = hash_entries(hash);
  for (uint32_t i = 0; i < hash->ea_n_used; i++)
    if (key_matches(kind, key, entries[i].key)) return &entries[i];
  return NULL;
}

/* Leaves `probe` at the key's bucket, or else at the free one that ended the search. */
RT_INLINE HashEntry *search(KeyKind kind, const struct RHash *hash, mrb_value key,
                            bool stops_at_deleted, HashProbe *probe) {
  HashEntry *entries = hash_index(hash)->entries;
  for (*probe = probe_start(hash, key_code(kind, key));; probe_advance(probe)) {
    uint32_t number = probe_read(probe);
    if (number < probe_deleted_mark(probe)) {
      if (key_matches(kind, key, entries[number].key)) return &entries[number];
    } else if (stops_at_deleted || number == probe_empty_mark(probe)) {
      return NULL;
    }
  }
}

/* libmruby gives all Symbols one of two hash codes, which makes its index useless for them. So we
 * remember the entry where each was last found, in any Hash of that capacity, and look there first.
 * Records with the same keys share these guesses. */
enum { GUESS_BITS = 12 };
static uint16_t guesses[1 << GUESS_BITS];

RT_INLINE uint16_t *guess_for(const struct RHash *hash, mrb_value symbol) {
  return &guesses[(mrb_symbol(symbol) + (hash->ea_capa << 20)) * 0x9e3779b1U >> (32 - GUESS_BITS)];
}

RT_INLINE HashEntry *find_symbol(const struct RHash *hash, mrb_value symbol) {
  HashEntry *entries = hash_entries(hash);
  uint16_t *guess = guess_for(hash, symbol);
  if (RT_LIKELY(*guess < hash->ea_n_used && rt_same(entries[*guess].key, symbol)))
    return &entries[*guess];
  HashProbe probe;
  HashEntry *entry = hash_is_indexed(hash) ? search(KEY_WORD, hash, symbol, false, &probe)
                                           : scan(KEY_WORD, hash, symbol);
  if (entry) *guess = (uint16_t)(entry - entries);
  return entry;
}

/* Where a key may be present twice, only the index knows which entry counts. */
RT_INLINE bool may_guess(KeyKind kind, const struct RHash *hash, mrb_value key) {
  return kind == KEY_WORD && rt_is_symbol(key) &&
         (RT_MRUBY_4 || !hash_is_indexed(hash) || !hash_has_deleted(hash));
}

RT_INLINE HashEntry *find(KeyKind kind, const struct RHash *hash, mrb_value key) {
  if (may_guess(kind, hash, key)) return find_symbol(hash, key);
  HashProbe probe;
  return hash_is_indexed(hash) ? search(kind, hash, key, false, &probe) : scan(kind, hash, key);
}

/* Reading. */

static __attribute__((noinline)) mrb_value default_of(mrb_value hash) {
  if (!rt_hash_default_is_builtin || MRB_RHASH_PROCDEFAULT_P(hash)) return RT_DECLINED;
  if (!MRB_RHASH_DEFAULT_P(hash)) return RT_NIL;
  static mrb_sym variable;
  if (!variable) variable = mrb_intern_lit(rt_vm, "ifnone");
  return mrb_iv_get(rt_vm, hash, variable);
}

RT_INLINE mrb_value get(KeyKind kind, mrb_value hash, mrb_value key) {
  const HashEntry *entry = find(kind, rt_hash(hash), key);
  return entry ? entry->value : default_of(hash);
}

RT_INLINE mrb_value has_key(KeyKind kind, mrb_value hash, mrb_value key) {
  return rt_box_bool(find(kind, rt_hash(hash), key) != NULL);
}

DEFINE_BY_KIND(mrb_value, rt_hash_try_get, get, RT_DECLINED, (mrb_value hash, mrb_value key), hash,
               key)
DEFINE_BY_KIND(mrb_value, rt_hash_try_has_key, has_key, RT_DECLINED,
               (mrb_value hash, mrb_value key), hash, key)

static bool collect(const struct RHash *hash, bool wants_keys, mrb_value *result) {
  if (hash->size > RT_ARRAY_LONGEST) return false;
  *result = rt_array_allocate(MRB_TT_ARRAY, rt_vm->array_class, hash->size);
  mrb_value *item = rt_array_items(*result), *end = item + hash->size;
  for (const HashEntry *entry = hash_entries(hash); item < end; entry++)
    if (!mrb_undef_p(entry->key)) *item++ = wants_keys ? entry->key : entry->value;
  return true;
}

bool rt_hash_keys(mrb_value hash, mrb_value *result) {
  return collect(rt_hash(hash), true, result);
}

bool rt_hash_values(mrb_value hash, mrb_value *result) {
  return collect(rt_hash(hash), false, result);
}

/* Creation. */

static void resize_entries(struct RHash *hash, uint32_t capacity) {
  hash_set_entries(hash, rt_buffer_resize(hash_entries(hash), capacity * sizeof(HashEntry)),
                   capacity);
}

mrb_value rt_hash_new(mrb_int capacity) {
  if (capacity > HASH_MOST_UNINDEXED) {
    RtQuiet quiet = rt_quiet_begin();
    mrb_value indexed = mrb_hash_new_capa(rt_vm, capacity);
    rt_quiet_end(quiet);
    return indexed;
  }
  struct RHash *hash = (struct RHash *)rt_allocate(MRB_TT_HASH, rt_vm->hash_class);
  hash->iv = NULL;
  hash->ea_n_used = 0;
  hash_set_entries(hash, capacity ? rt_pool_alloc((size_t)capacity * sizeof(HashEntry)) : NULL,
                   (uint32_t)capacity);
  return rt_box_object(hash);
}

bool rt_hash_copy(mrb_value hash, mrb_value *result) {
  if (rt_hash(hash)->iv) return false;
  RtQuiet quiet = rt_quiet_begin();
  *result = mrb_hash_dup(rt_vm, hash);
  rt_quiet_end(quiet);
  return true;
}

/* Changing. */

/* Whether libmruby hashes and compares the key without calling a method. */
static bool needs_no_method(mrb_value key) {
  return rt_is_int(key) || rt_is_symbol(key) || rt_is_float(key) || rt_has_type(key, MRB_TT_STRING);
}

/* A store that reorganises the table, which is rare enough to leave to libmruby. */
static RT_COLD bool reorganise_and_set(mrb_value hash, mrb_value key, mrb_value value) {
  const HashEntry *entries = hash_entries(rt_hash(hash));
  if (!needs_no_method(key)) return false;
  for (uint32_t i = 0; i < rt_hash(hash)->ea_n_used; i++)
    if (!mrb_immediate_p(entries[i].key) && !needs_no_method(entries[i].key)) return false;
  RtQuiet quiet = rt_quiet_begin();
  mrb_hash_set(rt_vm, hash, key, value);
  rt_quiet_end(quiet);
  return true;
}

static mrb_value frozen_copy(mrb_value string) {
  mrb_value copy = rt_string_copy(string);
  rt_slot(copy)->header |= RT_HEADER_FROZEN;
  return copy;
}

RT_INLINE bool overwrite(struct RHash *hash, HashEntry *entry, mrb_value value) {
  entry->value = value;
  rt_write_barrier((struct RBasic *)hash, value);
  return true;
}

/* There must be room for the entry. */
RT_INLINE bool append(KeyKind kind, struct RHash *hash, mrb_value key, mrb_value value) {
  if (kind == KEY_STRING && !rt_frozen(rt_object(key))) key = frozen_copy(key);
  HashEntry *entry = &hash_entries(hash)[hash->ea_n_used++];
  hash->size++;
  entry->key = key;
  rt_write_barrier((struct RBasic *)hash, key);
  return overwrite(hash, entry, value);
}

RT_INLINE bool set_unindexed(KeyKind kind, struct RHash *hash, mrb_value key, mrb_value value) {
  HashEntry *entry = scan(kind, hash, key);
  if (entry) return overwrite(hash, entry, value);
  if (hash->ea_n_used == hash->ea_capa) {
    if (hash_has_deleted(hash) || hash->size == HASH_MOST_UNINDEXED)
      return reorganise_and_set(rt_box_object(hash), key, value);
    uint32_t capacity = hash_next_capacity(hash->size);
    resize_entries(hash, capacity < HASH_MOST_UNINDEXED ? capacity : HASH_MOST_UNINDEXED);
  }
  return append(kind, hash, key, value);
}

RT_INLINE bool set_indexed(KeyKind kind, struct RHash *hash, mrb_value key, mrb_value value) {
  if (RT_UNLIKELY(hash_index_is_due(hash)))
    return reorganise_and_set(rt_box_object(hash), key, value);
  HashEntry *entry = may_guess(kind, hash, key) ? find_symbol(hash, key) : NULL;
  if (entry) return overwrite(hash, entry, value);
  HashProbe probe;
  entry = search(kind, hash, key, !RT_MRUBY_4, &probe);
  if (entry) return overwrite(hash, entry, value);
  probe_write(&probe, hash->ea_n_used);
  if (hash->ea_n_used == hash->ea_capa) resize_entries(hash, hash_next_capacity(hash->ea_capa));
  return append(kind, hash, key, value);
}

RT_INLINE bool set(KeyKind kind, mrb_value hash, mrb_value key, mrb_value value) {
  if (RT_UNLIKELY(rt_frozen(rt_object(hash)))) return false;
  return hash_is_indexed(rt_hash(hash)) ? set_indexed(kind, rt_hash(hash), key, value)
                                        : set_unindexed(kind, rt_hash(hash), key, value);
}

DEFINE_BY_KIND(bool, rt_hash_set, set, false, (mrb_value hash, mrb_value key, mrb_value value),
               hash, key, value)

RT_INLINE bool delete_key(KeyKind kind, mrb_value hash, mrb_value key, mrb_value *result) {
  struct RHash *object = rt_hash(hash);
  if (RT_UNLIKELY(rt_frozen(rt_object(hash)))) return false;
  HashEntry *entry;
  if (hash_is_indexed(object)) {
    HashProbe probe;
    entry = search(kind, object, key, false, &probe);
    if (entry) probe_write(&probe, probe_deleted_mark(&probe));
  } else {
    entry = scan(kind, object, key);
  }
  if (!entry) return rt_answer(RT_NIL, result);
  entry->key = mrb_undef_value();
  object->size--;
  return rt_answer(entry->value, result);
}

DEFINE_BY_KIND(bool, rt_hash_delete, delete_key, false,
               (mrb_value hash, mrb_value key, mrb_value *result), hash, key, result)
