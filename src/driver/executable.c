/* Each C file, of the program or of the runtime, is a unit whose object is cached under the digest
 * of its text, the runtime's text and the toolchain. */
#include "driver/executable.h"

#include "driver/progress.h"
#include "support/embedded.h"

#include <string.h>

static const char RUNTIME_FOLDER[] = "bc2c_runtime";
static const char WRAP_PREFIX[] = "__wrap_";
static const char IDENTIFIER_CHARACTERS[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

typedef struct SourceFile {
  const char *name; /* relative to the folder of sources */
  Bytes text;
  bool is_runtime;
} SourceFile;

typedef struct Unit {
  SourceFile source;
  bool optimize;
  Digest key;
  const char *object;
  bool is_cached;
} Unit;

typedef VEC(SourceFile) SourceList;
typedef VEC(Unit) UnitList;

/* The program's files come first: they take longest, so they should start first. */
static SourceList list_sources(Arena *arena, const Compilation *compilation) {
  SourceList sources = {0};
  for (uint32_t i = 0; i < compilation->sources.count; i++) {
    const char *name = arena_printf(arena, "program_%u.c", i);
    VEC_PUSH(arena, sources, (SourceFile){name, compilation->sources.items[i], false});
  }
  for (const EmbeddedFile *file = EMBEDDED_RUNTIME; file->name; file++) {
    const char *name = path_join(arena, RUNTIME_FOLDER, file->name);
    VEC_PUSH(arena, sources, (SourceFile){name, {file->data, file->length}, true});
  }
  return sources;
}

bool executable_write_sources(Workspace *workspace, const Compilation *compilation,
                              const char *folder) {
  Arena *arena = workspace->arena;
  SourceList sources = list_sources(arena, compilation);
  VEC_EACH (source, sources) {
    const char *path = path_join(arena, folder, source->name);
    if (!file_make_folder(path_folder(arena, path), FILE_EXECUTABLE) ||
        !file_write(path, source->text.data, source->text.length, FILE_PLAIN))
      return workspace_fail_errno(workspace, path, "write");
  }
  return true;
}

static void digest_add_source(Digest *digest, const SourceFile *source) {
  digest_add_text(digest, source->name);
  digest_add(digest, source->text.data, source->text.length);
}

static UnitList plan_units(const Toolchain *toolchain, const Compilation *compilation) {
  Workspace *workspace = toolchain->workspace;
  SourceList sources = list_sources(workspace->arena, compilation);
  Digest common = toolchain->digest;
  VEC_EACH (source, sources)
    if (source->is_runtime) digest_add_source(&common, source);

  UnitList units = {0};
  VEC_EACH (source, sources) {
    if (!path_has_suffix(source->name, ".c")) continue;
    Unit unit = {*source, source->is_runtime || !workspace->settings->no_optimization, common};
    digest_add_source(&unit.key, source);
    digest_add(&unit.key, &unit.optimize, sizeof unit.optimize);
    unit.object = cache_find(workspace->cache, unit.key, "o");
    unit.is_cached = unit.object != NULL;
    VEC_PUSH(workspace->arena, units, unit);
  }
  return units;
}

static void show_compiles(uint32_t finished, uint32_t count) {
  progress_show("compiling C (%u of %u files done)", finished, count);
}

static bool compile_units(const Toolchain *toolchain, UnitList units, const char *folder) {
  Arena *arena = toolchain->workspace->arena;
  VEC(Process) commands = {0};
  VEC_EACH (unit, units) {
    if (unit->is_cached) continue;
    const char *source = path_join(arena, folder, unit->source.name);
    unit->object = arena_printf(arena, "%s.o", source);
    CompileStep step = {source, unit->object, path_join(arena, folder, RUNTIME_FOLDER),
                        unit->optimize};
    VEC_PUSH(arena, commands, toolchain_compile_command(toolchain, step));
  }
  const Process *failed = process_run_all(arena, commands.items, commands.count,
                                          toolchain->workspace->settings->jobs, show_compiles);
  return !failed || toolchain_fail(toolchain, failed, "compile the program");
}

/* Symbol names are plain text in an object file of any format, so no reader for one is needed. */
static void find_wrapped(Arena *arena, Bytes object, StringList *wrapped) {
  const char *end = object.data + object.length;
  size_t prefix_length = strlen(WRAP_PREFIX);
  for (const char *at = object.data;
       (at = memmem(at, (size_t)(end - at), WRAP_PREFIX, prefix_length));) {
    at += prefix_length;
    int length = (int)strspn(at, IDENTIFIER_CHARACTERS);
    if (length) VEC_PUSH(arena, *wrapped, arena_printf(arena, "%.*s", length, at));
  }
}

static bool read_product(Workspace *workspace, const char *path, Bytes *contents) {
  contents->data = file_read(workspace->arena, path, &contents->length);
  return contents->data || workspace_fail_errno(workspace, path, "read the C compiler's output");
}

/* Caches the new objects, and lists what the link needs. */
static bool collect_objects(Workspace *workspace, UnitList units, StringList *objects,
                            StringList *wrapped) {
  VEC_EACH (unit, units) {
    Bytes object;
    if (!read_product(workspace, unit->object, &object)) return false;
    if (!unit->is_cached) cache_write(workspace->cache, unit->key, "o", object.data, object.length);
    if (unit->source.is_runtime) find_wrapped(workspace->arena, object, wrapped);
    VEC_PUSH(workspace->arena, *objects, unit->object);
  }
  return true;
}

static bool link_units(const Toolchain *toolchain, UnitList units, Executable *executable) {
  Workspace *workspace = toolchain->workspace;
  StringList objects = {0}, wrapped = {0};
  if (!collect_objects(workspace, units, &objects, &wrapped)) return false;
  progress_show("linking");
  Process command = toolchain_link_command(toolchain, objects, wrapped, executable->path);
  if (!process_run(workspace->arena, &command))
    return toolchain_fail(toolchain, &command, "link the program");
  return read_product(workspace, executable->path, &executable->image);
}

bool executable_build(const Toolchain *toolchain, const Compilation *compilation,
                      Executable *executable) {
  Workspace *workspace = toolchain->workspace;
  const char *folder = file_scratch_path(workspace->arena, "");
  if (!folder) return workspace_fail_errno(workspace, NULL, "make a temporary folder");
  executable->path = path_join(workspace->arena, folder, "program");
  UnitList units = plan_units(toolchain, compilation);
  bool built = executable_write_sources(workspace, compilation, folder) &&
               compile_units(toolchain, units, folder) && link_units(toolchain, units, executable);
  progress_clear();
  return built;
}
