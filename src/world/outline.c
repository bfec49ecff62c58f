#include "world/outline.h"

static void find_rescues(const Irep *irep, Outline *outline) {
  const Flow *flow = outline->flow;
  VEC_EACH (handler, irep->handlers) {
    if (handler->is_ensure || handler->begin == handler->end) continue;
    uint32_t *until = &outline->rescued_until[flow->block_of[handler->begin]];
    uint32_t order = flow->blocks.items[flow->block_of[handler->target]].order;
    if (order != UINT32_MAX && *until < order) *until = order;
  }
}

static void count_assignments(const Irep *irep, Outline *outline) {
  VEC_EACH (index, outline->flow->order) {
    const FlowBlock *block = &outline->flow->blocks.items[*index];
    for (uint32_t i = block->begin; i < block->end; i++) {
      RegisterRange writes = flow_registers(irep, &irep->code.items[i]).writes;
      for (uint32_t reg = writes.first; reg < writes.first + writes.count; reg++) {
        if (reg >= irep->register_count) break;
        outline->written_before[reg] = block->order + 1;
        if (outline->assignments[reg] < ASSIGNED_OFTEN) outline->assignments[reg]++;
      }
    }
  }
}

/* `level` blocks lie between the children of `irep` and the irep of the outline. */
static void find_upvar_assignments(const Irep *irep, uint32_t level, Outline *outline) {
  VEC_EACH (child, irep->children) {
    if ((*child)->kind != IREP_BLOCK) continue;
    VEC_EACH (instruction, (*child)->code)
      if (instruction->op == BC_SET_UPVAR && instruction->c == level)
        outline->assignments[instruction->b] = ASSIGNED_BY_BLOCK;
    find_upvar_assignments(*child, level + 1, outline);
  }
}

Outline *outline_build(Arena *arena, const Irep *irep) {
  Outline *outline = NEW(arena, Outline);
  outline->flow = flow_build(arena, irep);
  outline->assignments = NEW_ARRAY(arena, Assignments, irep->register_count);
  outline->written_before = NEW_ARRAY(arena, uint32_t, irep->register_count);
  outline->rescued_until = NEW_ARRAY(arena, uint32_t, outline->flow->blocks.count);
  find_rescues(irep, outline);
  count_assignments(irep, outline);
  find_upvar_assignments(irep, 0, outline);
  return outline;
}
