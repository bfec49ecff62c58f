/* Where the hooks are, and where they move the instructions to. writer.c writes the result. */
#include "bytecode/hooks.h"

#include "bytecode/flow.h"
#include "bytecode/record.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Indexes into Irep.code, ascending. */
typedef VEC(uint32_t) HookSites;

static uint32_t original_pc(const Irep *irep, uint32_t index) {
  return index < irep->code.count ? irep->code.items[index].pc : irep->byte_length;
}

static uint32_t sites_below(const HookSites *sites, uint32_t index) {
  uint32_t low = 0, high = sites ? sites->count : 0;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (sites->items[middle] < index)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* How far the hooks up to and including that of instruction `index` move it. */
static uint32_t shift_of(const Hooks *hooks, const Irep *irep, uint32_t index) {
  return HOOK_SIZE * sites_below(map_get(&hooks->by_irep, irep->id), index + 1);
}

uint32_t hooks_pc_before(const Hooks *hooks, const Irep *irep, uint32_t index) {
  return original_pc(irep, index) + shift_of(hooks, irep, index);
}

uint32_t hooks_pc_after(const Hooks *hooks, const Irep *irep, uint32_t index) {
  return original_pc(irep, index + 1) + shift_of(hooks, irep, index);
}

uint32_t hooks_symbol_index(const Irep *irep) {
  const RiteRecord *record = irep->record;
  VEC_EACH (symbol, record->symbols)
    if (*symbol && symbol_is(*symbol, HOOK_SYMBOL))
      return (uint32_t)(symbol - record->symbols.items);
  return record->symbols.count;
}

static uint64_t longest_jump(const Irep *irep) {
  uint64_t longest = 0;
  for (uint32_t i = 0; i < irep->code.count; i++) {
    const Instruction *jump = &irep->code.items[i];
    if (!flow_is_jump(jump)) continue;
    uint64_t length = llabs((int64_t)original_pc(irep, jump->target) - original_pc(irep, i + 1));
    if (length > longest) longest = length;
  }
  return longest;
}

bool hooks_fit(const Irep *irep, uint32_t count) {
  if (count == 0) return true;
  return irep->register_count <= UINT8_MAX && hooks_symbol_index(irep) <= UINT8_MAX &&
         longest_jump(irep) + (uint64_t)count * HOOK_SIZE <= INT16_MAX;
}

void hooks_add(Arena *arena, Hooks *hooks, const Irep *irep, uint32_t index) {
  assert(index < irep->code.count);
  assert(!irep->has_enter || index > irep->parameters.optional);
  HookSites *sites = map_get(&hooks->by_irep, irep->id);
  if (!sites) {
    sites = NEW(arena, HookSites);
    map_put(arena, &hooks->by_irep, irep->id, sites);
  }
  uint32_t place = sites_below(sites, index);
  if (place < sites->count && sites->items[place] == index) return;
  VEC_PUSH(arena, *sites, index);
  memmove(&sites->items[place + 1], &sites->items[place],
          (sites->count - 1 - place) * sizeof index);
  sites->items[place] = index;
}
