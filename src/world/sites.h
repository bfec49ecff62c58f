/* Where each irep runs: its lexical scopes, and the name under which the user knows it. */
#ifndef BC2C_WORLD_SITES_H
#define BC2C_WORLD_SITES_H

#include "world/tables.h"

/* Enters the tree under `irep` in World.ireps, and notes the name of each method in it. */
void sites_add_tree(World *world, Irep *irep);
/* Notes one run of `irep`. `definee` is NULL if it is computed. */
void site_enter(World *world, const Irep *irep, Class *definee, bool is_body);

/* The class that mruby keeps in a Proc of `irep`, or NULL if that is computed. For a method it is
 * the owner, and for a block the definee of the code around it. */
Class *site_scope(const World *world, const Irep *irep);

/* Walks the lexical scopes outwards. Begin with `(Scopes){irep}`. */
typedef struct Scopes {
  const Irep *irep;
  uint32_t boot_position;
} Scopes;

/* Returns false at the end. `*scope` is NULL where it is computed. */
bool scopes_next(const World *world, Scopes *scopes, Class **scope);

#endif
