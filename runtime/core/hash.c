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
#include "core/tuple.h"
#include "heap.h"

bool rt_hash_default_is_builtin = true;

/* Keys. Functions that take a KeyKind are expanded once for each of the common ones. */

typedef enum KeyKind {
  KEY_WORD, /* equal only to itself */
  KEY_STRING,
  KEY_FLOAT,
  KEY_TUPLE,
  KEY_OPAQUE /* has methods that the VM would call */
} KeyKind;

RT_INLINE bool is_common_word(mrb_value key) {
  return mrb_fixnum_p(key) || rt_is_symbol(key);
}

static KeyKind uncommon_kind(mrb_value key) {
  if (rt_is_float(key)) return KEY_FLOAT;
  if (rt_is_compound(key)) return rt_is_tuple(key) ? KEY_TUPLE : KEY_OPAQUE;
  return rt_has_builtin_identity(mrb_class(rt_vm, key)) ? KEY_WORD : KEY_OPAQUE;
}

RT_INLINE KeyKind kind_of(mrb_value key) {
  if (is_common_word(key)) return KEY_WORD;
  return rt_has_type(key, MRB_TT_STRING) ? KEY_STRING : uncommon_kind(key);
}

static uint32_t float_code(mrb_value key) {
  if (!RT_MRUBY_4) return (uint32_t)key.w;
  double real = rt_float(key);
  return real == 0 ? 0 : rt_bytes_hash(&real, sizeof real);
}

RT_INLINE uint32_t key_code(KeyKind kind, mrb_value key) {
  if (kind == KEY_TUPLE) return rt_tuple_hash(key) ^ rt_object(key)->tt;
  if (kind == KEY_STRING) return rt_bytes_hash(rt_string_bytes(key), rt_string_bytesize(key));
  if (kind == KEY_FLOAT) return float_code(key);
  return mrb_immediate_p(key) ? (uint32_t)mrb_fixnum(key) : (uint32_t)key.w ^ rt_object(key)->tt;
}

RT_INLINE bool key_matches(KeyKind kind, mrb_value key, mrb_value stored) {
  if (kind == KEY_WORD) return rt_same(key, stored);
  if (kind == KEY_FLOAT) return rt_float_eql(rt_float(key), stored);
  return kind == KEY_TUPLE ? rt_tuple_matches(key, stored) : rt_string_matches(key, stored);
}

/* Defines `name` to run the inline `operation(kind, ...)` for the kind of its parameter `key`.
 * Separate functions keep the registers that Strings need out of the path for words. */
#define DEFINE_BY_KIND(Result, name, operation, declined, parameters, ...)                         \
  static __attribute__((noinline)) Result operation##_string parameters {                          \
    return operation(KEY_STRING, __VA_ARGS__);                                                     \
  }                                                                                                \
  static __attribute__((noinline)) Result operation##_uncommon parameters {                        \
    KeyKind kind = uncommon_kind(key);                                                             \
    if (kind == KEY_TUPLE) return operation(KEY_TUPLE, __VA_ARGS__);                               \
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

/* A scan ends at an unpredictable entry, and libmruby gives all Symbols one of two hash codes. So
 * for those cases we remember where a key was last found, in any Hash of that capacity, and look
 * there first. Records that have the same keys share these guesses. */
enum { GUESS_BITS = 12 };
static uint16_t guesses[1 << GUESS_BITS];

/* A flag of our own for a Hash that may hold a key twice, where a guess could pick the wrong one.
 */
enum { MAY_REPEAT_KEYS = RT_MRUBY_4 ? 0 : MRB_HASH_HT << 4 };

RT_INLINE bool is_worth_guessing(KeyKind kind, const struct RHash *hash, mrb_value key) {
  /* A tuple that was changed after it became a key may be lost, or equal to another. */
  if (kind == KEY_TUPLE || hash->flags & MAY_REPEAT_KEYS) return false;
  return !hash_is_indexed(hash) ||
         (kind == KEY_WORD && rt_is_symbol(key) && (RT_MRUBY_4 || !hash_has_deleted(hash)));
}

RT_INLINE uint64_t fingerprint(KeyKind kind, mrb_value key) {
  if (kind != KEY_STRING) return key.w;
  const uint8_t *bytes = (const uint8_t *)rt_string_bytes(key);
  uint64_t length = (uint64_t)rt_string_bytesize(key);
  return length ? length << 24 | bytes[0] << 16 | bytes[length / 2] << 8 | bytes[length - 1] : 0;
}

RT_INLINE HashEntry *find_unaided(KeyKind kind, const struct RHash *hash, mrb_value key) {
  HashProbe probe;
  return hash_is_indexed(hash) ? search(kind, hash, key, false, &probe) : scan(kind, hash, key);
}

