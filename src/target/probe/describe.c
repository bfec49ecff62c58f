/* Describes a booted VM: the classes that can be reached from Object, in the order in which they
 * are first mentioned. Methods and constants are sorted, so that order depends on no address. */
#include "answers.h"

#include <float.h>
#include <mruby/array.h>
#include <mruby/class.h>
#include <mruby/proc.h>
#include <mruby/string.h>
#include <mruby/variable.h>
#include <stdlib.h>
#include <string.h>

typedef struct Describer {
  FILE *out;
  mrb_state *mrb;
  mrb_value classes; /* an Array of those mentioned so far */
  mrb_value members; /* a String that holds the Members of one table, for the collector to free */
} Describer;

typedef struct Member {
  const char *text;
  mrb_sym name;
  union {
    mrb_method_t method;
    mrb_value value;
  };
} Member;

static void put_class_reference(Describer *describer, struct RClass *class) {
  mrb_int place = 0, count = RARRAY_LEN(describer->classes);
  const mrb_value *known = RARRAY_PTR(describer->classes);
  while (class && place < count && mrb_class_ptr(known[place]) != class)
    place++;
  if (class && place == count)
    mrb_ary_push(describer->mrb, describer->classes, mrb_obj_value(class));
  probe_put_number(describer->out, class ? (uint64_t)place + 1 : 0);
}

/* The text of a short symbol lasts only until the next is asked for, so it is copied. */
static void add_member(Describer *describer, Member member) {
  mrb_state *mrb = describer->mrb;
  mrb_value text = mrb_str_new_cstr(mrb, mrb_sym_name(mrb, member.name));
  member.text = RSTRING_PTR(text);
  mrb_str_cat(mrb, describer->members, (const char *)&member, sizeof member);
}

static int collect_method(mrb_state *mrb, mrb_sym name, mrb_method_t method, void *describer) {
  (void)mrb;
  add_member(describer, (Member){.name = name, .method = method});
  return 0;
}

/* A class keeps its constants, its variables and its own name in one table. */
static int collect_constant(mrb_state *mrb, mrb_sym name, mrb_value value, void *describer) {
  char initial = *mrb_sym_name(mrb, name);
  if (initial >= 'A' && initial <= 'Z')
    add_member(describer, (Member){.name = name, .value = value});
  return 0;
}

static int compare_members(const void *first, const void *second) {
  return strcmp(((const Member *)first)->text, ((const Member *)second)->text);
}

/* Writes the collected members as a list, and forgets them. */
static void put_members(Describer *describer, void (*put)(Describer *, const Member *)) {
  Member *members = (Member *)RSTRING_PTR(describer->members);
  size_t count = (size_t)RSTRING_LEN(describer->members) / sizeof *members;
  qsort(members, count, sizeof *members, compare_members);
  for (size_t i = 0; i < count; i++) {
    probe_put_more(describer->out);
    probe_put_symbol(describer->out, describer->mrb, members[i].name);
    put(describer, &members[i]);
  }
  probe_put_end(describer->out);
  RSTR_SET_LEN(mrb_str_ptr(describer->members), 0);
}

static ProbeVisibility visibility_of(mrb_method_t method) {
#ifdef MRB_METHOD_VISIBILITY
  if (MRB_METHOD_VISIBILITY(method) == MRB_METHOD_PRIVATE_FL) return PROBE_PRIVATE;
  if (MRB_METHOD_VISIBILITY(method) == MRB_METHOD_PROTECTED_FL) return PROBE_PROTECTED;
#endif
  (void)method;
  return PROBE_PUBLIC;
}

/* Returns the proc that has the bytecode, and leaves in `name` what it was defined as. */
static const struct RProc *follow_alias(const struct RProc *proc, mrb_sym *name) {
#ifdef MRB_PROC_ALIAS_P
  for (; MRB_PROC_ALIAS_P(proc); proc = proc->upper)
    *name = proc->body.mid;
#else
  if (MRB_PROC_ENV_P(proc) && proc->e.env->mid) *name = proc->e.env->mid;
#endif
  return proc;
}

/* attr_reader and attr_writer make C closures over just the variable's name. */
static mrb_sym accessed_ivar(mrb_state *mrb, const struct RProc *proc) {
  const struct REnv *env = proc && MRB_PROC_CFUNC_P(proc) ? MRB_PROC_ENV(proc) : NULL;
  if (!env || MRB_ENV_LEN(env) != 1 || !mrb_symbol_p(env->stack[0])) return 0;
  mrb_sym name = mrb_symbol(env->stack[0]);
  return *mrb_sym_name(mrb, name) == '@' ? name : 0;
}

