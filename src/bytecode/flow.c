#include "bytecode/flow.h"

uint32_t call_register_count(CallShape call) {
  return (call.arguments == CALL_PACKED ? 1U : call.arguments) +
         (call.keywords == CALL_PACKED ? 1U : 2U * call.keywords) + call.has_block;
}

uint32_t parameters_positional(const Parameters *parameters) {
  return (uint32_t)parameters->required + parameters->optional + parameters->rest +
         parameters->post;
}

bool parameters_take_keywords(const Parameters *parameters) {
  return parameters->keywords || parameters->keyword_rest;
}

uint32_t parameters_rest_register(const Parameters *parameters) {
  return 1U + parameters->required + parameters->optional;
}

uint32_t parameters_block_register(const Parameters *parameters) {
  return 1 + parameters_positional(parameters) + parameters_take_keywords(parameters);
}

uint32_t frame_block_register(FrameShape frame) {
  return 1U + frame.leading + frame.rest + frame.trailing + frame.keywords;
}

static RegisterUse use(uint32_t first_read, uint32_t reads, uint32_t first_write, uint32_t writes) {
  return (RegisterUse){{{first_read, reads}}, {first_write, writes}};
}

static RegisterUse also_reading(RegisterUse registers, uint32_t first, uint32_t count) {
  registers.reads[1] = (RegisterRange){first, count};
  return registers;
}

static RegisterUse call_registers(const Instruction *call) {
  bool to_self = call->op == BC_SUPER || call->call.to_self;
  return also_reading(use(to_self ? 0 : call->a, 1, call->a, 1), call->a + 1U,
                      call_register_count(call->call));
}

RegisterUse flow_registers(const Irep *irep, const Instruction *instruction) {
  uint32_t a = instruction->a, b = instruction->b, c = instruction->c;
  uint32_t keywords = 1 + parameters_positional(&irep->parameters);
  FrameShape frame = instruction->frame;
  // clang-format off
  switch (instruction->op) {
  case BC_NOP: case BC_JUMP: case BC_JUMP_UNWIND: case BC_JUMP_ERROR: case BC_RETURN_NIL:
  case BC_RETURN_BOOL: case BC_STOP: case BC_ALIAS: case BC_UNDEF:
    return use(0, 0, 0, 0);
  case BC_LOAD_NIL: case BC_LOAD_BOOL: case BC_LOAD_INT: case BC_LOAD_BIGINT: case BC_LOAD_FLOAT:
  case BC_LOAD_SYMBOL: case BC_STRING: case BC_GET_GLOBAL: case BC_GET_SPECIAL: case BC_GET_CVAR:
  case BC_GET_CONST: case BC_GET_UPVAR: case BC_EXCEPT: case BC_BLOCK: case BC_METHOD:
  case BC_OBJECT_CLASS: case BC_TARGET_CLASS: case BC_DEF_TARGET:
    return use(0, 0, a, 1);
  case BC_SET_GLOBAL: case BC_SET_SPECIAL: case BC_SET_CVAR: case BC_SET_CONST: case BC_SET_UPVAR:
  case BC_JUMP_IF: case BC_JUMP_UNLESS: case BC_JUMP_NIL: case BC_RAISE_IF: case BC_MATCH_ERROR:
  case BC_RETURN: case BC_RETURN_METHOD: case BC_BREAK:
    return use(a, 1, 0, 0);
  case BC_GET_SCOPED: case BC_OPERATE_INT: case BC_ARRAY_SPLAT: case BC_INTERN: case BC_SINGLETON:
  case BC_MODULE: case BC_EXEC: case BC_DEF_SINGLETON:
    return use(a, 1, a, 1);
  case BC_GET_INDEX: case BC_OPERATE: case BC_ARRAY_CONCAT: case BC_STRING_CONCAT:
  case BC_HASH_MERGE: case BC_RANGE: case BC_CLASS: case BC_DEF:
    return use(a, 2, a, 1);
  case BC_MOVE: case BC_GET_FIRST: case BC_ARRAY_GET:
    return use(b, 1, a, 1);
  case BC_SEND: case BC_SUPER: case BC_CALL_BLOCK:
    return call_registers(instruction);
  case BC_GET_IVAR: return use(0, 1, a, 1);
  case BC_SET_IVAR: return also_reading(use(0, 1, 0, 0), a, 1);
  case BC_SET_SCOPED: return use(a, 2, 0, 0);
  case BC_SET_INDEX: return use(a, 3, a, 1);
  case BC_RESCUE: return also_reading(use(a, 1, b, 1), b, 1);
  case BC_CALL_SELF: return use(0, 1, 0, 0);
  case BC_SUPER_ARGS:
    return use(1, frame.level ? 0 : frame_block_register(frame), a, 2U + frame.keywords);
  case BC_GET_BLOCK: return use(frame_block_register(frame), frame.level ? 0 : 1, a, 1);
  case BC_ENTER: return use(0, 0, 1, parameters_block_register(&irep->parameters));
  case BC_HAS_KEYWORD: case BC_TAKE_KEYWORD: return use(keywords, 1, a, 1);
  case BC_END_KEYWORDS: return use(keywords, 1, 0, 0);
  case BC_ARRAY: return use(b, c, a, 1);
  case BC_ARRAY_PUSH: return use(a, b + 1, a, 1);
  case BC_ARRAY_SET: return also_reading(use(a, 1, 0, 0), b, 1);
  case BC_ARRAY_REST: return use(a, 1, a, c + 1);
  case BC_HASH: return use(a, 2 * b, a, 1);
  case BC_HASH_ADD: return use(a, 2 * b + 1, a, 1);
  }
  // clang-format on
  return use(0, 0, 0, 0);
}

