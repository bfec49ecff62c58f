#include "support/symbol.h"

#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

static const Symbol *find_among(const Symbol *first, const char *text, size_t length) {
  for (const Symbol *known = first; known; known = known->same_hash)
    if (known->length == length && memcmp(known->text, text, length) == 0) return known;
  return NULL;
}

const Symbol *symbol_find(const Symbols *symbols, const char *text, size_t length) {
  return find_among(map_get(&symbols->by_hash, XXH3_64bits(text, length)), text, length);
}

const Symbol *symbol_intern(Symbols *symbols, const char *text, size_t length) {
  uint64_t hash = XXH3_64bits(text, length);
  const Symbol *first = map_get(&symbols->by_hash, hash);
  const Symbol *known = find_among(first, text, length);
  if (known) return known;

  char *copy = memcpy(arena_alloc(symbols->arena, length + 1), text, length);
  Symbol *symbol = NEW(symbols->arena, Symbol);
  *symbol = (Symbol){symbols->by_id.count, (uint32_t)length, copy, first};
  map_put(symbols->arena, &symbols->by_hash, hash, symbol);
  VEC_PUSH(symbols->arena, symbols->by_id, symbol);
  return symbol;
}

const Symbol *symbol_of(Symbols *symbols, const char *text) {
  return symbol_intern(symbols, text, strlen(text));
}

bool symbol_is(const Symbol *symbol, const char *text) {
  return strcmp(symbol->text, text) == 0 && symbol->length == strlen(text);
}
