#include "support/map.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct MapEntry {
  uint64_t key;
  const void *value;
};

uint64_t map_mix(uint64_t key, uint64_t part) {
  const uint64_t pair[] = {key, part};
  return XXH3_64bits(pair, sizeof pair);
}

static struct MapEntry *find_entry(const Map *map, uint64_t key) {
  uint32_t mask = map->capacity - 1;
  uint32_t index = (uint32_t)XXH3_64bits(&key, sizeof key) & mask;
  while (map->entries[index].value && map->entries[index].key != key)
    index = (index + 1) & mask;
  return &map->entries[index];
}

void *map_get(const Map *map, uint64_t key) {
  return map->count ? (void *)find_entry(map, key)->value : NULL;
}

static void grow(Arena *arena, Map *map) {
  Map old = *map;
  map->capacity = old.capacity ? old.capacity * 2 : 8;
  map->entries = NEW_ARRAY(arena, struct MapEntry, map->capacity);
  for (uint32_t i = 0; i < old.capacity; i++)
    if (old.entries[i].value) *find_entry(map, old.entries[i].key) = old.entries[i];
}

void map_put(Arena *arena, Map *map, uint64_t key, const void *value) {
  if (map->count * 2 >= map->capacity) grow(arena, map);
  struct MapEntry *entry = find_entry(map, key);
  if (!entry->value) map->count++;
  *entry = (struct MapEntry){key, value};
}
