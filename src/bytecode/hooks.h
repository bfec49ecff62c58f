/* Writes a file's bytecode back as RITE, with the hooks through which the interpreter enters
 * compiled code. Everything that reflection can see of an irep stays as it was.
 *
 * With T = register_count, a hook is
 *
 *     GETSV T, :call       the runtime answers with its entry object
 *     SEND  T, :call, 0    which runs compiled code and may move the pc
 *     JMP   +2             reached if the runtime declined
 *     RETURN T             where the runtime points the pc when it has a result
 *
 * Falling through and forward jumps reach the hook. Backward jumps land after it, and a handler
 * that begins at its instruction does not cover it. */
#ifndef BC2C_BYTECODE_HOOKS_H
#define BC2C_BYTECODE_HOOKS_H

#include "bytecode/irep.h"

enum { HOOK_SIZE = 12 };
#define HOOK_SYMBOL "call"

typedef struct Hooks {
  Map by_irep;
} Hooks;

/* Whether `count` hooks fit into `irep`, whose operands and jumps have a limited reach. */
bool hooks_fit(const Irep *irep, uint32_t count);
/* Asks for a hook before instruction `index`. Asking twice gives one hook. The VM finds ENTER
 * and its jumps by position, so an irep that has them needs `index > parameters.optional`. */
void hooks_add(Arena *arena, Hooks *hooks, const Irep *irep, uint32_t index);
/* Where instruction `index` begins in the written bytecode, after its hook if it has one. */
uint32_t hooks_pc_before(const Hooks *hooks, const Irep *irep, uint32_t index);
/* Where instruction `index` ends in the written bytecode. */
uint32_t hooks_pc_after(const Hooks *hooks, const Irep *irep, uint32_t index);
/* Where HOOK_SYMBOL is among the symbols of `irep`: after the last, unless it is one of them. */
uint32_t hooks_symbol_index(const Irep *irep);
/* The RITE image of the tree under `file`, in the version that it was read from. */
Bytes hooks_write(Arena *arena, const Hooks *hooks, const Irep *file);

#endif
