#include "analysis/links.h"

const Link *link_intern(Arena *arena, Links *links, Link link) {
  const void *parts[] = {link.class, link.other, link.name, link.symbol, link.method, link.irep};
  uint64_t key = map_mix(map_pair(link.kind, link.holding), (uint64_t)link.number);
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    if (parts[i]) key = map_mix(key + i, (uintptr_t)parts[i]);
  const Link *known = map_get(&links->by_content, key);
  if (known) return known;
  link.id = links->count++;
  known = arena_copy(arena, &link, sizeof link);
  map_put(arena, &links->by_content, key, known);
  return known;
}
