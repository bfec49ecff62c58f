/* What the files of the world share, and nothing outside it sees. */
#ifndef BC2C_WORLD_TABLES_H
#define BC2C_WORLD_TABLES_H

#include "world/vocabulary.h"
#include "world/world.h"

typedef VEC(const Symbol *) NameList;
typedef VEC(Constant *) ConstantList;

/* Names a stretch of code that runs as a whole or not at all. */
typedef uint32_t Condition;
enum { ALWAYS = 0 };

/* The classes that a definition may land on. */
typedef enum Reach {
  REACH_NOTHING,  /* the receiver is no class or module */
  REACH_CLASS,    /* `class` itself */
  REACH_INSTANCE, /* the singleton class of one direct instance of `class` */
  REACH_FAMILY,   /* anything that has `class` in its ancestry */
  REACH_PROGRAM,  /* one of the program's classes, or the singleton class of some object */
  REACH_ANY
} Reach;

typedef struct Place {
  Reach reach;
  Class *class;
} Place;

/* What a method table holds for one name. With no method, and not undefined, it was removed. */
typedef struct MethodEntry {
  const Symbol *name;
  const Method *method;
  bool is_undefined; /* stops the search */
  bool is_unsettled;
  bool has_unsettled_super; /* a module that may be included has the name too */
  bool is_written;          /* by the program's own definitions */
  uint32_t opening;         /* the class body that wrote it, or 0 */
} MethodEntry;

/* Definitions that may or may not have been made. */
typedef struct Doubts {
  Map names;
  bool has_computed_name;
} Doubts;

struct ClassTables {
  bool is_in_world; /* false while it is anonymous; `id` means nothing until then */
  bool is_opaque;   /* what it inherits is not known */
  bool has_computed_superclass;
  bool has_origin;      /* something was prepended to it */
  bool updates_hosts;   /* a later include reaches the classes that have this module */
  Condition made_under; /* a definition under the same condition is as sure as the class is */
  ClassList chain;      /* its part of the ancestry: prepended modules, itself, included ones */
  ClassList hosts;      /* of a module: those that have it in their chain */
  ClassList family;     /* the classes of the world that have it in their ancestry */

  Map entries_by_name;
  VEC(MethodEntry *) entries;
  Map constants_by_name;
  Doubts instance_doubts, family_doubts;

  bool knows_ivars;
  NameList ivars; /* that its own methods name */
};

/* What is known of the place where an irep runs. */
typedef struct Site {
  bool is_entered; /* if not, a block shares its parent's definee, and anything else has none */
  bool is_body;    /* self is the definee */
  Class *definee;  /* where `def` lands; NULL if that is computed, or differs between runs */
  const Symbol *method_name;
  const Method *method;
  const BootMethod *boot;
  const char *name;
} Site;

typedef struct PossibleMixin {
  Place place;
  Class *module;
  bool comes_first; /* before the methods of the place itself */
} PossibleMixin;

struct WorldTables {
  const struct HiddenDefinitions *hidden;
  Vocabulary vocabulary;
  Class *class_class, *module_class;
  Class **by_boot_index;
  Map core_classes; /* by the id of the interned path */
  Site *sites;      /* by irep id */

  /* Everything made so far, on anonymous classes too. */
  VEC(Method *) methods;
  ConstantList constants;
  VEC(PossibleMixin) possible_mixins;

  Map methods_by_name;   /* to a MethodList */
  Map constants_by_name; /* to a ConstantList */
  Map found_constants;   /* a memo, by the ids of an irep and a name */
  Map unsettled_constants;
  Map unplaced_names; /* of methods that may be defined on a class outside the tables */
  Doubts program_doubts, any_doubts;

  struct Mentions *mentions;
  struct LookupTables *lookups;
};

/* mruby 3.4 began to enforce visibility. */
static inline bool world_has_visibility(const World *world) {
  return world->target->release >= 30400;
}

static inline Site *site_of(const World *world, const Irep *irep) {
  return &world->tables->sites[irep->id];
}

/* A Map as a set of names. */
static inline void name_set_add(Arena *arena, Map *set, const Symbol *name) {
  map_put(arena, set, name->id, name);
}

static inline bool name_set_has(const Map *set, const Symbol *name) {
  return map_get(set, name->id) != NULL;
}

#endif
