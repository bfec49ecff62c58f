/* Frames, and the flow of control within and between them. */
#include "build/builder.h"

/* Virtual objects are looked up by search and copied into each snapshot, so they are not left to
 * pile up: dead ones are dropped, and then live ones allocated. */
enum { MOST_OBJECTS_UNSWEPT = 96, MOST_LIVE_OBJECTS = 72 };

static Value *env_for(Builder *b, Value *identity) {
  const Frame *frame = b->frame;
  const Irep *irep = frame->irep;
  Value **registers = frame_cell(b, frame, FRAME_REGISTERS);
  Value **cells = NEW_ARRAY(b->arena, Value *, ENV_VARIABLES + irep->local_count);
  cells[ENV_IDENTITY] = identity;
  cells[ENV_VARIABLES] = registers[0];
  BITS_EACH (reg, frame->outline->captured, irep->local_count) {
    cells[ENV_VARIABLES + reg] = registers[reg] ? registers[reg] : constant_nil(b);
    if (reg) registers[reg] = NULL;
  }
  Value *env = virtual_new(b,
                           (Virtual){.kind = VIRTUAL_ENV,
                                     .flag = b->unit->key.kind == UNIT_SEGMENT && !frame->caller,
                                     .count = ENV_VARIABLES + irep->local_count,
                                     .cells = cells,
                                     .irep = irep,
                                     .method = frame->method,
                                     .context = frame->context,
                                     .shared = bits_new(b->arena, irep->register_count)},
                           b->types->any);
  env->source = NULL;
  return env;
}

void frame_push(Builder *b, Frame *frame, Value *identity, Value *proc, ValueList registers) {
  frame->outline = outline_of(&b->analysis->outlines, frame->irep);
  frame->caller = b->frame;
  frame->depth = b->frame ? b->frame->depth + 1 : 0;
  frame->base = b->state->cells.count;
  b->frame = frame;
  VEC_PUSH(b->arena, b->state->cells, identity);
  VEC_PUSH(b->arena, b->state->cells, current(b, proc));
  VEC_PUSH(b->arena, b->state->cells, NULL);
  for (uint32_t reg = 0; reg < frame->irep->register_count; reg++)
    VEC_PUSH(b->arena, b->state->cells,
             reg < registers.count ? current(b, registers.items[reg]) : NULL);
  b->made = 0;
  if (frame->outline->makes_closures) {
    Value *env = env_for(b, identity);
    *frame_cell(b, frame, FRAME_ENV) = env;
  }
}

static bool is_segment(const Builder *b, const Frame *frame) {
  return !frame->caller && b->unit->key.kind == UNIT_SEGMENT;
}

/* Ends a segment before instruction `index`, and tells inference what the rest starts with. */
static void hand_over(Builder *b, uint32_t index) {
  Frame *frame = b->frame;
  Opcode op = frame->irep->code.items[index].op;
  if (op < BC_RETURN || op > BC_STOP) {
    Unit *rest = analysis_segment(b->analysis, frame->irep, index);
    VEC_EACH (parameter, rest->key.parameters) {
      Value *value = register_get(b, parameter->reg);
      if (!b->state) return;
      teach(b, &parameter->fact, allocate(b, value)->type);
    }
  }
  uint32_t was_at = frame->index;
  frame->index = index;
  Value *exit = emit(b, OP_LEAVE, REP_NONE, NULL, 0);
  exit->snapshot = snapshot_take(b, false);
  exit->number = 1;
  frame->index = was_at;
  b->state = NULL;
}

static void return_from(Builder *b, Frame *target, Value *result);

/* `flag ? self : Point.new` joins better once the frame is gone, and self with it. */
static bool returns_virtual_at(Builder *b, uint32_t index) {
  const Frame *frame = b->frame;
  const Instruction *instruction = &frame->irep->code.items[index];
  return instruction->op == BC_RETURN && frame->caller && !frame->irep->handlers.count &&
         virtual_in(b->state, *frame_cell(b, frame, FRAME_REGISTERS + instruction->a));
}