/* The class bodies around a `def`. The file around them is no scope. */
static void put_scopes(Describer *describer, const struct RProc *method) {
  for (const struct RProc *proc = method->upper; proc && proc->upper; proc = proc->upper) {
    if (!MRB_PROC_SCOPE_P(proc) || MRB_PROC_STRICT_P(proc) || !MRB_PROC_TARGET_CLASS(proc))
      continue;
    probe_put_more(describer->out);
    put_class_reference(describer, MRB_PROC_TARGET_CLASS(proc));
  }
  probe_put_end(describer->out);
}

/* A block given to define_method means nothing without its variables, so it passes for C. */
static ProbeBody body_of(mrb_method_t method, const struct RProc *proc) {
  if (MRB_METHOD_UNDEF_P(method)) return PROBE_UNDEFINED;
  bool is_def = proc && !MRB_PROC_CFUNC_P(proc) && MRB_PROC_SCOPE_P(proc) && proc->body.irep;
  return is_def ? PROBE_BYTECODE : PROBE_FUNCTION;
}

static void put_method(Describer *describer, const Member *member) {
  FILE *out = describer->out;
  mrb_method_t method = member->method;
  const struct RProc *proc = MRB_METHOD_PROC_P(method) ? MRB_METHOD_PROC(method) : NULL;
  mrb_sym original_name = member->name;
  if (proc && !MRB_PROC_CFUNC_P(proc)) proc = follow_alias(proc, &original_name);
  ProbeBody body = body_of(method, proc);

  probe_put_symbol(out, describer->mrb, body == PROBE_BYTECODE ? original_name : member->name);
  probe_put_number(out, visibility_of(method));
  probe_put_number(out, body);
  if (body == PROBE_FUNCTION) {
    probe_put_number(out, MRB_METHOD_CFUNC_P(method) ? (uintptr_t)MRB_METHOD_CFUNC(method)
                                                     : (uintptr_t)proc);
    probe_put_symbol(out, describer->mrb, accessed_ivar(describer->mrb, proc));
  } else if (body == PROBE_BYTECODE) {
    probe_put_number(out, (uintptr_t)proc->body.irep);
    probe_put_image(out, describer->mrb, proc->body.irep);
    put_scopes(describer, proc);
  }
}

static bool is_class_or_module(mrb_value value) {
  return mrb_class_p(value) || mrb_module_p(value) || mrb_sclass_p(value);
}

static void put_constant(Describer *describer, const Member *member) {
  mrb_value value = member->value;
  ProbeValue kind = is_class_or_module(value) ? PROBE_CLASS : PROBE_OBJECT;
  uint64_t bits = 0;
  if (mrb_integer_p(value)) {
    kind = PROBE_INTEGER;
    bits = (uint64_t)mrb_integer(value);
  }
#ifndef MRB_NO_FLOAT
  if (mrb_float_p(value)) {
    kind = PROBE_FLOAT;
    memcpy(&bits, &(double){mrb_float(value)}, sizeof bits);
  }
#endif
  probe_put_number(describer->out, kind);
  probe_put_number(describer->out, bits);
  put_class_reference(describer, kind == PROBE_CLASS ? mrb_class_ptr(value)
                                                     : mrb_class(describer->mrb, value));
}

static mrb_value attached_object(mrb_state *mrb, struct RClass *singleton) {
  return mrb_iv_get(mrb, mrb_obj_value(singleton), mrb_intern_lit(mrb, "__attached__"));
}

static enum mrb_vtype instance_type(mrb_state *mrb, struct RClass *class, const char *path) {
  if (class->tt == MRB_TT_SCLASS) return mrb_type(attached_object(mrb, class));
  if (class == mrb->nil_class || class == mrb->false_class) return MRB_TT_FALSE;
  /* mruby 3.1 marks Struct as an Array, but each class that it makes as a Struct. */
  if (strcmp(path, "Struct") == 0) return MRB_TT_STRUCT;
  return MRB_INSTANCE_TT(class) ? MRB_INSTANCE_TT(class) : MRB_TT_OBJECT;
}

