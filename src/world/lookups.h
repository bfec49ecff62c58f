/* The methods that a call may reach, given what hidden code may define. Answers are memoised. */
#ifndef BC2C_WORLD_LOOKUPS_H
#define BC2C_WORLD_LOOKUPS_H

#include "world/world.h"

typedef struct Definitions {
  bool is_unknown;     /* hidden code may define the name for a receiver */
  bool is_unsettled;   /* the program may, in a way that the tables do not pin down */
  bool may_be_missing; /* a receiver has no such method */
  MethodList methods;  /* all there are if neither flag is set, and otherwise candidates */
} Definitions;

/* With no receiver class. Unknown if the name is refused or has a hidden owner, or if there is a
 * wild owner. */
Definitions defs_named(World *world, const Symbol *name);

/* For instances of `classes`, and unless `exact` of their descendants. Unknown if the name is
 * refused, or a hidden or wild owner is in a receiver's ancestry. An owner that is not in the world
 * may be a hidden subclass, and counts unless `exact`. */
Definitions defs_for(World *world, const Symbol *name, ClassList classes, bool exact);

/* For world_build: relates the hidden definitions to the finished tables. */
void lookups_prepare(World *world);

#endif
