/* Frame slots.
 *
 * During a call the frame holds every live Ruby object, for the collector; every value of the
 * call's snapshot, for backtraces and for the interpreter; and everything that a handler needs,
 * since C variables do not survive a longjmp. A value is stored once where it is made if a call is
 * likely to need it, and otherwise just before each call. */
#include "passes/passes.h"

typedef struct Liveness {
  Function *function;
  ValueList *live_out;  /* by block */
  VEC(BlockList) uses;  /* by value id: the blocks into which it is live */
  const Value **marked; /* by block, twice: the last value found live into it, and out of it */
} Liveness;

/* A set of values with constant-time removal. */
typedef struct LiveSet {
  ValueList members;
  uint32_t *position; /* by value id, plus one */
} LiveSet;

static void note_use(Liveness *liveness, const Value *value, Block *block) {
  if (ir_is_variable(value) && value->block != block)
    VEC_PUSH(liveness->function->arena, liveness->uses.items[value->id], block);
}

static void find_uses(Liveness *liveness, Block *block) {
  VEC_EACH (phi, block->phis)
    for (uint32_t i = 0; i < block->predecessors.count; i++)
      note_use(liveness, (*phi)->operands.items[i], block->predecessors.items[i]);
  VEC_EACH (value, block->code) {
    VEC_EACH (operand, (*value)->operands)
      note_use(liveness, *operand, block);
    if (!(*value)->snapshot) continue;
    VEC_EACH (cell, (*value)->snapshot->cells)
      note_use(liveness, *cell, block);
  }
}

/* Walks back from each use to the definition. */
static void spread(Liveness *liveness, Value *value) {
  Arena *arena = liveness->function->arena;
  BlockList *pending = &liveness->uses.items[value->id];
  while (pending->count) {
    const Block *block = pending->items[--pending->count];
    if (liveness->marked[2 * block->id] == value) continue;
    liveness->marked[2 * block->id] = value;
    VEC_EACH (predecessor, block->predecessors) {
      uint32_t id = (*predecessor)->id;
      if (liveness->marked[2 * id + 1] == value) continue;
      liveness->marked[2 * id + 1] = value;
      VEC_PUSH(arena, liveness->live_out[id], value);
      if (*predecessor != value->block) VEC_PUSH(arena, *pending, *predecessor);
    }
  }
}

static ValueList *find_live_out(Function *function) {
  Arena *arena = function->arena;
  Liveness liveness = {.function = function,
                       .live_out = NEW_ARRAY(arena, ValueList, function->blocks.count),
                       .uses = {NEW_ARRAY(arena, BlockList, function->value_count), 0, 0},
                       .marked = NEW_ARRAY(arena, const Value *, 2 * function->blocks.count)};
  VEC_EACH (block, function->blocks)
    find_uses(&liveness, *block);
  VEC_EACH (block, function->blocks) {
    VEC_EACH (phi, (*block)->phis)
      spread(&liveness, *phi);
    VEC_EACH (value, (*block)->code)
      spread(&liveness, *value);
  }
  return liveness.live_out;
}

static void set_add(Arena *arena, LiveSet *set, Value *value) {
  if (!ir_is_variable(value) || set->position[value->id]) return;
  VEC_PUSH(arena, set->members, value);
  set->position[value->id] = set->members.count;
}

static void set_remove(LiveSet *set, const Value *value) {
  uint32_t position = set->position[value->id];
  if (!position) return;
  Value *last = set->members.items[--set->members.count];
  set->members.items[position - 1] = last;
  set->position[last->id] = position;
  set->position[value->id] = 0;
}

static bool is_in_snapshot(const Value *point, const Value *value) {
  if (!point->snapshot) return false;
  VEC_EACH (cell, point->snapshot->cells)
    if (*cell == value) return true;
  return false;
}

static void save_live_values(Function *function, Value *point, const LiveSet *live,
                             bool is_caught) {
  VEC_EACH (each, live->members) {
    Value *value = *each;
    if (value->rep != REP_BOXED && !is_caught && !is_in_snapshot(point, value)) continue;
    VEC_PUSH(function->arena, point->saved, value);
    if (value->slot < 0) value->slot = (int)function->slot_count++;
    value->is_stored |= point->op != OP_POLL && !point->block->is_cold &&
                        point->block->loop_depth >= value->block->loop_depth;
  }
}

static void add_phi_inputs(Arena *arena, LiveSet *live, const Block *block) {
  VEC_EACH (successor, block->successors)
    for (uint32_t i = 0; i < (*successor)->predecessors.count; i++)
      VEC_EACH (phi, (*successor)->phis)
        if ((*successor)->predecessors.items[i] == block)
          set_add(arena, live, (*phi)->operands.items[i]);
}

static void scan_block(Function *function, const Block *block, ValueList live_out, LiveSet *live) {
  Arena *arena = function->arena;
  VEC_EACH (value, live_out)
    set_add(arena, live, *value);
  add_phi_inputs(arena, live, block);
  for (uint32_t i = block->code.count; i-- > 0;) {
    Value *value = block->code.items[i];
    set_remove(live, value);
    if (value->snapshot) {
      VEC_EACH (cell, value->snapshot->cells)
        set_add(arena, live, *cell);
    }
    if (ir_is_call(value) || value->op == OP_POLL)
      save_live_values(function, value, live,
                       ir_is_call(value) && block->code.items[i + 1]->op == OP_CATCH);
    VEC_EACH (operand, value->operands)
      set_add(arena, live, *operand);
  }
  while (live->members.count)
    set_remove(live, live->members.items[0]);
}

void pass_roots(Function *function) {
  ValueList *live_out = find_live_out(function);
  LiveSet live = {.position = NEW_ARRAY(function->arena, uint32_t, function->value_count)};
  VEC_EACH (block, function->blocks) {
    bool has_point = false;
    VEC_EACH (value, (*block)->code)
      has_point |= ir_is_call(*value) || (*value)->op == OP_POLL;
    if (has_point) scan_block(function, *block, live_out[(*block)->id], &live);
  }
}
