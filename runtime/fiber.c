/* Fiber#resume, Fiber#transfer and Fiber.yield, as ordinary calls that return later.
 *
 * The stock gem still creates each fiber's context, and reads its status. When a fiber first runs,
 * the bottom register of its VM stack is given an anchor: a hidden object that owns the native
 * side. So native roots are marked just when the fiber is reachable, and die with it. */
#include "collector.h"
#include "fiber_stack.h"
#include "native_stack.h"

#include <mruby/error.h>
#include <mruby/throw.h>

enum {
  FIRST_ARENA_CAPACITY = 16,
  /* The interpreter "shrinks" an arena that is under a quarter full to 100 entries. */
  ARENA_BALLAST = FIRST_ARENA_CAPACITY / 4,
  PACKED_ARGUMENTS = 15, /* a callinfo's count when they are in an Array */
};

/* What is swapped in the VM and the runtime, apart from the context. Stale while running. */
typedef struct NativeFiber {
  RtCoroutine coroutine;
  RtStack stack;
  struct mrb_jmpbuf *handler;
  struct RBasic **arena;
  int arena_count, arena_capacity;
  const struct RProc *body;
} NativeFiber;

/* What a switch carries. */
typedef struct Message {
  mrb_value value; /* nil, the only argument, or an Array of them */
  mrb_int count;   /* of arguments, or RAISED if `value` is an exception to pass on */
} Message;

enum { RAISED = -1 };

static NativeFiber root_fiber;
static NativeFiber *running = &root_fiber;
static Message in_transit;

static void mark_fiber(void *data) {
  const NativeFiber *fiber = data;
  mrb_gc_mark(rt_vm, (struct RBasic *)fiber->body);
  if (fiber == running) return;
  for (int index = 0; index < fiber->arena_count; index++)
    mrb_gc_mark(rt_vm, fiber->arena[index]);
  if (fiber->stack.top) rt_mark_frames(fiber->stack.top, rt_coroutine_inspect(&fiber->coroutine));
}

void rt_fibers_mark(void) {
  mark_fiber(&root_fiber);
}

static void free_fiber(mrb_state *mrb, void *data) {
  NativeFiber *fiber = data;
  /* A VM that is closed from inside a fiber frees the running arena itself. */
  if (!fiber || fiber == running) return;
  rt_coroutine_close(&fiber->coroutine);
  mrb_free(mrb, (void *)fiber->arena);
  mrb_free(mrb, fiber);
}

static const RtMarkedDataType anchor_type = {{RT_MARKED_DATA, free_fiber}, mark_fiber};

RT_INLINE struct RData *anchor_of(const struct mrb_context *context) {
  return RDATA(context->stbase[0]);
}

RT_INLINE NativeFiber *native_side(const struct mrb_context *context) {
  return context == rt_vm->root_c ? &root_fiber : anchor_of(context)->data;
}

RT_INLINE void save_state(NativeFiber *fiber) {
  fiber->stack = rt_stack;
  fiber->handler = rt_vm->jmp;
  fiber->arena = rt_vm->gc.arena;
  fiber->arena_count = rt_vm->gc.arena_idx;
  fiber->arena_capacity = rt_vm->gc.arena_capa;
}

RT_INLINE void make_current(struct mrb_context *context) {
  running = native_side(context);
  context->status = MRB_FIBER_RUNNING;
  rt_vm->c = context;
  rt_stack = running->stack;
  rt_vm->jmp = running->handler;
  rt_vm->gc.arena = running->arena;
  rt_vm->gc.arena_idx = running->arena_count;
  rt_vm->gc.arena_capa = running->arena_capacity;
}

static mrb_value call_body(mrb_state *mrb, void *data) {
  (void)data;
  Message start = in_transit;
  mrb_gc_protect(mrb, start.value);
  const mrb_value *arguments = start.count > 1 ? RARRAY_PTR(start.value) : &start.value;
  return rt_run_fiber_body(running->body, start.count, arguments);
}

static void free_vm_stacks(struct mrb_context *context) {
  mrb_free(rt_vm, context->stbase);
  mrb_free(rt_vm, context->cibase);
  context->stbase = context->stend = NULL;
  context->cibase = context->ciend = context->ci = NULL;
}

__attribute__((noinline)) _Noreturn static void finish_fiber(void) {
  struct mrb_context *context = rt_vm->c;
  NativeFiber *finished = running;
  save_state(finished);
  make_current(context->prev ? context->prev : rt_vm->root_c);
  context->status = MRB_FIBER_TERMINATED;
  context->prev = NULL;
  anchor_of(context)->data = NULL;
  free_vm_stacks(context);
  free_fiber(rt_vm, finished);
  rt_coroutine_leave(&running->coroutine);
}

static void run_fiber(void) {
  mrb_bool raised = false;
  mrb_value result = mrb_protect_error(rt_vm, call_body, NULL, &raised);
  in_transit = (Message){result, raised ? RAISED : 1};
  finish_fiber();
}

