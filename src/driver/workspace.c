#include "driver/workspace.h"

#include <errno.h>
#include <string.h>

static const char *cache_folder(Arena *arena, const Settings *settings) {
  if (settings->no_cache) return NULL;
  return settings->cache_folder ? settings->cache_folder : cache_default_folder(arena);
}

static Cache *open_cache(Arena *arena, const Settings *settings) {
  const char *folder = cache_folder(arena, settings);
  Cache *cache = cache_open(arena, folder);
  if (folder && !cache->folder) {
    const char *message = "going on without a cache: this is not a private, writable folder";
    diagnostic_print(&(Diagnostic){.is_warning = true, .path = folder, .message = message}, stderr);
  }
  return cache;
}

bool workspace_open(Workspace *workspace, Arena *arena, const Settings *settings) {
  *workspace = (Workspace){.settings = settings,
                           .arena = arena,
                           .symbols = NEW(arena, Symbols),
                           .cache = open_cache(arena, settings),
                           .error = NEW(arena, Diagnostic)};
  workspace->symbols->arena = arena;
  workspace->target =
      target_open(arena, settings->mruby_folder, workspace->cache->folder, workspace->error);
  return workspace->target != NULL;
}

void workspace_close(Workspace *workspace) {
  if (workspace->target) target_close(workspace->target);
  workspace->target = NULL;
  cache_close(workspace->cache);
}

bool workspace_fail_errno(Workspace *workspace, const char *path, const char *action) {
  return diagnostic_fail(workspace->arena, workspace->error, path, "cannot %s: %s", action,
                         strerror(errno));
}
