/* Allocation in compiled code never collects, so that it needs no roots. Garbage is collected at
 * these polls instead, of which one is passed between any two runs of an allocation. */
#include "passes/passes.h"

static bool allocates(const Function *function, const Block *block) {
  /* Boxing needs the heap for an Integer beyond 63 bits, and on some targets for a rare Float. */
  bool floats_may_need_heap = !function->analysis->world->target->truncates_floats;
  VEC_EACH (each, block->code) {
    const Value *value = *each;
    if ((value->op == OP_PRIMITIVE && ir_effects(value) & EFFECTS_ALLOCATES) ||
        ir_is(value, P_BOX_INT) || (floats_may_need_heap && ir_is(value, P_BOX_FLOAT)))
      return true;
  }
  return false;
}

static void insert_poll(Function *function, Block *block, uint32_t position) {
  ir_append(function, block, ir_value(function, OP_POLL, REP_NONE));
  Value *poll = ir_terminator(block);
  for (uint32_t i = block->code.count - 1; i > position; i--)
    block->code.items[i] = block->code.items[i - 1];
  block->code.items[position] = poll;
}

void pass_polls(Function *function) {
  bool allocates_outside_loops = false;
  VEC_EACH (each, function->blocks) {
    Block *block = *each;
    allocates_outside_loops |= !block->loop_depth && allocates(function, block);
    bool needs_poll = false;
    VEC_EACH (member, block->loop)
      needs_poll |= (*member)->loop_depth == block->loop_depth && allocates(function, *member);
    if (needs_poll) insert_poll(function, block, 0);
  }
  Block *entry = function->blocks.items[0];
  if (allocates_outside_loops) insert_poll(function, entry, function->parameters.count);
}
