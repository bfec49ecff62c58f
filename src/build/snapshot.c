/* Snapshots: the interpreter's view of the current state. */
#include "build/builder.h"

#include <string.h>

static bool is_still_passed(const Builder *b, const Virtual *closure) {
  for (const Frame *frame = b->frame; frame; frame = frame->caller)
    if (*frame_cell(b, frame, FRAME_ENV) == closure->cells[CLOSURE_ENV])
      return frame->index == closure->index + 1;
  return false;
}

/* Returns how many cells the objects that it adds have. */
static uint32_t add_reachable(Builder *b, Snapshot *snapshot, const Value *value) {
  const Virtual *object = virtual_in(b->state, value);
  if (!object) return 0;
  VEC_EACH (known, snapshot->objects)
    if (known->node == value) return 0;
  Virtual copy = *object;
  copy.is_orphan = object->kind == VIRTUAL_CLOSURE && !is_still_passed(b, object);
  VEC_PUSH(b->arena, snapshot->objects, copy);
  uint32_t cells = object->count;
  for (uint32_t i = 0; i < object->count; i++)
    cells += add_reachable(b, snapshot, object->cells[i]);
  return cells;
}

Snapshot *snapshot_take(Builder *b, bool is_in_call) {
  Snapshot *snapshot = NEW(b->arena, Snapshot);
  if (is_interpreted(b)) return snapshot;
  const Frame *top = b->frame;
  uint32_t frame_cells = b->state->cells.count, count = frame_cells;
  Value **live = arena_copy(b->arena, b->state->cells.items, frame_cells * sizeof(Value *));
  live[RESULT_CELL] = NULL;
  for (uint32_t reg = 1; !is_in_call && reg < top->irep->register_count; reg++)
    if (!bits_has(top->outline->live[top->index], reg))
      live[top->base + FRAME_REGISTERS + reg] = NULL;
  for (uint32_t i = 0; i < frame_cells; i++)
    count += add_reachable(b, snapshot, live[i]);

  Value **cells = live;
  if (count > frame_cells)
    cells = memcpy(NEW_ARRAY(b->arena, Value *, count), live, frame_cells * sizeof(Value *));
  snapshot->cells = (ValueList){cells, count, count};
  Value **next = cells + frame_cells;
  VEC_EACH (object, snapshot->objects) {
    object->cells = memcpy(next, object->cells, object->count * sizeof(Value *));
    next += object->count;
  }
  snapshot->frames.count = snapshot->frames.capacity = top->depth + 1;
  snapshot->frames.items = NEW_ARRAY(b->arena, SnapshotFrame, top->depth + 1);
  for (const Frame *frame = top; frame; frame = frame->caller)
    snapshot->frames.items[frame->depth] =
        (SnapshotFrame){frame->irep, frame->index, frame != top || is_in_call, cells + frame->base};
  return snapshot;
}

Snapshot *snapshot_here(Builder *b) {
  if (!b->state->resume) b->state->resume = snapshot_take(b, false);
  return b->state->resume;
}
