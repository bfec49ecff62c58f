/* Runs the basic blocks of one frame, each once and in reverse postorder, and works out the
 * condition under which each of them runs. */
#include "world/interpreter.h"

/* Blocks that control may skip: those before the one whose order is `end`. */
typedef struct Region {
  uint32_t end;
  Condition condition;
} Region;

typedef struct Walk {
  Frame *frame;
  const Outline *outline;
  Value **entries;     /* the registers, by block; NULL while nothing leads there */
  VEC(Region) regions; /* the open ones, innermost last; the first is the whole frame */
} Walk;

static void close_regions(Walk *walk, uint32_t order) {
  while (walk->regions.count > 1 && walk->regions.items[walk->regions.count - 1].end <= order)
    walk->regions.count--;
}

static void open_region(Walk *walk, uint32_t end) {
  Interpreter *interpreter = walk->frame->interpreter;
  close_regions(walk, end);
  VEC_PUSH(&interpreter->scratch, walk->regions, (Region){end, new_condition(interpreter)});
}

/* What a later block could change is forgotten on the way into a loop, and so is what this one
 * changes on the way into a handler. */
static void flow_into(Walk *walk, const FlowBlock *from, uint32_t successor) {
  const Frame *frame = walk->frame;
  const FlowBlock *to = &walk->outline->flow->blocks.items[successor];
  if (to->order <= from->order) return;
  uint32_t forget_from = to->is_loop_header ? to->order : UINT32_MAX;
  if (frame->irep->code.items[to->begin].op == BC_EXCEPT) forget_from = from->order;

  Value **entry = &walk->entries[successor];
  bool is_first = !*entry;
  if (is_first)
    *entry = NEW_ARRAY(&frame->interpreter->scratch, Value, frame->irep->register_count);
  for (uint32_t reg = 0; reg < frame->irep->register_count; reg++) {
    bool is_forgotten = walk->outline->written_before[reg] > forget_from;
    Value value = is_forgotten ? UNKNOWN_VALUE : frame->registers[reg];
    (*entry)[reg] = is_first ? value : value_join((*entry)[reg], value);
  }
}

typedef enum Decision { UNDECIDED, TAKEN, NOT_TAKEN } Decision;

static Decision decide(const Frame *frame, const Instruction *last) {
  if (last->op != BC_JUMP_IF && last->op != BC_JUMP_UNLESS) return UNDECIDED;
  Value test = frame->registers[last->a];
  if (test.kind != VALUE_ANSWER) return UNDECIDED;
  return test.answer == (last->op == BC_JUMP_IF) ? TAKEN : NOT_TAKEN;
}

/* A jump may skip what it jumps over, and a return everything after it. */
static void leave_block(Walk *walk, const FlowBlock *block) {
  const Flow *flow = walk->outline->flow;
  const Instruction *last = &walk->frame->irep->code.items[block->end - 1];
  Decision decision = decide(walk->frame, last);
  uint32_t dead = UINT32_MAX;
  if (decision != UNDECIDED && last->target != block->end)
    dead = flow->block_of[decision == TAKEN ? block->end : last->target];
  VEC_EACH (successor, block->successors)
    if (*successor != dead) flow_into(walk, block, *successor);

  if (!flow_is_jump(last)) {
    if (!flow_falls_through(last)) open_region(walk, UINT32_MAX);
    return;
  }
  uint32_t landing = flow->blocks.items[flow->block_of[last->target]].order;
  if (decision != NOT_TAKEN && landing > block->order + 1) open_region(walk, landing);
}

static void run_basic_block(Walk *walk, uint32_t index) {
  Frame *frame = walk->frame;
  const FlowBlock *block = &walk->outline->flow->blocks.items[index];
  close_regions(walk, block->order);
  if (walk->outline->rescued_until[index]) open_region(walk, walk->outline->rescued_until[index]);
  frame->registers = walk->entries[index];
  frame->condition = walk->regions.items[walk->regions.count - 1].condition;
  for (uint32_t i = block->begin; i < block->end; i++)
    execute_instruction(frame, &frame->irep->code.items[i]);
  leave_block(walk, block);
}

void run_basic_blocks(Frame *frame, const Outline *outline) {
  Arena *scratch = &frame->interpreter->scratch;
  Walk walk = {frame, outline, NEW_ARRAY(scratch, Value *, outline->flow->blocks.count)};
  VEC_PUSH(scratch, walk.regions, (Region){UINT32_MAX, frame->condition});
  walk.entries[0] = NEW_ARRAY(scratch, Value, frame->irep->register_count);
  walk.entries[0][0] = frame->self;
  VEC_EACH (index, outline->flow->order)
    if (walk.entries[*index]) run_basic_block(&walk, *index);
}
