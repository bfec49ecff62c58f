#include "foreign/closed_world.h"

#include <errno.h>
#include <string.h>

ClosedWorld *closed_world_new(Scanner scanner) {
  ClosedWorld *world = NEW(scanner.arena, ClosedWorld);
  *world = (ClosedWorld){scanner, .texts = {scanner.arena}};
  return world;
}

static bool fail_to_read(ClosedWorld *world, const char *path, Diagnostic *error) {
  return diagnostic_fail(world->scanner.arena, error, path, "cannot read: %s", strerror(errno));
}

static WorldFile *list_file(ClosedWorld *world, const char *path, Language language) {
  Arena *arena = world->scanner.arena;
  const Symbol *text = symbol_of(&world->texts, path);
  uint64_t key = map_pair(language, text->id);
  WorldFile *file = map_get(&world->by_path, key);
  if (!file) {
    file = NEW(arena, WorldFile);
    *file = (WorldFile){text->text, language};
    map_put(arena, &world->by_path, key, file);
    VEC_PUSH(arena, world->distinct, file);
  }
  VEC_PUSH(arena, world->listed, file);
  return file;
}

static bool is_in_language(const char *path, Language language) {
  static const char *const RUBY[] = {".rb", ".mrb", NULL};
  static const char *const NATIVE[] = {".c",   ".h",     ".cc",  ".cpp", ".cxx",
                                       ".c++", ".hh",    ".hpp", ".hxx", ".inc",
                                       ".def", ".cstub", ".m",   ".mm",  NULL};
  for (const char *const *suffix = language == LANGUAGE_RUBY ? RUBY : NATIVE; *suffix; suffix++)
    if (path_has_suffix(path, *suffix)) return true;
  return false;
}

bool closed_world_add(ClosedWorld *world, const char *path, Language language, Diagnostic *error) {
  if (!file_is_folder(path)) return list_file(world, path, language) != NULL;
  StringList paths = {0};
  const char *unreadable = file_walk(world->scanner.arena, path, "", &paths);
  if (unreadable) return fail_to_read(world, unreadable, error);
  VEC_EACH (each, paths)
    if (is_in_language(*each, language)) list_file(world, *each, language);
  return true;
}

void closed_world_add_loaded(ClosedWorld *world, const char *path, Bytes contents) {
  list_file(world, path, LANGUAGE_RUBY)->contents = contents;
}

static bool scan_file(ClosedWorld *world, WorldFile *file, Diagnostic *error) {
  if (file->is_scanned) return true;
  Arena scratch = {0};
  Bytes contents = file->contents;
  if (!contents.data) {
    contents.data = file_read(&scratch, file->path, &contents.length);
    world->scanner.counters.reads += contents.data != NULL;
  }
  file->is_scanned = contents.data ? scanner_scan(&world->scanner, file->language, file->path,
                                                  contents, &file->findings, error)
                                   : fail_to_read(world, file->path, error);
  arena_free(&scratch);
  return file->is_scanned;
}

bool closed_world_scan(ClosedWorld *world, Diagnostic *error) {
  VEC_EACH (file, world->distinct)
    if (!scan_file(world, *file, error)) return false;
  return true;
}

const Findings *closed_world_findings(ClosedWorld *world, const char *path, Diagnostic *error) {
  uint32_t id = symbol_of(&world->texts, path)->id;
  WorldFile *file = map_get(&world->by_path, map_pair(LANGUAGE_RUBY, id));
  if (!file) file = map_get(&world->by_path, map_pair(LANGUAGE_NATIVE, id));
  if (!file) diagnostic_fail(world->scanner.arena, error, path, "not a file of this world");
  return file && scan_file(world, file, error) ? &file->findings : NULL;
}

typedef struct Definers {
  StringList paths;
  WorldFile *const *last; /* the place in the list that was added last */
} Definers;

static void add_definer(ClosedWorld *world, Bytes name, WorldFile *const *place) {
  Arena *arena = world->scanner.arena;
  uint32_t id = symbol_intern(&world->texts, name.data, name.length)->id;
  Definers *definers = map_get(&world->definers, id);
  if (!definers) {
    definers = NEW(arena, Definers);
    map_put(arena, &world->definers, id, definers);
  }
  if (definers->last != place) VEC_PUSH(arena, definers->paths, (*place)->path);
  definers->last = place;
}

static bool index_definers(ClosedWorld *world, Diagnostic *error) {
  if (!closed_world_scan(world, error)) return false;
  VEC_EACH (place, world->listed)
    VEC_EACH (finding, (*place)->findings.list)
      if (finding->kind == FOUND_DEFINITION) add_definer(world, finding->name, place);
  world->has_definers = true;
  return true;
}

const StringList *closed_world_definers(ClosedWorld *world, Bytes name, Diagnostic *error) {
  static const StringList NONE = {0};
  if (!world->has_definers && !index_definers(world, error)) return NULL;
  const Symbol *known = symbol_find(&world->texts, name.data, name.length);
  const Definers *definers = known ? map_get(&world->definers, known->id) : NULL;
  return definers ? &definers->paths : &NONE;
}
