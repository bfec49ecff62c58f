#include "passes/passes.h"

static void drop_refinements(Function *function) {
  VEC_EACH (block, function->blocks) {
    VEC_EACH (phi, (*block)->phis)
      (*phi)->was_proved = (*phi)->is_proved;
    VEC_EACH (value, (*block)->code) {
      (*value)->was_proved = (*value)->is_proved;
      if ((*value)->op == OP_REFINE) (*value)->replacement = (*value)->operands.items[0];
    }
  }
}

/* The one value, other than itself, that a phi ever has; or NULL. */
static Value *only_input(Value *phi) {
  Value *only = NULL;
  VEC_EACH (operand, phi->operands) {
    Value *input = ir_resolve(*operand);
    if (input == phi || input == only) continue;
    if (only) return NULL;
    only = input;
  }
  return only;
}

static void drop_trivial_phis(Function *function) {
  for (bool changed = true; changed;) {
    changed = false;
    VEC_EACH (block, function->blocks) {
      VEC_EACH (phi, (*block)->phis) {
        if ((*phi)->replacement) continue;
        (*phi)->replacement = only_input(*phi);
        changed |= (*phi)->replacement != NULL;
      }
    }
  }
}

/* A block is cold if it can only go on to raise, or to leave against the plan. */
static void spread_coldness(Function *function) {
  for (uint32_t i = function->blocks.count; i-- > 1;) {
    Block *block = function->blocks.items[i];
    const Value *last = ir_terminator(block);
    bool is_doomed = last->op != OP_RETURN && !(last->op == OP_LEAVE && last->number);
    VEC_EACH (successor, block->successors)
      is_doomed &= (*successor)->is_cold && (*successor)->id > block->id;
    block->is_cold |= is_doomed;
  }
}

void pass_simplify(Function *function) {
  ir_order_blocks(function);
  drop_refinements(function);
  drop_trivial_phis(function);
  ir_apply_replacements(function);
  spread_coldness(function);
}
