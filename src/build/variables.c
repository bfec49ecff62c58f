/* Registers, the variables of enclosing frames, ivars, globals and class variables. */
#include "build/builder.h"

static const Type *await(Builder *b, Fact *fact) {
  fact_await(b->analysis, fact, b->unit);
  return consult(b, fact);
}

void produce_loaded(Builder *b, Value *loaded, const Type *type) {
  if (type_is_empty(type))
    leave(b);
  else
    produce(b, predicted(loaded, type));
}

/* Local variables */

Value *shared_get(Builder *b, Value *real_env, const Irep *owner, uint32_t reg, uint64_t context) {
  Fact *fact = analysis_fact(b->analysis, FACT_SHARED, owner->id, reg, context);
  return predicted(PRIM(b, ENV_GET, real_env, constant_int(b, reg)), await(b, fact));
}

static Value *env_get(Builder *b, const Value *env, uint32_t reg) {
  const Virtual *contents = virtual_in(b->state, env);
  if (contents->cells[ENV_VARIABLES + reg]) return contents->cells[ENV_VARIABLES + reg];
  return shared_get(b, contents->cells[ENV_REAL], contents->irep, reg, contents->context);
}

static void env_set(Builder *b, const Value *env, uint32_t reg, Value *value) {
  const Virtual *contents = virtual_in(b->state, env);
  if (bits_has(contents->shared, reg)) {
    teach_shared(b, contents->irep, reg, contents->context, value->type);
    PRIM(b, ENV_SET, contents->cells[ENV_REAL], constant_int(b, reg), value);
  }
  if (contents->cells[ENV_VARIABLES + reg])
    virtual_edit(b, env)->cells[ENV_VARIABLES + reg] = current(b, value);
}

static bool is_in_env(const Builder *b, uint32_t reg) {
  return reg && bits_has(b->frame->outline->captured, reg);
}

Value *register_get(Builder *b, uint32_t reg) {
  if (is_in_env(b, reg)) return env_get(b, *frame_cell(b, b->frame, FRAME_ENV), reg);
  Value *value = *frame_cell(b, b->frame, FRAME_REGISTERS + reg);
  return value ? value : constant_nil(b);
}

void register_set(Builder *b, uint32_t reg, Value *value) {
  if (is_in_env(b, reg))
    env_set(b, *frame_cell(b, b->frame, FRAME_ENV), reg, value);
  else if (reg < b->frame->irep->register_count)
    *frame_cell(b, b->frame, FRAME_REGISTERS + reg) = current(b, value);
}

/* An enclosing frame's env: virtual as far as the closures are, and found at run time from there.
 */
static Value *env_at(Builder *b, uint32_t level, const Irep **owner) {
  *owner = b->frame->irep;
  for (uint32_t i = 0; i < level; i++)
    *owner = (*owner)->parent;
  Value *proc = *frame_cell(b, b->frame, FRAME_PROC);
  for (const Virtual *closure; (closure = virtual_in(b->state, proc)); level--) {
    if (level == 1) return closure->cells[CLOSURE_ENV];
    proc = closure->cells[CLOSURE_UPPER];
  }
  return PRIM(b, ENV_OF_PROC, proc, constant_int(b, level - 1));
}

Value *upvar_get(Builder *b, uint32_t level, uint32_t reg) {
  const Irep *owner;
  Value *env = env_at(b, level, &owner);
  if (reg >= owner->local_count) return constant_nil(b);
  return env->op == OP_VIRTUAL ? env_get(b, env, reg)
                               : shared_get(b, env, owner, reg, b->frame->context);
}

void upvar_set(Builder *b, uint32_t level, uint32_t reg, Value *value) {
  const Irep *owner;
  Value *env = env_at(b, level, &owner);
  if (reg >= owner->local_count) return;
  if (env->op == OP_VIRTUAL) {
    env_set(b, env, reg, value);
    return;
  }
  teach_shared(b, owner, reg, b->frame->context, value->type);
  PRIM(b, ENV_SET, env, constant_int(b, reg), value);
}

Value *block_of_method(Builder *b) {
  uint32_t levels;
  const Irep *home = irep_home(b->frame->irep, &levels);
  /* define_method makes a block the method of its own frames. */
  Value *proc = *frame_cell(b, b->frame, FRAME_PROC);
  uint32_t real_levels = levels;
  for (; real_levels && proc->op == OP_VIRTUAL; real_levels--)
    proc = virtual_in(b->state, proc)->cells[CLOSURE_UPPER];
  if (real_levels) guard(b, PRIM(b, PROC_IS_LEXICAL, proc, constant_int(b, real_levels)));
  uint32_t reg = parameters_block_register(&home->parameters);
  if (home->kind != IREP_METHOD || reg >= home->local_count) return NULL;
  return levels ? upvar_get(b, levels, reg) : register_get(b, reg);
}

