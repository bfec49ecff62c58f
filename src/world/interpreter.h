/* Finds the program's definitions by running its bytecode on abstract values.
 *
 * Files and class bodies run in load order. A call runs its callee too if that can define
 * something and the receiver is known, which covers hooks and class macros alike. Whatever else
 * can define something runs once under a condition of its own, with nothing known of its
 * arguments. */
#ifndef BC2C_WORLD_INTERPRETER_H
#define BC2C_WORLD_INTERPRETER_H

#include "support/bits.h"
#include "world/methods.h"
#include "world/outline.h"
#include "world/values.h"

void interpret_program(World *world);

/* The rest is for the interpreter's own files. */

/* A method that can define something. */
typedef struct Macro {
  Irep *body;
  Place owner;
  const Symbol *name;
  bool has_run_blindly;
} Macro;

typedef struct Interpreter {
  World *world;
  Arena scratch; /* holds everything here, and every Value */
  const Bits *relevant;
  Outline **outlines;      /* by irep id */
  Bits *running, *has_run; /* by irep id */
  Map requires;            /* to a ProgramFile, by irep id and instruction index */
  Map constant_values;     /* to a Value, by the address of the Constant */
  VEC(Macro) macros;
  Map blindly_called; /* names that were called where the callee could not be followed */
  int64_t fuel;       /* instructions left for following calls and unrolling loops */
  bool defines_eval;  /* the program has a method of that name */
  uint32_t condition_count, opening_count;
} Interpreter;

typedef struct Arguments {
  Values values;
  bool has_more; /* the rest are splatted or keywords, and not even their number is known */
  Value block;
} Arguments;

/* One run of an irep. */
typedef struct Frame {
  Interpreter *interpreter;
  const Irep *irep;
  struct Frame *outer; /* of a block: where it was made */
  Value self;
  Place definee;
  Arguments arguments;
  Visibility *visibility; /* of the next `def`; a block shares it with the code around it */
  Condition condition;    /* of the current instruction */
  uint32_t opening;       /* see Change */
  uint32_t depth;         /* in followed calls */
  Value *registers;
} Frame;

typedef struct Closure {
  Irep *irep;
  Frame *frame;
  bool is_handled; /* it has been run, or is known to be a method body */
} Closure;

typedef struct Call {
  Frame *frame;
  const Instruction *instruction; /* NULL for a hook */
  Value receiver;
  const Symbol *name;
  Arguments arguments;
} Call;

static const Arguments UNKNOWN_ARGUMENTS = {.has_more = true};

static inline Condition new_condition(Interpreter *interpreter) {
  return ++interpreter->condition_count;
}

static inline Change change_at(const Frame *frame, Place place) {
  return (Change){place, frame->condition, frame->opening};
}

static inline Class *place_class(Place place) {
  return place.reach == REACH_CLASS ? place.class : NULL;
}

static inline const Symbol *writer_name(Interpreter *interpreter, const Symbol *name) {
  return symbol_of(interpreter->world->symbols,
                   arena_printf(&interpreter->scratch, "%s=", name->text));
}

/* interpreter.c: frames. */

void run_file(Interpreter *interpreter, const ProgramFile *file, Condition condition);
/* Runs a class body, or a block as one. */
void run_as_body(Frame *caller, Value code, Value self, Place definee, Arguments arguments);
void run_block(Closure *closure, Condition condition, Arguments arguments);
/* Runs a block that may be called at any time, or never, unless it is handled already. */
void run_block_blindly(Value block);
/* Runs the method for this call if it can define something and the means allow. */
void run_method(const Call *call, const Method *method);
/* Notes that `body` has become a method. */
void note_method(Frame *frame, Value body, Place owner, const Symbol *name);

/* blocks.c: control flow within a frame. */
void run_basic_blocks(Frame *frame, const Outline *outline);

/* instructions.c: the effect of one instruction. */
void execute_instruction(Frame *frame, const Instruction *instruction);

/* calls.c: the effect and result of one call. */
Value execute_call(const Call *call);
/* Calls `inherited`, `included` or their like with one argument. */
void call_hook(Frame *frame, Class *receiver, const char *name, Value argument);

/* definers.c: the core methods that change method and constant tables. */
Value apply_definer(const Call *call, Verb verb);

/* factories.c: Class.new, Module.new, Struct.new and Data.define. */
Value apply_factory(const Call *call, Verb verb);

#endif
