/* The passes over a built function, in the order in which they run. */
#ifndef BC2C_PASSES_PASSES_H
#define BC2C_PASSES_PASSES_H

#include "ir/ir.h"

/* Removes refinements and needless phis, and finds the cold blocks. */
void pass_simplify(Function *function);
/* Converts each operand to the representation that its user takes. */
void pass_boxing(Function *function);
/* Reuses values, loads and guards that an earlier instruction already has. */
void pass_reuse(Function *function);
/* Removes what has no effect and no use. */
void pass_prune(Function *function);
/* Lets the collector run in each loop, and each function, that allocates. */
void pass_polls(Function *function);
/* Decides which values the frame holds during each call and poll. */
void pass_roots(Function *function);

#endif
