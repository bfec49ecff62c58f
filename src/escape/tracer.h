/* The escape analysis's own declarations.
 *
 * The tracer runs the whole program's bytecode, and the core's, on sets of abstract objects until
 * no set grows. Registers are followed along the control flow. Fields and captured variables are
 * cells, which hold all that they ever may.
 *
 * What code out of sight may get hold of is leaked. One unknown object stands for all that such
 * code may hand back, and so for every leaked object. */
#ifndef BC2C_ESCAPE_TRACER_H
#define BC2C_ESCAPE_TRACER_H

#include "analysis/analysis.h"
#include "escape/escape.h"
#include "escape/survey.h"

typedef struct Object Object;
typedef struct Activation Activation;

/* Immutable, and sorted by id. */
typedef struct Set {
  Object *const *items;
  uint32_t count;
} Set;

/* A set that only grows, and the activations to run again when it does. */
typedef struct Cell {
  Set set;
  VEC(Activation *) readers;
} Cell;

typedef struct Point {
  Activation *activation;
  uint32_t index;
} Point;

/* Why nothing is known of what a callee does with its operands. */
typedef enum Blindness {
  BLIND_NOT,
  BLIND_HIDDEN,    /* foreign code may define it */
  BLIND_UNSETTLED, /* the program defines it in a way that the world cannot pin down */
  BLIND_NATIVE,    /* it is a C method without a flow */
  BLIND_COMPUTED,  /* its name, or the Proc that it runs, is not known */
  BLIND_MISSING    /* there may be none, and the NoMethodError keeps the arguments */
} Blindness;

/* Something that happens to an object. */
typedef struct Event {
  Point at;
  Way way;
  const Symbol *name; /* of the variable or method */
  Blindness blindness;
  const Class *receiver; /* of a hidden method, if it is known */
} Event;

typedef struct Hold {
  Object *holder;
  Event event;
} Hold;

typedef enum Part {
  PART_VALUES, /* every field and element */
  PART_LOOSE,  /* those of them that may be under any key */
  PART_KEYS,
  PART_DEFAULT,
  PART_DEFAULT_PROC,
  PART_COUNT
} Part;

struct Object {
  uint32_t id;
  Class *class;  /* NULL for the unknown object */
  bool is_exact; /* or else it is any leaked instance of `class` or a descendant */
  bool is_leaked;
  Set alone;
  Point birth;          /* where it is first made; nowhere if it is leaked from the start */
  const Symbol *symbol; /* of a Symbol literal */
  Cell parts[PART_COUNT];
  uint32_t length; /* of an Array literal, when it is made */
  VEC(Hold) holds; /* the first store into each object that holds it */
  Event exit;      /* how it first became reachable from everywhere, if not by a holder */
  /* Of a closure: */
  const Irep *block;
  bool is_lambda;
  Cell breaks;
};

/* An irep in one context. It is the summary of a callee: what each parameter's objects come to is
 * recorded on them, and what it gives back is in `result`. */
struct Activation {
  uint32_t id;
  const Irep *irep;
  const Method *method; /* the one that super starts from, if known */
  Object *closure;      /* of a block */
  uint64_t context;     /* tells its objects from those of the irep's other activations */
  Location origin;      /* the latest call in the user's code on the way here */
  uint32_t depth;       /* how many calls into the core have followed that */
  bool is_open;         /* code out of sight calls it, and gets its result */
  bool is_queued, is_running;
  Cell *parameters; /* by register, from self to the block */
  Cell *variables;  /* by register; only the captured ones are used */
  Cell result;
  uint32_t returned_at; /* the last instruction to add a followed object to that */
  Cell thrown;          /* what a break or return carries out of a block */
  VEC(Point) callers;
};

typedef VEC(Activation *) ActivationList;

/* A call as the callee will see it. */
typedef struct Message {
  const Symbol *name;
  const Set *arguments;
  uint32_t count;
  bool has_splat; /* the number of arguments is not known; `splat` has those past `count` */
  Set splat, keywords, block;
  bool to_self, is_opcode;
  bool is_fallback; /* to method_missing, by the VM */
} Message;

/* What a site makes in one activation. */
typedef struct Making {
  Point at;
  Cell made;
  Event failure; /* why it escapes, whatever becomes of its objects */
} Making;

typedef VEC(Making *) MakingList;

typedef struct Tracer {
  Arena *arena;
  World *world;
  Analysis *analysis;
  Survey *survey;
  const Removals *removals;
  bool names_only;
  VEC(Object *) objects;
  ActivationList queue;
  ActivationList *activations; /* by irep id */
  bool *is_class_open;         /* by class id */
  bool are_classes_open;
  Map objects_by_key, activations_by_key, fields, constants, seen, makings, makings_by_site;
  Set unknown, nil, boolean, numbers;
  uint32_t nesting, sends; /* runs, and calls of `send`, on the C stack */
  /* Of the activation that is being run: */
  Point at;
  Arena *scratch;
  Map native_calls;
  Event blind_call; /* the current instruction's latest */
} Tracer;

