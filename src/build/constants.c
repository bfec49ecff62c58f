/* Constants. One that is assigned once is a link, and is folded if it is a literal. */
#include "build/builder.h"

#include <string.h>

static Fact *fact_of(Builder *b, const Constant *constant) {
  return analysis_fact(b->analysis, FACT_CONSTANT, constant->id, 0, 0);
}

static Class *module_expected_in(const Value *value) {
  const Class *singleton = type_sole_class(value->type);
  return singleton && singleton->kind == CLASS_SINGLETON ? singleton->attached : NULL;
}

static Literal literal_in(const Value *value) {
  if (is_constant(value, CONST_INT)) return (Literal){HOLDS_INTEGER, value->number, NULL};
  if (is_constant(value, CONST_FLOAT)) return (Literal){HOLDS_FLOAT, value->number, NULL};
  if (is_constant(value, CONST_SYMBOL)) return (Literal){HOLDS_SYMBOL, 0, value->symbol};
  return (Literal){HOLDS_ANYTHING, 0, NULL};
}

void note_constant(Builder *b, const Instruction *instruction) {
  Analysis *analysis = b->analysis;
  const Constant *constant = NULL;
  if (instruction->op == BC_SET_CONST) {
    constant = world_find_constant(b->world, b->frame->irep, instruction->name);
  } else {
    const Class *scope = module_expected_in(register_get(b, instruction->a + 1U));
    if (scope) constant = world_find_scoped(b->world, scope, instruction->name);
  }
  Value *value = allocate(b, register_get(b, instruction->a));
  if (!constant || type_is_empty(value->type) || b->unit->is_idle) return;

  Literal literal = literal_in(value), *known = map_get(&analysis->literals, constant->id);
  if (!known) {
    known = arena_copy(analysis->arena, &literal, sizeof literal);
    map_put(analysis->arena, &analysis->literals, constant->id, known);
  } else if (known->holding != HOLDS_ANYTHING &&
             (known->holding != literal.holding || known->number != literal.number ||
              known->symbol != literal.symbol)) {
    known->holding = HOLDS_ANYTHING;
    fact_touch(analysis, fact_of(b, constant));
  }
  teach(b, fact_of(b, constant), value->type);
}

static const Type *type_of_constant(Builder *b, const Constant *constant) {
  switch (constant->kind) {
  case CONSTANT_CLASS: return type_of_class(b->types, constant->class->singleton);
  case CONSTANT_INTEGER: return b->types->integer;
  case CONSTANT_FLOAT: return b->types->real;
  case CONSTANT_OBJECT:
    return constant->class ? type_of_class(b->types, constant->class) : b->types->any;
  case CONSTANT_COMPUTED: break;
  }
  return fact_await(b->analysis, fact_of(b, constant), b->unit);
}

static Literal literal_of(Builder *b, const Constant *constant) {
  if (constant->kind == CONSTANT_INTEGER) return literal_in(constant_int(b, constant->integer));
  if (constant->kind == CONSTANT_FLOAT) return literal_in(constant_float(b, constant->real));
  const Literal *known = map_get(&b->analysis->literals, constant->id);
  return known ? *known : (Literal){HOLDS_ANYTHING, 0, NULL};
}

static Value *linked_value(Builder *b, Link link, const Constant *constant, const Type *type) {
  Literal literal = literal_of(b, constant);
  Class *class = type_sole_class(type);
  if (literal.holding != HOLDS_ANYTHING && class) {
    link.holding = literal.holding;
    link.number = literal.number;
    link.symbol = literal.symbol;
    rely_on(b, link);
    double real;
    memcpy(&real, &literal.number, sizeof real);
    return literal.holding == HOLDS_SYMBOL  ? constant_symbol(b, literal.symbol)
           : literal.holding == HOLDS_FLOAT ? constant_float(b, real)
                                            : constant_int(b, literal.number);
  }
  if (class && (may_gain_singleton(b, type) || constant->kind == CONSTANT_OBJECT)) class = NULL;
  link.holding = class ? HOLDS_INSTANCE : HOLDS_ANYTHING;
  link.other = class;
  const Link *held = rely_on(b, link);
  if (class && class->kind == CLASS_SINGLETON) return constant_object(b, class);
  Value *value = constant_of(b, CONST_LINKED, held);
  value->type = type;
  value->is_proved = class != NULL;
  if (class == b->world->integer) return PRIM(b, UNBOX_INT, value);
  return class == b->world->float_class ? PRIM(b, UNBOX_FLOAT, value) : value;
}

static bool is_unique(const Builder *b, const Symbol *name) {
  uint32_t count = 0;
  VEC_EACH (constant, b->world->constants)
    count += (*constant)->name == name;
  return count == 1;
}

void build_constant(Builder *b, const Instruction *instruction) {
  const Symbol *name = instruction->name;
  Link link = {.kind = LINK_CONSTANT, .name = name};
  const Constant *constant = NULL;
  Value *scope = NULL;
  if (instruction->op == BC_GET_CONST) {
    link.irep = b->frame->irep;
    constant = world_find_constant(b->world, link.irep, name);
    link.is_unique = link.irep->is_core && link.irep->kind == IREP_BLOCK && is_unique(b, name);
    if (link.is_unique) rely_on(b, (Link){.kind = LINK_PRISTINE, .name = name});
  } else {
    scope = register_get(b, instruction->a);
    link.class = module_expected_in(scope);
    if (link.class) scope = guard_class(b, scope, link.class->singleton);
    if (link.class) constant = world_find_scoped(b->world, link.class, name);
  }
  const Type *type = constant ? type_of_constant(b, constant) : b->types->any;
  if (type_is_empty(type)) {
    leave(b);
  } else if (constant && constant->is_settled) {
    produce(b, linked_value(b, link, constant, type));
  } else {
    remark(b, NOTE_DYNAMIC, name->text, "the constant has no single, unconditional definition");
    Value *key = constant_of(b, CONST_NAME, name);
    Value *found =
        scope ? PRIM(b, FIND_SCOPED, scope, key)
              : PRIM(b, FIND_CONSTANT, real_proc(b, *frame_cell(b, b->frame, FRAME_PROC)), key);
    produce(b, predicted(found, type));
  }
}
