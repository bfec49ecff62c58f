/* Classes and their ancestry, changed as mruby's class.c changes them. */
#ifndef BC2C_WORLD_CLASSES_H
#define BC2C_WORLD_CLASSES_H

#include "world/tables.h"

/* A class with nothing around it, not even a singleton class. */
Class *class_allocate(World *world, ClassKind kind);
void class_add_singleton(World *world, Class *class);
/* An anonymous class, or a module if `superclass` is NULL. */
Class *class_new(World *world, Class *superclass, Condition condition);
/* An anonymous class of which only the later definitions will be known. */
Class *class_new_opaque(World *world, Class *superclass, Condition condition);
/* An anonymous class. If `superclass` is NULL, or no class, it can never enter the world. */
Class *class_new_below(World *world, Class *superclass, Condition condition);
void class_make_opaque(Class *class);

/* Gives the class its id. */
void class_enter_world(World *world, Class *class);
/* Brings an anonymous class into the world as `outer::name`, if it can be found there again. */
void class_take_name(World *world, Class *class, Class *outer, const Symbol *name);

void class_insert_in_chain(World *world, Class *class, uint32_t position, Class *ancestor);
void class_include(World *world, Class *class, Class *module);
void class_prepend(World *world, Class *class, Class *module);

/* Walks an ancestry as it is at the moment. Begin with `(Ancestry){class}`. */
typedef struct Ancestry {
  const Class *class;
  uint32_t position;
} Ancestry;

/* Returns NULL at the end. */
Class *ancestry_next(Ancestry *ancestry);

/* Fills in `ancestors`, `subclasses` and `family`, once nothing more will change. */
void classes_finish(World *world);

#endif
