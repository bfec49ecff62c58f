/* The names that mean something to the scans.
 *
 * They are the first symbols of the table that bytecode is read into, so one comparison of an id
 * shows that a call is ordinary. */
#ifndef BC2C_FOREIGN_VOCABULARY_H
#define BC2C_FOREIGN_VOCABULARY_H

#include "foreign/finding.h"

typedef enum Role {
  ROLE_DEFINER,     /* defines the methods that its arguments name */
  ROLE_EVAL,        /* runs a string or a block */
  ROLE_MIXIN,       /* mixes in a module */
  ROLE_CHANGER,     /* removes methods, or sets their visibility */
  ROLE_SEND,        /* calls, now or later, the method that its first argument names */
  ROLE_VARIABLE,    /* reaches the variable that its first argument names */
  ROLE_REFLECTION,  /* reaches objects or locals that it was not given */
  ROLE_MEMBER_MAKER /* a constant: the class whose `maker` takes the names of members */
} Role;

typedef enum Trait {
  NAMES_ALL = 1 << 0,    /* every argument is a name or a module, and not just the first */
  READS = 1 << 1,        /* a variable; for a definer, the method that it makes does */
  WRITES = 1 << 2,       /* likewise */
  ON_SINGLETON = 1 << 3, /* of the receiver */
  COPIES = 1 << 4,       /* the second argument names an existing method */
  TAKES_STRING = 1 << 5, /* an argument is source code */
  MIXES_RECEIVER = 1 << 6,
  DEFERS = 1 << 7, /* the call is made later, with arguments that are not seen here */
  SETS = 1 << 8    /* the second argument is the variable's new value */
} Trait;

typedef struct Word {
  const char *text;
  Role role;
  unsigned traits;
  const char *sigil; /* of the variables that it reads or writes; "" for constants */
  const char *maker;
} Word;

enum { WORD_COUNT = 52 };
extern const Word VOCABULARY[];

/* `symbols` must be empty. */
void vocabulary_intern(Symbols *symbols);

/* NULL for an ordinary name. `name` is of a table that began with vocabulary_intern. */
static inline const Word *word_of(const Symbol *name) {
  return name->id < WORD_COUNT ? &VOCABULARY[name->id] : NULL;
}

/* The same for a String literal, which is never interned. */
const Word *word_spelled(Bytes text);

/* Whether a call can add methods to a class. `word` may be NULL. */
static inline bool word_installs(const Word *word) {
  return word && word->role <= ROLE_MIXIN;
}

/* Whether what the scan assumes about a call of `word` also holds for a call of `other`. */
bool word_covers(const Word *word, const Word *other);

/* Adds what `word` makes of the name in `definition`: that method, its writer, or both. `word` is
 * NULL for a `def` or an `alias`. */
void word_define(const Word *word, Finding definition, Findings *findings);

#endif
