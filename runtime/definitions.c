/* Noticing every change to a method table, an ancestry or a constant.
 *
 * The VM's instructions make them through functions that can be wrapped. C methods such as
 * define_method make them inside class.c, so those methods are replaced with ones that report. */
#include "internal.h"

uint32_t rt_definers_running;
static bool is_watching;
static mrb_sym default_name, attached_name;
static mrb_func_t booted_default; /* of Hash */

static bool is_module_or_main(mrb_value object) {
  return rt_is_module(object) || rt_has_type(object, MRB_TT_SCLASS) ||
         rt_same(object, rt_box_object(rt_vm->top_self));
}

static void object_changed(mrb_value object) {
  if (!is_watching) return;
  if (rt_has_type(object, MRB_TT_SCLASS)) object = mrb_iv_get(rt_vm, object, attached_name);
  if (is_module_or_main(object) || mrb_immediate_p(object))
    rt_definitions_changed();
  else
    rt_singleton_changed();
}

static void method_changed(struct RClass *klass, mrb_sym name) {
  if (!is_watching) return;
  rt_name_touched(name);
  if (name == default_name && rt_inherits(rt_vm->hash_class, klass))
    rt_hash_default_is_builtin = false;
  object_changed(rt_box_object(klass));
}

RT_WRAP(void, mrb_define_method_raw,
        (mrb_state * mrb, struct RClass *klass, mrb_sym name, mrb_method_t method)) {
  RT_REAL(mrb_define_method_raw)(mrb, klass, name, method);
  if (is_watching && MRB_METHOD_PROC_P(method)) rt_note_scope(MRB_METHOD_PROC(method));
  method_changed(klass, name);
}

/* Links are checked lazily, so a change can be reported just before it is made. That matters
 * where the VM calls a hook such as `inherited` before it returns. */

RT_WRAP(void, mrb_alias_method,
        (mrb_state * mrb, struct RClass *klass, mrb_sym name, mrb_sym old)) {
  method_changed(klass, name);
  RT_REAL(mrb_alias_method)(mrb, klass, name, old);
}

RT_WRAP(void, mrb_undef_method_id, (mrb_state * mrb, struct RClass *klass, mrb_sym name)) {
  method_changed(klass, name);
  RT_REAL(mrb_undef_method_id)(mrb, klass, name);
}

static void constant_set(mrb_value holder, mrb_sym name) {
  if (!is_watching) return;
  rt_bind_classes(mrb_class_ptr(holder), name);
  rt_name_touched(name);
  rt_definitions_changed();
}

RT_WRAP(void, mrb_const_set, (mrb_state * mrb, mrb_value holder, mrb_sym name, mrb_value value)) {
  if (is_watching) rt_definitions_changed();
  RT_REAL(mrb_const_set)(mrb, holder, name, value);
  constant_set(holder, name);
}

#if !RT_MRUBY_4
RT_WRAP(void, mrb_vm_const_set, (mrb_state * mrb, mrb_sym name, mrb_value value)) {
  RT_REAL(mrb_vm_const_set)(mrb, name, value);
  struct RClass *holder = MRB_PROC_TARGET_CLASS(mrb->c->ci->proc);
  constant_set(rt_box_object(holder ? holder : mrb->object_class), name);
}
#endif

RT_WRAP(struct RClass *, mrb_vm_define_class,
        (mrb_state * mrb, mrb_value holder, mrb_value superclass, mrb_sym name)) {
  if (is_watching) rt_definitions_changed();
  struct RClass *klass = RT_REAL(mrb_vm_define_class)(mrb, holder, superclass, name);
  constant_set(holder, name);
  return klass;
}

RT_WRAP(struct RClass *, mrb_vm_define_module, (mrb_state * mrb, mrb_value holder, mrb_sym name)) {
  if (is_watching) rt_definitions_changed();
  struct RClass *module = RT_REAL(mrb_vm_define_module)(mrb, holder, name);
  constant_set(holder, name);
  return module;
}

/* Another class may get this one's address. */
RT_WRAP(void, mrb_mc_clear_by_class, (mrb_state * mrb, struct RClass *klass)) {
  rt_sends_forget();
  RT_REAL(mrb_mc_clear_by_class)(mrb, klass);
}

/* C methods */

typedef enum Subject {
  CHANGES_SELF,    /* a class, or the singleton class of an object */
  CHANGES_ARGUMENT /* a module's method, given the class or object to change */
} Subject;

// clang-format off
#define DEFINERS(X)                                                                                \
  X(append_features, ARGUMENT) X(prepend_features, ARGUMENT) X(extend_object, ARGUMENT)            \
  X(include, SELF) X(prepend, SELF) X(extend, SELF)                                                \
  X(define_method, SELF) X(define_singleton_method, SELF) X(alias_method, SELF)                    \
  X(undef_method, SELF) X(remove_method, SELF) X(module_function, SELF)                            \
  X(attr, SELF) X(attr_reader, SELF) X(attr_writer, SELF) X(attr_accessor, SELF)                   \
  X(private, SELF) X(protected, SELF) X(public, SELF)                                              \
  X(private_class_method, SELF) X(public_class_method, SELF)                                       \
  X(const_set, SELF) X(remove_const, SELF)
