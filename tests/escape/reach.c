#include "reach.h"

#include <mruby/array.h>
#include <mruby/class.h>
#include <mruby/hash.h>
#include <mruby/proc.h>
#include <mruby/range.h>
#include <mruby/variable.h>

static void add(Reach *reach, mrb_value value) {
  if (mrb_immediate_p(value) || map_get(&reach->found, (uintptr_t)mrb_ptr(value))) return;
  map_put(&reach->arena, &reach->found, (uintptr_t)mrb_ptr(value), reach);
  VEC_PUSH(&reach->arena, reach->pending, value);
}

static void add_all(Reach *reach, const mrb_value *values, mrb_int count) {
  for (mrb_int i = 0; values && i < count; i++)
    add(reach, values[i]);
}

static int add_variable(mrb_state *mrb, mrb_sym name, mrb_value value, void *reach) {
  (void)mrb, (void)name;
  add(reach, value);
  return 0;
}

static int add_pair(mrb_state *mrb, mrb_value key, mrb_value value, void *reach) {
  (void)mrb;
  add(reach, key);
  add(reach, value);
  return 0;
}

static int add_method(mrb_state *mrb, mrb_sym name, mrb_method_t method, void *reach) {
  (void)mrb, (void)name;
  if (!MRB_METHOD_UNDEF_P(method) && MRB_METHOD_PROC_P(method))
    add(reach, mrb_obj_value(MRB_METHOD_PROC(method)));
  return 0;
}

static void add_captured(Reach *reach, const struct RProc *proc) {
  const struct REnv *env = MRB_PROC_ENV(proc);
  if (!env) return;
  const Irep *irep = map_get(reach->ireps, (uintptr_t)proc->body.irep);
  add_all(reach, env->stack, irep ? 1 : MRB_ENV_LEN(env));
  if (!irep) return;
  VEC_EACH (upvar, outline_of(reach->outlines, irep)->upvars) {
    const struct RProc *inner = proc;
    for (uint32_t level = 1; inner && level < upvar->level; level++)
      inner = inner->upper;
    env = inner ? MRB_PROC_ENV(inner) : NULL;
    if (env && upvar->reg < MRB_ENV_LEN(env)) add(reach, env->stack[upvar->reg]);
  }
}

static void add_frames(Reach *reach, const struct mrb_context *context) {
  if (!context || context->status == MRB_FIBER_TERMINATED) return;
  for (const mrb_callinfo *ci = context->cibase; ci && ci <= context->ci; ci++) {
    if (!ci->proc || MRB_PROC_CFUNC_P(ci->proc)) continue;
    add(reach, mrb_obj_value((void *)ci->proc));
    add_all(reach, ci->stack, ci->proc->body.irep->nlocals);
  }
}

static void add_ends(Reach *reach, const struct RRange *range) {
  if (!range->flags) return; /* it has not been initialized */
  add(reach, RANGE_BEG(range));
  add(reach, RANGE_END(range));
}

static void add_contents(Reach *reach, mrb_value value) {
  mrb_state *mrb = reach->mrb;
  if (mrb_basic_ptr(value)->c) add(reach, mrb_obj_value(mrb_basic_ptr(value)->c));
  mrb_iv_foreach(mrb, value, add_variable, reach);
  switch (mrb_type(value)) {
  case MRB_TT_ARRAY:
  case MRB_TT_STRUCT: add_all(reach, RARRAY_PTR(value), RARRAY_LEN(value)); break;
  case MRB_TT_HASH: mrb_hash_foreach(mrb, mrb_hash_ptr(value), add_pair, reach); break;
  case MRB_TT_RANGE: add_ends(reach, mrb_ptr(value)); break;
  case MRB_TT_PROC: add_captured(reach, mrb_proc_ptr(value)); break;
  case MRB_TT_FIBER: add_frames(reach, ((struct RFiber *)mrb_ptr(value))->cxt); break;
  case MRB_TT_CLASS:
  case MRB_TT_MODULE:
  case MRB_TT_SCLASS: mrb_mt_foreach(mrb, mrb_class_ptr(value), add_method, reach); break;
  default: break;
  }
}

/* mruby keeps the objects that C code has registered in a global without a `$`. */
static int add_global(mrb_state *mrb, mrb_sym name, mrb_value value, void *reach) {
  return *mrb_sym_name(mrb, name) == '$' ? add_variable(mrb, name, value, reach) : 0;
}

void reach_search(Reach *reach, mrb_value extra) {
  mrb_state *mrb = reach->mrb;
  struct RObject globals = {.tt = MRB_TT_OBJECT, .iv = mrb->globals};
  mrb_iv_foreach(mrb, mrb_obj_value(&globals), add_global, reach);
  add(reach, extra);
  add(reach, mrb_top_self(mrb));
  add(reach, mrb_obj_value(mrb->object_class));
  for (const struct mrb_context *context = mrb->c; context; context = context->prev)
    add_frames(reach, context);
  while (reach->pending.count)
    add_contents(reach, reach->pending.items[--reach->pending.count]);
}
