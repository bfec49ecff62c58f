/* The frames of compiled code.
 *
 * Compiled code pushes no callinfo. Each function has a frame on the C stack, with the values that
 * are live during its current call and the number of that call's site. From those the runtime
 * finds roots, writes backtraces, and rebuilds the interpreter's frames when it has to take over.
 */
#ifndef BC2C_RUNTIME_FRAME_H
#define BC2C_RUNTIME_FRAME_H

#include "native_stack.h"
#include "program.h"

#include <mruby/throw.h>

/* The members are named for the compiler's representations. */
typedef union RtWord {
  mrb_value v;
  mrb_int i;
  double f;
  uint64_t b;
} RtWord;

enum { RT_STALE = 1, RT_SURPRISED = 2 };

/* Its slots follow it. */
typedef struct RtFrame {
  struct RtFrame *caller;
  uint32_t site;
  /* RT_STALE: a definition changed during the call. RT_SURPRISED: the callee's result did not fit
   * its representation, and is in rt_surprise. */
  uint8_t stale;
} RtFrame;

/* Sites that are not in the table. */
#define RT_SITE_ORIGIN UINT32_MAX
#define RT_SITE_GONE (UINT32_MAX - 1) /* the interpreter has taken over */

/* Stands as the caller of a unit that was entered from the interpreter or by a dynamic call. */
typedef struct RtOrigin {
  RtFrame frame;
  RtMethod method;
  int32_t callinfo; /* the index of the interpreter's frame that the unit replaces, or -1 */
  uint32_t pc;      /* after the hook */
  bool has_resumed; /* a segment has set the interpreter up to carry on */
} RtOrigin;

extern mrb_value rt_surprise;

RT_INLINE RtWord *rt_slots(const RtFrame *frame) {
  return (RtWord *)(frame + 1);
}

#define SLOT(index) rt_slots(FRAME)[index]
#define RT_OWN_FRAME(slot_count)                                                                   \
  struct {                                                                                         \
    RtFrame head;                                                                                  \
    RtWord slots[slot_count];                                                                      \
  } own;                                                                                           \
  RtFrame *const FRAME = &own.head;                                                                \
  own.head.caller = caller;                                                                        \
  own.head.stale = 0

#define RT_BITS(rep, value) RT_BITS_##rep(value)
#define RT_BITS_v(value) (value).w
#define RT_BITS_i(value) (uint64_t)(value)
#define RT_BITS_f(value) rt_float_bits(value)
#define RT_BITS_b(value) (uint64_t)(value)

/* Entering */

RT_INLINE bool rt_stack_has_room(const void *address) {
  return RT_LIKELY((uintptr_t)address > rt_stack.limit);
}

/* Where the stack runs short the interpreter takes over, and raises SystemStackError itself. */
RT_INLINE bool rt_may_enter(const RtFrame *frame, uint32_t unit) {
  return rt_stack_has_room(frame) && rt_unit_is_open(unit);
}

extern uint32_t rt_epoch; /* counts the changes of definitions */
bool rt_link_check(const RtLink *link);

/* For a link that one call tests, where its unit does not rely on it. */
RT_INLINE bool rt_link_holds(const RtLink *link) {
  return RT_LIKELY(link->epoch == rt_epoch) ? link->holds : rt_link_check(link);
}

RT_INLINE bool rt_came_by(const RtOrigin *origin, const RtLink *link) {
  return origin->method.name == link->method.name && origin->method.owner == link->method.owner;
}

RT_INLINE mrb_value rt_entered(const RtOrigin *origin, mrb_value result) {
  return RT_UNLIKELY(origin->frame.stale & RT_SURPRISED) ? rt_surprise : result;
}

#define RT_ENTERED(rep, call) RT_ENTERED_##rep(call)
#define RT_ENTERED_v(call) (call)
#define RT_ENTERED_i(call) rt_entered(origin, rt_box_int(call))
#define RT_ENTERED_f(call) rt_entered(origin, rt_box_float(call))
#define RT_ENTERED_b(call) rt_entered(origin, rt_box_bool(call))

/* Leaving */

/* Has the interpreter finish the unit from a guard's site, and returns the unit's result. The
 * arguments are the RT_BITS of the values that are not in the frame. */
RT_COLD mrb_value rt_leave(RtFrame *frame, uint32_t site, ...);
/* Whether a stale frame can no longer trust what it was compiled for. */
RT_COLD bool rt_must_leave(RtFrame *frame, uint64_t result);
/* Like rt_leave, straight after rt_must_leave has said so. */
RT_COLD mrb_value rt_leave_after_call(RtFrame *frame);
/* The result in the unit's representation; or anything, with the caller RT_SURPRISED. */
RT_COLD RtWord rt_unbox_result(RtFrame *frame, mrb_value result, RtSiteKind rep);

/* In a build with RT_DEOPT_STRESS, BC2C_DEOPT_STRESS=N makes compiled code leave at one in N of the
 * points where it can, which tests their snapshots. */
#ifdef RT_DEOPT_STRESS
bool rt_is_forced_to_leave(void);
#else
#define rt_is_forced_to_leave() false
#endif

#define RT_FAILS(condition) RT_UNLIKELY(!(condition) || rt_is_forced_to_leave())

#define RT_AFTER_CALL(rep, value)                                                                  \
  if (RT_FAILS(!FRAME->stale) && rt_must_leave(FRAME, RT_BITS_##rep(value))) goto stale

#define RT_RESULT(rep, value) RT_RESULT_##rep(value)
#define RT_RESULT_v(value) (value)
#define RT_RESULT_i(value) rt_unbox_result(FRAME, value, RT_SITE_INT).i
#define RT_RESULT_f(value) rt_unbox_result(FRAME, value, RT_SITE_FLOAT).f
#define RT_RESULT_b(value) rt_unbox_result(FRAME, value, RT_SITE_BOOL).b

RT_INLINE bool rt_still_holds(RtFrame *frame) {
  return RT_LIKELY(!frame->stale) || !rt_must_leave(frame, 0);
}

RT_COLD void rt_poll(RtFrame *frame);

/* Catching */

typedef struct RtCatcher {
  struct mrb_jmpbuf jump;
  struct mrb_jmpbuf *outer;
  ptrdiff_t callinfo;
  int arena;
} RtCatcher;

RT_INLINE void rt_catcher_push(RtCatcher *catcher) {
  mrb_state *mrb = rt_vm;
  catcher->outer = mrb->jmp;
  catcher->callinfo = mrb->c->ci - mrb->c->cibase;
  catcher->arena = mrb->gc.arena_idx;
  mrb->jmp = &catcher->jump;
}

/* After a longjmp: the landing of the frame's call. If it has none, throws further. */
uint32_t rt_catch(RtCatcher *catcher, RtFrame *frame);

#define RT_BODY static __attribute__((noinline))
#define RT_CATCH(landing)                                                                          \
  RtCatcher catcher;                                                                               \
  volatile uint32_t landing = 0;                                                                   \
  FRAME->site = RT_SITE_GONE;                                                                      \
  rt_catcher_push(&catcher);                                                                       \
  if (MRB_SETJMP(catcher.jump.impl)) (landing) = rt_catch(&catcher, FRAME)
#define RT_END_CATCH() (rt_vm->jmp = catcher.outer)

RT_INLINE mrb_value rt_take_exception(void) {
  mrb_value exception = rt_box_object(rt_vm->exc);
  rt_vm->exc = NULL;
  return exception;
}

#endif
