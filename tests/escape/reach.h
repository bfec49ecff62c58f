/* What a running Ruby program can still get at.
 *
 * That is less than the collector keeps: a dead temporary register does not count, and neither does
 * a variable that is in a closure's environment but that its code never names. */
#ifndef BC2C_TESTS_REACH_H
#define BC2C_TESTS_REACH_H

#include "analysis/outline.h"

#include <mruby.h>

typedef struct Reach {
  mrb_state *mrb;
  Outlines *outlines;
  const Map *ireps; /* the Irep of each of the program's mrb_ireps, by address */
  Arena arena;
  Map found; /* by address */
  VEC(mrb_value) pending;
} Reach;

/* Fills `found` from the globals, the constants, the frames' variables, and `extra`. */
void reach_search(Reach *reach, mrb_value extra);

#endif
