/* The abstract machine's cells, and the virtual objects that they refer to.
 *
 * States share the contents of a virtual object until one of them edits it. */
#include "build/builder.h"

State *state_copy(Builder *b, const State *state) {
  State *copy = arena_copy(b->arena, state, sizeof *state);
  copy->cells.items =
      arena_copy(b->arena, state->cells.items, state->cells.count * sizeof(Value *));
  copy->cells.capacity = state->cells.count;
  copy->objects.items =
      arena_copy(b->arena, state->objects.items, state->objects.count * sizeof(Virtual *));
  copy->objects.capacity = state->objects.count;
  return copy;
}

static Virtual *copy_contents(Arena *arena, const Virtual *contents) {
  Virtual *copy = arena_copy(arena, contents, sizeof *contents);
  copy->cells = arena_copy(arena, contents->cells, contents->count * sizeof(Value *));
  return copy;
}

void state_replace(State *state, Arena *arena, const Value *old, Value *replacement) {
  VEC_EACH (cell, state->cells)
    if (*cell == old) *cell = replacement;
  uint32_t kept = 0;
  VEC_EACH (each, state->objects) {
    const Virtual *object = *each;
    if (object->node == old) continue;
    Virtual *edited = NULL;
    for (uint32_t i = 0; i < object->count; i++) {
      if (object->cells[i] != old) continue;
      if (!edited) edited = copy_contents(arena, object);
      edited->cells[i] = replacement;
    }
    state->objects.items[kept++] = edited ? edited : object;
  }
  state->objects.count = kept;
}

static void keep_reachable(Builder *b, const State *from, const Value *value) {
  const Virtual *object = virtual_in(from, value);
  if (!object || virtual_in(b->state, value)) return;
  VEC_PUSH(b->arena, b->state->objects, object);
  for (uint32_t i = 0; i < object->count; i++)
    keep_reachable(b, from, object->cells[i]);
}

void state_drop_garbage(Builder *b) {
  State before = *b->state;
  b->state->objects.count = b->state->objects.capacity = 0;
  VEC_EACH (cell, before.cells)
    keep_reachable(b, &before, *cell);
}

Value **frame_cell(const Builder *b, const Frame *frame, uint32_t cell) {
  return &b->state->cells.items[frame->base + cell];
}

/* While the VM unwinds for a break or return, only the register that the block was passed in keeps
 * its Proc from the collector. */
static bool holds_exiting_block(Builder *b, uint32_t reg) {
  return b->frame->given && reg == parameters_block_register(&b->frame->irep->parameters) &&
         holds_exit(b, *frame_cell(b, b->frame, FRAME_REGISTERS + reg));
}

void keep_registers_live_at(Builder *b, uint32_t index) {
  const Outline *outline = b->frame->outline;
  Value **registers = frame_cell(b, b->frame, FRAME_REGISTERS);
  for (uint32_t reg = 1; reg < b->frame->irep->register_count; reg++) {
    if (holds_exiting_block(b, reg)) continue;
    if (!bits_has(outline->live[index], reg) || bits_has(outline->captured, reg))
      registers[reg] = NULL;
    else if (!registers[reg])
      registers[reg] = constant_nil(b);
  }
}

bool is_needed_across_call(const Frame *frame, uint32_t reg) {
  const Irep *irep = frame->irep;
  Bits *const *live = frame->outline->live;
  const Instruction *instruction = &irep->code.items[frame->index];
  bool gets_result = reg == instruction->a && instruction->op != BC_SET_IVAR;
  if (reg == 0 || (bits_has(live[frame->index + 1], reg) && !gets_result)) return true;
  if (!irep->handlers.count) return false;
  const Handler *handler = flow_handler_at(irep, frame->index, false);
  const Handler *ensure = flow_handler_at(irep, frame->index, true);
  return (handler && bits_has(live[handler->target], reg)) ||
         (ensure && bits_has(live[ensure->target], reg));
}

void keep_registers_across_call(Builder *b) {
  if (b->frame->is_converting) return;
  Value **registers = frame_cell(b, b->frame, FRAME_REGISTERS);
  for (uint32_t reg = 1; reg < b->frame->irep->register_count; reg++)
    if (registers[reg] && !is_needed_across_call(b->frame, reg) && !holds_exiting_block(b, reg))
      registers[reg] = NULL;
}

const Virtual *virtual_in(const State *state, const Value *value) {
  if (!value || value->op != OP_VIRTUAL) return NULL;
  for (uint32_t i = state->objects.count; i-- > 0;)
    if (state->objects.items[i]->node == value) return state->objects.items[i];
  return NULL;
}

const Virtual *virtual_of(const Builder *b, const Value *value, VirtualKind kind) {
  const Virtual *object = virtual_in(b->state, value);
  return object && object->kind == kind ? object : NULL;
}

Value *virtual_new(Builder *b, Virtual contents, const Type *type) {
  Virtual *object = copy_contents(b->arena, &contents);
  for (uint32_t i = 0; i < object->count; i++)
    object->cells[i] = current(b, object->cells[i]);
  object->node = proved(ir_value(b->function, OP_VIRTUAL, REP_BOXED), type);
  object->node->source = b->frame->irep;
  object->node->line = b->frame->index;
  object->place = map_mix(current_place(b), map_pair(b->made++, contents.kind));
  VEC_PUSH(b->arena, b->state->objects, object);
  return object->node;
}

Virtual *virtual_edit(Builder *b, const Value *node) {
  VEC_EACH (object, b->state->objects) {
    if ((*object)->node != node) continue;
    Virtual *copy = copy_contents(b->arena, *object);
    *object = copy;
    return copy;
  }
  return NULL;
}

Value *descend(Builder *b, const Value *earlier, Value *later) {
  VEC_PUSH(b->arena, b->function->descents, (Descent){earlier, later});
  return later;
}

Value *current(const Builder *b, Value *value) {
  if (!value || value->op != OP_VIRTUAL || virtual_in(b->state, value)) return value;
  return value->allocated;
}
