/* Interned names. Two symbols of one table are equal exactly when their addresses are. */
#ifndef BC2C_SUPPORT_SYMBOL_H
#define BC2C_SUPPORT_SYMBOL_H

#include "support/map.h"

typedef struct Symbol {
  uint32_t id; /* dense, in order of first appearance */
  uint32_t length;
  const char *text; /* NUL-terminated, and may contain NUL */
  const struct Symbol *same_hash;
} Symbol;

/* Zeroed with `arena` set, it is empty. */
typedef struct Symbols {
  Arena *arena;
  Map by_hash;
  VEC(const Symbol *) by_id;
} Symbols;

const Symbol *symbol_intern(Symbols *symbols, const char *text, size_t length);
/* NULL if it has not been interned. */
const Symbol *symbol_find(const Symbols *symbols, const char *text, size_t length);
const Symbol *symbol_of(Symbols *symbols, const char *text);
bool symbol_is(const Symbol *symbol, const char *text);

#endif
