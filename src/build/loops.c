/* Loop headers.
 *
 * A header assumes that nothing changes in the loop, except where a lesson says that it does. Each
 * back edge checks that, and adds lessons: that a cell needs a phi, or a wider one; that an object
 * has to be allocated before the loop; that a variable or closure has to be real by then.
 *
 * An object that the loop replaces by a new one each time can stay virtual only if it is virtual on
 * entry. Where it is not, the first iteration is peeled off, which makes it so. */
#include "build/builder.h"

enum { ALLOCATED = 1 << 16, HAS_REAL_PART, PEELED, PEELED_IN_VAIN, SHARED_VARIABLES = 1 << 17 };

static uint64_t object_place(const Loop *loop, const Virtual *object, uint32_t aspect) {
  return map_mix(map_mix(loop->place, object->place), aspect);
}

/* Applies one lesson about what has to be real. Returns whether there was one to apply. */
static bool apply_to_object(Builder *b, const Loop *loop, const Virtual *object) {
  if (lesson_at(b, object_place(loop, object, ALLOCATED))) return allocate(b, object->node);
  if (object->kind == VIRTUAL_CLOSURE && !object->cells[CLOSURE_REAL] &&
      lesson_at(b, object_place(loop, object, HAS_REAL_PART)))
    return real_proc(b, object->node);
  for (uint32_t i = 0; i < object->count; i++) {
    if (!object->cells[i]) continue;
    uint32_t reg = i - ENV_VARIABLES;
    if (object->kind == VIRTUAL_ENV && i >= ENV_VARIABLES && !bits_has(object->shared, reg) &&
        lesson_at(b, object_place(loop, object, SHARED_VARIABLES + reg))) {
      share_variable(b, object->node, reg);
      return true;
    }
    if (object->cells[i]->op == OP_VIRTUAL && lesson_at(b, object_place(loop, object, i)))
      return allocate(b, object->cells[i]);
  }
  return false;
}

static void apply_allocation_lessons(Builder *b, const Loop *loop) {
  for (uint32_t i = 0; i < b->state->cells.count; i++) {
    Value *value = b->state->cells.items[i];
    if (value && value->op == OP_VIRTUAL && lesson_at(b, map_mix(loop->place, i)))
      allocate(b, value);
  }
  for (uint32_t i = 0; i < b->state->objects.count;)
    i = apply_to_object(b, loop, b->state->objects.items[i]) ? 0 : i + 1;
}

/* The registers that the loop's own instructions assign. Starting with their phis saves builds. */
static Bits *assigned_registers(Builder *b) {
  const Irep *irep = b->frame->irep;
  uint32_t header = b->frame->index, end = header;
  for (uint32_t i = header; i < irep->code.count; i++)
    if (flow_is_jump(&irep->code.items[i]) && irep->code.items[i].target == header) end = i;
  Bits *assigned = bits_new(b->arena, irep->register_count);
  for (uint32_t i = header; i < end; i++) {
    RegisterRange writes = flow_registers(irep, &irep->code.items[i]).writes;
    if (writes.count && writes.first < irep->register_count) bits_add(assigned, writes.first);
  }
  return assigned;
}

static Value *header_value(Builder *b, Value *entry, uint64_t place, bool is_assigned) {
  const Lesson *lesson = entry ? lesson_at(b, place) : NULL;
  if (!lesson && !(is_assigned && entry && entry->rep == REP_INT)) return entry;
  const Type *type = lesson ? type_union(b->types, entry->type, lesson->type) : entry->type;
  Value *phi =
      phi_new(b, b->state->block, type, entry->is_proved && !(lesson && lesson->is_unproved));
  VEC_PUSH(b->arena, phi->operands, entry);
  return phi;
}

/* The loop that follows a peeled iteration has a place of its own, and so starts without lessons.
 */
static uint64_t peeled_place(const Builder *b) {
  return map_mix(current_place(b), PEELED);
}

/* A back edge has to allocate `object`: peeling is tried, and given up if that is still so. */
static void reconsider_peeling(Builder *b, const Loop *loop, const Virtual *object) {
  enum { LARGEST_PEELING_UNIT = 3000 };
  if (!object || (object->kind != VIRTUAL_OBJECT && object->kind != VIRTUAL_STRUCT) ||
      b->state->block->is_cold || is_interpreted(b) || !b->analysis->optimize ||
      (!loop->is_peeled && b->function->value_count > LARGEST_PEELING_UNIT))
    return;
  uint64_t place = map_mix(loop->place, loop->is_peeled ? PEELED_IN_VAIN : PEELED);
  if (!lesson_at(b, place)) learn(b, place, NULL, false);
}