static const Set EMPTY;

#define SET_EACH(object, set) VEC_EACH (object, set)

/* heap.c: sets, cells and objects */

/* The result lasts until the current activation has run. It is `left` if that lacks nothing. */
Set set_union(Tracer *t, Set left, Set right);
bool set_has(Set set, const Object *object);
bool set_is_leaked(Set set);
Set cell_read(Tracer *t, Cell *cell);
void cell_add(Tracer *t, Cell *cell, Set added);
/* Whether this is the first time that the two have been paired. */
bool is_first_time(Tracer *t, const void *owner, uint64_t key);

void heap_init(Tracer *t);
/* An instance of `class` that is not followed, and so is leaked from the start. */
Set object_of_class(Tracer *t, Class *class);
Set object_of_family(Tracer *t, Class *class);
Set object_of_symbol(Tracer *t, const Symbol *symbol);
/* The instance of `class` that the current instruction makes; `ordinal` tells several apart. */
Object *object_made(Tracer *t, Class *class, uint32_t ordinal);
Object *object_closure(Tracer *t, const Irep *block, bool is_lambda);
bool object_is(const Object *object, InstanceKind kind);

/* Keys of fields: a position in an Array or Struct, and an ivar or keyword. */
uint64_t position_key(uint32_t position);
uint64_t name_key(const Symbol *name);

Event event_here(const Tracer *t, Way way, const Symbol *name);
/* A store by a core method into this kind of holder. */
Event event_stored_in(const Tracer *t, const Object *holder);
Set heap_load(Tracer *t, Set holders, Part part);
Set heap_load_field(Tracer *t, Set holders, uint64_t key);
void heap_store(Tracer *t, Set holders, Part part, Set values, Event event);
void heap_store_field(Tracer *t, Set holders, uint64_t key, Set values, Event event);
/* What `a, b = values` gives to the variable at `position`. */
Set heap_destructure(Tracer *t, Set values, uint32_t position);
void heap_hold(Tracer *t, Object *holder, Set values, Event event);
/* Makes objects reachable from everywhere, though only by code that is in sight. */
void heap_publish(Set values, Event event);
void heap_leak(Tracer *t, Set values, Event event);

/* activations.c: contexts, and the fixed point */

/* Runs the program, then whatever else may run or has a site. */
void trace_program(Tracer *t);
void activation_enqueue(Tracer *t, Activation *activation);
Set call_method(Tracer *t, const Method *method, Object *receiver, const Message *message);
Set call_closure(Tracer *t, Object *closure, const Message *message);
/* Each notes that code out of sight may call something, with any arguments. */
void open_closure(Tracer *t, Object *closure);
void open_name(Tracer *t, const Symbol *name);
void open_class(Tracer *t, const Class *class);
void open_every_class(Tracer *t);
void open_every_method(Tracer *t);
/* The activation `levels` blocks out from this one. */
Activation *activation_outer(Activation *activation, uint32_t levels);

/* walk.c and effects.c: one activation, and one instruction */

void walk_activation(Tracer *t);
Set register_read(Tracer *t, const Set *registers, uint32_t reg);
void register_write(Tracer *t, Set *registers, uint32_t reg, Set value);
/* Returns what it has written to its register `a`. */
Set apply_instruction(Tracer *t, Set *registers, const Instruction *instruction);

/* dispatch.c: what a call reaches */

Message message_new(Tracer *t, const char *name, const Set *arguments, uint32_t count);
/* The argument at `position`, if there is one. */
Set message_argument(const Message *message, uint32_t position);
/* The arguments from `first` on, together. */
Set message_rest(Tracer *t, const Message *message, uint32_t first);
/* Every argument, and the keywords. */
Set message_operands(Tracer *t, const Message *message);
/* The message as a callee without keyword parameters sees it. */
Message message_flattened(Tracer *t, const Message *message);
Set dispatch(Tracer *t, Set receivers, const Message *message);
Set dispatch_super(Tracer *t, Set receivers, Message *message);
Set dispatch_proc(Tracer *t, Set procs, const Message *message);
/* A call of which nothing is known: it leaks every operand. */
Set dispatch_blindly(Tracer *t, Object *receiver, const Message *message, Blindness blindness);
/* What a C method calls on operands of the wrong class, to name them in its error. */
void dispatch_error_message(Tracer *t, Set shown);
/* A call that raises NoMethodError. */
Set dispatch_in_vain(Tracer *t, const Message *message, bool is_certain);

/* intrinsics.c and flows.c: methods of the core that are not run as bytecode */

typedef Set Intrinsic(Tracer *t, Object *receiver, const Message *message);
/* NULL if `method` is not one. */
Intrinsic *intrinsic_for(const Method *method);
Set call_native(Tracer *t, const Method *method, Object *receiver, const Message *message);

#endif
