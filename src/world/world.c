/* Builds the world. docs/world.md describes the rules. */
#include "world/boot.h"
#include "world/constants.h"
#include "world/fields.h"
#include "world/interpreter.h"
#include "world/lookups.h"
#include "world/mentions.h"
#include "world/sites.h"

static World *world_new(Arena *arena, Symbols *symbols, const TargetDescription *target,
                        const Program *program, const struct HiddenDefinitions *hidden) {
  World *world = NEW(arena, World);
  *world = (World){.arena = arena, .symbols = symbols, .target = target, .program = program};
  world->ireps.items = NEW_ARRAY(arena, Irep *, program->irep_count);
  world->ireps.count = world->ireps.capacity = program->irep_count;
  world->tables = NEW(arena, struct WorldTables);
  world->tables->hidden = hidden;
  world->tables->vocabulary = vocabulary_new(arena, symbols);
  world->tables->sites = NEW_ARRAY(arena, Site, program->irep_count);
  return world;
}

World *world_build(Arena *arena, Symbols *symbols, const TargetDescription *target,
                   const Program *program, const struct HiddenDefinitions *hidden) {
  World *world = world_new(arena, symbols, target, program, hidden);
  boot_import(world);
  VEC_EACH (file, program->files)
    sites_add_tree(world, (*file)->irep);
  mentions_collect(world);
  interpret_program(world);

  classes_finish(world);
  methods_finish(world);
  constants_finish(world);
  lookups_prepare(world);
  fields_lay_out(world);
  return world;
}

const struct HiddenDefinitions *world_hidden(const World *world) {
  return world->tables->hidden;
}