/* Instance variables */

static Fact *field_fact(Builder *b, const Class *class, const Symbol *name) {
  return analysis_fact(b->analysis, class ? FACT_FIELD : FACT_ANY_FIELD, class ? class->id : 0,
                       name->id, 0);
}

/* An eval or a computed name could assign any variable, but is expected to keep to its type. */
static void allow_for_hidden_code(Builder *b, Fact *fact, const Symbol *variable) {
  if (world_is_likely_set_unseen(b->world, variable))
    fact_add(b->analysis, fact, b->types->any);
  else if (world_may_be_set_unseen(b->world, variable))
    fact_doubt(b->analysis, fact);
}

/* `@x ||= y` and `if @x` expect nil, even where the constructor assigns it. */
static bool is_tested(const Builder *b) {
  const Instruction *next = &b->frame->irep->code.items[b->frame->index + 1];
  return next[-1].op == BC_GET_IVAR && next->op == BC_JUMP_IF;
}

/* Each place that makes an Enumerator has fields of its own. Context 0 stands for all of them. */
static Fact *fact_for_atom(Builder *b, const Atom *atom, const Symbol *name) {
  return analysis_fact(b->analysis, FACT_FIELD, atom->class->id, name->id,
                       atom->is_site && atom->class->fields.count ? atom->id : 0);
}

static const Type *atom_field_type(Builder *b, const Atom *atom, const Symbol *name) {
  int field = class_field(atom->class, name);
  Fact *fact = fact_for_atom(b, atom, name);
  bool is_initialized = field >= 0 && (uint32_t)field < atom->class->initialized_fields;
  if (is_initialized) fact_await(b->analysis, fact, b->unit);
  if (!atom->class->is_core || !b->frame->irep->is_core) allow_for_hidden_code(b, fact, name);
  if (is_initialized && !is_tested(b)) return consult(b, fact);
  return type_union(b->types, consult(b, fact), b->types->nil);
}

static const Type *field_type(Builder *b, const Type *self, const Symbol *name) {
  const Type *type = consult(b, field_fact(b, NULL, name));
  for (uint32_t i = 0; i < self->count; i++)
    type = type_union(b->types, type, atom_field_type(b, self->atoms[i], name));
  return type;
}

const Type *field_type_in(Builder *b, Class *class, const Symbol *name) {
  if (class->kind == CLASS_MODULE) return b->types->any;
  const Type *type = class->subclasses.count ? consult(b, field_fact(b, class, name))
                                             : field_type(b, type_of_class(b->types, class), name);
  VEC_EACH (subclass, class->subclasses)
    type = type_union(b->types, type, field_type_in(b, *subclass, name));
  return type;
}

void teach_all_fields(Builder *b, const Type *objects, const Type *type) {
  VEC_EACH (class, objects->classes)
    VEC_EACH (name, (*class)->fields)
      teach(b, field_fact(b, *class, *name), type);
}

static void teach_field(Builder *b, const Type *self, const Symbol *name, const Type *type) {
  if (self->is_open) teach(b, field_fact(b, NULL, name), type);
  for (uint32_t i = 0; i < self->count; i++) {
    const Atom *atom = self->atoms[i];
    teach(b, field_fact(b, atom->class, name), type);
    if (atom->class->is_core)
      teach(b, atom->is_site ? fact_for_atom(b, atom, name) : field_fact(b, NULL, name), type);
  }
}

static Value *site_cache(Builder *b) {
  return constant_of(b, CONST_IVAR_CACHE, NULL);
}

static void get_field(Builder *b, Call *call, Class *class) {
  Value *self = call->operands.items[0];
  int field = class ? class_field(class, call->name) : -1;
  const Virtual *object = virtual_of(b, self, VIRTUAL_OBJECT);
  if (object && field >= 0) {
    produce(b, object->cells[field] ? object->cells[field] : constant_nil(b));
  } else if (field >= 0) {
    Value *count = constant_int(b, class->fields.count);
    produce_loaded(b, PRIM(b, FIELD_GET, self, constant_int(b, field), count),
                   field_type(b, self->type, call->name));
  } else {
    const Type *type = field_type(b, self->type, call->name);
    if (self->type->is_open) type = type_union(b->types, type, b->types->any);
    produce_loaded(
        b, PRIM(b, IVAR_GET, self, constant_of(b, CONST_NAME, call->name), site_cache(b)), type);
  }
}

static void set_virtual_field(Builder *b, const Value *self, uint32_t field, Value *value) {
  Virtual *object = virtual_edit(b, self);
  if (!object->cells[field]) object->shape = shape_after(b, object->shape, field);
  object->cells[field] = current(b, value);
}

