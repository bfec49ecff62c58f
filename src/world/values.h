/* What the abstract interpreter knows of a register. A zeroed Value is unknown. */
#ifndef BC2C_WORLD_VALUES_H
#define BC2C_WORLD_VALUES_H

#include "world/tables.h"

typedef enum ValueKind {
  VALUE_UNKNOWN,
  VALUE_NIL,
  VALUE_ANSWER,   /* true or false, from asking whether something is defined */
  VALUE_SYMBOL,   /* `text` */
  VALUE_STRING,   /* `text` */
  VALUE_LIST,     /* an Array */
  VALUE_MODULE,   /* a class or module that `place` reaches */
  VALUE_INSTANCE, /* an instance of a class that `place` reaches */
  VALUE_BLOCK,    /* `closure` */
  VALUE_METHOD    /* `body` */
} ValueKind;

typedef struct Value {
  ValueKind kind;
  union {
    bool answer;
    Bytes text;
    struct List *list;
    Place place;
    struct Closure *closure;
    Irep *body;
  };
} Value;

typedef struct Values {
  const Value *items;
  uint32_t count;
} Values;

typedef struct List {
  Values elements;
  bool has_grown; /* since it was made, so the elements are not all there are */
} List;

static const Value UNKNOWN_VALUE = {0};

Value value_of_class(Class *class);
Value value_of_instance(Class *class, Reach reach);
Value value_of_symbol(const Symbol *name);
/* An Array of `first` and then `second`. Unknown if it is too long to be a list of names. */
Value value_of_list(Arena *arena, Values first, Values second);
Value value_concatenate(Arena *arena, Value string, Value addition);

/* Unknown unless both are the same. */
Value value_join(Value first, Value second);

bool value_has_text(Value value);
/* The name that a Symbol or String spells, or NULL. */
const Symbol *value_spelled_name(World *world, Value value);
/* The one class or module that the value is, or NULL. */
Class *value_class(Value value);
/* Returns false unless the value is an Array with known elements. */
bool value_elements(Value value, Values *elements);

/* Where the value's own methods are found: REACH_CLASS if its class is known exactly. */
Place value_dispatch(const World *world, Value value);
/* Where a definition on the value lands, if it is a class or module. */
Place value_as_module(const World *world, Value value);
Place value_singleton(const World *world, Value value);
/* The value that is self in a method defined at `place`. */
Value value_self_at(Place place);

#endif
