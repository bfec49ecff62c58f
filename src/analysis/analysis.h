/* Whole-program inference.
 *
 * A unit is one irep specialised for one way of entering it, and becomes one C function. Building
 * a unit's IR reads facts, adds to facts and asks for more units. Units are rebuilt until no fact
 * grows. */
#ifndef BC2C_ANALYSIS_ANALYSIS_H
#define BC2C_ANALYSIS_ANALYSIS_H

#include "analysis/core_methods.h"
#include "analysis/links.h"
#include "analysis/outline.h"
#include "analysis/types.h"

typedef enum UnitKind {
  UNIT_DIRECT, /* a method or block, for callers that know what they call */
  UNIT_ENTRY,  /* the same for any caller, with any self and arguments */
  UNIT_SEGMENT /* a stretch of a file or class body */
} UnitKind;

/* A value that a unit is given. */
typedef struct Parameter {
  uint32_t reg;
  const Symbol *keyword; /* it is this entry of the keyword Hash in `reg` */
  Class *class;          /* proved by the caller, or NULL */
  Fact fact;
} Parameter;

typedef VEC(Parameter) ParameterList;

/* What tells one unit from another. */
typedef struct UnitKey {
  UnitKind kind;
  const Irep *irep;
  uint32_t start;        /* the first instruction */
  const Link *link;      /* of a direct method: how it was found */
  uint64_t context;      /* of core code: the place in the program that it works for */
  bool spreads_rest;     /* the rest Array is passed as its elements, of which there may be none */
  bool spreads_keywords; /* the keyword Hash is passed as its entries, of which there may be none */
  ParameterList parameters;
} UnitKey;

typedef struct Unit {
  uint32_t id;
  UnitKey key;
  Fact result;
  Refusal refusal; /* it is analysed as the interpreter will run it, and gets no code */
  /* Nothing is expected to call it. It is compiled plainly, and its guesses stay its own. */
  bool is_idle;
  bool may_repeat; /* it is called from a loop, by itself, or by code that we cannot see */
  bool is_guess;   /* an entry that is only there to learn from, until a call to it turns up */
  bool is_queued, is_reached, is_emitted;
  Map lessons; /* what earlier builds found out too late, by place */
  /* From the latest build: */
  VEC(struct Unit *) callees; /* whose types it uses */
  VEC(struct Unit *) needed;  /* whose code it uses */
  VEC(const Irep *) inlined;
  VEC(const Irep *) sent_to; /* what its dynamic calls may reach */
} Unit;

typedef VEC(Unit *) UnitList;

/* Facts that are found by name. `owner` and `member` are ids. */
typedef enum FactKind {
  FACT_FIELD,          /* a class, and an ivar */
  FACT_ANY_FIELD,      /* none, and an ivar of an object of unknown class */
  FACT_MEMBER,         /* a Struct class, and a position */
  FACT_ENTRY,          /* the atom of a Hash, and a Symbol key */
  FACT_VARIABLE,       /* none, and a global or class variable */
  FACT_CONSTANT,       /* a Constant */
  FACT_SHARED,         /* an irep, and a register that closures share */
  FACT_ARGUMENT,       /* an irep, and a register as any call fills it */
  FACT_RESULT,         /* an irep, however it is called */
  FACT_BULKY,          /* an irep, and a number of IR values: not empty if inlining it took more */
  FACT_READER_METHODS, /* not empty if a Method object may be one that reads frames */
  FACT_SINGLETONS,     /* a class: not empty if an instance may get a singleton class */
} FactKind;

/* The one literal that a constant is assigned, if so. */
typedef struct Literal {
  Holding holding;
  int64_t number;
  const Symbol *symbol;
} Literal;

typedef struct Analysis {
  Arena *arena;
  World *world;
  bool optimize;
  Types types;
  Outlines outlines;
  Links links;
  CoreMethods *core;
  UnitList units, queue;
  UnitList *units_of; /* by irep id */
  bool *may_repeat;   /* by irep id: dynamic calls may run it often */
  bool *is_own;       /* by irep id: it is in a file that is compiled */
  bool *is_exposed;   /* by irep id: code that we cannot see may call it */
  bool has_computed_send;
  Map units_by_key, facts, readings, literals, shapes;
  Map primitives;      /* what the builder has made of each core method and row */
  VEC(Fact *) awaited; /* variables that were read before anything was known of them */
} Analysis;

/* Runs inference to its fixed point, and decides which units get code. */
Analysis *analysis_run(Arena *arena, World *world, bool optimize);
/* A build can learn what changes the next, so the one that makes a unit's code may still add to a
 * fact or need another unit. Inference is then no longer settled, and has to be run on. */
bool analysis_is_settled(const Analysis *analysis, const Unit *rebuilt);
void analysis_settle(Analysis *analysis);

/* `context` tells apart the copies of a fact in core code, and is otherwise 0. */
Fact *analysis_fact(Analysis *analysis, FactKind kind, uint32_t owner, uint32_t member,
                    uint64_t context);
const Type *fact_read(Analysis *analysis, Fact *fact, Unit *reader);
void fact_add(Analysis *analysis, Fact *fact, const Type *type);
/* Rebuilds the fact's readers although its type is as it was. */
void fact_touch(Analysis *analysis, const Fact *fact);
/* Like fact_read, for a variable that must have a value. If none turns up, it may be anything. */
const Type *fact_await(Analysis *analysis, Fact *fact, Unit *reader);

void fact_doubt(Analysis *analysis, Fact *fact);

/* The unit for `key`, made and queued if it is new. NULL if the irep has too many already. */
Unit *analysis_unit(Analysis *analysis, const UnitKey *key);
Unit *analysis_segment(Analysis *analysis, const Irep *irep, uint32_t start);
/* Gives `irep` its entry unit, for dynamic calls whose arguments are in FACT_ARGUMENT. */
void analysis_expose_to_calls(Analysis *analysis, const Irep *irep, bool may_repeat);
/* The same for code that we cannot see, which may pass anything. */
void analysis_expose(Analysis *analysis, const Irep *irep);
void analysis_guess_entry(Analysis *analysis, const Irep *irep);
/* The entry that takes any self. */
Unit *analysis_general_entry(Analysis *analysis, const Irep *irep);
/* Gives an idle entry unit to an irep that is not exposed. */
void analysis_expose_idle(Analysis *analysis, const Irep *irep);
/* Whether the interpreter can hand over to the unit, as it can only with every argument in place.
 */
bool unit_is_enterable(const Unit *unit);
void analysis_note_repeats(Analysis *analysis, Unit *unit);
void analysis_refuse(Analysis *analysis, Unit *unit, Refusal refusal);

#endif
