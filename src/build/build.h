/* From bytecode to IR. */
#ifndef BC2C_BUILD_BUILD_H
#define BC2C_BUILD_BUILD_H

#include "ir/ir.h"

/* Builds a unit from the facts as they stand, and adds what it finds to them. The function lives
 * in `arena`, which must be empty. It is meaningless if the unit is, or turns out to be, refused.
 */
Function *build_unit(Arena *arena, Analysis *analysis, Unit *unit);

#endif
