/* The core methods whose effects the world understands. */
#ifndef BC2C_WORLD_VOCABULARY_H
#define BC2C_WORLD_VOCABULARY_H

#include "support/symbol.h"

typedef enum Verb {
  VERB_NONE,
  /* These change the tables. */
  VERB_ATTR_READER,
  VERB_ATTR_WRITER,
  VERB_ATTR_ACCESSOR,
  VERB_DEFINE_METHOD,
  VERB_DEFINE_SINGLETON_METHOD,
  VERB_ALIAS_METHOD,
  VERB_UNDEF_METHOD,
  VERB_REMOVE_METHOD,
  VERB_PUBLIC,
  VERB_PROTECTED,
  VERB_PRIVATE,
  VERB_PUBLIC_CLASS_METHOD,
  VERB_PRIVATE_CLASS_METHOD,
  VERB_MODULE_FUNCTION,
  VERB_INCLUDE,
  VERB_PREPEND,
  VERB_EXTEND,
  VERB_CONST_SET,
  VERB_REMOVE_CONST,
  VERB_EVAL,
  VERB_CLASS_EVAL,
  VERB_INSTANCE_EVAL,
  VERB_REQUIRE_RELATIVE,
  /* These only lead to the ones above, or compute their arguments. */
  VERB_NEW,
  VERB_DEFINE_DATA,
  VERB_SEND,
  VERB_EACH,
  VERB_CLASS,
  VERB_SINGLETON_CLASS,
  VERB_RESPOND_TO,
  VERB_METHOD_DEFINED,
  VERB_CONST_DEFINED,
  VERB_NOT,
  VERB_FREEZE,
  VERB_TO_SYM,
  VERB_TO_S,
  VERB_GROW_LIST,
  VERB_SET_VARIABLE
} Verb;

typedef struct Vocabulary {
  Map words; /* by the id of a name */
} Vocabulary;

Vocabulary vocabulary_new(Arena *arena, Symbols *symbols);
Verb verb_of(const Vocabulary *vocabulary, const Symbol *name);

static inline bool verb_defines(Verb verb) {
  return verb >= VERB_ATTR_READER && verb <= VERB_REQUIRE_RELATIVE;
}

static inline bool verb_evaluates(Verb verb) {
  return verb >= VERB_EVAL && verb <= VERB_INSTANCE_EVAL;
}

#endif
