/* A hash map from 64-bit keys to pointers, in an arena. A zeroed Map is empty.
 *
 * There is no iteration: keys are often addresses, and output must not depend on those. */
#ifndef BC2C_SUPPORT_MAP_H
#define BC2C_SUPPORT_MAP_H

#include "support/arena.h"

typedef struct Map {
  struct MapEntry *entries;
  uint32_t count, capacity;
} Map;

/* Returns NULL for an absent key. */
void *map_get(const Map *map, uint64_t key);
/* `value` must not be NULL. */
void map_put(Arena *arena, Map *map, uint64_t key, const void *value);

/* A key for a pair of ids. */
static inline uint64_t map_pair(uint32_t first, uint32_t second) {
  return (uint64_t)first << 32 | second;
}

/* Folds one more part into a key of many parts. */
uint64_t map_mix(uint64_t key, uint64_t part);

#endif