bool flow_is_jump(const Instruction *instruction) {
  return instruction->op >= BC_JUMP && instruction->op <= BC_JUMP_UNWIND;
}

bool flow_falls_through(const Instruction *instruction) {
  Opcode op = instruction->op;
  return !(op == BC_JUMP || op == BC_JUMP_UNWIND || op == BC_JUMP_ERROR || op == BC_CALL_SELF ||
           (op >= BC_RETURN && op <= BC_STOP));
}

const Handler *flow_handler_at(const Irep *irep, uint32_t index, bool ensure_only) {
  for (uint32_t i = irep->handlers.count; i-- > 0;) {
    const Handler *handler = &irep->handlers.items[i];
    if (handler->begin <= index && index < handler->end && (handler->is_ensure || !ensure_only))
      return handler;
  }
  return NULL;
}

static void split_into_blocks(Arena *arena, Flow *flow, const Irep *irep) {
  bool *is_leader = NEW_ARRAY(arena, bool, irep->code.count + 1);
  is_leader[0] = true;
  VEC_EACH (handler, irep->handlers)
    is_leader[handler->begin] = is_leader[handler->end] = is_leader[handler->target] = true;
  for (uint32_t i = 0; i < irep->code.count; i++) {
    const Instruction *instruction = &irep->code.items[i];
    if (flow_is_jump(instruction)) is_leader[instruction->target] = true;
    if (flow_is_jump(instruction) || !flow_falls_through(instruction) ||
        instruction->op == BC_ENTER || instruction->op == BC_EXCEPT)
      is_leader[i + 1] = true;
  }
  flow->block_of = NEW_ARRAY(arena, uint32_t, irep->code.count);
  for (uint32_t i = 0; i < irep->code.count; i++) {
    if (is_leader[i]) VEC_PUSH(arena, flow->blocks, (FlowBlock){.begin = i, .order = UINT32_MAX});
    flow->blocks.items[flow->blocks.count - 1].end = i + 1;
    flow->block_of[i] = flow->blocks.count - 1;
  }
}

/* Lists later code first, so that reverse postorder follows the bytecode where it can. */
static void add_successor(Arena *arena, const Flow *flow, FlowBlock *block, uint32_t target) {
  VEC_PUSH(arena, block->successors, flow->block_of[target]);
  uint32_t *items = block->successors.items;
  for (uint32_t i = block->successors.count - 1; i > 0 && items[i] > items[i - 1]; i--) {
    uint32_t earlier = items[i - 1];
    items[i - 1] = items[i];
    items[i] = earlier;
  }
}

static void link_block(Arena *arena, const Flow *flow, const Irep *irep, FlowBlock *block) {
  const Instruction *last = &irep->code.items[block->end - 1];
  const Handler *handler = flow_handler_at(irep, block->begin, false);
  const Handler *ensure = flow_handler_at(irep, block->begin, true);
  if (handler) add_successor(arena, flow, block, handler->target);
  if (ensure && ensure != handler) add_successor(arena, flow, block, ensure->target);
  if (flow_is_jump(last)) add_successor(arena, flow, block, last->target);
  if (!flow_falls_through(last)) return;
  uint32_t entries = last->op == BC_ENTER ? irep->parameters.optional + 1U : 1U;
  for (uint32_t i = 0; i < entries && block->end + i < irep->code.count; i++)
    add_successor(arena, flow, block, block->end + i);
}

static void order_blocks(Arena *arena, Flow *flow) {
  uint32_t count = flow->blocks.count, depth = 0, finished = count;
  uint32_t *stack = NEW_ARRAY(arena, uint32_t, count), *order = NEW_ARRAY(arena, uint32_t, count);
  uint32_t *visited_successors = NEW_ARRAY(arena, uint32_t, count);
  bool *seen = NEW_ARRAY(arena, bool, count);
  seen[0] = true;
  stack[depth++] = 0;
  while (depth) {
    uint32_t index = stack[depth - 1];
    const FlowBlock *block = &flow->blocks.items[index];
    if (visited_successors[index] == block->successors.count) {
      order[--finished] = index;
      depth--;
      continue;
    }
    uint32_t next = block->successors.items[visited_successors[index]++];
    if (!seen[next]) stack[depth++] = next;
    seen[next] = true;
  }
  flow->order.items = order + finished;
  flow->order.count = flow->order.capacity = count - finished;
  for (uint32_t i = 0; i < flow->order.count; i++)
    flow->blocks.items[flow->order.items[i]].order = i;
}

Flow *flow_build(Arena *arena, const Irep *irep) {
  Flow *flow = NEW(arena, Flow);
  split_into_blocks(arena, flow, irep);
  VEC_EACH (block, flow->blocks)
    link_block(arena, flow, irep, block);
  order_blocks(arena, flow);
  VEC_EACH (index, flow->order) {
    const FlowBlock *block = &flow->blocks.items[*index];
    VEC_EACH (successor, block->successors) {
      FlowBlock *next = &flow->blocks.items[*successor];
      if (next->order <= block->order) next->is_loop_header = true;
    }
  }
  return flow;
}

const Instruction *flow_nearest_write(const Irep *irep, const Instruction *reader, uint32_t reg) {
  while (reader > irep->code.items) {
    RegisterRange writes = flow_registers(irep, --reader).writes;
    if (reg >= writes.first && reg < writes.first + writes.count) return reader;
  }
  return NULL;
}
