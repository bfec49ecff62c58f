#include "world/sites.h"

static void name_methods(World *world, const Irep *irep) {
  const Irep *body = NULL;
  VEC_EACH (instruction, irep->code) {
    Opcode op = instruction->op;
    if (op == BC_METHOD || op == BC_DEF_TARGET || op == BC_DEF_SINGLETON) body = instruction->child;
    if (body && (op == BC_DEF || op == BC_DEF_TARGET || op == BC_DEF_SINGLETON))
      site_of(world, body)->method_name = instruction->name;
  }
}

void sites_add_tree(World *world, Irep *irep) {
  if (world->ireps.items[irep->id]) return;
  world->ireps.items[irep->id] = irep;
  name_methods(world, irep);
  VEC_EACH (child, irep->children)
    sites_add_tree(world, *child);
}

void site_enter(World *world, const Irep *irep, Class *definee, bool is_body) {
  Site *site = site_of(world, irep);
  bool differs = site->is_entered && site->definee != definee;
  site->is_body = is_body && (site->is_body || !site->is_entered);
  site->definee = differs ? NULL : definee;
  site->is_entered = true;
}

static bool is_nested_block(const World *world, const Irep *irep) {
  return irep->kind == IREP_BLOCK && irep->parent && !site_of(world, irep)->boot;
}

static Class *definee_of(const World *world, const Irep *irep) {
  while (is_nested_block(world, irep) && !site_of(world, irep)->is_entered)
    irep = irep->parent;
  return site_of(world, irep)->definee;
}

Class *site_scope(const World *world, const Irep *irep) {
  return definee_of(world, is_nested_block(world, irep) ? irep->parent : irep);
}

/* A core method has no class bodies around it any more. The VM has listed their classes. */
bool scopes_next(const World *world, Scopes *scopes, Class **scope) {
  if (!scopes->irep) return false;
  const BootMethod *boot = site_of(world, scopes->irep)->boot;
  if (boot && scopes->boot_position < boot->scopes.count) {
    *scope = world->tables->by_boot_index[boot->scopes.items[scopes->boot_position++]->index];
    return true;
  }
  *scope = site_scope(world, scopes->irep);
  scopes->irep = boot ? NULL : scopes->irep->parent;
  return true;
}

static Class *if_in_world(Class *class) {
  return class && class->tables->is_in_world ? class : NULL;
}

/* `def self.x` belongs to a singleton class, but does not stand inside one. */
Class *world_scope_of(const World *world, const Irep *irep) {
  for (;; irep = irep->parent) {
    Class *scope = site_scope(world, irep);
    if (!scope || scope->kind != CLASS_SINGLETON || irep->kind == IREP_CLASS_BODY)
      return if_in_world(scope);
    if (!irep->parent) return scope->attached;
  }
}

Class *world_body_class(const World *world, const Irep *irep) {
  const Site *site = site_of(world, irep);
  return site->is_body ? if_in_world(site->definee) : NULL;
}

const Method *world_method_of(const World *world, const Irep *irep) {
  return site_of(world, irep)->method;
}

static const char *method_name(World *world, const Site *site) {
  if (!site->method)
    return arena_printf(world->arena, "?#%s", site->method_name ? site->method_name->text : "?");
  const Class *owner = site->method->owner;
  const char *name = site->method->name->text;
  if (owner->kind != CLASS_SINGLETON) return arena_printf(world->arena, "%s#%s", owner->path, name);
  return arena_printf(world->arena, "%s.%s", (owner->attached ? owner->attached : owner)->path,
                      name);
}

static const char *body_name(World *world, const Class *class) {
  if (!class) return "<class:?>";
  if (class->kind == CLASS_SINGLETON) return "<singleton class>";
  return arena_printf(world->arena, "<%s:%s>", class->kind == CLASS_MODULE ? "module" : "class",
                      class->path);
}

static const char *block_name(World *world, const Irep *irep) {
  while (is_nested_block(world, irep) && !world_method_of(world, irep))
    irep = irep->parent;
  return arena_printf(world->arena, "block in %s", world_irep_name(world, irep));
}

const char *world_irep_name(World *world, const Irep *irep) {
  Site *site = site_of(world, irep);
  if (site->name) return site->name;
  if (site->method || irep->kind == IREP_METHOD)
    site->name = method_name(world, site);
  else if (irep->kind == IREP_CLASS_BODY)
    site->name = body_name(world, world_body_class(world, irep));
  else
    site->name = is_nested_block(world, irep) ? block_name(world, irep) : "<main>";
  return site->name;
}
