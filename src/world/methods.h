/* Method tables: the changes that a program can make to them, and the search through them. */
#ifndef BC2C_WORLD_METHODS_H
#define BC2C_WORLD_METHODS_H

#include "world/classes.h"

/* Where and when a change is made. */
typedef struct Change {
  Place place;
  Condition condition;
  uint32_t opening; /* numbers the class body that makes it, or is 0 */
} Change;

/* Whether the change is sure to be made, to `place.class`, whenever that class exists. */
bool change_is_certain(Change change);

/* Enters a copy of `method` in its owner's table, as something that the class is born with. */
const Method *method_install(World *world, Method method);
void method_install_undefined(World *world, Class *class, const Symbol *name);

/* Each of these takes NULL for a name that is computed. */

/* Returns a copy of `method` with its owner set, or NULL if the place is not one class. */
const Method *method_define(World *world, Change change, Method method);
/* A method of this name may appear or change there, and nothing more is known of it. */
void method_doubt(World *world, Place place, const Symbol *name);
void method_alias(World *world, Change change, const Symbol *name, const Symbol *old_name);
/* `change` is to the module's singleton class. */
void method_make_module_function(World *world, Change change, Place module, const Symbol *name);
void method_set_visibility(World *world, Change change, const Symbol *name, Visibility visibility);
void method_undefine(World *world, Change change, const Symbol *name);
void method_remove(World *world, Change change, const Symbol *name);

/* Searches the tables as they are at the moment, from `from` on in the ancestry of `receiver`.
 * Hidden definitions are not considered. */
Lookup method_search(const World *world, const Class *receiver, Ancestry from, const Symbol *name);
Lookup method_find(const World *world, const Class *receiver, const Symbol *name);
/* Whether a module that may be included stands between the method and what it overrides. */
bool method_has_unsettled_super(const Method *method);

/* Numbers and indexes the methods of the world's classes, once nothing more will change. */
void methods_finish(World *world);

#endif
