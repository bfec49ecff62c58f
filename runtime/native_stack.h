/* What the runtime keeps for each fiber, beside mruby's own context. */
#ifndef BC2C_RUNTIME_NATIVE_STACK_H
#define BC2C_RUNTIME_NATIVE_STACK_H

#include "vm.h"

struct RtFrame;

typedef struct RtStack {
  struct RtFrame *top; /* the innermost compiled frame that has called out, or NULL */
  uintptr_t limit;     /* compiled code is not entered below this address */
  uint32_t crossings;  /* how often control has passed between compiled code and the VM */
  uint32_t epoch;      /* of the definitions, when its frames last learnt of a change */
} RtStack;

/* The running fiber's. A switch saves and restores all of it. */
extern RtStack rt_stack;

/* Marks what the frames from `top` hold. If their stack was copied elsewhere, `displacement` is
 * what to add to an address in it. */
void rt_mark_frames(const struct RtFrame *top, ptrdiff_t displacement);
/* Call after a switch: tells the running frames of definitions made while they were suspended. */
void rt_frames_resumed(void);
/* Runs `proc` with `count` arguments on a new fiber. The context has only its base callinfo, which
 * has no proc, method or arguments, and whose `stack` has at least 32 nil registers; the one below
 * that `stack` must not be touched. rt_stack has no frames. `proc` and the arguments are rooted,
 * and the arguments do not move. Returns, or throws to mrb->jmp with mrb->exc set; callinfos that
 * a throw leaves are popped by the caller. */
mrb_value rt_run_fiber_body(const struct RProc *proc, mrb_int count, const mrb_value *arguments);

/* Gives Fiber native stacks, so that a yield can cross compiled frames. */
void rt_fibers_install(void);
/* Marks what suspended and resuming fibers' native stacks hold. Called with the other roots. */
void rt_fibers_mark(void);

/* Fiber#resume and Fiber.yield, needing no callinfo. They may collect, and pass on what a fiber
 * raises; the result is not rooted. Where the method would raise FiberError they return undef
 * with no effect: call the method then, so that it appears in the backtrace. */
mrb_value rt_fiber_resume(mrb_value fiber, mrb_int count, const mrb_value *arguments);
mrb_value rt_fiber_yield(mrb_int count, const mrb_value *arguments);

#endif
