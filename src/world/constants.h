/* Constant tables, and the search through them in the order of mruby's variable.c. */
#ifndef BC2C_WORLD_CONSTANTS_H
#define BC2C_WORLD_CONSTANTS_H

#include "world/methods.h"

/* Enters a copy of `constant` in its owner's table. */
Constant *constant_install(World *world, Constant constant);
/* `class` is the value, or NULL for any other. Returns NULL if the place is not one class. */
Constant *constant_assign(World *world, Change change, const Symbol *name, Class *class);
/* The constant may be assigned or removed there. */
void constant_doubt(World *world, Place place, const Symbol *name);

/* These search the tables as they are at the moment, anonymous classes too. */

/* The constant that `class outer::name` would reopen. */
Constant *constant_to_reopen(const World *world, const Class *outer, const Symbol *name);
Constant *constant_find(const World *world, const Irep *irep, const Symbol *name);
Constant *constant_find_scoped(const World *world, const Class *scope, const Symbol *name);
ConstantList constants_named(const World *world, const Symbol *name);

/* Numbers the constants of the world's classes, once nothing more will change. */
void constants_finish(World *world);

#endif
