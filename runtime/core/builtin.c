#include "core/builtin.h"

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

void rt_builtins_forget(void) {
  tuple_methods = UNDECIDED;
}

bool rt_has_builtin(struct RClass *klass, RtBuiltin builtin) {
  return booted[builtin].code && find_code(klass, booted[builtin].name) == booted[builtin].code;
}