static void set_field(Builder *b, Call *call, Class *class) {
  Value *self = call->operands.items[0], *value = call->operands.items[1];
  int field = class ? class_field(class, call->name) : -1;
  const Virtual *object = virtual_of(b, self, VIRTUAL_OBJECT);
  teach_field(b, self->type, call->name, value->type);
  if (object && field >= 0 && !object->flag)
    set_virtual_field(b, self, (uint32_t)field, value);
  else if (field >= 0)
    CHECKED(b, FIELD_SET, self, constant_int(b, field), constant_int(b, class->fields.count),
            value);
  else
    CHECKED(b, IVAR_SET, self, constant_of(b, CONST_NAME, call->name), value, site_cache(b));
  produce(b, value);
}

static void access_ivar(Builder *b, Call *call, CaseBuilder *access) {
  enum { MOST_CASES = 2 };
  const Value *self = call->operands.items[0];
  ClassList classes = self->type->classes;
  bool is_expected = !self->type->is_open && !may_gain_singleton(b, self->type);
  if (classes.count > MOST_CASES) classes.count = 0;
  split(b, call, 0, classes, !is_expected || !classes.count, access);
}

void build_ivar_get(Builder *b, Value *self, const Symbol *name) {
  Call call = call_new(b, name, OPERANDS(self));
  access_ivar(b, &call, get_field);
}

void build_ivar_set(Builder *b, Value *self, const Symbol *name, Value *value) {
  Call call = call_new(b, name, OPERANDS(self, value));
  access_ivar(b, &call, set_field);
}

const Shape *shape_after(Builder *b, const Shape *shape, uint32_t field) {
  Analysis *analysis = b->analysis;
  uint64_t key = map_mix((uintptr_t)shape, field);
  Shape *next = map_get(&analysis->shapes, key);
  if (next) return next;
  next = NEW(analysis->arena, Shape);
  next->class = shape->class;
  VEC_EACH (earlier, shape->fields)
    VEC_PUSH(analysis->arena, next->fields, *earlier);
  VEC_PUSH(analysis->arena, next->fields, (uint8_t)field);
  map_put(analysis->arena, &analysis->shapes, key, next);
  return next;
}

const Shape *shape_empty(Builder *b, const Class *class) {
  Analysis *analysis = b->analysis;
  Shape *shape = map_get(&analysis->shapes, class->id);
  if (shape) return shape;
  shape = arena_copy(analysis->arena, &(Shape){.class = class}, sizeof *shape);
  map_put(analysis->arena, &analysis->shapes, class->id, shape);
  return shape;
}

/* Globals and class variables */

static void build_named_variable(Builder *b, const Instruction *instruction) {
  Fact *fact = analysis_fact(b->analysis, FACT_VARIABLE, 0, instruction->name->id, 0);
  Value *name = constant_of(b, CONST_NAME, instruction->name);
  bool is_global = instruction->op == BC_GET_GLOBAL || instruction->op == BC_SET_GLOBAL;
  Value *scope = is_global ? NULL : real_proc(b, *frame_cell(b, b->frame, FRAME_PROC));
  if (instruction->op == BC_SET_GLOBAL || instruction->op == BC_SET_CVAR) {
    Value *value = register_get(b, instruction->a);
    teach(b, fact, value->type);
    if (is_global)
      PRIM(b, GLOBAL_SET, name, value, site_cache(b));
    else
      CHECKED(b, CVAR_SET, scope, name, value);
    return;
  }
  const Type *type = await(b, fact);
  allow_for_hidden_code(b, fact, instruction->name);
  if (is_global)
    produce_loaded(b, PRIM(b, GLOBAL_GET, name, site_cache(b)),
                   type_union(b->types, type, b->types->nil));
  else
    produce_loaded(b, CHECKED(b, CVAR_GET, scope, name), type);
}

void build_variable(Builder *b, const Instruction *instruction) {
  uint32_t a = instruction->a;
  Value *value;
  switch (instruction->op) {
  case BC_MOVE:
  case BC_GET_UPVAR:
    value = instruction->op == BC_MOVE ? register_get(b, instruction->b)
                                       : upvar_get(b, instruction->c + 1U, instruction->b);
    if (type_is_empty(value->type))
      leave(b);
    else
      produce(b, value);
    break;
  case BC_SET_UPVAR: upvar_set(b, instruction->c + 1U, instruction->b, register_get(b, a)); break;
  case BC_GET_IVAR: build_ivar_get(b, register_get(b, 0), instruction->name); break;
  case BC_SET_IVAR:
    build_ivar_set(b, register_get(b, 0), instruction->name, register_get(b, a));
    break;
  default: build_named_variable(b, instruction); break;
  }
}