/* The stock gem left callinfos for running the body in place. It is called from above instead. */
static void anchor_fiber(struct mrb_context *context, NativeFiber *fiber) {
  fiber->body = context->cibase->proc;
  context->stbase[0] = rt_marked_data_new(&anchor_type, fiber);
  context->ci = context->cibase;
  *context->ci =
      (mrb_callinfo){.stack = context->stbase + 1, .u.target_class = rt_vm->object_class};
}

__attribute__((noinline)) static void open_fiber(struct mrb_context *context) {
  NativeFiber *fiber = rt_pool_alloc(sizeof *fiber);
  *fiber = (NativeFiber){.arena_count = ARENA_BALLAST, .arena_capacity = FIRST_ARENA_CAPACITY};
  if (!rt_coroutine_open(&fiber->coroutine, run_fiber)) rt_out_of_memory();
  fiber->arena = (struct RBasic **)rt_pool_alloc(FIRST_ARENA_CAPACITY * sizeof(struct RBasic *));
  memset((void *)fiber->arena, 0, ARENA_BALLAST * sizeof(struct RBasic *));
  fiber->stack = (RtStack){.limit = rt_coroutine_limit(&fiber->coroutine), .epoch = rt_stack.epoch};
  anchor_fiber(context, fiber);
}

/* Never collects. */
RT_INLINE mrb_value pack(mrb_int count, const mrb_value *arguments) {
  if (count <= 1) return count == 1 ? arguments[0] : mrb_nil_value();
  RtQuiet quiet = rt_quiet_begin();
  mrb_value array = mrb_ary_new_from_values(rt_vm, count, arguments);
  rt_quiet_end(quiet);
  return array;
}

static mrb_value receive(void) {
  Message message = in_transit;
  rt_frames_resumed();
  if (RT_LIKELY(message.count != RAISED)) return message.value;
  /* Not mrb_exc_raise: the exception was raised once, in the fiber, and has its backtrace. */
  rt_vm->exc = mrb_obj_ptr(message.value);
  MRB_THROW(rt_vm->jmp);
}

/* Suspends the running fiber with `status`. Returns what it is later woken with. */
RT_INLINE mrb_value switch_to(struct mrb_context *target, enum mrb_fiber_state status,
                              mrb_int count, const mrb_value *arguments) {
  struct mrb_context *context = rt_vm->c;
  NativeFiber *suspended = running;
  in_transit = (Message){pack(count, arguments), count};
  if (RT_UNLIKELY(target->status == MRB_FIBER_CREATED)) open_fiber(target);
  if (suspended != &root_fiber) {
    /* Its stacks were roots, and were written without barriers. */
    rt_remember_if_old((RtSlot *)context->fib);
    rt_remember_if_old((RtSlot *)anchor_of(context));
  }
  context->status = status;
  save_state(suspended);
  make_current(target);
  return rt_coroutine_switch(&suspended->coroutine, &running->coroutine, receive);
}

/* Each of these gives the message of the FiberError that the stock gem raises, or NULL. */

RT_INLINE const char *refusal_to_wake(const struct mrb_context *target) {
  switch (target->status) {
  case MRB_FIBER_RUNNING:
  case MRB_FIBER_RESUMED: return "double resume";
  case MRB_FIBER_TERMINATED: return "resuming dead fiber";
  default: return NULL;
  }
}

RT_INLINE const char *refusal_to_resume(const struct mrb_context *target) {
  if (!target) return "uninitialized Fiber";
  if (RT_MRUBY_4 && target == rt_vm->c) return "attempt to resume the current fiber";
  if (target->status == MRB_FIBER_TRANSFERRED) return "resuming transferred fiber";
  if (target == rt_vm->c && target->status == MRB_FIBER_CREATED) return "double resume (current)";
  return refusal_to_wake(target);
}

static const char *refusal_to_transfer(const struct mrb_context *target) {
  if (!target) return "uninitialized Fiber";
  if (RT_MRUBY_4 && target->status == MRB_FIBER_RESUMED)
    return "attempt to transfer to a resuming fiber";
  return target == rt_vm->root_c || target == rt_vm->c ? NULL : refusal_to_wake(target);
}

RT_INLINE const char *refusal_to_yield(void) {
  const struct mrb_context *resumer = rt_vm->c->prev;
  if (!RT_MRUBY_4) return resumer ? NULL : "can't yield from root fiber";
  if (resumer && resumer->status != MRB_FIBER_TRANSFERRED) return NULL;
  return "attempt to yield on a not resumed fiber";
}

static void raise_if_refused(mrb_state *mrb, const char *refusal) {
  if (refusal) mrb_raise(mrb, E_FIBER_ERROR, refusal);
}

