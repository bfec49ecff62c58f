/* Links: the answers of the world that compiled code relies on.
 *
 * The runtime resolves each link against the live VM, again whenever a definition changes, and a
 * unit runs only while all of its links hold. A link also keeps what it resolved to. */
#ifndef BC2C_ANALYSIS_LINKS_H
#define BC2C_ANALYSIS_LINKS_H

#include "world/world.h"

typedef enum LinkKind {
  LINK_METHOD,   /* instances of `class` run `method` for `name`; with no method, they have none */
  LINK_SUPER,    /* for them, super in `irep` reaches `method` */
  LINK_PRISTINE, /* nothing has defined or removed `name` anywhere, and every object has Kernel */
  LINK_ANCESTOR, /* `class` inherits from `other` exactly if `number` is 1 */
  LINK_CONSTANT, /* `name` is defined as seen from `irep`, or else in `class` */
} LinkKind;

/* What a LINK_CONSTANT holds. */
typedef enum Holding {
  HOLDS_ANYTHING,
  HOLDS_INSTANCE, /* of exactly `other`; a singleton class has only one */
  HOLDS_INTEGER,  /* `number` */
  HOLDS_FLOAT,    /* with the bits `number` */
  HOLDS_SYMBOL    /* `symbol` */
} Holding;

typedef struct Link {
  uint32_t id;
  LinkKind kind;
  const Class *class, *other;
  const Symbol *name, *symbol;
  const Method *method;
  const Irep *irep;
  Holding holding;
  bool is_unique; /* of a constant: no other has its name */
  int64_t number;
} Link;

typedef struct Links {
  Map by_content;
  uint32_t count;
} Links;

/* The one link with these members. */
const Link *link_intern(Arena *arena, Links *links, Link link);

#endif
