#include "passes/passes.h"

typedef struct Marking {
  Arena *arena;
  bool *is_used; /* by value id */
  ValueList pending;
} Marking;

static void mark(Marking *marking, Value *value) {
  if (!ir_is_variable(value) || marking->is_used[value->id]) return;
  marking->is_used[value->id] = true;
  VEC_PUSH(marking->arena, marking->pending, value);
}

static bool is_needed(const Value *value) {
  if (value->op == OP_PRIMITIVE) return ir_effects(value) & (EFFECTS_WRITES | EFFECTS_INITIALIZES);
  return value->op != OP_SUCCEEDED;
}

static void sweep(const Marking *marking, ValueList *values) {
  uint32_t kept = 0;
  VEC_EACH (value, *values)
    if (marking->is_used[(*value)->id]) values->items[kept++] = *value;
  values->count = kept;
}

void pass_prune(Function *function) {
  Marking marking = {function->arena, NEW_ARRAY(function->arena, bool, function->value_count), {0}};
  EACH_INSTRUCTION (value, function)
    if (is_needed(*value)) mark(&marking, *value);
  while (marking.pending.count) {
    const Value *value = marking.pending.items[--marking.pending.count];
    VEC_EACH (operand, value->operands)
      mark(&marking, *operand);
    if (!value->snapshot) continue;
    VEC_EACH (cell, value->snapshot->cells)
      mark(&marking, *cell);
  }
  VEC_EACH (block, function->blocks) {
    sweep(&marking, &(*block)->phis);
    sweep(&marking, &(*block)->code);
  }
}
