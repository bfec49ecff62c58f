#include "world/outline.h"

/* Code that control may skip: it lasts until instruction `end`. */
typedef struct Region {
  uint32_t end, number;
} Region;

typedef struct Regions {
  Arena *arena;
  Outline *outline;
  VEC(Region) open; /* innermost last */
} Regions;

static void close_regions(Regions *regions, uint32_t position) {
  while (regions->open.count && regions->open.items[regions->open.count - 1].end <= position)
    regions->open.count--;
}

static void open_region(Regions *regions, uint32_t end) {
  close_regions(regions, end);
  VEC_PUSH(regions->arena, regions->open, (Region){end, regions->outline->region_count++});
}

/* A forward jump may skip what it jumps over, a rescued exception the rest of what is covered, and
 * a return everything after it. */
static void find_regions(Arena *arena, const Irep *irep, Outline *outline) {
  uint32_t *rescued_until = NEW_ARRAY(arena, uint32_t, irep->code.count + 1);
  VEC_EACH (handler, irep->handlers)
    if (!handler->is_ensure && rescued_until[handler->begin] < handler->end)
      rescued_until[handler->begin] = handler->end;

  Regions regions = {.arena = arena, .outline = outline};
  outline->region_count = 1;
  outline->regions = NEW_ARRAY(arena, uint32_t, outline->flow->blocks.count);
  for (uint32_t i = 0; i < outline->flow->blocks.count; i++) {
    const FlowBlock *block = &outline->flow->blocks.items[i];
    const Instruction *last = &irep->code.items[block->end - 1];
    close_regions(&regions, block->begin);
    if (rescued_until[block->begin]) open_region(&regions, rescued_until[block->begin]);
    if (regions.open.count) outline->regions[i] = regions.open.items[regions.open.count - 1].number;
    if (block->order == UINT32_MAX) continue;
    if (flow_is_jump(last) && last->target > block->end)
      open_region(&regions, last->target);
    else if (!flow_is_jump(last) && !flow_falls_through(last))
      open_region(&regions, irep->code.count);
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
  find_regions(arena, irep, outline);
  count_assignments(irep, outline);
  find_upvar_assignments(irep, 0, outline);
  return outline;
}

const Instruction *nearest_write(const Irep *irep, const Instruction *reader, uint32_t reg) {
  while (reader > irep->code.items) {
    RegisterRange writes = flow_registers(irep, --reader).writes;
    if (reg >= writes.first && reg < writes.first + writes.count) return reader;
  }
  return NULL;
}
