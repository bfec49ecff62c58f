/* What every command works with: the user's settings, memory, the cache and the target.
 *
 * A function that takes a Workspace and returns false or NULL has left the cause in `error`. */
#ifndef BC2C_DRIVER_WORKSPACE_H
#define BC2C_DRIVER_WORKSPACE_H

#include "support/cache.h"
#include "target/loader.h"

typedef struct Settings {
  VEC(ProgramInput) inputs; /* operands and --foreign paths, in command-line order */
  StringList native_paths;
  const char *mruby_folder; /* NULL for the system's */
  const char *cache_folder; /* NULL for the default */
  bool no_cache;
  bool no_optimization, debug_information, verify_ir;
  const char *print_ir; /* a pass name, "all" or NULL */
  const char *c_folder; /* where to keep the generated C, or NULL */
  bool judges_escapes, names_only;
  const char *escape_report; /* where to write the verdicts as TSV, or NULL */
  uint32_t jobs;
} Settings;

typedef struct Workspace {
  const Settings *settings;
  Arena *arena;
  Symbols *symbols;
  Cache *cache;
  Target *target;
  Diagnostic *error;
} Workspace;

/* It must be closed even if this fails. */
bool workspace_open(Workspace *workspace, Arena *arena, const Settings *settings);
void workspace_close(Workspace *workspace);

/* Fails with "cannot ACTION: " and the text of errno. `path` may be NULL. Returns false. */
bool workspace_fail_errno(Workspace *workspace, const char *path, const char *action);

#endif
