/* Which of the program's ireps can lead to a definition. Only those are worth interpreting. */
#ifndef BC2C_WORLD_RELEVANCE_H
#define BC2C_WORLD_RELEVANCE_H

#include "support/bits.h"
#include "world/world.h"

/* The ids of the ireps that define something, hold a block that does, or call a method that has
 * the name of one that does. */
const Bits *relevant_ireps(Arena *arena, const World *world);

#endif
