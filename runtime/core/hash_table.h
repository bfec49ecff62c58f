/* The layout of mruby's Hash, which its headers do not publish.
 *
 * The entries are an array in order of insertion, where a deleted one keeps its place with an
 * undefined key. Up to 16 are searched in turn. A larger Hash has an index too: 2**n buckets of n
 * bits each, packed from the top of 32-bit words and probed at triangular offsets. A bucket holds
 * the number of an entry, or one of the two highest numbers for "deleted" and "empty". */
#ifndef BC2C_RUNTIME_CORE_HASH_TABLE_H
#define BC2C_RUNTIME_CORE_HASH_TABLE_H

#include "vm.h"

enum {
  HASH_MOST_UNINDEXED = 16,
  HASH_LEAST_CAPACITY = 4,
  HASH_MOST_GROWTH = UINT16_MAX,
  HASH_LEAST_BUCKET_BITS = 5,
  HASH_MOST_BUCKET_BITS = 31
};

typedef struct HashEntry {
  mrb_value key, value;
} HashEntry;

typedef struct HashIndex {
  HashEntry *entries;
  uint32_t words[];
} HashIndex;

RT_INLINE bool hash_is_indexed(const struct RHash *hash) {
  return hash->flags & MRB_HASH_HT;
}

RT_INLINE bool hash_has_deleted(const struct RHash *hash) {
  return hash->size != hash->ea_n_used;
}

RT_INLINE HashIndex *hash_index(const struct RHash *hash) {
  return (HashIndex *)hash->hsh.ht;
}

RT_INLINE HashEntry *hash_entries(const struct RHash *hash) {
  return hash_is_indexed(hash) ? hash_index(hash)->entries : (HashEntry *)hash->hsh.ea;
}

RT_INLINE void hash_set_entries(struct RHash *hash, HashEntry *entries, uint32_t capacity) {
  hash->ea_capa = capacity;
  if (hash_is_indexed(hash))
    hash_index(hash)->entries = entries;
  else
    hash->hsh.ea = (struct hash_entry *)entries;
}

RT_INLINE uint32_t hash_bucket_bits(const struct RHash *hash) {
  return hash->flags & MRB_HASH_IB_BIT_MASK;
}

/* The capacity that libmruby gives to a full array of `count` entries. */
RT_INLINE uint32_t hash_next_capacity(uint32_t count) {
  if (count < HASH_LEAST_CAPACITY) return HASH_LEAST_CAPACITY;
  uint32_t growth = count / 5 + 6;
  return count + (growth < HASH_MOST_GROWTH ? growth : HASH_MOST_GROWTH);
}

RT_INLINE size_t hash_index_bytes(uint32_t bits) {
  return ((size_t)bits << bits) / 8;
}

RT_INLINE bool hash_is_crowded(const struct RHash *hash) {
  return hash->size >= (1U << hash_bucket_bits(hash)) / 4 * 3;
}

/* Whether the next entry's number would not fit in a bucket. */
RT_INLINE bool hash_is_out_of_numbers(const struct RHash *hash) {
  return hash->ea_n_used >= (1U << hash_bucket_bits(hash)) - 2;
}

/* Whether libmruby's next store, of any key, begins by rebuilding the index or dropping it. */
RT_INLINE bool hash_index_is_due(const struct RHash *hash) {
  if (hash_is_crowded(hash)) return true;
  if (!hash_has_deleted(hash)) return false;
  if (hash_is_out_of_numbers(hash)) return true;
  return hash->ea_n_used == hash->ea_capa &&
         (hash->size <= HASH_MOST_UNINDEXED || hash_next_capacity(hash->size) <= hash->ea_capa);
}

/* A place in the probe sequence of one hash code. */
typedef struct HashProbe {
  uint32_t *words;
  uint32_t bits, mask, bucket, step;
} HashProbe;

RT_INLINE HashProbe probe_start(const struct RHash *hash, uint32_t code) {
  uint32_t bits = hash_bucket_bits(hash), mask = (1U << bits) - 1;
  return (HashProbe){hash_index(hash)->words, bits, mask, (code ^ code << 2 ^ code >> 2) & mask, 0};
}

RT_INLINE void probe_advance(HashProbe *probe) {
  probe->bucket = (probe->bucket + ++probe->step) & probe->mask;
}

RT_INLINE uint32_t probe_empty_mark(const HashProbe *probe) {
  return probe->mask;
}

RT_INLINE uint32_t probe_deleted_mark(const HashProbe *probe) {
  return probe->mask - 1;
}

/* The two words that end with the bucket's last bit. For the first buckets the earlier word is
 * half of the pointer before the index, which is harmless to read and to write back. */
typedef struct HashWindow {
  uint32_t *words;
  uint64_t contents;
  uint32_t shift;
} HashWindow;

RT_INLINE HashWindow probe_window(const HashProbe *probe) {
  uint64_t last_bit = ((uint64_t)probe->bucket + 1) * probe->bits - 1;
  uint32_t *words = probe->words + last_bit / 32 - 1;
  return (HashWindow){words, (uint64_t)words[0] << 32 | words[1], 31 - last_bit % 32};
}

RT_INLINE uint32_t probe_read(const HashProbe *probe) {
  HashWindow window = probe_window(probe);
  return (uint32_t)(window.contents >> window.shift) & probe->mask;
}

RT_INLINE void probe_write(const HashProbe *probe, uint32_t number) {
  HashWindow window = probe_window(probe);
  uint64_t contents = window.contents ^ (uint64_t)(probe_read(probe) ^ number) << window.shift;
  window.words[0] = (uint32_t)(contents >> 32);
  window.words[1] = (uint32_t)contents;
}

#endif
