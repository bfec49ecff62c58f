/* The shape of a function's control flow, and rewriting its values. */
#include "ir/ir.h"

enum { UNSEEN = UINT32_MAX, SEEN = UINT32_MAX - 1 };

static BlockList postorder(Function *function) {
  Arena *arena = function->arena;
  BlockList order = {0}, stack = {0};
  VEC(uint32_t) progress = {0};
  VEC_EACH (block, function->blocks)
    (*block)->id = UNSEEN;
  function->blocks.items[0]->id = SEEN;
  VEC_PUSH(arena, stack, function->blocks.items[0]);
  VEC_PUSH(arena, progress, 0);
  while (stack.count) {
    Block *block = stack.items[stack.count - 1];
    uint32_t done = progress.items[progress.count - 1]++;
    if (done == block->successors.count) {
      VEC_PUSH(arena, order, block);
      stack.count--;
      progress.count--;
      continue;
    }
    /* Last successor first, so that the first comes first in the reverse. */
    Block *next = block->successors.items[block->successors.count - 1 - done];
    if (next->id != UNSEEN) continue;
    next->id = SEEN;
    VEC_PUSH(arena, stack, next);
    VEC_PUSH(arena, progress, 0);
  }
  return order;
}

static void drop_dead_predecessors(Block *block) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < block->predecessors.count; i++) {
    if (block->predecessors.items[i]->id == UNSEEN) continue;
    VEC_EACH (phi, block->phis)
      (*phi)->operands.items[kept] = (*phi)->operands.items[i];
    block->predecessors.items[kept++] = block->predecessors.items[i];
  }
  block->predecessors.count = kept;
  VEC_EACH (phi, block->phis)
    (*phi)->operands.count = kept;
}

static Block *common_dominator(Block *left, Block *right) {
  while (left != right) {
    if (left->id > right->id)
      left = left->dominator;
    else
      right = right->dominator;
  }
  return left;
}

/* Cooper, Harvey and Kennedy's iteration. */
static void find_dominators(Function *function) {
  function->blocks.items[0]->dominator = function->blocks.items[0];
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t i = 1; i < function->blocks.count; i++) {
      Block *block = function->blocks.items[i], *dominator = NULL;
      VEC_EACH (predecessor, block->predecessors)
        if ((*predecessor)->dominator)
          dominator = dominator ? common_dominator(dominator, *predecessor) : *predecessor;
      changed |= dominator != block->dominator;
      block->dominator = dominator;
    }
  }
}

bool ir_dominates(const Block *dominator, const Block *block) {
  while (block->id > dominator->id)
    block = block->dominator;
  return block == dominator;
}

static void find_loop(Function *function, Block *header, const Block **member_of) {
  BlockList *loop = &header->loop;
  VEC_EACH (latch, header->predecessors) {
    if ((*latch)->id < header->id) continue;
    if (!loop->count) VEC_PUSH(function->arena, *loop, header);
    member_of[header->id] = header;
    if (member_of[(*latch)->id] != header) VEC_PUSH(function->arena, *loop, *latch);
    member_of[(*latch)->id] = header;
  }
  for (uint32_t i = 1; i < loop->count; i++) {
    VEC_EACH (predecessor, loop->items[i]->predecessors) {
      if (member_of[(*predecessor)->id] == header) continue;
      member_of[(*predecessor)->id] = header;
      VEC_PUSH(function->arena, *loop, *predecessor);
    }
  }
  VEC_EACH (block, *loop)
    (*block)->loop_depth++;
}

void ir_order_blocks(Function *function) {
  BlockList order = postorder(function);
  function->blocks.count = order.count;
  for (uint32_t i = 0; i < order.count; i++) {
    Block *block = function->blocks.items[i] = order.items[order.count - 1 - i];
    block->id = i;
    block->dominator = NULL;
    block->loop_depth = 0;
    block->loop = (BlockList){0};
  }
  VEC_EACH (block, function->blocks)
    drop_dead_predecessors(*block);
  find_dominators(function);
  const Block **member_of = NEW_ARRAY(function->arena, const Block *, order.count);
  VEC_EACH (block, function->blocks)
    find_loop(function, *block, member_of);
}

Value *ir_resolve(Value *value) {
  while (value && value->replacement) {
    value->replacement->was_proved |= value->was_proved;
    value = value->replacement;
  }
  return value;
}

static void rewrite(ValueList *values) {
  uint32_t kept = 0;
  VEC_EACH (each, *values) {
    Value *value = *each;
    if (value->replacement) {
      ir_resolve(value);
      continue;
    }
    VEC_EACH (operand, value->operands)
      *operand = ir_resolve(*operand);
    if (value->snapshot) {
      VEC_EACH (cell, value->snapshot->cells)
        *cell = ir_resolve(*cell);
    }
    values->items[kept++] = value;
  }
  values->count = kept;
}

void ir_apply_replacements(Function *function) {
  VEC_EACH (block, function->blocks) {
    rewrite(&(*block)->phis);
    rewrite(&(*block)->code);
  }
}
