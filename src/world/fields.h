/* The ivars of the program's plain objects, in the order in which they are laid out. */
#ifndef BC2C_WORLD_FIELDS_H
#define BC2C_WORLD_FIELDS_H

#include "world/world.h"

/* Fills in `fields` and `initialized_fields`. Needs the lookups. */
void fields_lay_out(World *world);

#endif
