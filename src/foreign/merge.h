/* Joins the findings of a world's files. hidden.h has the compiler's questions about the result;
 * its parts are open here for those who report it. */
#ifndef BC2C_FOREIGN_MERGE_H
#define BC2C_FOREIGN_MERGE_H

#include "foreign/closed_world.h"
#include "foreign/hidden.h"

/* A finding and the file that it is in. */
typedef struct Place {
  const char *path;
  Finding finding;
} Place;

typedef VEC(Place) PlaceList;

/* All that is known about one spelling: of a method, a variable, a constant or a class path. */
typedef struct HiddenName {
  const Symbol *symbol;
  unsigned kinds;           /* a bit for each FindingKind that has it as its name */
  bool is_opened;           /* as the last segment of a class or module */
  bool is_refused;          /* by a definition or a change */
  HiddenClassList owners;   /* by a definition or a change */
  HiddenClassList definers; /* by a definition */
  PlaceList refusals;       /* the definitions on an unknown class */
  PlaceList aliases;        /* the assignments that may make this constant an existing class */
  PlaceList places;         /* of every finding but a call or a read */
  HiddenClass *class;       /* whose path it is */
} HiddenName;

typedef VEC(const HiddenName *) HiddenNames;

static inline bool name_was_found(const HiddenName *name, FindingKind kind) {
  return name && name->kinds >> kind & 1;
}

/* Whether each definition of a defined name has a known class. */
static inline bool name_is_owned(const HiddenName *name) {
  return !name->refusals.count;
}

struct HiddenDefinitions {
  Arena *arena;
  Symbols symbols;
  VEC(HiddenName *) by_id;
  /* Sorted. */
  HiddenNames defined;
  HiddenNameList changed;
  HiddenClassList classes, wild_owners;
  HiddenNameList mixins;       /* those of `extend self` too */
  HiddenNameList named_mixins; /* only constants */
  /* In the order of the files. */
  PlaceList refusals, wild_places, computed_sends;
  PlaceList computed_aliases; /* const_set with a computed name */
  bool reflects;
};

/* Scans whatever has not been. The result lives in the world's arena. */
const HiddenDefinitions *hidden_merge(ClosedWorld *world, Diagnostic *error);

/* NULL if hidden code has no such name. */
const HiddenName *hidden_find(const HiddenDefinitions *hidden, Bytes text);

/* The names that `findings` define, sorted. */
HiddenNameList findings_names(Arena *arena, const Findings *findings);

#endif
