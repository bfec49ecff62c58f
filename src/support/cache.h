/* A folder of results, each named by the digest of all that went into it.
 *
 * The folder is private to its user and bounded in size. Entries appear atomically and carry a
 * checksum, so any number of processes may share it, and a damaged entry is only a miss. A cache
 * that cannot be written costs time, and is never an error. */
#ifndef BC2C_SUPPORT_CACHE_H
#define BC2C_SUPPORT_CACHE_H

#include "support/file.h"

/* Zeroed, it is the digest of nothing. Parts do not run together: "a", "b" is not "ab". */
typedef struct Digest {
  uint64_t low, high;
} Digest;

void digest_add(Digest *digest, const void *bytes, size_t length);
/* `text` may be NULL. */
void digest_add_text(Digest *digest, const char *text);
void digest_add_list(Digest *digest, StringList texts);
/* Adds a file's contents, or the fact that it cannot be read. */
void digest_add_file(Digest *digest, const char *path);
/* Adds a file's inode, size and times of change: enough for tools and libraries, and quick. */
void digest_add_stamp(Digest *digest, const char *path);
bool digest_equal(Digest first, Digest second);

enum { CACHE_SIZE_LIMIT = 512 << 20 };

typedef struct Cache {
  Arena *arena;
  const char *folder;  /* NULL if nothing is kept */
  uint64_t size_limit; /* in bytes */
  bool has_grown;
} Cache;

/* $XDG_CACHE_HOME/bc2c, or NULL if the user has no home. */
const char *cache_default_folder(Arena *arena);

/* Nothing is kept if `folder` is NULL, cannot be made, or could be written by another user. */
Cache *cache_open(Arena *arena, const char *folder);
/* Drops the least recently used entries beyond the size limit. */
void cache_close(Cache *cache);

/* An entry is named by its key and a `kind`, such as "o", that becomes its file's extension. */

/* Returns the contents with a NUL after them, or NULL. `length` may be NULL. */
char *cache_read(Cache *cache, Digest key, const char *kind, size_t *length);
/* Returns the path of the entry's file, or NULL. The checksum follows the contents there, which
 * does no harm to an object file or an executable. The file may be executed. */
const char *cache_find(Cache *cache, Digest key, const char *kind);
/* Returns a path as cache_find does, of a scratch file if the entry cannot be kept. NULL, with
 * errno set, if that cannot be written either. */
const char *cache_write(Cache *cache, Digest key, const char *kind, const void *bytes,
                        size_t length);

#endif
