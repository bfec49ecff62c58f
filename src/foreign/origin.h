/* Where the value in a register came from.
 *
 * The scans ask about few instructions, so nothing is worked out in advance: a question walks back
 * from its instruction. Only temporaries are followed. A local may be changed by a block or an
 * eval, and a value that depends on a branch has no one origin: both are computed. */
#ifndef BC2C_FOREIGN_ORIGIN_H
#define BC2C_FOREIGN_ORIGIN_H

#include "bytecode/irep.h"

/* An irep while it is visited. It lives on the visitor's stack. */
typedef struct Body {
  Arena *arena;
  const Irep *irep;
  struct Body *outer;
  const Instruction *opener; /* the instruction of `outer` whose child this is */
  struct Entries *entries;   /* made by the first question */
  Bytes path;                /* kept by body_path */
} Body;

static inline bool opens_body(const Instruction *instruction) {
  Opcode op = instruction->op;
  return op == BC_BLOCK || op == BC_METHOD || op == BC_EXEC || op == BC_DEF_TARGET ||
         op == BC_DEF_SINGLETON;
}

static inline Body body_inside(Body *outer, const Instruction *opener) {
  return (Body){outer->arena, opener->child, outer, opener};
}

/* The method around `body`, or `body` itself; NULL if there is none. */
Body *body_method(Body *body);
/* The name in the `def` of a method's body, or NULL. */
const Symbol *body_method_name(const Body *method);

/* The instruction that made a value, or NULL if it is computed. */
typedef const Instruction *Origin;

/* Of the value that `user` finds in register `number`. */
Origin origin_of(Body *body, const Instruction *user, uint32_t number);
/* The first instruction after `value` that reads it, or NULL. */
const Instruction *origin_user(const Body *body, Origin value);

/* The text of a Symbol or String literal, or of the name that a `def` gives; else NULL data. */
Bytes origin_name(Origin value);
/* The last segment of a constant, or NULL. */
const Symbol *origin_constant(Origin value);
bool origin_is_self(Origin value);
/* Whether it is a literal, and so no class or module. */
bool origin_is_literal(Origin value);

bool instruction_writes(const Irep *irep, const Instruction *instruction, uint32_t number);
bool instruction_reads(const Irep *irep, const Instruction *instruction, uint32_t number);

#endif
