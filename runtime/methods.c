/* Reading mruby's method tables, across its versions. */
#include "internal.h"

static mrb_func_t attribute_functions[2]; /* of readers, and of writers */

RtFound rt_resolve_alias(RtFound found) {
#ifdef MRB_PROC_ALIAS_P
  if (MRB_PROC_ALIAS_P(found.method.proc)) {
    found.method.name = found.method.proc->body.mid;
    found.method.proc = found.method.proc->upper;
  }
#endif
  return found;
}

RtFound rt_find_method(struct RClass *klass, mrb_sym name) {
  RtFound found = {.method = {.owner = klass, .name = name}};
  found.entry = mrb_method_search_vm(rt_vm, &found.method.owner, name);
  if (MRB_METHOD_UNDEF_P(found.entry) || !MRB_METHOD_PROC_P(found.entry)) return found;
  found.method.proc = MRB_METHOD_PROC(found.entry);
  return rt_resolve_alias(found);
}

static RtFound find_booted(const char *owner, const char *name) {
  mrb_state *mrb = rt_vm;
  mrb_value klass =
      mrb_obj_iv_get(mrb, (struct RObject *)mrb->object_class, mrb_intern_check_cstr(mrb, owner));
  mrb_sym symbol = mrb_intern_check_cstr(mrb, name);
  return symbol && rt_is_module(klass) ? rt_find_method(mrb_class_ptr(klass), symbol)
                                       : (RtFound){0};
}

mrb_func_t rt_find_function(const char *owner, const char *name) {
  mrb_method_t entry = find_booted(owner, name).entry;
  return !MRB_METHOD_UNDEF_P(entry) && MRB_METHOD_CFUNC_P(entry) ? MRB_METHOD_CFUNC(entry) : NULL;
}

bool rt_is_public(mrb_method_t entry) {
#if MRUBY_RELEASE_NO >= 30400
  return MRB_METHOD_VISIBILITY(entry) == MRB_METHOD_PUBLIC_FL;
#else
  (void)entry;
  return true;
#endif
}

const mrb_irep *rt_irep_of(const struct RProc *proc) {
  return proc && !MRB_PROC_CFUNC_P(proc) ? proc->body.irep : NULL;
}

mrb_value rt_accessor_subject(const struct RProc *proc) {
  const struct REnv *env = proc && MRB_PROC_CFUNC_P(proc) ? MRB_PROC_ENV(proc) : NULL;
  return env && MRB_ENV_LEN(env) == 1 ? env->stack[0] : RT_NIL;
}

mrb_sym rt_attribute_of(const struct RProc *proc, bool is_writer) {
  mrb_value subject = rt_accessor_subject(proc);
  return mrb_symbol_p(subject) && proc->body.func == attribute_functions[is_writer]
             ? mrb_symbol(subject)
             : 0;
}

void rt_methods_start(void) {
  attribute_functions[0] = rt_find_function("StopIteration", "result");
  attribute_functions[1] = rt_find_function("StopIteration", "result=");
}