static void go_to(Builder *b, uint32_t index) {
  if (!b->state) return;
  Frame *frame = b->frame;
  const Flow *flow = frame->outline->flow;
  uint32_t target = flow->block_of[index];
  keep_registers_live_at(b, index);
  if (is_segment(b, frame) && index < b->unit->key.start) {
    hand_over(b, index);
  } else if (returns_virtual_at(b, index)) {
    return_from(b, frame, register_get(b, frame->irep->code.items[index].a));
  } else if (flow->blocks.items[target].order > frame->order || frame->order == UINT32_MAX ||
             frame->loops[target].is_peeling) {
    join_add(b, &frame->pending[target]);
  } else if (frame->loops[target].header) {
    loop_close(b, &frame->loops[target]);
  } else {
    uint32_t was_at = frame->index;
    frame->index = index;
    b->state->resume = NULL;
    leave(b);
    frame->index = was_at;
  }
}

/* Handlers */

static Frame *catching_frame(const Builder *b) {
  Frame *frame = b->frame;
  while (frame && !flow_handler_at(frame->irep, frame->index, false))
    frame = frame->caller;
  return frame;
}

bool has_handler(const Builder *b) {
  return catching_frame(b) != NULL;
}

static void pop_frames_above(Builder *b, const Frame *frame) {
  b->state->cells.count = frame->base + FRAME_REGISTERS + frame->irep->register_count;
}

/* Does the work of the handler's EXCEPT, since a snapshot cannot hold a pending exception. */
static void enter_handler(Builder *b, Frame *frame, const Handler *handler) {
  Frame *raiser = b->frame;
  uint32_t was_at = frame->index;
  b->frame = frame;
  pop_frames_above(b, frame);
  b->state->cells.items[RESULT_CELL] = NULL;
  const Instruction *except = &frame->irep->code.items[handler->target];
  Value *exception = emit_primitive(b, &PRIMITIVES[P_TAKE_EXCEPTION], NULL, 0);
  register_set(b, except->a, exception);
  frame->index = handler->target + 1;
  guard(b, PRIM(b, STILL_HOLDS, constant_of(b, CONST_FRAME, NULL)));
  go_to(b, handler->target + 1);
  frame->index = was_at;
  b->frame = raiser;
}

void catch_exception(Builder *b) {
  Frame *frame = catching_frame(b);
  enter_handler(b, frame, flow_handler_at(frame->irep, frame->index, false));
}

/* The interpreter may run a handler that no call leads to, and inference has to see it. */
static void foresee_handlers(Builder *b) {
  Frame *frame = b->frame;
  VEC_EACH (handler, frame->irep->handlers) {
    if (handler->begin != frame->index || handler->is_ensure || frame->irep->is_core) continue;
    State *never = branch_likely(b, negate(b, emit_primitive(b, &PRIMITIVES[P_NEVER], NULL, 0)));
    State *always = b->state;
    b->state = never;
    enter_handler(b, frame, handler);
    b->state = always;
  }
}

/* Returns */

static void return_from_unit(Builder *b, Value *result) {
  if (is_segment(b, b->frame)) {
    hand_over(b, b->frame->index);
    return;
  }
  fact_add(b->analysis, &b->unit->result, result->type);
  Rep rep = b->function->result;
  if (rep == REP_BOOL && result->rep != REP_BOOL) {
    guard(b, PRIM(b, IS_BOOL, result));
    result = test_truth(b, result);
  } else if (rep == REP_INT || rep == REP_FLOAT) {
    result = guard_class(b, result, rep == REP_INT ? b->world->integer : b->world->float_class);
  }
  terminate(b, OP_RETURN, result);
}

/* Leaves a jump out of a block, or through an ensure, to the interpreter. */
static void leave_to_unwind(Builder *b, const Value *result) {
  remark(b, NOTE_INTERPRETED, "exit", "the interpreter unwinds through an ensure, or from a Proc");
  if (!b->frame->caller && b->frame->irep->kind == IREP_METHOD && result)
    fact_add(b->analysis, &b->unit->result, result->type);
  else if (b->unit->key.irep->kind == IREP_METHOD || !result)
    fact_add(b->analysis, &b->unit->result, b->types->any);
  leave(b);
}

static void return_from(Builder *b, Frame *target, Value *result) {
  if (!target->irep->is_core)
    teach(b, analysis_fact(b->analysis, FACT_RESULT, target->irep->id, 0, 0), result->type);
  for (const Frame *frame = b->frame; frame != target->caller; frame = frame->caller) {
    if (!flow_handler_at(frame->irep, frame->index, true)) continue;
    leave_to_unwind(b, result);
    return;
  }
  if (target->caller) {
    b->state->cells.items[RESULT_CELL] = result;
    pop_frames_above(b, target->caller);
    join_add(b, &target->returns);
  } else if (b->frame == target || !is_segment(b, target)) {
    return_from_unit(b, result);
  } else {
    leave(b);
  }
}

