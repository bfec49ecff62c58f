#include "world/boot.h"

#include "world/constants.h"
#include "world/sites.h"

static Class *class_for(const World *world, const BootClass *boot) {
  return boot ? world->tables->by_boot_index[boot->index] : NULL;
}

static const char *path_of(World *world, const Class *class) {
  if (class->attached) return arena_printf(world->arena, "#<Class:%s>", class->attached->path);
  if (!class->name) return "main";
  if (!class->outer || !class->outer->outer) return class->name->text;
  return arena_printf(world->arena, "%s::%s", class->outer->path, class->name->text);
}

static void enter_outermost_first(World *world, Class *class) {
  if (!class || class->tables->is_in_world) return;
  enter_outermost_first(world, class->attached ? class->attached : class->outer);
  class->path = path_of(world, class);
  class_enter_world(world, class);
  map_put(world->arena, &world->tables->core_classes, symbol_of(world->symbols, class->path)->id,
          class);
}

static void import_class(World *world, const BootClass *boot) {
  Class *class = class_for(world, boot);
  class->is_core = true;
  class->instances = boot->instances;
  class->name = boot->name;
  class->outer = class_for(world, boot->outer);
  class->superclass = class_for(world, boot->superclass);
  class->attached = class_for(world, boot->attached);
  if (boot->kind != CLASS_SINGLETON) class->singleton = class_for(world, boot->singleton);

  uint32_t inherited = boot->superclass ? boot->superclass->ancestors.count : 0;
  for (uint32_t i = 0; i + inherited < boot->ancestors.count; i++)
    class_insert_in_chain(world, class, i, class_for(world, boot->ancestors.items[i]));
  class->tables->updates_hosts = true;
  class->tables->has_origin = boot->ancestors.items[0] != boot;
}

/* The VM makes some singleton classes only when they are first needed. */
static void ensure_singleton(World *world, Class *class) {
  if (!class || class->singleton || class->kind == CLASS_SINGLETON) return;
  ensure_singleton(world, class->superclass);
  class_add_singleton(world, class);
  enter_outermost_first(world, class->singleton);
}

static MethodKind kind_of(const BootMethod *boot) {
  if (boot->irep) return METHOD_BYTECODE;
  if (!boot->ivar) return METHOD_NATIVE;
  return boot->name->text[boot->name->length - 1] == '=' ? METHOD_WRITER : METHOD_READER;
}

static void import_body(World *world, Class *owner, const BootMethod *boot) {
  sites_add_tree(world, boot->irep);
  Site *site = site_of(world, boot->irep);
  if (site->boot) return;
  site->boot = boot;
  site_enter(world, boot->irep,
             boot->scopes.count ? class_for(world, boot->scopes.items[0]) : owner, false);
}

static void import_method(World *world, Class *owner, const BootMethod *boot) {
  if (boot->is_undefined) {
    method_install_undefined(world, owner, boot->name);
    return;
  }
  Method *method = (Method *)method_install(world, (Method){.kind = kind_of(boot),
                                                            .name = boot->name,
                                                            .original_name = boot->original_name,
                                                            .owner = owner,
                                                            .visibility = boot->visibility,
                                                            .irep = boot->irep,
                                                            .ivar = boot->ivar,
                                                            .function = boot->function});
  method->boot = method;
  if (boot->irep) import_body(world, owner, boot);
}

static void import_constant(World *world, Class *owner, const BootConstant *boot) {
  static const ConstantKind KINDS[] = {[BOOT_INTEGER] = CONSTANT_INTEGER,
                                       [BOOT_FLOAT] = CONSTANT_FLOAT,
                                       [BOOT_CLASS] = CONSTANT_CLASS,
                                       [BOOT_OBJECT] = CONSTANT_OBJECT};
  constant_install(world, (Constant){.kind = KINDS[boot->kind],
                                     .name = boot->name,
                                     .owner = owner,
                                     .class = class_for(world, boot->class),
                                     .integer = boot->integer,
                                     .real = boot->real,
                                     .is_settled = true});
}

Class *world_core_class(const World *world, const char *path) {
  return map_get(&world->tables->core_classes, symbol_of(world->symbols, path)->id);
}

static void find_well_known_classes(World *world) {
  world->object = world_core_class(world, "Object");
  world->nil = world_core_class(world, "NilClass");
  world->true_class = world_core_class(world, "TrueClass");
  world->false_class = world_core_class(world, "FalseClass");
  world->integer = world_core_class(world, "Integer");
  world->float_class = world_core_class(world, "Float");
  world->symbol = world_core_class(world, "Symbol");
  world->string = world_core_class(world, "String");
  world->array = world_core_class(world, "Array");
  world->hash = world_core_class(world, "Hash");
  world->range = world_core_class(world, "Range");
  world->proc = world_core_class(world, "Proc");
  world->main = class_for(world, world->target->main_singleton);
  world->tables->class_class = world_core_class(world, "Class");
  world->tables->module_class = world_core_class(world, "Module");
}

void boot_import(World *world) {
  const TargetDescription *target = world->target;
  world->tables->by_boot_index = NEW_ARRAY(world->arena, Class *, target->classes.count);
  VEC_EACH (boot, target->classes)
    world->tables->by_boot_index[(*boot)->index] = class_allocate(world, (*boot)->kind);
  VEC_EACH (boot, target->classes)
    import_class(world, *boot);
  VEC_EACH (boot, target->classes)
    enter_outermost_first(world, class_for(world, *boot));
  find_well_known_classes(world);

  VEC_EACH (boot, target->classes) {
    Class *class = class_for(world, *boot);
    ensure_singleton(world, class);
    VEC_EACH (method, (*boot)->methods)
      import_method(world, class, method);
    VEC_EACH (constant, (*boot)->constants)
      import_constant(world, class, constant);
  }
}
