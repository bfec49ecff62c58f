#include "ir/ir.h"

#include <string.h>

#define NONE EFFECTS_NONE
#define READS EFFECTS_READS
#define WRITES EFFECTS_WRITES
#define ALLOCATES EFFECTS_ALLOCATES
#define INITIALIZES EFFECTS_INITIALIZES
#define ANY EFFECTS_ANY

const Primitive PRIMITIVES[] = {
#define PRIMITIVE(name, function, parameters, result, form, effects)                               \
  {function, parameters, (Rep)(result), PRIMITIVE_##form, effects},
#include "ir/primitives.def"
#undef PRIMITIVE
};

Value *ir_value(Function *function, Op op, Rep rep) {
  Value *value = NEW(function->arena, Value);
  value->id = function->value_count++;
  value->op = op;
  value->rep = rep;
  value->origin = value;
  value->slot = -1;
  return value;
}

Block *ir_block(Function *function) {
  Block *block = NEW(function->arena, Block);
  block->id = function->blocks.count;
  VEC_PUSH(function->arena, function->blocks, block);
  return block;
}

void ir_append(Function *function, Block *block, Value *value) {
  value->block = block;
  VEC_PUSH(function->arena, block->code, value);
}

void ir_connect(Function *function, Block *from, Block *to) {
  VEC_PUSH(function->arena, from->successors, to);
  VEC_PUSH(function->arena, to->predecessors, from);
}

bool ir_is_call(const Value *value) {
  return value->op == OP_CALL ||
         (value->op == OP_PRIMITIVE && value->primitive->form == PRIMITIVE_CALL);
}

unsigned ir_effects(const Value *value) {
  if (value->op == OP_PRIMITIVE) return value->primitive->effects;
  return value->op == OP_CALL ? EFFECTS_ANY : EFFECTS_NONE;
}

Rep rep_of_class(const World *world, const Class *class) {
  return class == world->integer ? REP_INT : class == world->float_class ? REP_FLOAT : REP_BOXED;
}

Rep rep_of_type(const Types *types, const Type *type) {
  if (type == types->integer) return REP_INT;
  if (type == types->real) return REP_FLOAT;
  if (type->is_open || !type->count) return REP_BOXED;
  VEC_EACH (class, type->classes)
    if (*class != types->world->true_class && *class != types->world->false_class) return REP_BOXED;
  return REP_BOOL;
}

Rep rep_of_result(const Analysis *analysis, const Unit *unit) {
  if (unit->key.kind != UNIT_DIRECT || !unit->result.type) return REP_BOXED;
  return rep_of_type(&analysis->types, unit->result.type);
}

bool class_has_layout(const Class *class) {
  return class->kind == CLASS_PLAIN && class->instances == INSTANCE_OBJECT &&
         (!class->is_core || class->fields.count);
}

bool class_is_immediate(const World *world, const Class *class) {
  return class == world->integer || class == world->float_class || class == world->symbol ||
         class == world->nil || class == world->true_class || class == world->false_class;
}

static Rep argument_rep(const Function *function, const Unit *callee, uint32_t index) {
  bool takes_proc = callee->key.irep->kind == IREP_BLOCK;
  if (takes_proc && index == 0) return REP_BOXED;
  return rep_of_class(function->analysis->world,
                      callee->key.parameters.items[index - takes_proc].class);
}

Rep ir_operand_rep(const Function *function, const Value *user, uint32_t index) {
  switch (user->op) {
  case OP_PRIMITIVE: {
    const char *letters = user->primitive->parameters;
    return index < strlen(letters) && letters[index] != '*' ? (Rep)letters[index] : REP_BOXED;
  }
  case OP_CALL: return argument_rep(function, user->callee, index);
  case OP_GUARD:
  case OP_BRANCH: return REP_BOOL;
  case OP_RETURN: return function->result;
  case OP_SUCCEEDED: return user->operands.items[0]->rep;
  default: return user->rep;
  }
}