static Frame *frame_with_env(const Builder *b, const Value *env) {
  Frame *frame = b->frame;
  while (frame && *frame_cell(b, frame, FRAME_ENV) != env)
    frame = frame->caller;
  return frame;
}

/* A real Proc's break or return is an ordinary return if it is a lambda. */
static void exit_real_proc(Builder *b, Frame *frame, Value *result) {
  State *plain = branch(b, PRIM(b, PROC_IS_LAMBDA, *frame_cell(b, frame, FRAME_PROC)));
  return_from(b, frame, result);
  b->state = plain;
  leave(b);
}

static void build_method_return(Builder *b, Value *result) {
  for (Frame *frame = b->frame; frame;) {
    const Virtual *closure = virtual_in(b->state, *frame_cell(b, frame, FRAME_PROC));
    if (frame->irep->kind != IREP_BLOCK || (closure && closure->flag)) {
      return_from(b, frame, result);
      return;
    }
    if (!closure) {
      exit_real_proc(b, frame, result);
      return;
    }
    frame = frame_with_env(b, closure->cells[CLOSURE_ENV]);
  }
  leave(b);
}

static void build_break(Builder *b, Value *result) {
  const Virtual *closure = virtual_in(b->state, *frame_cell(b, b->frame, FRAME_PROC));
  if (b->frame->irep->kind != IREP_BLOCK) {
    leave(b);
    return;
  }
  if (!closure) {
    exit_real_proc(b, b->frame, result);
    return;
  }
  const Frame *maker = frame_with_env(b, closure->cells[CLOSURE_ENV]);
  Frame *callee = b->frame;
  while (!closure->flag && callee && callee->caller != maker)
    callee = callee->caller;
  if (closure->flag || (maker && maker->index == closure->index + 1))
    return_from(b, callee, result);
  else
    leave(b);
}

static void build_unwinding_jump(Builder *b, uint32_t target) {
  const Handler *ensure = flow_handler_at(b->frame->irep, b->frame->index, true);
  if (ensure && (target < ensure->begin || target >= ensure->end))
    leave_to_unwind(b, NULL);
  else
    go_to(b, target);
}

static void build_conditional_jump(Builder *b, const Instruction *jump) {
  Value *value = register_get(b, jump->a);
  if (!b->state) return;
  State *failed = jump->op == BC_JUMP_NIL ? branch_on_nil(b, value) : branch_on_truth(b, value);
  State *falling = failed;
  if (jump->op == BC_JUMP_UNLESS) {
    falling = b->state;
    b->state = failed;
  }
  go_to(b, jump->target);
  b->state = falling;
}

static void build_raise_if(Builder *b, Value *exception) {
  State *raising = branch_likely(b, test_same(b, exception, constant_nil(b))), *quiet = b->state;
  b->state = raising;
  if (raising) {
    PRIM(b, RERAISE, exception);
    terminate(b, OP_UNREACHABLE, NULL);
  }
  b->state = quiet;
}

void build_control(Builder *b, const Instruction *instruction) {
  Opcode op = instruction->op;
  bool reads_value = op == BC_RETURN || op == BC_RETURN_METHOD || op == BC_BREAK ||
                     op == BC_RAISE_IF || op == BC_MATCH_ERROR;
  Value *value = reads_value ? register_get(b, instruction->a) : constant_nil(b);
  if (!b->state) return;
  switch (op) {
  case BC_JUMP: go_to(b, instruction->target); break;
  case BC_JUMP_UNWIND: build_unwinding_jump(b, instruction->target); break;
  case BC_JUMP_IF:
  case BC_JUMP_UNLESS:
  case BC_JUMP_NIL: build_conditional_jump(b, instruction); break;
  case BC_RAISE_IF: build_raise_if(b, value); break;
  case BC_MATCH_ERROR: guard(b, test_truth(b, value)); break;
  case BC_RETURN_BOOL: return_from(b, b->frame, constant_bool(b, instruction->b)); break;
  case BC_RETURN:
  case BC_RETURN_NIL:
  case BC_STOP: return_from(b, b->frame, value); break;
  case BC_RETURN_METHOD: build_method_return(b, value); break;
  case BC_BREAK: build_break(b, value); break;
  default: leave(b); break;
  }
}

/* The walk */

