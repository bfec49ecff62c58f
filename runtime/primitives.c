#include "primitives.h"

struct RClass *rt_class_of_immediate(mrb_value value) {
  return mrb_class(rt_vm, value);
}

/* A module is in an ancestry as a class that stands for it, with its method table. */
bool rt_inherits(const struct RClass *klass, const struct RClass *ancestor) {
  if (ancestor->tt != MRB_TT_MODULE) {
    while (klass && klass != ancestor)
      klass = klass->super;
    return klass != NULL;
  }
  struct RClass *origin = (struct RClass *)ancestor;
  MRB_CLASS_ORIGIN(origin);
  while (klass && klass != origin && klass->mt != origin->mt)
    klass = klass->super;
  return klass != NULL;
}

static bool is_other_number(mrb_value value) {
  return !mrb_immediate_p(value) &&
         (mrb_type(value) == MRB_TT_RATIONAL || mrb_type(value) == MRB_TT_COMPLEX ||
          rt_object(value)->c == rt_vm->integer_class);
}

bool rt_int_is_object(mrb_int x, mrb_value other, bool *result) {
  *result =
      rt_is_int(other) ? x == rt_int(other) : rt_is_float(other) && (double)x == rt_float(other);
  return rt_is_int(other) || !is_other_number(other);
}

bool rt_float_is(double x, mrb_value other, bool *result) {
  *result = rt_is_float(other) ? rt_float_equal(x, rt_float(other))
                               : rt_is_int(other) && x == (double)rt_int(other);
  return rt_is_int(other) || !is_other_number(other);
}

mrb_value rt_array_spread(mrb_value array, mrb_int position) {
  RtQuiet quiet = rt_quiet_begin();
  const mrb_value *items = RARRAY_PTR(array);
  mrb_value spread = mrb_ary_new_from_values(rt_vm, position, items);
  mrb_ary_concat(rt_vm, spread, items[position]);
  for (mrb_int i = position + 1; i < RARRAY_LEN(array); i++)
    mrb_ary_push(rt_vm, spread, items[i]);
  rt_quiet_end(quiet);
  return spread;
}

bool rt_has_keyword(mrb_value keywords, mrb_value name) {
  return mrb_hash_p(keywords) && mrb_hash_key_p(rt_vm, keywords, name);
}

bool rt_take_keyword(mrb_value keywords, mrb_value name, mrb_value *result) {
  if (!rt_has_keyword(keywords, name) || rt_frozen(rt_object(keywords))) return false;
  *result = mrb_hash_delete_key(rt_vm, keywords, name);
  return true;
}

static struct RClass *cvar_scope(mrb_value proc) {
  for (const struct RProc *scope = mrb_proc_ptr(proc); scope; scope = scope->upper) {
    struct RClass *klass = MRB_PROC_TARGET_CLASS(scope);
    if (klass && klass->tt != MRB_TT_SCLASS) return klass;
  }
  return NULL;
}

bool rt_cvar_get(mrb_value proc, mrb_sym name, mrb_value *result) {
  struct RClass *klass = cvar_scope(proc);
  if (!klass || !mrb_cv_defined(rt_vm, rt_box_object(klass), name)) return false;
  *result = mrb_cv_get(rt_vm, rt_box_object(klass), name);
  return true;
}

bool rt_cvar_set(mrb_value proc, mrb_sym name, mrb_value value) {
  struct RClass *klass = cvar_scope(proc);
  for (const struct RClass *ancestor = klass; ancestor; ancestor = ancestor->super)
    if (rt_frozen((const struct RBasic *)ancestor)) return false;
  if (!klass) return false;
  RtQuiet quiet = rt_quiet_begin();
  mrb_mod_cv_set(rt_vm, klass, name, value);
  rt_quiet_end(quiet);
  return true;
}