// clang-format on

/* Where such methods are: each may have its own C function for a name. */
enum { IN_MODULE, IN_KERNEL, IN_MAIN, HOLDER_COUNT };

static void report_arguments(mrb_state *mrb, mrb_value self, Subject subject) {
  const mrb_value *arguments = mrb_get_argv(mrb);
  mrb_int count = mrb_get_argc(mrb);
  for (mrb_int i = 0; i < count; i++) {
    mrb_sym name = mrb_symbol_p(arguments[i])   ? mrb_symbol(arguments[i])
                   : mrb_string_p(arguments[i]) ? mrb_intern_check_str(mrb, arguments[i])
                                                : 0;
    if (name && rt_is_module(self)) rt_bind_classes(mrb_class_ptr(self), name);
    if (name) rt_name_touched(name);
  }
  object_changed(subject == CHANGES_ARGUMENT && count ? arguments[0] : self);
  mrb_method_t now = rt_find_method(mrb->hash_class, default_name).entry;
  rt_hash_default_is_builtin &= MRB_METHOD_FUNC_P(now) && MRB_METHOD_FUNC(now) == booted_default;
}

static mrb_value run_definer(mrb_state *mrb, mrb_value self, mrb_func_t function, Subject subject) {
  RtCatcher catcher;
  rt_catcher_push(&catcher);
  rt_definers_running++;
  volatile mrb_value result = RT_DECLINED;
  if (!MRB_SETJMP(catcher.jump.impl)) result = function(mrb, self);
  mrb->jmp = catcher.outer;
  rt_definers_running--;
  /* After a throw, C methods that it called may still have their callinfos. */
  mrb_callinfo *top = mrb->c->ci;
  mrb->c->ci = mrb->c->cibase + catcher.callinfo;
  report_arguments(mrb, self, subject);
  mrb->c->ci = top;
  if (result.w == MRB_Qundef) rt_throw(mrb->exc);
  return result;
}

#define REPLACEMENT(name, subject, holder)                                                         \
  static mrb_value name##_##holder(mrb_state *mrb, mrb_value self) {                               \
    return run_definer(mrb, self, name##_functions[holder], CHANGES_##subject);                    \
  }
#define X(name, subject)                                                                           \
  static mrb_func_t name##_functions[HOLDER_COUNT];                                                \
  REPLACEMENT(name, subject, IN_MODULE)                                                            \
  REPLACEMENT(name, subject, IN_KERNEL)                                                            \
  REPLACEMENT(name, subject, IN_MAIN)
DEFINERS(X)
#undef X

typedef struct Definer {
  const char *name;
  mrb_func_t *originals, replacements[HOLDER_COUNT];
} Definer;

static void replace(const Definer *definer, int holder, struct RClass *klass) {
  mrb_sym name = mrb_intern_check_cstr(rt_vm, definer->name);
  RtFound found = rt_find_method(klass, name);
  if (!name || MRB_METHOD_UNDEF_P(found.entry) || !MRB_METHOD_FUNC_P(found.entry) ||
      found.method.owner != klass)
    return;
  definer->originals[holder] = MRB_METHOD_FUNC(found.entry);
#if MRUBY_RELEASE_NO >= 30400
  found.entry.as.func = definer->replacements[holder];
#else
  MRB_METHOD_FROM_FUNC(found.entry, definer->replacements[holder]);
#endif
  mrb_define_method_raw(rt_vm, klass, name, found.entry);
}

void rt_definers_replace(void) {
  static const Definer DEFINER_TABLE[] = {
#define X(name, subject)                                                                           \
  {#name, name##_functions, {name##_IN_MODULE, name##_IN_KERNEL, name##_IN_MAIN}},
      DEFINERS(X)
#undef X
  };
  struct RClass *holders[] = {rt_vm->module_class, rt_vm->kernel_module, rt_vm->top_self->c};
  for (size_t i = 0; i < sizeof DEFINER_TABLE / sizeof *DEFINER_TABLE; i++)
    for (int holder = 0; holder < HOLDER_COUNT; holder++)
      replace(&DEFINER_TABLE[i], holder, holders[holder]);
}

void rt_definitions_watch(void) {
  default_name = mrb_intern_check_cstr(rt_vm, "default");
  attached_name = mrb_intern_check_cstr(rt_vm, "__attached__");
  booted_default = rt_find_function("Hash", "default");
  rt_hash_default_is_builtin = is_watching = true;
  rt_definitions_changed();
}
