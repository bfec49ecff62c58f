/* What a freshly booted VM of the target mruby holds. */
#ifndef BC2C_TARGET_DESCRIPTION_H
#define BC2C_TARGET_DESCRIPTION_H

#include "bytecode/irep.h"

typedef enum ClassKind { CLASS_PLAIN, CLASS_MODULE, CLASS_SINGLETON } ClassKind;
typedef enum Visibility { VISIBLE_PUBLIC, VISIBLE_PROTECTED, VISIBLE_PRIVATE } Visibility;

/* How a class's instances are stored. */
typedef enum InstanceKind {
  INSTANCE_OBJECT,
  INSTANCE_ARRAY,
  INSTANCE_STRING,
  INSTANCE_HASH,
  INSTANCE_RANGE,
  INSTANCE_PROC,
  INSTANCE_STRUCT,
  INSTANCE_EXCEPTION,
  INSTANCE_OTHER
} InstanceKind;

typedef struct BootClass BootClass;

typedef struct BootMethod {
  const Symbol *name;
  const Symbol *original_name; /* differs from `name` for an alias of bytecode */
  Visibility visibility;
  bool is_undefined;       /* by `undef`: it stops the search */
  Irep *irep;              /* NULL for a C method; aliases share one */
  uint32_t function;       /* C methods: equal numbers mean one C function; 0 for bytecode */
  const Symbol *ivar;      /* the variable of an attr_reader or attr_writer */
  VEC(BootClass *) scopes; /* bytecode: the lexical scopes, innermost first */
} BootMethod;

typedef enum BootValueKind { BOOT_INTEGER, BOOT_FLOAT, BOOT_CLASS, BOOT_OBJECT } BootValueKind;

typedef struct BootConstant {
  const Symbol *name;
  BootValueKind kind;
  int64_t integer;
  double real;
  BootClass *class; /* the value if BOOT_CLASS, and otherwise its class */
} BootConstant;

/* Named classes and modules, their singleton classes, and the singleton class of main. */
struct BootClass {
  uint32_t index;
  ClassKind kind;
  InstanceKind instances;
  const Symbol *name; /* the last segment; NULL for a singleton class */
  BootClass *outer;   /* holds the constant `name`; NULL for Object and singleton classes */
  BootClass *superclass;
  BootClass *singleton;        /* NULL if the VM has not made one */
  BootClass *attached;         /* of a singleton class; NULL for main's */
  VEC(BootClass *) ancestors;  /* the method search order, itself included */
  VEC(BootMethod) methods;     /* sorted by name */
  VEC(BootConstant) constants; /* sorted by name */
};

typedef struct TargetDescription {
  uint32_t release;      /* MRUBY_RELEASE_NO: 30100, 40000 */
  bool has_bigint;       /* overflow makes a larger Integer, and does not raise */
  bool truncates_floats; /* a boxed Float loses its two lowest bits */
  bool has_utf8_strings;
  VEC(BootClass *) classes; /* in an order that is the same on every run */
  BootClass *main_singleton;
  uint32_t irep_count; /* core ireps have the ids below this */
} TargetDescription;

#endif
