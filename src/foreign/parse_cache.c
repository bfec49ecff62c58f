#include "foreign/parse_cache.h"

#include "foreign/vocabulary.h"
#include "support/cache.h"

#include <pthread.h>

typedef struct Entry {
  Digest origin; /* the path and the compiler */
  Bytes contents;
  Parse parse;
  const struct Entry *same_key;
} Entry;

static bool parse(RubyParseCache *cache, Target *target, const char *path, Entry *entry) {
  Diagnostic *refusal = &entry->parse.refusal;
  CompiledSource compiled = {.image = entry->contents};
  if (!rite_is_image(entry->contents)) {
    CompileStatus status =
        target_compile(target, &cache->arena, path, entry->contents, &compiled, refusal);
    if (status != COMPILE_DONE) return status == COMPILE_REFUSED;
  }
  if (!cache->symbols.arena) {
    cache->symbols.arena = &cache->arena;
    vocabulary_intern(&cache->symbols);
  }
  RiteReader reader = {&cache->arena, &cache->symbols};
  entry->parse.irep = rite_read(&reader, path, compiled.image, refusal);
  return true;
}

const Parse *parse_cache_get(RubyParseCache *cache, Target *target, const char *path,
                             Bytes contents, size_t *parse_count, Diagnostic *error) {
  Digest origin = {0};
  digest_add_text(&origin, path);
  /* target_digest would take longer to read the library than this takes to parse a program. */
  digest_add_stamp(&origin, target_build(target)->library);
  const Entry *first = map_get(&cache->by_key, origin.low);
  for (const Entry *known = first; known; known = known->same_key)
    if (digest_equal(known->origin, origin) && bytes_equal(known->contents, contents))
      return &known->parse;

  Entry *entry = NEW(&cache->arena, Entry);
  *entry = (Entry){origin, bytes_join(&cache->arena, contents, "", (Bytes){0}), .same_key = first};
  ++*parse_count;
  if (!parse(cache, target, path, entry)) {
    *error = entry->parse.refusal;
    return NULL;
  }
  map_put(&cache->arena, &cache->by_key, origin.low, entry);
  return &entry->parse;
}

void parse_cache_clear(RubyParseCache *cache) {
  arena_free(&cache->arena);
  *cache = (RubyParseCache){0};
}

static pthread_mutex_t shared_lock = PTHREAD_MUTEX_INITIALIZER;
static RubyParseCache shared_cache;

RubyParseCache *parse_cache_lock(void) {
  pthread_mutex_lock(&shared_lock);
  return &shared_cache;
}

void parse_cache_unlock(void) {
  pthread_mutex_unlock(&shared_lock);
}
