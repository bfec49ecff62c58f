/* The place in foreign code that makes a lookup unknown. */
#ifndef BC2C_ESCAPE_CAUSES_H
#define BC2C_ESCAPE_CAUSES_H

#include "escape/escape.h"

/* Each returns a Step without text if foreign code is not to blame. */

/* `receiver` is NULL if its class is not known. */
Step cause_of_lookup(World *world, const Symbol *name, const Class *receiver);
Step cause_of_constant(World *world, const Symbol *name);
Step cause_of_reflection(World *world);

#endif
