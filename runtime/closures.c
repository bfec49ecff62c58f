#include "closures.h"

#include "internal.h"

static RtMethod method_of_block(const RtFrame *frame, const struct RProc *proc) {
  const RtOrigin *origin = (const RtOrigin *)frame->caller;
  if (origin->frame.site == RT_SITE_ORIGIN && origin->method.proc == proc) return origin->method;
  return (RtMethod){proc, proc->e.env->c, proc->e.env->mid};
}

RtMethod rt_identify(const RtFrame *frame, mrb_value identity, bool is_inner) {
  RtMethod method = !mrb_fixnum_p(identity) ? method_of_block(frame, mrb_proc_ptr(identity))
                    : mrb_fixnum(identity)  ? rt_links[mrb_fixnum(identity) - 1].method
                                            : ((const RtOrigin *)frame->caller)->method;
  /* As the VM does it: an env without a context hands its name on, which is how aliases work. */
  const struct REnv *outer = MRB_PROC_ENV(method.proc);
  if (is_inner && outer && !outer->cxt) method.name = outer->mid;
  return method;
}

mrb_value rt_env_new(const RtFrame *frame, mrb_value identity, mrb_int size,
                     mrb_int block_register) {
  RtMethod method = rt_identify(frame, identity, true);
  struct REnv *env = (struct REnv *)rt_allocate(MRB_TT_ENV, method.owner);
  env->stack = rt_pool_alloc((size_t)size * sizeof(mrb_value));
  for (mrb_int reg = 0; reg < size; reg++)
    env->stack[reg] = RT_NIL;
  env->cxt = rt_vm->c;
  env->mid = method.name;
  MRB_ENV_SET_LEN(env, size);
  MRB_ENV_SET_BIDX(env, block_register);
  MRB_ENV_CLOSE(env);
  return rt_box_object(env);
}

static mrb_callinfo *body_callinfo(const RtFrame *frame) {
  return rt_vm->c->cibase + ((const RtOrigin *)frame->caller)->callinfo;
}

/* Has the VM make the env, as it does for the body's first closure. */
mrb_value rt_env_of_body(const RtFrame *frame) {
  struct mrb_context *context = rt_vm->c;
  mrb_callinfo *top = context->ci;
  RtQuiet quiet = rt_quiet_begin();
  context->ci = body_callinfo(frame);
  const struct RProc *closure = mrb_closure_new(rt_vm, NULL);
  context->ci = top;
  rt_quiet_end(quiet);
  return rt_box_object(closure->e.env);
}

mrb_value rt_body_register(const RtFrame *frame, mrb_int reg) {
  return body_callinfo(frame)->stack[reg];
}