static ProbeStorage storage_of(enum mrb_vtype type) {
  switch (type) {
  case MRB_TT_OBJECT: return PROBE_AS_OBJECT;
  case MRB_TT_ARRAY: return PROBE_AS_ARRAY;
  case MRB_TT_STRING: return PROBE_AS_STRING;
  case MRB_TT_HASH: return PROBE_AS_HASH;
  case MRB_TT_RANGE: return PROBE_AS_RANGE;
  case MRB_TT_PROC: return PROBE_AS_PROC;
  case MRB_TT_STRUCT: return PROBE_AS_STRUCT;
  case MRB_TT_EXCEPTION: return PROBE_AS_EXCEPTION;
  default: return PROBE_AS_OTHER;
  }
}

static struct RClass *superclass_of(const struct RClass *class) {
  struct RClass *super = class->super;
  while (super && super->tt == MRB_TT_ICLASS)
    super = super->super;
  return super;
}

/* The VM makes singleton classes of singleton classes too, but leaves them empty. */
static struct RClass *singleton_of(const struct RClass *class) {
  return class->tt != MRB_TT_SCLASS && class->c->tt == MRB_TT_SCLASS ? class->c : NULL;
}

/* A class with prepended modules takes its place later in the chain, as an included class. */
static void put_ancestors(Describer *describer, struct RClass *class) {
  for (; class; class = class->super) {
    if (class->flags & MRB_FL_CLASS_IS_PREPENDED) continue;
    probe_put_more(describer->out);
    put_class_reference(describer, class->tt == MRB_TT_ICLASS ? class->c : class);
  }
  probe_put_end(describer->out);
}

static void put_identity(Describer *describer, struct RClass *class) {
  mrb_state *mrb = describer->mrb;
  FILE *out = describer->out;
  mrb_value name = class->tt == MRB_TT_SCLASS ? mrb_nil_value() : mrb_class_path(mrb, class);
  const char *path = mrb_string_p(name) ? mrb_str_to_cstr(mrb, name) : "";
  probe_put_number(out, class->tt == MRB_TT_SCLASS   ? PROBE_SINGLETON
                        : class->tt == MRB_TT_MODULE ? PROBE_MODULE
                                                     : PROBE_PLAIN);
  probe_put_number(out, storage_of(instance_type(mrb, class, path)));
  probe_put_text(out, path, strlen(path));
}

static void put_class(Describer *describer, struct RClass *class) {
  mrb_state *mrb = describer->mrb;
  put_identity(describer, class);
  put_class_reference(describer, superclass_of(class));
  put_class_reference(describer, singleton_of(class));
  put_ancestors(describer, class);

  struct RClass *origin = class;
  MRB_CLASS_ORIGIN(origin);
  mrb_mt_foreach(mrb, origin, collect_method, describer);
  put_members(describer, put_method);
  mrb_iv_foreach(mrb, mrb_obj_value(class), collect_constant, describer);
  put_members(describer, put_constant);
}

static bool has_bigint(void) {
#ifdef MRB_USE_BIGINT
  return true;
#else
  return false;
#endif
}

static bool truncates_floats(mrb_state *mrb) {
#if defined(MRB_NO_FLOAT) || defined(MRB_USE_FLOAT32)
  (void)mrb;
  return false;
#else
  mrb_value boxed = mrb_float_value(mrb, 1 + DBL_EPSILON);
  return mrb_float(boxed) == 1;
#endif
}

static bool has_utf8_strings(mrb_state *mrb) {
  mrb_value size = mrb_funcall(mrb, mrb_str_new_lit(mrb, "\xC3\xA9"), "size", 0);
  return mrb_integer_p(size) && mrb_integer(size) == 1;
}

void probe_describe(FILE *out, mrb_state *mrb) {
  /* The capacity keeps the members out of the String's own slot, where they would be unaligned. */
  Describer describer = {out, mrb, mrb_ary_new(mrb), mrb_str_new_capa(mrb, 64 * sizeof(Member))};
  probe_put_number(out, PROBE_DONE);
  probe_put_number(out, MRUBY_RELEASE_NO);
  probe_put_number(out, has_bigint());
  probe_put_number(out, truncates_floats(mrb));
  probe_put_number(out, has_utf8_strings(mrb));

  mrb_ary_push(mrb, describer.classes, mrb_obj_value(mrb->object_class));
  put_class_reference(&describer, mrb_class_ptr(mrb_singleton_class(mrb, mrb_top_self(mrb))));
  for (mrb_int i = 0; i < RARRAY_LEN(describer.classes); i++) {
    int arena = mrb_gc_arena_save(mrb);
    probe_put_more(out);
    put_class(&describer, mrb_class_ptr(RARRAY_PTR(describer.classes)[i]));
    mrb_gc_arena_restore(mrb, arena);
  }
  probe_put_end(out);
}
