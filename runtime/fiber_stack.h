/* Coroutines on a few shared native stacks.
 *
 * A coroutine always runs at the same addresses. While it is suspended, the part of the stack that
 * it uses may be copied away to make room for another, so no coroutine may follow a pointer into
 * another's frames, except through rt_coroutine_inspect. */
#ifndef BC2C_RUNTIME_FIBER_STACK_H
#define BC2C_RUNTIME_FIBER_STACK_H

#include "stack_image.h"

/* The built-in jumps are quicker and smaller than libc's, but clang has them on few targets. */
#if defined(__x86_64__)
#define RT_BUILTIN_JUMPS 1
typedef struct RtJumpPoint {
  void *state[5];
} RtJumpPoint;
#else
#include <setjmp.h>
#define RT_BUILTIN_JUMPS 0
typedef struct RtJumpPoint {
  jmp_buf state;
} RtJumpPoint;
#endif

/* All zero stands for the process's own stack, which is never shared. */
typedef struct RtCoroutine {
  RtJumpPoint resume_point;
  struct RtSharedStack *stack;
  uint64_t *lowest_used; /* while it is suspended */
  RtStackImage *image;   /* of the stack from there up, while another coroutine has it */
} RtCoroutine;

/* Readies `coroutine` to call `entry`, which must not return, and must be the same for all. False
 * if there is no memory for a stack. */
bool rt_coroutine_open(RtCoroutine *coroutine, void (*entry)(void));
/* Abandons its frames. The running coroutine may close itself, and then call rt_coroutine_leave. */
void rt_coroutine_close(RtCoroutine *coroutine);

/* When something switches back to `from`, returns the result of `receive`. That lets the caller end
 * with this call: after a switch the processor mispredicts every return. */
mrb_value rt_coroutine_switch(RtCoroutine *from, RtCoroutine *to, mrb_value (*receive)(void));
_Noreturn void rt_coroutine_leave(RtCoroutine *to);

/* The value of RtStack.limit on its stack. */
uintptr_t rt_coroutine_limit(const RtCoroutine *coroutine);
/* Makes a suspended coroutine's frames readable until the next call, at their addresses plus the
 * result. */
ptrdiff_t rt_coroutine_inspect(const RtCoroutine *coroutine);

#endif
