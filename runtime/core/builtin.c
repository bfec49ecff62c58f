#include "core/builtin.h"

#include <mruby/array.h>
#include <mruby/variable.h>

static const struct {
  const char *klass, *name;
} SOURCES[RT_BUILTIN_COUNT] = {
    [RT_OBJECT_EQUAL] = {"Object", "=="},
    [RT_OBJECT_EQL] = {"Object", "eql?"},
    [RT_OBJECT_HASH] = {"Object", "hash"},
    [RT_INTEGER_EQUAL] = {"Integer", "=="},
    [RT_FLOAT_EQUAL] = {"Float", "=="},
    [RT_STRING_EQUAL] = {"String", "=="},
    [RT_SYMBOL_EQUAL] = {"Symbol", "=="},
    [RT_SYMBOL_COMPARE] = {"Symbol", "<=>"},
    [RT_ARRAY_COPY] = {"Array", "initialize_copy"},
    [RT_STRING_COPY] = {"String", "initialize_copy"},
    [RT_HASH_COPY] = {"Hash", "initialize_copy"},
    [RT_STRUCT_HASH] = {"Struct", "hash"},
    [RT_STRUCT_EQL] = {"Struct", "eql?"},
    [RT_STRUCT_EACH] = {"Struct", "each"},
    [RT_STRUCT_INDEX] = {"Struct", "[]"},
    [RT_STRUCT_CLASS] = {"Struct", "class"},
    [RT_STRUCT_UPDATE_HASH] = {"Struct", "__update_hash"},
    [RT_FIRST_FOR_TUPLES] = {"Array", "hash"},
    {"Array", "eql?"},
    {"Array", "each"},
    {"Array", "length"},
    {"Array", "size"},
    {"Array", "__ary_eq"},
    {"Array", "__update_hash"},
    {"Array", "__method_recursive?"},
    {"Integer", "hash"},
    {"Integer", "eql?"},
    {"Symbol", "hash"},
    {"Symbol", "eql?"},
    {"String", "hash"},
    {"String", "eql?"},
    {"Proc", "call"},
    {"Range", "hash"},
    {"Range", "eql?"},
    {"Range", "first"},
    {"Range", "last"},
    {"Range", "begin"},
    {"Range", "end"},
    {"Range", "exclude_end?"},
    {"Integer", "^"},
    {"Integer", "nil?"},
    {"Array", "empty?"},
};

static struct {
  struct RClass *klass;
  mrb_sym name;
  uintptr_t code;
} booted[RT_BUILTIN_COUNT];

/* The address of a method's C function or irep, or 0 if there is no method. */
static uintptr_t find_code(struct RClass *klass, mrb_sym name) {
  mrb_method_t method = mrb_method_search_vm(rt_vm, &klass, name);
  if (MRB_METHOD_UNDEF_P(method)) return 0;
  if (MRB_METHOD_FUNC_P(method)) return (uintptr_t)MRB_METHOD_FUNC(method);
  const struct RProc *proc = MRB_METHOD_PROC(method);
  return MRB_PROC_CFUNC_P(proc) ? (uintptr_t)proc->body.func : (uintptr_t)proc->body.irep;
}

void rt_builtins_record(void) {
  for (int i = 0; i < RT_BUILTIN_COUNT; i++) {
    booted[i].name = mrb_intern_check_cstr(rt_vm, SOURCES[i].name);
    if (!mrb_class_defined(rt_vm, SOURCES[i].klass)) continue;
    booted[i].klass = mrb_class_get(rt_vm, SOURCES[i].klass);
    booted[i].code = find_code(booted[i].klass, booted[i].name);
  }
  rt_builtins_forget();
}

static enum { UNDECIDED, BUILTIN, REPLACED } tuple_methods;

bool rt_tuples_are_builtin(void) {
  if (RT_LIKELY(tuple_methods != UNDECIDED)) return tuple_methods == BUILTIN;
  tuple_methods = BUILTIN;
  for (int i = RT_FIRST_FOR_TUPLES; i < RT_BUILTIN_COUNT; i++)
    if (find_code(booted[i].klass, booted[i].name) != booted[i].code) tuple_methods = REPLACED;
  return tuple_methods == BUILTIN;
}

/* The Struct class that was asked about last. */
static struct {
  struct RClass *klass;
  mrb_int length;
} last_struct;

static mrb_int count_distinct_members(struct RClass *klass) {
  mrb_sym key = mrb_intern_check_cstr(rt_vm, "__members__");
  mrb_value members = RT_NIL;
  for (; klass && !mrb_array_p(members); klass = klass->super)
    if (klass->tt == MRB_TT_CLASS) members = mrb_obj_iv_get(rt_vm, (struct RObject *)klass, key);
  if (!mrb_array_p(members)) return -1;
  for (mrb_int i = 0; i < RARRAY_LEN(members); i++)
    for (mrb_int earlier = 0; earlier < i; earlier++)
      if (rt_same(RARRAY_PTR(members)[i], RARRAY_PTR(members)[earlier])) return -1;
  return RARRAY_LEN(members);
}

mrb_int rt_builtin_struct_length(struct RClass *klass) {
  if (RT_LIKELY(klass == last_struct.klass)) return last_struct.length;
  if (klass->tt != MRB_TT_CLASS) return -1;
  mrb_method_t members = mrb_method_search_vm(rt_vm, &(struct RClass *){klass->c},
                                              mrb_intern_check_cstr(rt_vm, "members"));
  bool is_builtin = !MRB_METHOD_UNDEF_P(members) && MRB_METHOD_FUNC_P(members);
  for (int i = RT_STRUCT_HASH; i < RT_FIRST_FOR_TUPLES; i++)
    is_builtin = is_builtin && rt_has_builtin(klass, (RtBuiltin)i);
  last_struct.klass = klass;
  last_struct.length = is_builtin ? count_distinct_members(klass) : -1;
  return last_struct.length;
}

bool rt_has_builtin_identity(struct RClass *klass) {
  return rt_has_builtin(klass, RT_OBJECT_EQL) && rt_has_builtin(klass, RT_OBJECT_HASH);
}

void rt_builtins_forget(void) {
  last_struct.klass = NULL;
  tuple_methods = UNDECIDED;
}

bool rt_has_builtin(struct RClass *klass, RtBuiltin builtin) {
  return booted[builtin].code && find_code(klass, booted[builtin].name) == booted[builtin].code;
}
