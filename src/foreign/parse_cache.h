/* Ruby files as bytecode, kept by path, exact bytes and compiler. */
#ifndef BC2C_FOREIGN_PARSE_CACHE_H
#define BC2C_FOREIGN_PARSE_CACHE_H

#include "target/target.h"

/* Zeroed, it is empty. It must not move while it holds anything. */
typedef struct RubyParseCache {
  Arena arena;
  Symbols symbols; /* begins with the vocabulary */
  Map by_key;
} RubyParseCache;

typedef struct Parse {
  const Irep *irep;   /* NULL if the file is refused */
  Diagnostic refusal; /* and why */
} Parse;

/* Returns what `contents`, source or RITE, hold, or NULL if the target broke down. The result lasts
 * until the cache is cleared. Adds to `parse_count` on a miss. */
const Parse *parse_cache_get(RubyParseCache *cache, Target *target, const char *path,
                             Bytes contents, size_t *parse_count, Diagnostic *error);
void parse_cache_clear(RubyParseCache *cache);

/* The one that the whole process shares. Nothing of it may be used once it is unlocked. */
RubyParseCache *parse_cache_lock(void);
void parse_cache_unlock(void);

#endif
