/* Whole files and folders. A function that fails leaves the cause in errno and prints nothing. */
#ifndef BC2C_SUPPORT_FILE_H
#define BC2C_SUPPORT_FILE_H

#include "support/arena.h"

typedef VEC(const char *) StringList;

/* No input of ours comes near this. A larger file, or an endless one, fails with EFBIG. */
enum { FILE_SIZE_LIMIT = 1 << 30 };

/* Returns the contents with a NUL after them, or NULL. `length` may be NULL. */
char *file_read(Arena *arena, const char *path, size_t *length);
/* The same, for what is left of an open file. */
char *file_read_descriptor(Arena *arena, int descriptor, size_t *length);

typedef enum FileMode { FILE_PLAIN = 0666, FILE_EXECUTABLE = 0777, FILE_PRIVATE = 0700 } FileMode;

/* Atomic: whatever happens, `path` holds either its old contents or all of the new. A device or
 * pipe, such as /dev/null, is written to and not replaced. */
bool file_write(const char *path, const void *bytes, size_t length, FileMode mode);
bool file_write_descriptor(int descriptor, const void *bytes, size_t length);

/* Appends the files below `folder` whose names end in `suffix` ("" for all), sorted bytewise by
 * path. Links to folders are not followed. Returns NULL, or the path that could not be read. */
const char *file_walk(Arena *arena, const char *folder, const char *suffix, StringList *paths);

bool file_exists(const char *path);
bool file_is_folder(const char *path);
bool file_is_regular(const char *path);
/* Whether both paths lead to one existing file. */
bool file_is_same(const char *first, const char *second);
/* Makes the missing parents too. */
bool file_make_folder(const char *path, FileMode mode);

/* "." for a path without a slash. */
const char *path_folder(Arena *arena, const char *path);
const char *path_name(const char *path);
const char *path_join(Arena *arena, const char *folder, const char *name);
bool path_has_suffix(const char *path, const char *suffix);

/* A path in a private folder that is removed on exit, or NULL. */
const char *file_scratch_path(Arena *arena, const char *name);
/* Removes that folder now. Safe in a signal handler. */
void file_remove_scratch(void);

#endif
