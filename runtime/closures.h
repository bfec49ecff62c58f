/* Closures made by compiled code. They are the interpreter's own: a Proc of the block's irep, over
 * an env that is on the heap from the start. Nothing here collects.
 *
 * An identity names the method that a frame belongs to. It is a link's number plus one, 0 for the
 * unit's origin, or the Proc of a block. */
#ifndef BC2C_RUNTIME_CLOSURES_H
#define BC2C_RUNTIME_CLOSURES_H

#include "frame.h"
#include "heap.h"

/* With `is_inner`, as the blocks inside that frame see it. */
RtMethod rt_identify(const RtFrame *frame, mrb_value identity, bool is_inner);

mrb_value rt_env_new(const RtFrame *frame, mrb_value identity, mrb_int size,
                     mrb_int block_register);
/* The env of the interpreter's frame that a segment runs in. */
mrb_value rt_env_of_body(const RtFrame *frame);
mrb_value rt_body_register(const RtFrame *frame, mrb_int reg);

RT_INLINE struct REnv *rt_env(mrb_value env) {
  return (struct REnv *)mrb_ptr(env);
}

RT_INLINE mrb_value rt_env_of_proc(mrb_value proc, mrb_int levels) {
  const struct RProc *inner = mrb_proc_ptr(proc);
  while (levels--)
    inner = inner->upper;
  return rt_box_object(inner->e.env);
}

RT_INLINE mrb_value rt_env_get(mrb_value env, mrb_int reg) {
  return rt_env(env)->stack[reg];
}

RT_INLINE void rt_env_set(mrb_value env, mrb_int reg, mrb_value value) {
  rt_env(env)->stack[reg] = value;
  rt_write_barrier(rt_object(env), value);
}

RT_INLINE mrb_value rt_proc_of(const RtFrame *frame, mrb_value identity) {
  if (!mrb_fixnum_p(identity)) return identity;
  mrb_int link = mrb_fixnum(identity);
  return rt_box_object(link ? rt_links[link - 1].method.proc
                            : ((const RtOrigin *)frame->caller)->method.proc);
}

RT_INLINE mrb_value rt_proc_new(const mrb_irep *irep, mrb_value env, mrb_value upper,
                                bool is_lambda) {
  uint64_t flags = RT_HEADER_FLAGS(MRB_PROC_ENVSET | (is_lambda ? MRB_PROC_STRICT : 0));
  struct RProc *proc = (struct RProc *)rt_allocate_slot(MRB_TT_PROC | flags, rt_vm->proc_class);
  proc->body.irep = irep;
  proc->upper = mrb_proc_ptr(upper);
  proc->e.env = rt_env(env);
  return rt_box_object(proc);
}

RT_INLINE bool rt_proc_is_lambda(mrb_value proc) {
  return MRB_PROC_STRICT_P(mrb_proc_ptr(proc));
}

RT_INLINE bool rt_proc_is(mrb_value proc, const mrb_irep *irep, bool is_lambda) {
  return mrb_proc_ptr(proc)->body.irep == irep && rt_proc_is_lambda(proc) == is_lambda;
}

/* Whether define_method has made a method of none of these Procs. */
RT_INLINE bool rt_proc_is_lexical(mrb_value proc, mrb_int levels) {
  const struct RProc *inner = mrb_proc_ptr(proc);
  for (; levels && !MRB_PROC_SCOPE_P(inner); levels--)
    inner = inner->upper;
  return levels == 0;
}

#endif
