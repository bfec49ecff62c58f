/* The public API: owns what the command line's workspace would, and gives results as plain C. */
#include "bc2c/scan.h"

#include "foreign/merge.h"
#include "foreign/parse_cache.h"

struct Bc2cClosedWorld {
  Arena arena; /* holds this structure too */
  ClosedWorld *inner;
  bool is_usable;
  const char *error;
  const HiddenDefinitions *hidden;
};

static const char *copy(Bc2cClosedWorld *world, const char *text) {
  return text ? arena_printf(&world->arena, "%s", text) : NULL;
}

static void *fail(Bc2cClosedWorld *world, const Diagnostic *error) {
  world->error = error->path ? arena_printf(&world->arena, "%s: %s", error->path, error->message)
                             : error->message;
  return NULL;
}

static bool add_paths(Bc2cClosedWorld *world, Bc2cStrings paths, Language language,
                      Diagnostic *error) {
  for (size_t i = 0; i < paths.count; i++) {
    if (!paths.items || !paths.items[i])
      return diagnostic_fail(&world->arena, error, NULL, "a path is NULL");
    if (!closed_world_add(world->inner, paths.items[i], language, error)) return false;
  }
  return true;
}

Bc2cClosedWorld *bc2c_closed_world_new(const char *const *paths, size_t count,
                                       const Bc2cOptions *options) {
  Bc2cOptions given = options ? *options : (Bc2cOptions){0};
  Arena first = {0};
  Bc2cClosedWorld *world = NEW(&first, Bc2cClosedWorld);
  world->arena = first;
  Arena *arena = &world->arena;
  Diagnostic error = {0};
  Cache *cache = cache_open(arena, copy(world, given.cache_folder));
  Target *target = target_open(arena, copy(world, given.mruby_folder), cache->folder, &error);
  world->inner = closed_world_new((Scanner){arena, target, cache, .keeps_parses = true});
  world->is_usable = target &&
                     add_paths(world, (Bc2cStrings){paths, count}, LANGUAGE_RUBY, &error) &&
                     add_paths(world, given.native_paths, LANGUAGE_NATIVE, &error);
  if (!world->is_usable) fail(world, &error);
  return world;
}

void bc2c_closed_world_free(Bc2cClosedWorld *world) {
  if (!world) return;
  const Scanner *scanner = &world->inner->scanner;
  if (scanner->target) target_close(scanner->target);
  cache_close(scanner->cache);
  Arena arena = world->arena;
  arena_free(&arena);
}

const char *bc2c_closed_world_error(const Bc2cClosedWorld *world) {
  return world->error;
}

static const Bc2cStrings *publish(Bc2cClosedWorld *world, Bc2cStrings strings) {
  return arena_copy(&world->arena, &strings, sizeof strings);
}

static Bc2cStrings strings_of(StringList list) {
  return (Bc2cStrings){list.items, list.count};
}

static Bc2cStrings symbol_texts(Arena *arena, HiddenNameList symbols) {
  StringList texts = {0};
  VEC_EACH (symbol, symbols)
    VEC_PUSH(arena, texts, (*symbol)->text);
  return strings_of(texts);
}

static Bc2cStrings name_texts(Arena *arena, HiddenNames names) {
  StringList texts = {0};
  VEC_EACH (name, names)
    VEC_PUSH(arena, texts, (*name)->symbol->text);
  return strings_of(texts);
}

static Bc2cStrings class_paths(Arena *arena, HiddenClassList classes) {
  StringList texts = {0};
  VEC_EACH (class, classes)
    VEC_PUSH(arena, texts, (*class)->path->text);
  return strings_of(texts);
}

static bool accepts(Bc2cClosedWorld *world, const char *argument) {
  if (world->is_usable && !argument) world->error = "an argument is NULL";
  return world->is_usable && argument;
}

const Bc2cStrings *bc2c_outside_ruby_definer_paths(Bc2cClosedWorld *world, const char *name) {
  if (!accepts(world, name)) return NULL;
  Diagnostic error;
  const StringList *paths = closed_world_definers(world->inner, bytes_of(name), &error);
  return paths ? publish(world, strings_of(*paths)) : fail(world, &error);
}

const Bc2cStrings *bc2c_outside_ruby_paths_defining(Bc2cClosedWorld *world, const char *name) {
  return bc2c_outside_ruby_definer_paths(world, name);
}

const Bc2cStrings *bc2c_outside_ruby_path_method_names(Bc2cClosedWorld *world, const char *path) {
  if (!accepts(world, path)) return NULL;
  Diagnostic error;
  const Findings *findings = closed_world_findings(world->inner, path, &error);
  if (!findings) return fail(world, &error);
  return publish(world, symbol_texts(&world->arena, findings_names(&world->arena, findings)));
}

static const HiddenDefinitions *merged(Bc2cClosedWorld *world) {
  if (world->hidden || !world->is_usable) return world->hidden;
  Diagnostic error;
  world->hidden = hidden_merge(world->inner, &error);
  return world->hidden ? world->hidden : fail(world, &error);
}

const Bc2cStrings *bc2c_foreign_method_names(Bc2cClosedWorld *world) {
  const HiddenDefinitions *hidden = merged(world);
  return hidden ? publish(world, name_texts(&world->arena, hidden->defined)) : NULL;
}

typedef VEC(Bc2cRefusal) RefusalList;

static void add_refusals(Arena *arena, RefusalList *list, const char *name, PlaceList places) {
  VEC_EACH (place, places)
    VEC_PUSH(
        arena, *list,
        (Bc2cRefusal){name, place->path, place->finding.line, reason_word(place->finding.reason)});
}

const Bc2cOwners *bc2c_foreign_method_owners(Bc2cClosedWorld *world) {
  const HiddenDefinitions *hidden = merged(world);
  if (!hidden) return NULL;
  Arena *arena = &world->arena;
  VEC(Bc2cOwnedName) owned = {0};
  RefusalList of_one = {0}, of_all = {0};
  VEC_EACH (each, hidden->defined) {
    const HiddenName *name = *each;
    add_refusals(arena, &of_one, name->symbol->text, name->refusals);
    if (name_is_owned(name))
      VEC_PUSH(arena, owned,
               (Bc2cOwnedName){name->symbol->text, class_paths(arena, name->definers)});
  }
  add_refusals(arena, &of_all, NULL, hidden->refusals);
  Bc2cOwners owners = {.owned = owned.items,
                       .owned_count = owned.count,
                       .refused_names = {of_one.items, of_one.count},
                       .changed = symbol_texts(arena, hidden->changed),
                       .wild = class_paths(arena, hidden->wild_owners),
                       .mixins = symbol_texts(arena, hidden->named_mixins),
                       .refusals = {of_all.items, of_all.count}};
  return arena_copy(arena, &owners, sizeof owners);
}

Bc2cCounters bc2c_closed_world_counters(const Bc2cClosedWorld *world) {
  return world->inner->scanner.counters;
}

void bc2c_ruby_parse_cache_clear(void) {
  parse_cache_clear(parse_cache_lock());
  parse_cache_unlock();
}
