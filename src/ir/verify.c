/* The rules that every pass has to keep. */
#include "ir/ir.h"

typedef struct Verifier {
  Function *function;
  bool is_boxed;
  bool *is_defined; /* by value id: it has been passed in reverse postorder */
  const char *fault;
} Verifier;

static void require(Verifier *verifier, bool holds, const Value *value, const char *rule) {
  if (!holds && !verifier->fault)
    verifier->fault = arena_printf(verifier->function->arena, "v%u in b%u: %s", value->id,
                                   value->block->id, rule);
}

static void verify_use(Verifier *verifier, const Value *user, const Value *used, const Block *at) {
  if (!ir_is_variable(used)) return;
  require(verifier, verifier->is_defined[used->id] && ir_dominates(used->block, at), user,
          "uses a value whose definition does not dominate it");
}

static void verify_operand(Verifier *verifier, const Value *user, uint32_t index, const Block *at) {
  const Value *operand = user->operands.items[index];
  require(verifier, operand && operand->op != OP_VIRTUAL, user, "has a virtual or missing operand");
  if (verifier->fault) return;
  verify_use(verifier, user, operand, at);
  require(verifier,
          !verifier->is_boxed || operand->op == OP_CONSTANT ||
              operand->rep == ir_operand_rep(verifier->function, user, index),
          user, "takes an operand in the wrong representation");
}

static void verify_snapshot(Verifier *verifier, const Value *user) {
  bool needs_one = user->op == OP_GUARD || user->op == OP_LEAVE || ir_is_call(user);
  require(verifier, needs_one == (user->snapshot != NULL), user, "has no snapshot, or a stray one");
  if (!user->snapshot) return;
  VEC_EACH (cell, user->snapshot->cells) {
    verify_use(verifier, user, *cell, user->block);
    bool is_described = !*cell || (*cell)->op != OP_VIRTUAL;
    VEC_EACH (object, user->snapshot->objects)
      is_described |= object->node == *cell;
    require(verifier, is_described, user, "has a snapshot that lacks a virtual object");
  }
}

static uint32_t successors_of(Op op) {
  return op == OP_JUMP ? 1 : op == OP_BRANCH || op == OP_CATCH ? 2 : 0;
}

static void verify_code(Verifier *verifier, const Block *block) {
  VEC_EACH (phi, block->phis)
    verifier->is_defined[(*phi)->id] = true;
  VEC_EACH (each, block->code) {
    const Value *value = *each;
    require(verifier, value->block == block, value, "is in another block than it says");
    require(verifier, (value->op >= OP_JUMP) == (value == ir_terminator(block)), value,
            "is a terminator that is not last, or the reverse");
    require(verifier, value->op != OP_CATCH || (each > block->code.items && ir_is_call(each[-1])),
            value, "catches without a call");
    for (uint32_t i = 0; i < value->operands.count; i++)
      verify_operand(verifier, value, i, block);
    verify_snapshot(verifier, value);
    verifier->is_defined[value->id] = true;
  }
  const Value *last = ir_terminator(block);
  require(verifier, block->successors.count == successors_of(last->op), last,
          "has the wrong number of successors");
}

static void verify_phis(Verifier *verifier, const Block *block) {
  VEC_EACH (phi, block->phis) {
    require(verifier, (*phi)->operands.count == block->predecessors.count, *phi,
            "does not have one operand for each predecessor");
    for (uint32_t i = 0; !verifier->fault && i < block->predecessors.count; i++) {
      const Block *predecessor = block->predecessors.items[i];
      require(verifier, predecessor->successors.count == 1, *phi, "is on a critical edge");
      verify_operand(verifier, *phi, i, predecessor);
    }
  }
}

const char *ir_verify(Function *function, bool is_boxed) {
  Verifier verifier = {function, is_boxed, NEW_ARRAY(function->arena, bool, function->value_count),
                       NULL};
  VEC_EACH (block, function->blocks) {
    if (!(*block)->code.count) return arena_printf(function->arena, "b%u is empty", (*block)->id);
    verify_code(&verifier, *block);
  }
  VEC_EACH (block, function->blocks)
    verify_phis(&verifier, *block);
  return verifier.fault;
}
