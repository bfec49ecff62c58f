/* The builder uses a value wherever its type fits. This pass makes the representations fit too. */
#include "passes/passes.h"

static PrimitiveId conversion(Rep from, Rep to) {
  if (to == REP_BOXED)
    return from == REP_INT ? P_BOX_INT : from == REP_FLOAT ? P_BOX_FLOAT : P_BOX_BOOL;
  return to == REP_INT ? P_UNBOX_INT : to == REP_FLOAT ? P_UNBOX_FLOAT : P_IS_TRUTHY;
}

/* Appends a conversion to `block` if one is needed. The emitter spells a literal as it is used. */
static Value *convert(Function *function, Block *block, Value *value, Rep rep) {
  if (value->rep == rep || (value->op == OP_CONSTANT && value->rep != REP_BOXED)) return value;
  if (rep == REP_BOXED && (ir_is(value, P_UNBOX_INT) || ir_is(value, P_UNBOX_FLOAT)))
    return value->operands.items[0];
  /* Two unboxed representations meet only after a guard that cannot pass. */
  if (rep != REP_BOXED) value = convert(function, block, value, REP_BOXED);
  Value *converted = ir_value(function, OP_PRIMITIVE, rep);
  converted->primitive = &PRIMITIVES[conversion(value->rep, rep)];
  converted->type = value->type;
  converted->is_proved = value->is_proved;
  VEC_PUSH(function->arena, converted->operands, value);
  ir_append(function, block, converted);
  return converted;
}

static void convert_phi_inputs(Function *function, Block *block) {
  Block *successor = block->successors.items[0];
  uint32_t position = 0;
  while (successor->predecessors.items[position] != block)
    position++;
  VEC_EACH (phi, successor->phis) {
    Value **input = &(*phi)->operands.items[position];
    *input = convert(function, block, *input, (*phi)->rep);
  }
}

void pass_boxing(Function *function) {
  VEC_EACH (each, function->blocks) {
    Block *block = *each;
    ValueList code = block->code;
    block->code = (ValueList){0};
    VEC_EACH (value, code) {
      for (uint32_t i = 0; i < (*value)->operands.count; i++)
        (*value)->operands.items[i] = convert(function, block, (*value)->operands.items[i],
                                              ir_operand_rep(function, *value, i));
      if ((*value)->op == OP_JUMP) convert_phi_inputs(function, block);
      ir_append(function, block, *value);
    }
  }
}
