/* What can be said of one irep's control flow without knowing any value. */
#ifndef BC2C_WORLD_OUTLINE_H
#define BC2C_WORLD_OUTLINE_H

#include "bytecode/flow.h"
#include "world/tables.h"

typedef enum Assignments {
  ASSIGNED_NEVER,
  ASSIGNED_ONCE,
  ASSIGNED_OFTEN,
  ASSIGNED_BY_BLOCK /* so it may change during any call */
} Assignments;

typedef struct Outline {
  const Flow *flow;
  /* By block: the order of the outermost rescue handler whose range begins there, or 0. */
  uint32_t *rescued_until;
  /* By register. */
  Assignments *assignments;
  uint32_t *written_before; /* every write is in a block whose order is below this */
} Outline;

Outline *outline_build(Arena *arena, const Irep *irep);

#endif
