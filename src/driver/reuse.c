/* Which files a program requires is known only once it has been loaded, so a look-up has two
 * steps. The request, which is all but the contents of the Ruby files, leads to a manifest of the
 * files that were loaded last time. The request and their present contents lead to the
 * executable. A stale manifest is harmless: a file that requires something new has changed. */
#include "driver/reuse.h"

#include "driver/build.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

/* A folder stands for the files that are in it now. */
static StringList files_at(Arena *arena, const char *path) {
  StringList paths = {0};
  if (!file_is_folder(path) || file_walk(arena, path, "", &paths)) VEC_PUSH(arena, paths, path);
  return paths;
}

static Digest digest_request(const Toolchain *toolchain) {
  Arena *arena = toolchain->workspace->arena;
  const Settings *settings = toolchain->workspace->settings;
  Digest digest = toolchain->digest;
  digest_add_stamp(&digest, "/proc/self/exe");
  char folder[PATH_MAX];
  digest_add_text(&digest, getcwd(folder, sizeof folder));
  bool switches[] = {settings->no_optimization, settings->verify_ir};
  digest_add(&digest, switches, sizeof switches);
  VEC_EACH (input, settings->inputs) {
    digest_add(&digest, &input->is_foreign, sizeof input->is_foreign);
    digest_add_list(&digest, files_at(arena, input->path));
  }
  VEC_EACH (native, settings->native_paths) {
    StringList paths = files_at(arena, *native);
    digest_add_list(&digest, paths);
    VEC_EACH (path, paths)
      digest_add_file(&digest, *path);
  }
  return digest;
}

static void digest_add_loaded(Digest *digest, const char *path, Bytes contents) {
  digest_add_text(digest, path);
  digest_add(digest, contents.data, contents.length);
}

/* A manifest is paths, each followed by a NUL. */
static const char *find(Workspace *workspace, Digest request) {
  size_t length;
  const char *manifest = cache_read(workspace->cache, request, "manifest", &length);
  if (!manifest) return NULL;
  Digest key = request;
  for (const char *path = manifest; path < manifest + length; path += strlen(path) + 1) {
    /* A pipe can be read only once, and the build will need it. */
    Bytes contents = {0};
    if (file_is_regular(path)) contents.data = file_read(workspace->arena, path, &contents.length);
    if (!contents.data) return NULL;
    digest_add_loaded(&key, path, contents);
  }
  return cache_find(workspace->cache, key, "exe");
}

/* The key is made of the bytes that were compiled, as a file may have been edited since. */
static const char *keep(Workspace *workspace, Digest request, const Build *build) {
  VEC(char) manifest = {0};
  Digest key = request;
  VEC_EACH (file, build->program->files) {
    const char *path = (*file)->path;
    digest_add_loaded(&key, path, (*file)->contents);
    for (size_t i = 0, size = strlen(path) + 1; i < size; i++)
      VEC_PUSH(workspace->arena, manifest, path[i]);
  }
  cache_write(workspace->cache, request, "manifest", manifest.items, manifest.count);
  Bytes image = build->executable.image;
  const char *path = cache_write(workspace->cache, key, "exe", image.data, image.length);
  return path ? path : build->executable.path;
}

const char *reuse_or_build(Workspace *workspace) {
  Toolchain toolchain;
  if (!toolchain_open(workspace, &toolchain)) return NULL;
  Digest request = digest_request(&toolchain);
  bool wants_by_products = workspace->settings->print_ir || workspace->settings->c_folder ||
                           workspace->settings->escape_report;
  const char *path = wants_by_products ? NULL : find(workspace, request);
  if (path) return path;
  Build build;
  return build_program(workspace, NULL, &build) ? keep(workspace, request, &build) : NULL;
}
