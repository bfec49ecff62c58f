#include "escape/removal.h"

#include "ir/ir.h"

const char *removal_word(Removal removal) {
#define X(name, word, phrase) word,
  static const char *const WORDS[] = {REMOVALS(X)};
#undef X
  return WORDS[removal];
}

const char *removal_phrase(Removal removal) {
#define X(name, word, phrase) phrase,
  static const char *const PHRASES[] = {REMOVALS(X)};
#undef X
  return PHRASES[removal];
}

/* Where a value is computed, or a virtual one comes to be. */
typedef enum Heat { HEAT_NOWHERE, HEAT_COLD, HEAT_HOT } Heat;

static Heat heat_of_block(const Block *block) {
  return block->is_cold ? HEAT_COLD : HEAT_HOT;
}

/* By value id. */
static uint8_t *find_heats(const Function *function) {
  uint8_t *heats = NEW_ARRAY(function->arena, uint8_t, function->value_count);
  EACH_INSTRUCTION (value, function)
    heats[(*value)->id] = (uint8_t)heat_of_block(*value_block);
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t i = function->descents.count; i-- > 0;) {
      const Descent *descent = &function->descents.items[i];
      if (heats[descent->earlier->id] >= heats[descent->later->id]) continue;
      heats[descent->earlier->id] = heats[descent->later->id];
      changed = true;
    }
  }
  return heats;
}

void removals_gather(Arena *arena, Removals *removals, const Function *function) {
  const uint8_t *heats = find_heats(function);
  VEC_EACH (birth, function->births) {
    uint64_t key = site_key((Location){birth->irep, birth->index});
    unsigned *copies = map_get(&removals->by_site, key);
    if (!copies) map_put(arena, &removals->by_site, key, copies = NEW(arena, unsigned));
    bool is_virtual = birth->value->op == OP_VIRTUAL;
    *copies |= 1U << (is_virtual ? heats[birth->value->id] : heat_of_block(birth->block));
  }
}

Removal removal_of(const Removals *removals, Location site) {
  const unsigned *copies = map_get(&removals->by_site, site_key(site));
  if (!copies) return REMOVAL_INTERPRETED;
  if (*copies & 1U << HEAT_HOT)
    return *copies & 1U << HEAT_NOWHERE ? REMOVAL_SOMETIMES : REMOVAL_NEVER;
  return *copies & 1U << HEAT_COLD ? REMOVAL_UNLESS_COLD : REMOVAL_ALWAYS;
}
