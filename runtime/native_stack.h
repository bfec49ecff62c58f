/* What the runtime keeps for each fiber, beside mruby's own context. */
#ifndef BC2C_RUNTIME_NATIVE_STACK_H
#define BC2C_RUNTIME_NATIVE_STACK_H

#include "vm.h"

struct RtFrame;

typedef struct RtStack {
  struct RtFrame *top; /* the innermost compiled frame that has called out, or NULL */
  uintptr_t limit;     /* compiled code is not entered below this address */
  uint32_t crossings;  /* how many times compiled code has re-entered the interpreter */
  uint32_t epoch;      /* of the definitions, when its frames last learnt of a change */
} RtStack;

/* The running fiber's. A switch saves and restores all of it. */
extern RtStack rt_stack;

/* Marks what the frames from `top` hold. If their stack was copied elsewhere, `displacement` is
 * what to add to an address in it. */
void rt_mark_frames(const struct RtFrame *top, ptrdiff_t displacement);
/* Call after a switch: tells the running frames of definitions made while they were suspended. */
void rt_frames_resumed(void);
/* Runs `proc` with `count` arguments on the current context, whose base callinfo is in place. */
mrb_value rt_run_fiber_body(const struct RProc *proc, mrb_int count, const mrb_value *arguments);

/* Gives Fiber native stacks, so that a yield can cross compiled frames. */
void rt_fibers_install(void);
/* Marks what suspended and resuming fibers' native stacks hold. Called with the other roots. */
void rt_fibers_mark(void);

#endif
