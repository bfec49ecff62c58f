#include "support/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

enum {
  KEY_DIGITS = 32,
  /* An entry used this recently is never dropped: another process may be about to link it. */
  GRACE_SECONDS = 10 * 60
};

void digest_add(Digest *digest, const void *bytes, size_t length) {
  XXH128_hash_t part = XXH3_128bits(bytes, length);
  uint64_t chain[] = {digest->low, digest->high, part.low64, part.high64};
  XXH128_hash_t sum = XXH3_128bits(chain, sizeof chain);
  *digest = (Digest){sum.low64, sum.high64};
}

void digest_add_text(Digest *digest, const char *text) {
  digest_add(digest, text, text ? strlen(text) + 1 : 0);
}

void digest_add_list(Digest *digest, StringList texts) {
  digest_add(digest, &texts.count, sizeof texts.count);
  VEC_EACH (text, texts)
    digest_add_text(digest, *text);
}

void digest_add_file(Digest *digest, const char *path) {
  Arena arena = {0};
  size_t length = 0;
  const char *contents = file_read(&arena, path, &length);
  digest_add(digest, contents, contents ? length + 1 : 0);
  arena_free(&arena);
}

void digest_add_stamp(Digest *digest, const char *path) {
  struct stat status;
  if (stat(path, &status) != 0) status = (struct stat){0};
  int64_t stamp[] = {(int64_t)status.st_ino, status.st_size,        status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
  digest_add(digest, stamp, sizeof stamp);
}

bool digest_equal(Digest first, Digest second) {
  return first.low == second.low && first.high == second.high;
}

const char *cache_default_folder(Arena *arena) {
  const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
  if (base && base[0] == '/') return path_join(arena, base, "bc2c");
  return home && *home ? path_join(arena, home, ".cache/bc2c") : NULL;
}

static bool is_private(const char *folder) {
  struct stat status;
  return stat(folder, &status) == 0 && status.st_uid == geteuid() && !(status.st_mode & S_IWOTH);
}

Cache *cache_open(Arena *arena, const char *folder) {
  bool is_usable = folder && file_make_folder(folder, FILE_PRIVATE) && is_private(folder);
  Cache *cache = NEW(arena, Cache);
  *cache = (Cache){arena, is_usable ? folder : NULL, CACHE_SIZE_LIMIT, false};
  return cache;
}

static const char *entry_name(Cache *cache, Digest key, const char *kind) {
  return arena_printf(cache->arena, "%016" PRIx64 "%016" PRIx64 ".%s", key.high, key.low, kind);
}

static const char *entry_path(Cache *cache, Digest key, const char *kind) {
  return path_join(cache->arena, cache->folder, entry_name(cache, key, kind));
}

/* It covers the key too, so that an entry under the wrong name is not believed. */
static Digest checksum(Digest key, const void *bytes, size_t length) {
  digest_add(&key, bytes, length);
  return key;
}

static char *read_entry(Arena *arena, const char *path, Digest key, size_t *length) {
  size_t size;
  char *contents = file_read(arena, path, &size);
  if (!contents || size < sizeof(Digest)) return NULL;
  size -= sizeof(Digest);
  Digest expected = checksum(key, contents, size);
  if (memcmp(contents + size, &expected, sizeof expected) != 0) return NULL;
  utimensat(AT_FDCWD, path, NULL, 0); /* marks it as recently used */
  contents[size] = '\0';
  if (length) *length = size;
  return contents;
}

char *cache_read(Cache *cache, Digest key, const char *kind, size_t *length) {
  return cache->folder ? read_entry(cache->arena, entry_path(cache, key, kind), key, length) : NULL;
}

const char *cache_find(Cache *cache, Digest key, const char *kind) {
  if (!cache->folder) return NULL;
  const char *path = entry_path(cache, key, kind);
  Arena arena = {0};
  bool is_sound = read_entry(&arena, path, key, NULL) != NULL;
  arena_free(&arena);
  return is_sound ? path : NULL;
}

static const char *store(Cache *cache, Digest key, const char *kind, const char *entry,
                         size_t size) {
  if (cache->folder) {
    const char *path = entry_path(cache, key, kind);
    cache->has_grown = true;
    if (file_write(path, entry, size, FILE_PRIVATE)) return path;
  }
  const char *path = file_scratch_path(cache->arena, entry_name(cache, key, kind));
  return path && file_write(path, entry, size, FILE_PRIVATE) ? path : NULL;
}

const char *cache_write(Cache *cache, Digest key, const char *kind, const void *bytes,
                        size_t length) {
  Arena arena = {0};
  Digest sum = checksum(key, bytes, length);
  char *entry = arena_alloc(&arena, length + sizeof sum);
  if (length) memcpy(entry, bytes, length);
  memcpy(entry + length, &sum, sizeof sum);
  const char *path = store(cache, key, kind, entry, length + sizeof sum);
  arena_free(&arena);
  return path;
}

typedef struct Entry {
  const char *name;
  uint64_t size;
  time_t last_used;
} Entry;

typedef VEC(Entry) EntryList;

/* The user may have named a folder that holds other things too. Those are never touched. */
static bool is_entry_name(const char *name) {
  return strspn(name, "0123456789abcdef") == KEY_DIGITS && name[KEY_DIGITS] == '.';
}

static EntryList list_entries(Arena *arena, DIR *folder) {
  EntryList entries = {0};
  struct stat status;
  for (const struct dirent *each; (each = readdir(folder));) {
    if (!is_entry_name(each->d_name) || fstatat(dirfd(folder), each->d_name, &status, 0) != 0)
      continue;
    const char *name = arena_printf(arena, "%s", each->d_name);
    VEC_PUSH(arena, entries, (Entry){name, (uint64_t)status.st_size, status.st_mtime});
  }
  return entries;
}

static int compare_newest_first(const void *first, const void *second) {
  time_t one = ((const Entry *)first)->last_used, other = ((const Entry *)second)->last_used;
  return (one < other) - (one > other);
}

void cache_close(Cache *cache) {
  DIR *folder = cache->has_grown ? opendir(cache->folder) : NULL;
  if (!folder) return;
  EntryList entries = list_entries(cache->arena, folder);
  if (entries.count) qsort(entries.items, entries.count, sizeof(Entry), compare_newest_first);
  uint64_t total = 0;
  time_t cutoff = time(NULL) - GRACE_SECONDS;
  VEC_EACH (entry, entries) {
    total += entry->size;
    if (total > cache->size_limit && entry->last_used < cutoff)
      unlinkat(dirfd(folder), entry->name, 0);
  }
  closedir(folder);
  cache->has_grown = false;
}
