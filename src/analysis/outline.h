/* What can be said of an irep from its bytecode alone. */
#ifndef BC2C_ANALYSIS_OUTLINE_H
#define BC2C_ANALYSIS_OUTLINE_H

#include "bytecode/flow.h"
#include "support/bits.h"
#include "world/world.h"

/* Why something is left to the interpreter. */
#define REFUSALS(X)                                                                                \
  X(NONE, NULL, NULL)                                                                              \
  X(DEFINES, "defines", "it defines methods, classes or constants")                                \
  X(INSPECTS_FRAME, "inspects_frame", "it calls a method that reads the caller's frame")           \
  X(EXIT_ESCAPES, "exit_escapes", "a block with break or return goes to code that is not inlined") \
  X(BIG_INTEGER, "big_integer", "it has an integer literal beyond 64 bits")                        \
  X(TOO_LARGE, "too_large", "it is too large")                                                     \
  X(RUNS_ONCE, "runs_once", "it runs once, and has no loop or block")

typedef enum Refusal {
#define X(name, word, explanation) REFUSAL_##name,
  REFUSALS(X)
#undef X
} Refusal;

const char *refusal_word(Refusal refusal);
const char *refusal_explanation(Refusal refusal);

/* A variable of the irep `level` blocks further out, counting from 1. */
typedef struct Upvar {
  uint16_t level, reg;
  bool is_written;
} Upvar;

typedef struct Outline {
  const Irep *irep;
  const Flow *flow;
  Refusal refusal;          /* of a method or block */
  VEC(Upvar) upvars;        /* used by it, or by the blocks inside it */
  Bits *captured, *written; /* its own registers that those blocks use, and assign */
  bool makes_closures, has_loop, sends;
  bool exits;           /* has a break, or a return at any depth, that leaves a plain block */
  bool returns_outward; /* the second of these */
  bool unwinds;         /* leaves the range of an ensure by a jump or return */
  uint32_t body;        /* the first instruction after the defaults of optional arguments */
  Bits *in_loop;        /* by instruction */
  Bits **live;          /* by instruction: registers that are read before they are written */
} Outline;

typedef struct Outlines {
  Arena *arena;
  World *world;
  Outline **by_irep;
  uint8_t *roles; /* by symbol id */
  uint32_t role_count;
  bool names_eval;     /* so a computed send may be one */
  bool exposes_locals; /* the program may read any frame's locals, through a Binding */
} Outlines;

void outlines_init(Outlines *outlines, Arena *arena, World *world);
const Outline *outline_of(Outlines *outlines, const Irep *irep);

/* Why the interpreter has to run this instruction itself. */
Refusal outline_refusal_at(const Outlines *outlines, const Irep *irep, uint32_t index);
/* Whether a core method of this name looks at its caller's frame. */
bool outline_reads_frame(const Outlines *outlines, const Symbol *name, uint32_t arguments);
/* Whether compiled code should take over a file or class body at `index`. It runs from there to
 * the next instruction that is refused. */
bool outline_starts_segment(Outlines *outlines, const Irep *irep, uint32_t index);
/* The captured registers that a closure may already hold when control is at `index`. */
Bits *outline_captured_before(Outlines *outlines, Arena *arena, const Irep *irep, uint32_t index);
/* The nearest irep, from this one outwards, that is not a block, and how far out it is. */
const Irep *irep_home(const Irep *irep, uint32_t *levels);

#endif