void loop_enter(Builder *b, Loop *loop) {
  loop->is_peeled = loop->is_peeling;
  loop->is_peeling = !loop->is_peeled && lesson_at(b, peeled_place(b)) &&
                     !lesson_at(b, map_mix(peeled_place(b), PEELED_IN_VAIN));
  if (loop->is_peeling) return;
  loop->place = loop->is_peeled ? peeled_place(b) : current_place(b);
  state_drop_garbage(b);
  apply_allocation_lessons(b, loop);
  State *state = b->state;
  Block *before = state->block;
  emit(b, OP_JUMP, REP_NONE, NULL, 0);
  state->block = ir_block(b->function);
  state->block->is_cold = before->is_cold;
  ir_connect(b->function, before, state->block);
  state->resume = NULL;

  const Bits *assigned = assigned_registers(b);
  uint32_t registers = b->frame->base + FRAME_REGISTERS;
  for (uint32_t i = 0; i < state->cells.count; i++)
    state->cells.items[i] = header_value(b, state->cells.items[i], map_mix(loop->place, i),
                                         i >= registers && bits_has(assigned, i - registers));
  for (uint32_t k = 0; k < state->objects.count; k++) {
    Virtual *object = virtual_edit(b, state->objects.items[k]->node);
    bool is_own_env = object->node == *frame_cell(b, b->frame, FRAME_ENV);
    for (uint32_t i = 0; i < object->count; i++)
      object->cells[i] =
          header_value(b, object->cells[i], object_place(loop, object, i),
                       is_own_env && i >= ENV_VARIABLES && bits_has(assigned, i - ENV_VARIABLES));
  }
  loop->header = state_copy(b, state);
}

typedef struct BackEdge {
  const Loop *loop;
  Pairing pairing;
  ValueList phis, inputs;
  bool has_allocated;
} BackEdge;

static void match_cell(Builder *b, BackEdge *edge, Value *header, Value *back, uint64_t place);

static void match_objects(Builder *b, BackEdge *edge, const Virtual *header, Value *back) {
  const Loop *loop = edge->loop;
  const Virtual *object = virtual_in(b->state, back);
  Pair pair = virtuals_match(header, object) ? pair_up(b, &edge->pairing, header->node, back)
                                             : PAIR_CONFLICT;
  if (pair == PAIR_CONFLICT) learn(b, object_place(loop, header, ALLOCATED), NULL, false);
  if (pair != PAIR_NEW) return;
  if (back != header->node) descend(b, back, header->node);
  if (header->kind == VIRTUAL_CLOSURE && object->cells[CLOSURE_REAL] &&
      !header->cells[CLOSURE_REAL])
    learn(b, object_place(loop, header, HAS_REAL_PART), NULL, false);
  if (header->kind == VIRTUAL_CLOSURE && header->cells[CLOSURE_REAL] &&
      !object->cells[CLOSURE_REAL])
    learn(b, object_place(loop, header, ALLOCATED), NULL, false);
  if (header->kind == VIRTUAL_ENV) {
    BITS_EACH (reg, object->shared, header->irep->register_count)
      if (!bits_has(header->shared, reg))
        learn(b, object_place(loop, header, SHARED_VARIABLES + reg), NULL, false);
  }
  for (uint32_t i = 0; i < header->count; i++)
    match_cell(b, edge, header->cells[i], object->cells[i], object_place(loop, header, i));
}

static void match_cell(Builder *b, BackEdge *edge, Value *header, Value *back, uint64_t place) {
  if (!header || !back) return;
  back = current(b, back);
  const State *entry = edge->loop->header;
  if (header->op == OP_VIRTUAL) {
    match_objects(b, edge, virtual_in(entry, header), back);
  } else if (header->op == OP_PHI && header->block == entry->block) {
    edge->has_allocated |= back->op == OP_VIRTUAL;
    reconsider_peeling(b, edge->loop, virtual_in(b->state, back));
    back = allocate(b, back);
    if (type_union(b->types, header->type, back->type) != header->type ||
        (header->is_proved && !back->is_proved))
      learn(b, place, back->type, !back->is_proved);
    VEC_PUSH(b->arena, edge->phis, header);
    VEC_PUSH(b->arena, edge->inputs, back);
  } else if (back->origin != header->origin) {
    learn(b, place, back->type, !back->is_proved);
  }
}

void loop_close(Builder *b, const Loop *loop) {
  const State *header = loop->header;
  BackEdge edge;
  /* Allocating a phi's input can change objects that were already matched. */
  do {
    edge = (BackEdge){.loop = loop};
    for (uint32_t i = 0; i < header->cells.count; i++)
      match_cell(b, &edge, header->cells.items[i], b->state->cells.items[i],
                 map_mix(loop->place, i));
  } while (edge.has_allocated);
  for (uint32_t i = 0; i < edge.phis.count; i++)
    VEC_PUSH(b->arena, edge.phis.items[i]->operands, edge.inputs.items[i]);
  Block *latch = b->state->block;
  terminate(b, OP_JUMP, NULL);
  ir_connect(b->function, latch, header->block);
}
