/* bc2c's foreign scan: which methods Ruby, C and C++ files may define, and on which classes.
 *
 * The scan may say too much, never too little. Bad input gives a refusal or an error, and never
 * ends the process. One thread at a time may use a world; different worlds are independent, apart
 * from the parse cache, which locks itself.
 *
 * A query returns NULL if it fails, and bc2c_closed_world_error then says why. What it returns
 * belongs to the world, and lasts until the world is freed. */
#ifndef BC2C_SCAN_H
#define BC2C_SCAN_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Bc2cStrings {
  const char *const *items;
  size_t count;
} Bc2cStrings;

/* Zeroed, it means the system's mruby, no disk cache and no native sources. */
typedef struct Bc2cOptions {
  const char *mruby_folder; /* a build folder or an install prefix */
  const char *cache_folder; /* for the disk scan cache; it is made if it is missing */
  Bc2cStrings native_paths; /* C and C++ files or folders, listed after the Ruby */
} Bc2cOptions;

typedef struct Bc2cClosedWorld Bc2cClosedWorld;

/* Each path is Ruby source, `.mrb` bytecode, or a folder that stands for the .rb and .mrb files
 * below it, sorted. No file is read until a query needs it, and none is read twice. The arguments
 * are copied, and `options` may be NULL. Never returns NULL: if the world cannot be made, each of
 * its queries fails. */
Bc2cClosedWorld *bc2c_closed_world_new(const char *const *paths, size_t count,
                                       const Bc2cOptions *options);
/* `world` may be NULL. */
void bc2c_closed_world_free(Bc2cClosedWorld *world);
/* "path: cause" for the latest failure, or NULL if there has been none. */
const char *bc2c_closed_world_error(const Bc2cClosedWorld *world);

/* The paths that may define `name`, in list order and with duplicates kept. */
const Bc2cStrings *bc2c_outside_ruby_definer_paths(Bc2cClosedWorld *world, const char *name);
/* The same query under its other name. */
const Bc2cStrings *bc2c_outside_ruby_paths_defining(Bc2cClosedWorld *world, const char *name);
/* Every name that one of the world's files may define, sorted. Only that file is scanned. */
const Bc2cStrings *bc2c_outside_ruby_path_method_names(Bc2cClosedWorld *world, const char *path);
/* Every name that any of them may define, sorted. */
const Bc2cStrings *bc2c_foreign_method_names(Bc2cClosedWorld *world);

typedef struct Bc2cOwnedName {
  const char *name;
  Bc2cStrings owners; /* class paths, sorted */
} Bc2cOwnedName;

typedef struct Bc2cRefusal {
  const char *name; /* NULL if every name is refused */
  const char *path;
  unsigned line;      /* 0 for bytecode without debug information */
  const char *reason; /* a word such as "string_eval" */
} Bc2cRefusal;

typedef struct Bc2cRefusals {
  const Bc2cRefusal *items;
  size_t count;
} Bc2cRefusals;

typedef struct Bc2cOwners {
  const Bc2cOwnedName *owned; /* the names whose every definition has a known class, sorted */
  size_t owned_count;
  Bc2cRefusals refused_names; /* each definition on an unknown class, sorted by name */
  Bc2cStrings changed;        /* names that are removed, or given another visibility */
  Bc2cStrings wild;           /* classes on which any name may be defined */
  Bc2cStrings mixins;         /* the last segments of the modules that are mixed in */
  Bc2cRefusals refusals;      /* each refuses every name */
} Bc2cOwners;

/* Where the definitions land. */
const Bc2cOwners *bc2c_foreign_method_owners(Bc2cClosedWorld *world);

/* The work that one world has done. */
typedef struct Bc2cCounters {
  size_t reads;     /* files read */
  size_t parses;    /* misses of the parse cache */
  size_t scans;     /* misses of the disk cache */
  size_t disk_hits; /* files whose scan came from it */
} Bc2cCounters;

Bc2cCounters bc2c_closed_world_counters(const Bc2cClosedWorld *world);

/* Frees the parse cache, which all worlds share. No world is affected. */
void bc2c_ruby_parse_cache_clear(void);

#ifdef __cplusplus
}
#endif

#endif
