#include "support/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SMALLEST_READ = 4096 };

static void close_keeping_errno(int descriptor) {
  int cause = errno;
  close(descriptor);
  errno = cause;
}

char *file_read_descriptor(Arena *arena, int descriptor, size_t *length) {
  struct stat status;
  if (fstat(descriptor, &status) != 0) return NULL;
  /* One byte more than expected lets the read that finds the end go ahead without growing. */
  size_t wanted = status.st_size > 0 ? (size_t)status.st_size + 1 : SMALLEST_READ;
  size_t used = 0;
  for (char *contents = NULL; wanted <= FILE_SIZE_LIMIT; wanted *= 2) {
    char *larger = arena_alloc(arena, wanted);
    contents = used ? memcpy(larger, contents, used) : larger;
    while (used < wanted) {
      ssize_t count = read(descriptor, contents + used, wanted - used);
      if (count < 0 && errno != EINTR) return NULL;
      if (count > 0) used += (size_t)count;
      if (count != 0) continue;
      if (length) *length = used;
      return contents;
    }
  }
  errno = EFBIG;
  return NULL;
}

char *file_read(Arena *arena, const char *path, size_t *length) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return NULL;
  char *contents = file_read_descriptor(arena, descriptor, length);
  close_keeping_errno(descriptor);
  return contents;
}

bool file_write_descriptor(int descriptor, const void *bytes, size_t length) {
  for (size_t done = 0; done < length;) {
    ssize_t count = write(descriptor, (const char *)bytes + done, length - done);
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) done += (size_t)count;
  }
  return true;
}

static bool write_and_close(int descriptor, const void *bytes, size_t length) {
  if (descriptor < 0) return false;
  if (file_write_descriptor(descriptor, bytes, length)) return close(descriptor) == 0;
  close_keeping_errno(descriptor);
  return false;
}

/* Creates a new file beside `path`. Unlike mkstemp, this lets the umask decide its permissions. */
static int create_sibling(Arena *arena, const char *path, FileMode mode, const char **sibling) {
  for (unsigned attempt = 0;; attempt++) {
    *sibling = arena_printf(arena, "%s/.bc2c-%d-%u", path_folder(arena, path), getpid(), attempt);
    int descriptor = open(*sibling, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor >= 0 || errno != EEXIST) return descriptor;
  }
}

static bool replace(const char *path, const void *bytes, size_t length, FileMode mode) {
  Arena arena = {0};
  const char *sibling;
  int descriptor = create_sibling(&arena, path, mode, &sibling);
  bool replaced = write_and_close(descriptor, bytes, length) && rename(sibling, path) == 0;
  int cause = errno;
  if (!replaced && descriptor >= 0) unlink(sibling);
  arena_free(&arena);
  errno = cause;
  return replaced;
}

bool file_write(const char *path, const void *bytes, size_t length, FileMode mode) {
  if (file_exists(path) && !file_is_regular(path))
    return write_and_close(open(path, O_WRONLY | O_CLOEXEC), bytes, length);

  /* Signals wait until the temporary file is gone. */
  sigset_t all, previous;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &previous);
  bool replaced = replace(path, bytes, length, mode);
  sigprocmask(SIG_SETMASK, &previous, NULL);
  return replaced;
}

static int compare_strings(const void *first, const void *second) {
  return strcmp(*(const char *const *)first, *(const char *const *)second);
}

const char *file_walk(Arena *arena, const char *folder, const char *suffix, StringList *paths) {
  char *roots[] = {(char *)folder, NULL};
  FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
  if (!walk) return folder;
  uint32_t first = paths->count;
  const char *unreadable = NULL;
  int cause = 0;
  for (FTSENT *entry; !unreadable && (entry = fts_read(walk));) {
    int kind = entry->fts_info;
    bool is_file = kind == FTS_F || (kind == FTS_SL && !file_is_folder(entry->fts_path));
    if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS) {
      unreadable = arena_printf(arena, "%s", entry->fts_path);
      cause = entry->fts_errno;
    } else if (is_file && path_has_suffix(entry->fts_name, suffix)) {
      VEC_PUSH(arena, *paths, arena_printf(arena, "%s", entry->fts_path));
    }
  }
  fts_close(walk);
  if (paths->count > first)
    qsort(paths->items + first, paths->count - first, sizeof *paths->items, compare_strings);
  errno = cause;
  return unreadable;
}

bool file_exists(const char *path) {
  return access(path, F_OK) == 0;
}

bool file_is_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_is_regular(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_is_same(const char *first, const char *second) {
  struct stat one, other;
  return stat(first, &one) == 0 && stat(second, &other) == 0 && one.st_dev == other.st_dev &&
         one.st_ino == other.st_ino;
}

bool file_make_folder(const char *path, FileMode mode) {
  if (file_is_folder(path)) return true;
  Arena arena = {0};
  const char *parent = path_folder(&arena, path);
  bool has_parent = strcmp(parent, path) == 0 || file_make_folder(parent, mode);
  arena_free(&arena);
  return has_parent && (mkdir(path, mode) == 0 || (errno == EEXIST && file_is_folder(path)));
}

const char *path_folder(Arena *arena, const char *path) {
  const char *slash = strrchr(path, '/');
  if (!slash) return ".";
  return slash == path ? "/" : arena_printf(arena, "%.*s", (int)(slash - path), path);
}

const char *path_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

const char *path_join(Arena *arena, const char *folder, const char *name) {
  return arena_printf(arena, "%s%s%s", folder, path_has_suffix(folder, "/") ? "" : "/", name);
}

bool path_has_suffix(const char *path, const char *suffix) {
  size_t length = strlen(path), suffix_length = strlen(suffix);
  return length >= suffix_length && strcmp(path + length - suffix_length, suffix) == 0;
}

static char scratch_folder[PATH_MAX];
static volatile pid_t scratch_owner; /* 0 while there is no folder; a forked child leaves it be */

static bool make_scratch_folder(void) {
  const char *parent = getenv("TMPDIR");
  if (!parent || !file_is_folder(parent)) parent = "/tmp";
  (void)snprintf(scratch_folder, sizeof scratch_folder, "%s/bc2c-XXXXXX", parent);
  if (!mkdtemp(scratch_folder)) return false;
  scratch_owner = getpid();
  return atexit(file_remove_scratch) == 0;
}

const char *file_scratch_path(Arena *arena, const char *name) {
  if (scratch_owner != getpid() && !make_scratch_folder()) return NULL;
  return path_join(arena, scratch_folder, name);
}

/* readdir allocates, which a signal handler must not, so this asks the kernel directly. */
static void remove_tree(int parent, const char *name) {
  if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || unlinkat(parent, name, 0) == 0) return;
  int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0) return;
  _Alignas(struct dirent64) char buffer[SMALLEST_READ];
  for (ssize_t size; (size = getdents64(folder, buffer, sizeof buffer)) > 0;) {
    for (ssize_t offset = 0; offset < size;) {
      const struct dirent64 *entry = (const struct dirent64 *)(buffer + offset);
      remove_tree(folder, entry->d_name);
      offset += entry->d_reclen;
    }
  }
  close(folder);
  unlinkat(parent, name, AT_REMOVEDIR);
}

void file_remove_scratch(void) {
  if (scratch_owner == getpid()) remove_tree(AT_FDCWD, scratch_folder);
  scratch_owner = 0;
}
