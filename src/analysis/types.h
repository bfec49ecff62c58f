/* Types, and the facts that carry them between functions.
 *
 * A type is a set of atoms. An atom is a class, or for Arrays, Hashes, Ranges and Procs one place
 * that makes them, so that each place has contents of its own. An open type may also hold anything
 * else. Types are interned: equal sets have equal addresses.
 *
 * A type is a prediction. Whether it is also proved is a property of the value that has it. */
#ifndef BC2C_ANALYSIS_TYPES_H
#define BC2C_ANALYSIS_TYPES_H

#include "world/world.h"

typedef struct Type Type;

/* A type that only grows, and the units that must be rebuilt when it does. */
typedef struct Fact {
  const Type *type; /* NULL until something is added */
  VEC(struct Unit *) readers;
  bool is_awaited;
  bool is_doubted; /* code that we cannot see may add to it: nil alone is not to be believed */
} Fact;

typedef struct Atom {
  uint32_t id;
  Class *class;
  bool is_site; /* without it nothing is known of the contents */
  Fact elements, keys, defaults;
  Fact misses; /* the keys that are looked up in a Hash, and so given to its default block */
  /* An Array literal's elements by position; `elements` has only what was stored later. */
  Fact *positions;
  Fact positioned; /* all of those together; of a Hash, all of its FACT_ENTRYs */
  uint32_t position_count;
  bool was_made, varies_in_length;
  const Irep *block; /* of a Proc */
  uint64_t context;  /* of a Proc: that of the code that made it */
  bool is_lambda;
  const Symbol *symbol; /* of a Symbol that is the name of a method, or of a Method */
} Atom;

struct Type {
  uint32_t id, count;
  bool is_open;
  Atom **atoms; /* by id */
  ClassList classes;
};

typedef struct Types {
  Arena *arena;
  World *world;
  Map by_content, unions, by_class, by_site;
  uint32_t type_count, atom_count;
  const Type *none, *any, *nil, *boolean, *integer, *real, *symbol, *string;
} Types;

void types_init(Types *types, Arena *arena, World *world);

const Type *type_of_class(Types *types, Class *class);
/* The instances of `class` made at `site`. Its one atom is the same on every call. */
const Type *type_of_site(Types *types, Class *class, uint64_t site);
/* A Symbol that names a method has an atom of its own, so that `send` can be followed. */
const Type *type_of_symbol(Types *types, const Symbol *symbol);
const Type *type_union(Types *types, const Type *left, const Type *right);

typedef bool ClassFilter(const Class *class, const void *data);
/* The atoms whose class `keep` accepts. */
const Type *type_filter(Types *types, const Type *type, bool is_open, ClassFilter *keep,
                        const void *data);
/* The part of `type` that is of exactly `class`; all of the class if it has no such part. */
const Type *type_narrow(Types *types, const Type *type, Class *class);
const Type *type_without(Types *types, const Type *type, const Class *class);
const Type *type_closed(Types *types, const Type *type);

bool type_has(const Type *type, const Class *class);
/* The one class of a closed type, or NULL. */
Class *type_sole_class(const Type *type);

static inline bool type_is_empty(const Type *type) {
  return !type->count && !type->is_open;
}

const char *type_text(Arena *arena, const Type *type);

#endif