RT_INLINE HashEntry *find(KeyKind kind, const struct RHash *hash, mrb_value key) {
  if (!is_worth_guessing(kind, hash, key)) return find_unaided(kind, hash, key);
  const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  uint64_t mixed = (fingerprint(kind, key) + ((uint64_t)hash->ea_capa << 48)) * golden_ratio;
  uint16_t *guess = &guesses[mixed >> (64 - GUESS_BITS)];
  HashEntry *entries = hash_entries(hash);
  if (RT_LIKELY(*guess < hash->ea_n_used && key_matches(kind, key, entries[*guess].key)))
    return &entries[*guess];
  HashEntry *entry = find_unaided(kind, hash, key);
  if (entry) *guess = (uint16_t)(entry - entries);
  return entry;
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

static RT_COLD mrb_value new_indexed(mrb_int capacity) {
  RtQuiet quiet = rt_quiet_begin();
  mrb_value hash = mrb_hash_new_capa(rt_vm, capacity);
  rt_quiet_end(quiet);
  return hash;
}

mrb_value rt_hash_new(mrb_int capacity) {
  if (capacity > HASH_MOST_UNINDEXED) return new_indexed(capacity);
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
  rt_hash(*result)->flags |= rt_hash(hash)->flags & MAY_REPEAT_KEYS;
  return true;
}

/* Reorganising. */

static uint32_t at_most(uint32_t count, uint32_t limit) {
  return count < limit ? count : limit;
}

static void drop_deleted_entries(struct RHash *hash) {
  HashEntry *entries = hash_entries(hash);
  if (!hash_has_deleted(hash)) return;
  for (uint32_t from = 0, to = 0; to < hash->size; from++)
    if (!mrb_undef_p(entries[from].key)) entries[to++] = entries[from];
  hash->ea_n_used = hash->size;
}

/* Gives the entries the capacity that their number calls for, or `limit` if that is less. */
static void refit_entries(struct RHash *hash, uint32_t limit) {
  drop_deleted_entries(hash);
  resize_entries(hash, at_most(hash_next_capacity(hash->size), limit));
}

static bool can_index(const struct RHash *hash) {
  const HashEntry *entries = hash_entries(hash);
  for (uint32_t i = 0; i < hash->ea_n_used; i++)
    if (!mrb_undef_p(entries[i].key) && kind_of(entries[i].key) == KEY_OPAQUE) return false;
  return true;
}

static void drop_index(struct RHash *hash) {
  if (!hash_is_indexed(hash)) return;
  HashIndex *index = hash_index(hash);
  hash->flags &= ~MRB_HASH_HT;
  hash_set_entries(hash, index->entries, hash->ea_capa);
  rt_pool_free(index);
}

static void build_index(struct RHash *hash, uint32_t bits) {
  drop_deleted_entries(hash);
  drop_index(hash);
  HashEntry *entries = hash_entries(hash);
  HashIndex *index = rt_pool_alloc(sizeof *index + hash_index_bytes(bits));
  index->entries = entries;
  memset(index->words, UINT8_MAX, hash_index_bytes(bits));
  hash->hsh.ht = (struct hash_table *)index;
  hash->flags = (hash->flags & ~MRB_HASH_IB_BIT_MASK) | MRB_HASH_HT | bits;
  for (uint32_t i = 0; i < hash->size; i++) {
    HashProbe probe = probe_start(hash, key_code(kind_of(entries[i].key), entries[i].key));
    while (probe_read(&probe) != probe_empty_mark(&probe))
      probe_advance(&probe);
    probe_write(&probe, i);
  }
}

/* Makes room in a Hash that is full and has no index. */
static __attribute__((noinline)) bool outgrow(struct RHash *hash) {
  if (hash->size < HASH_MOST_UNINDEXED) {
    refit_entries(hash, hash_has_deleted(hash) ? hash->ea_capa : HASH_MOST_UNINDEXED);
    return true;
  }
  if (!can_index(hash)) return false;
  build_index(hash, HASH_LEAST_BUCKET_BITS);
  return true;
}

static __attribute__((noinline)) bool renew_index(struct RHash *hash) {
  uint32_t bits = hash_bucket_bits(hash);
  if (bits == HASH_MOST_BUCKET_BITS || !can_index(hash)) return false;
  if (!rt_buffer_is_available(hash_index_bytes(bits + 1))) return false;
  if (hash_is_crowded(hash)) {
    build_index(hash, bits + 1);
  } else if (hash->size <= HASH_MOST_UNINDEXED && !hash_is_out_of_numbers(hash)) {
    drop_index(hash);
    refit_entries(hash, HASH_MOST_UNINDEXED);
  } else {
    refit_entries(hash, hash->ea_capa);
    build_index(hash, bits);
  }
  return true;
}

/* Changing. */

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

RT_INLINE bool set_indexed(KeyKind kind, struct RHash *hash, mrb_value key, mrb_value value) {
  HashProbe probe;
  HashEntry *entry = search(kind, hash, key, !RT_MRUBY_4, &probe);
  if (entry) return overwrite(hash, entry, value);
  if (hash->ea_n_used == hash->ea_capa) {
    uint32_t capacity = hash_next_capacity(hash->ea_capa);
    if (!rt_buffer_is_available(capacity * sizeof(HashEntry))) return false;
    resize_entries(hash, capacity);
  }
  probe_write(&probe, hash->ea_n_used);
  return append(kind, hash, key, value);
}

RT_INLINE bool set(KeyKind kind, mrb_value hash, mrb_value key, mrb_value value) {
  struct RHash *object = rt_hash(hash);
  if (RT_UNLIKELY(rt_frozen(rt_object(hash)))) return false;
  if (RT_UNLIKELY(hash_is_indexed(object) && hash_index_is_due(object)) && !renew_index(object))
    return false;
  if (!hash_is_indexed(object) || is_worth_guessing(kind, object, key)) {
    HashEntry *entry = find(kind, object, key);
    if (entry) return overwrite(object, entry, value);
  }
  if (!hash_is_indexed(object) && object->ea_n_used == object->ea_capa && !outgrow(object))
    return false;
  return hash_is_indexed(object) ? set_indexed(kind, object, key, value)
                                 : append(kind, object, key, value);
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
    object->flags |= MAY_REPEAT_KEYS;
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
