/* Fixed-size bit sets, as arrays of words whose length the caller knows. */
#ifndef BC2C_SUPPORT_BITS_H
#define BC2C_SUPPORT_BITS_H

#include "support/arena.h"

typedef uint64_t Bits;

static inline uint32_t bits_words(uint32_t size) {
  return (size + 63) / 64;
}

static inline Bits *bits_new(Arena *arena, uint32_t size) {
  return NEW_ARRAY(arena, Bits, bits_words(size));
}

static inline Bits *bits_copy(Arena *arena, const Bits *bits, uint32_t size) {
  return arena_copy(arena, bits, bits_words(size) * sizeof(Bits));
}

static inline bool bits_has(const Bits *bits, uint32_t index) {
  return bits[index / 64] >> (index % 64) & 1;
}

static inline void bits_add(Bits *bits, uint32_t index) {
  bits[index / 64] |= (Bits)1 << (index % 64);
}

static inline void bits_remove(Bits *bits, uint32_t index) {
  bits[index / 64] &= ~((Bits)1 << (index % 64));
}

/* Returns whether `into` grew. */
static inline bool bits_add_all(Bits *into, const Bits *from, uint32_t size) {
  Bits gained = 0;
  for (uint32_t i = 0; i < bits_words(size); i++) {
    gained |= from[i] & ~into[i];
    into[i] |= from[i];
  }
  return gained != 0;
}

/* The first member at or after `from`, or `size`. */
static inline uint32_t bits_next(const Bits *bits, uint32_t size, uint32_t from) {
  for (; from < size; from = (from | 63) + 1) {
    Bits rest = bits[from / 64] >> (from % 64);
    if (rest) return from + (uint32_t)__builtin_ctzll(rest);
  }
  return size;
}

#define BITS_EACH(index, bits, size)                                                               \
  for (uint32_t(index) = bits_next(bits, size, 0); (index) < (size);                               \
       (index) = bits_next(bits, size, (index) + 1))

#endif