static bool segment_ends_at(Builder *b, uint32_t index) {
  Outlines *outlines = &b->analysis->outlines;
  if (!is_segment(b, b->frame)) return false;
  if (!is_interpreted(b)) return outline_refusal_at(outlines, b->frame->irep, index);
  return index != b->unit->key.start && outline_starts_segment(outlines, b->frame->irep, index);
}

static void limit_virtual_objects(Builder *b) {
  if (b->state->objects.count <= MOST_OBJECTS_UNSWEPT) return;
  state_drop_garbage(b);
  if (b->state->objects.count <= MOST_LIVE_OBJECTS) return;
  for (uint32_t i = 0; i < b->state->objects.count;) {
    const Virtual *object = b->state->objects.items[i];
    if (object->kind == VIRTUAL_ENV || holds_exit(b, object->node))
      i++;
    else
      allocate(b, object->node);
  }
}

static void walk_block(Builder *b, const FlowBlock *block, uint32_t from) {
  Frame *frame = b->frame;
  for (uint32_t index = from; b->state && index < block->end; index++) {
    frame->index = index;
    b->made = 0;
    limit_virtual_objects(b);
    if (segment_ends_at(b, index)) {
      hand_over(b, index);
      return;
    }
    foresee_handlers(b);
    build_instruction(b, &frame->irep->code.items[index]);
  }
  if (b->state) go_to(b, block->end);
}

static bool is_often_rescued(const Symbol *error) {
  return symbol_is(error, "StopIteration") || symbol_is(error, "KeyError");
}

/* Core code that reports an error is not worth its size, and the `inspect` methods it may need. */
static bool raises_core_error(const Irep *irep, const FlowBlock *block) {
  bool has_message = false;
  for (uint32_t i = block->begin; irep->is_core && i < block->end; i++) {
    const Instruction *instruction = &irep->code.items[i];
    if (instruction->op == BC_GET_CONST && is_often_rescued(instruction->name)) break;
    has_message |= instruction->op == BC_STRING;
    if (instruction->op == BC_SEND && symbol_is(instruction->name, "raise")) return has_message;
  }
  return false;
}

static void walk_blocks(Builder *b, uint32_t first, uint32_t end);

/* Builds one iteration, whose back edges then wait at the header as if they came from outside. */
static void peel(Builder *b, uint32_t header) {
  const Flow *flow = b->frame->outline->flow;
  const FlowBlock *block = &flow->blocks.items[header];
  uint32_t last = block->order;
  /* An inner loop may end after this one's last back edge, and has to be finished too. */
  for (uint32_t order = last; order < flow->order.count; order++) {
    VEC_EACH (successor, flow->blocks.items[flow->order.items[order]].successors) {
      uint32_t target = flow->blocks.items[*successor].order;
      if (target >= block->order && target <= last) last = order;
    }
  }
  walk_block(b, block, block->begin);
  walk_blocks(b, block->order + 1, last + 1);
}

/* Those from `first` up to `end` in the order of the flow. */
static void walk_blocks(Builder *b, uint32_t first, uint32_t end) {
  Frame *frame = b->frame;
  const Flow *flow = frame->outline->flow;
  for (uint32_t order = first; order < end; order++) {
    uint32_t index = flow->order.items[order];
    const FlowBlock *block = &flow->blocks.items[index];
    Loop *loop = &frame->loops[index];
    frame->order = order;
    frame->index = block->begin;
    join_finish(b, &frame->pending[index]);
    if (!b->state) {
      *loop = (Loop){0};
      continue;
    }
    if (block->is_loop_header) loop_enter(b, loop);
    if (loop->is_peeling) {
      peel(b, index);
      order--;
    } else if (raises_core_error(frame->irep, block)) {
      leave(b);
    } else {
      walk_block(b, block, block->begin);
    }
  }
}

void walk(Builder *b, uint32_t start) {
  Frame *frame = b->frame;
  const Flow *flow = frame->outline->flow;
  frame->pending = NEW_ARRAY(b->arena, Join, flow->blocks.count);
  frame->loops = NEW_ARRAY(b->arena, Loop, flow->blocks.count);
  const FlowBlock *first = &flow->blocks.items[flow->block_of[start]];
  frame->index = start;
  frame->order = start == first->begin ? UINT32_MAX : first->order;
  if (start == first->begin)
    go_to(b, start);
  else
    walk_block(b, first, start);
  walk_blocks(b, 0, flow->order.count);
  b->state = NULL;
}
