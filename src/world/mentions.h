/* The names that the program spells as data, and the variables that it may set by reflection. */
#ifndef BC2C_WORLD_MENTIONS_H
#define BC2C_WORLD_MENTIONS_H

#include "world/world.h"

void mentions_collect(World *world);
/* There is a writer for `ivar` that is no Method of the world. NULL stands for any ivar. */
void mentions_add_unseen_writer(World *world, const Symbol *ivar);
/* A call of `eval` may be Kernel's or Binding's. */
void mentions_add_eval(World *world);

#endif
