#include "world/fields.h"

#include "bytecode/flow.h"
#include "world/tables.h"

#include <string.h>

enum {
  MOST_FIELDS = 250,
  MOST_INITIALIZERS = 64 /* methods followed for one class, which keeps the work linear */
};

int class_field(const Class *class, const Symbol *ivar) {
  for (uint32_t i = 0; i < class->fields.count; i++)
    if (class->fields.items[i] == ivar) return (int)i;
  return -1;
}

static void add_field(World *world, Class *class, const Symbol *ivar) {
  if (class->fields.count < MOST_FIELDS && class_field(class, ivar) < 0)
    VEC_PUSH(world->arena, class->fields, ivar);
}

/* The methods that run while one class's instance is initialized. */
typedef struct Construction {
  World *world;
  Class *class;
  const Method *followed[MOST_INITIALIZERS];
  uint32_t followed_count;
} Construction;

static void follow_method(Construction *construction, const Method *method);

/* `self.x = 1` has an ordinary receiver, and the value may be computed after that is loaded. */
static bool is_sent_to_self(const Irep *irep, const Instruction *call) {
  if (call->call.to_self) return true;
  const Instruction *load = flow_nearest_write(irep, call, call->a);
  return load && load->op == BC_MOVE && load->b == 0;
}

static void follow_code(Construction *construction, const Method *method, const Irep *irep) {
  World *world = construction->world;
  Class *class = construction->class;
  VEC_EACH (instruction, irep->code) {
    if (instruction->op == BC_SET_IVAR)
      add_field(world, class, instruction->name);
    else if (instruction->op == BC_BLOCK)
      follow_code(construction, method, instruction->child);
    else if (instruction->op == BC_SUPER)
      follow_method(construction, world_find_super(world, class, method).method);
    else if (instruction->op == BC_SEND && is_sent_to_self(irep, instruction))
      follow_method(construction, world_find_method(world, class, instruction->name).method);
  }
}

static void follow_method(Construction *construction, const Method *method) {
  if (method && method->kind == METHOD_WRITER)
    add_field(construction->world, construction->class, method->ivar);
  if (!method || !method->irep || construction->followed_count == MOST_INITIALIZERS) return;
  for (uint32_t i = 0; i < construction->followed_count; i++)
    if (construction->followed[i] == method) return;
  construction->followed[construction->followed_count++] = method;
  follow_code(construction, method, method->irep);
}

static void note_ivar(World *world, const Class *owner, Map *seen, const Symbol *ivar) {
  if (name_set_has(seen, ivar)) return;
  name_set_add(world->arena, seen, ivar);
  VEC_PUSH(world->arena, owner->tables->ivars, ivar);
}

static void note_ivars_in(World *world, const Class *owner, Map *seen, const Irep *irep) {
  VEC_EACH (instruction, irep->code) {
    if (instruction->op == BC_GET_IVAR || instruction->op == BC_SET_IVAR)
      note_ivar(world, owner, seen, instruction->name);
    else if (instruction->op == BC_BLOCK)
      note_ivars_in(world, owner, seen, instruction->child);
  }
}

static NameList ivars_named_by(World *world, const Class *owner) {
  if (owner->tables->knows_ivars) return owner->tables->ivars;
  owner->tables->knows_ivars = true;
  Map seen = {0};
  VEC_EACH (entry, owner->tables->entries) {
    const Method *method = (*entry)->method;
    if (method && method->ivar) note_ivar(world, owner, &seen, method->ivar);
    if (method && method->irep) note_ivars_in(world, owner, &seen, method->irep);
  }
  return owner->tables->ivars;
}

/* The ivars of top-level methods are meant for main, and would make every object larger. */
static void lay_out(World *world, Class *class, const Symbol *initialize) {
  Construction construction = {.world = world, .class = class};
  follow_method(&construction, world_find_method(world, class, initialize).method);
  class->initialized_fields = class->fields.count;
  for (uint32_t i = class->ancestors.count; i-- > 0;) {
    const Class *ancestor = class->ancestors.items[i];
    if (ancestor == world->object) continue;
    NameList ivars = ivars_named_by(world, ancestor);
    VEC_EACH (ivar, ivars)
      add_field(world, class, *ivar);
  }
}

static bool has_known_ancestry(const Class *class) {
  VEC_EACH (ancestor, class->ancestors)
    if ((*ancestor)->tables->is_opaque) return false;
  return true;
}

/* Enumerator and its kin are written in Ruby, and have no instance when the VM has booted. */
static bool is_enumerator(const Class *class) {
  return class->kind == CLASS_PLAIN && !strncmp(class->path, "Enumerator", strlen("Enumerator"));
}

void fields_lay_out(World *world) {
  const Symbol *initialize = symbol_of(world->symbols, "initialize");
  VEC_EACH (each, world->classes) {
    Class *class = *each;
    if ((!class->is_core || is_enumerator(class)) && class->instances == INSTANCE_OBJECT &&
        has_known_ancestry(class))
      lay_out(world, class, initialize);
  }
}