RT_INLINE struct mrb_context *context_of(mrb_value fiber) {
  return ((struct RFiber *)mrb_ptr(fiber))->cxt;
}

mrb_value rt_fiber_resume(mrb_value fiber, mrb_int count, const mrb_value *arguments) {
  struct mrb_context *target = context_of(fiber);
  if (RT_UNLIKELY(refusal_to_resume(target))) return mrb_undef_value();
  target->prev = rt_vm->c;
  return switch_to(target, MRB_FIBER_RESUMED, count, arguments);
}

mrb_value rt_fiber_yield(mrb_int count, const mrb_value *arguments) {
  if (RT_UNLIKELY(refusal_to_yield())) return mrb_undef_value();
  struct mrb_context *resumer = rt_vm->c->prev;
  rt_vm->c->prev = NULL;
  return switch_to(resumer, MRB_FIBER_SUSPENDED, count, arguments);
}

RT_WRAP(mrb_value, mrb_fiber_resume,
        (mrb_state * mrb, mrb_value fiber, mrb_int count, const mrb_value *arguments)) {
  raise_if_refused(mrb, refusal_to_resume(context_of(fiber)));
  return rt_fiber_resume(fiber, count, arguments);
}

RT_WRAP(mrb_value, mrb_fiber_yield, (mrb_state * mrb, mrb_int count, const mrb_value *arguments)) {
  raise_if_refused(mrb, refusal_to_yield());
  return rt_fiber_yield(count, arguments);
}

typedef struct Arguments {
  const mrb_value *values;
  mrb_int count;
} Arguments;

/* They lie on the VM stack. */
static Arguments method_arguments(mrb_state *mrb) {
  const mrb_callinfo *call = mrb->c->ci;
  if (call->n < PACKED_ARGUMENTS && call->nk == 0) return (Arguments){call->stack + 1, call->n};
  Arguments arguments;
  mrb_get_args(mrb, "*!", &arguments.values, &arguments.count);
  return arguments;
}

static mrb_value method_resume(mrb_state *mrb, mrb_value self) {
  Arguments arguments = method_arguments(mrb);
  return mrb_fiber_resume(mrb, self, arguments.count, arguments.values);
}

static mrb_value method_yield(mrb_state *mrb, mrb_value self) {
  (void)self;
  Arguments arguments = method_arguments(mrb);
  return mrb_fiber_yield(mrb, arguments.count, arguments.values);
}

static mrb_value method_transfer(mrb_state *mrb, mrb_value self) {
  struct mrb_context *target = context_of(self);
  raise_if_refused(mrb, refusal_to_transfer(target));
  Arguments arguments = method_arguments(mrb);
  if (target == mrb->c) {
    target->status = MRB_FIBER_RUNNING;
    return pack(arguments.count, arguments.values);
  }
  /* 3.x lets a fiber that was transferred to yield to the root; 4.0 lets it yield to none. */
  if (target != mrb->root_c && RT_MRUBY_4) target->prev = NULL;
  if (target != mrb->root_c && !RT_MRUBY_4 && !target->prev) target->prev = mrb->root_c;
  return switch_to(target, MRB_FIBER_TRANSFERRED, arguments.count, arguments.values);
}

#if RT_MRUBY_4
static mrb_func_t stock_to_s;

/* The stock method looks for the body in the bottom callinfo. */
static mrb_value method_to_s(mrb_state *mrb, mrb_value self) {
  const struct mrb_context *context = context_of(self);
  if (!context || context == mrb->root_c || !context->cibase || context->cibase->proc)
    return stock_to_s(mrb, self);
  context->cibase->proc = native_side(context)->body;
  mrb_value text = stock_to_s(mrb, self);
  context->cibase->proc = NULL;
  return text;
}

static void replace_to_s(struct RClass *fiber_class) {
  mrb_method_t stock = mrb_method_search(rt_vm, fiber_class, mrb_intern_lit(rt_vm, "to_s"));
  stock_to_s = MRB_METHOD_CFUNC(stock);
  mrb_define_method(rt_vm, fiber_class, "to_s", method_to_s, MRB_ARGS_NONE());
  mrb_define_alias(rt_vm, fiber_class, "inspect", "to_s");
}
#endif

void rt_fibers_install(void) {
  mrb_sym name = mrb_intern_check_cstr(rt_vm, "Fiber");
  if (!name || !mrb_class_defined_id(rt_vm, name)) return;
  struct RClass *fiber_class = mrb_class_get_id(rt_vm, name);
  mrb_define_method(rt_vm, fiber_class, "resume", method_resume, MRB_ARGS_ANY());
  mrb_define_method(rt_vm, fiber_class, "transfer", method_transfer, MRB_ARGS_ANY());
  mrb_define_class_method(rt_vm, fiber_class, "yield", method_yield, MRB_ARGS_ANY());
#if RT_MRUBY_4
  replace_to_s(fiber_class);
#endif
}
