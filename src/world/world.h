/* The world: the classes, methods and constants of the booted VM, joined with those that the
 * program's own definitions will make.
 *
 * It describes the program once its definitions have run. Definitions happen in time and some are
 * computed, so an answer is a well-founded expectation: compiled code records each one that it
 * relies on, and the runtime checks it against the live VM. */
#ifndef BC2C_WORLD_WORLD_H
#define BC2C_WORLD_WORLD_H

#include "target/program.h"

typedef struct Class Class;
typedef struct World World;

typedef enum MethodKind {
  METHOD_BYTECODE,
  METHOD_CLOSURE, /* define_method with a literal block */
  METHOD_NATIVE,
  METHOD_READER,
  METHOD_WRITER,
  METHOD_MEMBER_READER, /* of a Struct */
  METHOD_MEMBER_WRITER,
  METHOD_STRUCT_NEW /* `new` and `[]` of a class made by Struct.new */
} MethodKind;

typedef struct Method {
  uint32_t id;
  MethodKind kind;
  const Symbol *name;
  const Symbol *original_name; /* differs from `name` for an alias */
  Class *owner;
  Visibility visibility; /* always public on a target that ignores visibility */
  Irep *irep;            /* BYTECODE and CLOSURE */
  const Symbol *ivar;    /* READER and WRITER */
  uint32_t member;       /* MEMBER_READER and MEMBER_WRITER */
  /* The booted VM's method that this one is, or is an alias of. It finds the C function or the
   * irep at start-up. NULL for the program's own methods. */
  const struct Method *boot;
  uint32_t function; /* NATIVE: equal numbers mean one C function */
} Method;

typedef enum ConstantKind {
  CONSTANT_CLASS,   /* `class` is the value */
  CONSTANT_INTEGER, /* of the booted VM */
  CONSTANT_FLOAT,   /* of the booted VM */
  CONSTANT_OBJECT,  /* of the booted VM, an instance of `class` */
  CONSTANT_COMPUTED /* assigned by the program; inference finds its type */
} ConstantKind;

typedef struct Constant {
  uint32_t id;
  ConstantKind kind;
  const Symbol *name;
  Class *owner;
  Class *class;
  int64_t integer;
  double real;
  /* One definition, which runs unconditionally, and nothing in sight removes it. */
  bool is_settled;
} Constant;

struct Class {
  uint32_t id;
  ClassKind kind;
  InstanceKind instances;
  bool is_core;
  /* The constant `outer::name` is the first to hold it. Both are NULL for a singleton class. The
   * unnamed parent in `class Point < Struct.new(:x)` has only `heir`, which is Point. */
  const Symbol *name;
  Class *outer, *heir;
  const char *path; /* "Geo::Point", "#<Class:Geo::Point>", "main" */
  Class *superclass;
  Class *singleton;       /* every class and module has one; a singleton class does not */
  Class *attached;        /* of a singleton class; NULL for main's */
  VEC(Class *) ancestors; /* the method search order, itself included */
  VEC(Class *) subclasses;
  VEC(const Symbol *) members; /* of a Struct, inherited too */
  /* The layout of a program's class of INSTANCE_OBJECT: each ivar that a method in its ancestry
   * names. The first `initialized_fields` are assigned by `initialize`, or by what it calls on
   * self, in about that order. */
  VEC(const Symbol *) fields;
  uint32_t initialized_fields;
  struct ClassTables *tables;
};

typedef enum LookupStatus {
  LOOKUP_FOUND,
  LOOKUP_MISSING, /* no definition is expected: the call goes to method_missing */
  /* Several definitions compete, one is conditional or removed, or hidden or computed code may
   * define it. `method` is then the likeliest candidate, or NULL. */
  LOOKUP_UNKNOWN
} LookupStatus;

typedef struct Lookup {
  LookupStatus status;
  const Method *method;
} Lookup;

typedef VEC(const Method *) MethodList;
typedef VEC(Class *) ClassList;

struct World {
  Arena *arena;
  Symbols *symbols;
  const TargetDescription *target;
  const Program *program;
  ClassList classes;           /* by id; an outer class comes before those inside it */
  MethodList methods;          /* by id; replaced definitions too */
  MethodList *methods_by_file; /* by file index: what loading it from the command line defines */
  VEC(Irep *) ireps;           /* by id */
  VEC(const Constant *) constants; /* by id */
  Class *object, *nil, *true_class, *false_class, *integer, *float_class, *symbol, *string, *array,
      *hash, *range, *proc, *main;
  struct WorldTables *tables;
};

struct HiddenDefinitions;

/* `hidden` is what the foreign scan found, or NULL. */
World *world_build(Arena *arena, Symbols *symbols, const TargetDescription *target,
                   const Program *program, const struct HiddenDefinitions *hidden);

/* A class of the booted VM by its path, or NULL. */
Class *world_core_class(const World *world, const char *path);
bool class_inherits(const Class *class, const Class *ancestor);
/* The position of an ivar in `fields`, or -1. */
int class_field(const Class *class, const Symbol *ivar);

/* The method that an instance of exactly `receiver` runs for `name`. */
Lookup world_find_method(World *world, const Class *receiver, const Symbol *name);
/* The method that `super` reaches from `from`. Unknown if its owner is twice in the ancestry. */
Lookup world_find_super(World *world, const Class *receiver, const Method *from);
/* Every definition of `name`, on any class. */
MethodList world_methods_named(World *world, const Symbol *name);
/* The first definition whose body is `irep`, or NULL if it could not be placed on a class. */
const Method *world_method_of(const World *world, const Irep *irep);
/* "Shape#area", "Shape.build", "block in Shape#area", "<class:Shape>", "<main>". */
const char *world_irep_name(World *world, const Irep *irep);

/* The innermost class, module or singleton class around `irep`; Object at the top level. NULL if
 * that is computed. */
Class *world_scope_of(const World *world, const Irep *irep);
/* The class that is self in a class body, or in a block given to Class.new, Struct.new or
 * class_eval. NULL for other ireps, and if it is computed. */
Class *world_body_class(const World *world, const Irep *irep);
/* The constant that `name` means in `irep`, in the target's own search order, or NULL. */
const Constant *world_find_constant(World *world, const Irep *irep, const Symbol *name);
/* The constant that `scope::name` means, or NULL. */
const Constant *world_find_scoped(World *world, const Class *scope, const Symbol *name);

/* Whether the program may define a method with a computed name for instances of `class`, or unless
 * `exact` of a descendant. Lookups expect such a name to be a new one, which a proof cannot. */
bool world_may_define_computed_names(const World *world, const Class *class, bool exact);
/* What the foreign scan found, or NULL. */
const struct HiddenDefinitions *world_hidden(const World *world);

/* Whether the program has `name` as a Symbol or String literal, or hidden code may call it. */
bool world_mentions(const World *world, const Symbol *name);
/* The same, or a literal is its beginning or end, as when a name is put together for `send`. */
bool world_may_spell(const World *world, const Symbol *name);
/* Whether hidden code, or reflection in the program, may assign this ivar, global or class
 * variable. */
bool world_may_be_set_unseen(const World *world, const Symbol *variable);
/* Whether that is likely: the program's reflection names it, or foreign code assigns it. */
bool world_is_likely_set_unseen(const World *world, const Symbol *variable);

#endif
