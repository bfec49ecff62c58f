/* Checking links against the live VM.
 *
 * A change of definitions closes every unit. The next entry into one checks its links again, and
 * so does each running frame when its current call returns. */
#include "internal.h"

#include "core/builtin.h"

uint32_t rt_epoch = 1;

/* Methods */

static bool is_struct_of(struct RClass *klass, uint32_t member_count) {
  mrb_sym key = mrb_intern_check_cstr(rt_vm, "__members__");
  for (; klass; klass = klass->super) {
    mrb_value members =
        klass->tt == MRB_TT_CLASS ? mrb_obj_iv_get(rt_vm, (struct RObject *)klass, key) : RT_NIL;
    if (mrb_array_p(members)) return RARRAY_LEN(members) == member_count;
  }
  return false;
}

static bool is_member_accessor(const RtLinkInfo *info, RtFound found) {
  mrb_int length;
  const char *name = mrb_sym_name_len(rt_vm, RT_NAME(info->name), &length);
  return rt_same(rt_accessor_subject(found.method.proc), rt_box_fixnum((mrb_int)info->number)) &&
         (name[length - 1] == '=') == (info->expects == RT_EXPECTS_MEMBER_WRITER);
}

static bool is_expected_method(const RtLinkInfo *info, RtFound found) {
  if (MRB_METHOD_UNDEF_P(found.entry)) return info->expects == RT_EXPECTS_NOTHING;
  if (info->is_public && !rt_is_public(found.entry)) return false;
  mrb_func_t function = MRB_METHOD_CFUNC_P(found.entry) ? MRB_METHOD_CFUNC(found.entry) : NULL;
  uint32_t klass = info->receivers.klass;
  switch (info->expects) {
  case RT_EXPECTS_BYTECODE: return rt_irep_of(found.method.proc) == rt_ireps[info->number].irep;
  case RT_EXPECTS_NATIVE: return function == rt_boot_function((uint32_t)info->number);
  case RT_EXPECTS_READER:
  case RT_EXPECTS_WRITER:
    return rt_attribute_of(found.method.proc, info->expects == RT_EXPECTS_WRITER) ==
           RT_NAME(info->number);
  case RT_EXPECTS_MEMBER_READER:
  case RT_EXPECTS_MEMBER_WRITER: return is_member_accessor(info, found);
  case RT_EXPECTS_STRUCT_NEW:
    return function == mrb_instance_new &&
           is_struct_of(rt_classes[klass], rt_program.classes.rows[klass].member_count);
  default: return false;
  }
}

static bool check_method(const RtLinkInfo *info, RtLink *link, struct RClass *klass) {
  RtFound found = rt_find_method(klass, RT_NAME(info->name));
  if (!is_expected_method(info, found)) return false;
  if (found.method.proc != link->method.proc) rt_keep(found.method.proc);
  link->method = found.method;
  link->found = found.entry;
  link->is_plain = !MRB_METHOD_UNDEF_P(found.entry) && MRB_METHOD_CFUNC_P(found.entry) &&
                   rt_is_plain_function(MRB_METHOD_CFUNC(found.entry));
  return true;
}

/* The one place in the ancestry that has the irep under this name, or NULL. */
static struct RClass *find_sole_owner(struct RClass *klass, mrb_sym name, const mrb_irep *irep) {
  struct RClass *owner = NULL;
  while (klass) {
    RtFound found = rt_find_method(klass, name);
    if (MRB_METHOD_UNDEF_P(found.entry)) break;
    if (rt_irep_of(found.method.proc) == irep) {
      if (owner) return NULL;
      owner = found.method.owner;
    }
    klass = found.method.owner->super;
  }
  return owner;
}

/* Constants. The searches are the VM's, without const_missing. */

static bool own_constant(struct RClass *klass, mrb_sym name, mrb_value *value) {
  if (RT_MRUBY_4 && klass->tt == MRB_TT_ICLASS) klass = klass->c;
  *value = mrb_obj_iv_get(rt_vm, (struct RObject *)klass, name);
  return mrb_obj_iv_defined(rt_vm, (struct RObject *)klass, name);
}

static bool inherited_constant(struct RClass *base, mrb_sym name, bool is_scoped,
                               mrb_value *value) {
  bool skips_object = RT_MRUBY_4 && is_scoped;
  for (struct RClass *klass = is_scoped ? base : base->super; klass; klass = klass->super) {
    if (skips_object && klass != base && klass == rt_vm->object_class) return false;
    if (!(klass->flags & MRB_FL_CLASS_IS_PREPENDED) && own_constant(klass, name, value))
      return true;
  }
  return base->tt == MRB_TT_MODULE && !skips_object &&
         inherited_constant(rt_vm->object_class, name, true, value);
}

static struct RClass *attached_module(struct RClass *klass) {
  struct RClass *attached = klass;
  mrb_sym key = mrb_intern_check_cstr(rt_vm, "__attached__");
  while (attached->tt == MRB_TT_SCLASS) {
    mrb_value object = mrb_obj_iv_get(rt_vm, (struct RObject *)attached, key);
    if (mrb_immediate_p(object)) return klass;
    attached = mrb_class_ptr(object);
  }
  return rt_is_module(rt_box_object(attached)) ? attached : klass;
}

static bool lexical_constant(const RtLinkInfo *info, RtLink *link, mrb_value *value) {
  uint32_t home = info->irep;
  while (rt_program.ireps.rows[home].is_block)
    home = rt_program.ireps.rows[home].parent;
  const struct RProc *scope = rt_ireps[home].scope;
  if (!scope || rt_ireps[home].is_ambiguous) return false;
  mrb_sym name = RT_NAME(info->name);
  for (const struct RProc *proc = scope; proc; proc = proc->upper) {
    struct RClass *klass = MRB_PROC_TARGET_CLASS(proc);
    if (!klass && (RT_MRUBY_4 || proc == scope)) klass = rt_vm->object_class;
    if (klass && own_constant(klass, name, value)) return true;
  }
  link->is_inherited = true;
  struct RClass *klass = MRB_PROC_TARGET_CLASS(scope);
  if (!klass) klass = rt_vm->object_class;
  /* A block in a module's method searches the ancestors of whichever class includes it. */
  if (home != info->irep && klass->tt == MRB_TT_MODULE && !info->is_unique) return false;
  if (RT_MRUBY_4 && klass->tt == MRB_TT_SCLASS && inherited_constant(klass, name, false, value))
    return true;
  return inherited_constant(attached_module(klass), name, false, value);
}

static bool is_expected_value(const RtLinkInfo *info, mrb_value value) {
  switch (info->expects) {
  case RT_EXPECTS_INSTANCE:
    if (info->other.is_singleton) return rt_same(value, RT_OBJECT(info->other.klass));
    if (rt_classes[info->other.klass] == rt_vm->integer_class) return rt_is_int(value);
    return rt_receiver_class(value) == rt_classes[info->other.klass];
  case RT_EXPECTS_INTEGER: return rt_is_int(value) && rt_int(value) == (mrb_int)info->number;
  case RT_EXPECTS_FLOAT:
    return rt_is_float(value) && rt_float_bits(rt_float(value)) == info->number;
  case RT_EXPECTS_SYMBOL: return rt_same(value, rt_symbols[info->number]);
  default: return true;
  }
}

static bool check_constant(const RtLinkInfo *info, RtLink *link, struct RClass *scope) {
  mrb_value value;
  bool is_defined = scope ? inherited_constant(scope, RT_NAME(info->name), true, &value)
                          : lexical_constant(info, link, &value);
  if (!is_defined || !is_expected_value(info, value)) return false;
  /* Running frames may have read the old value, and would now see the new one in its place. */
  if (!mrb_undef_p(link->value) && !rt_same(value, link->value)) {
    link->is_broken = true;
    return false;
  }
  if (!rt_same(value, link->value)) rt_keep(mrb_immediate_p(value) ? NULL : mrb_ptr(value));
  link->value = value;
  return true;
}

/* A link about the instances of a class that does not exist yet holds, since there are none. */
static bool check(const RtLinkInfo *info, RtLink *link) {
  if (info->kind == RT_LINK_PRISTINE) return true;
  if (info->kind == RT_LINK_CONSTANT) return check_constant(info, link, NULL);
  struct RClass *klass = rt_class_of_receivers(info->receivers);
  if (!klass) return true;
  switch (info->kind) {
  case RT_LINK_SUPER:
    klass = find_sole_owner(klass, RT_NAME(info->name), rt_ireps[info->irep].irep);
    return klass && check_method(info, link, klass->super);
  case RT_LINK_ANCESTOR: {
    const struct RClass *ancestor = rt_class_of_receivers(info->other);
    return !ancestor || rt_inherits(klass, ancestor) == (info->number != 0);
  }
  case RT_LINK_SCOPED: return check_constant(info, link, klass);
  default: return check_method(info, link, klass);
  }
}

static bool holds(uint32_t number) {
  RtLink *link = &rt_links[number];
  if (link->epoch == 0) link->value = RT_DECLINED;
  if (link->epoch != rt_epoch)
    link->holds = !link->is_broken && check(&rt_program.links.rows[number], link);
  link->epoch = rt_epoch;
  return link->holds;
}

bool rt_link_check(const RtLink *link) {
  return holds((uint32_t)(link - rt_links));
}

static bool any_unit_is_open;

bool rt_open_unit(uint32_t unit) {
  const RtUnitInfo *info = &rt_program.units.rows[unit];
  for (uint32_t i = 0; i < info->link_count; i++) {
    if (holds(info->links[i])) continue;
    if (rt_statistics.is_tracing) rt_trace_link(info->links[i]);
    return false;
  }
  any_unit_is_open = rt_open_units[unit] = true;
  return true;
}

void rt_definitions_changed(void) {
  if (any_unit_is_open) memset(rt_open_units, 0, rt_program.units.count * sizeof(bool));
  any_unit_is_open = false;
  rt_epoch++;
  rt_builtins_forget();
  rt_sends_forget();
  rt_frames_outdate();
}

/* Scanning every link is too slow for events that come with each object, so the few that matter
 * are listed once. */
typedef struct Watched {
  uint32_t *links, count;
} Watched;

static const Watched *watched(Watched *list, bool (*matters)(const RtLinkInfo *)) {
  if (list->links) return list;
  list->links = rt_pool_alloc((rt_program.links.count + 1) * sizeof(uint32_t));
  for (uint32_t i = 0; i < rt_program.links.count; i++)
    if (matters(&rt_program.links.rows[i])) list->links[list->count++] = i;
  return list;
}

static bool holds_instance(const RtLinkInfo *info) {
  return info->expects == RT_EXPECTS_INSTANCE && !info->other.is_singleton;
}

static bool is_pristine(const RtLinkInfo *info) {
  return info->kind == RT_LINK_PRISTINE;
}

static bool is_in_block(const RtLinkInfo *info) {
  return info->kind == RT_LINK_CONSTANT && rt_program.ireps.rows[info->irep].is_block;
}

void rt_singleton_changed(void) {
  static Watched list;
  const Watched *constants = watched(&list, holds_instance);
  for (uint32_t i = 0; i < constants->count; i++) {
    const RtLink *link = &rt_links[constants->links[i]];
    if (link->holds &&
        !is_expected_value(&rt_program.links.rows[constants->links[i]], link->value) &&
        link->epoch == rt_epoch && !mrb_undef_p(link->value))
      rt_definitions_changed();
  }
  rt_sends_forget();
  rt_frames_outdate();
}

static void break_link(uint32_t number) {
  if (rt_links[number].is_broken) return;
  rt_links[number].is_broken = true;
  rt_definitions_changed();
}

/* 0 stands for every name. */
void rt_name_touched(mrb_sym name) {
  static Watched list;
  const Watched *pristine = watched(&list, is_pristine);
  for (uint32_t i = 0; i < pristine->count; i++)
    if (!name || RT_NAME(rt_program.links.rows[pristine->links[i]].name) == name)
      break_link(pristine->links[i]);
}

void rt_class_instantiated(struct RClass *klass) {
  if (rt_vm && rt_vm->object_class && klass && rt_epoch > 1 &&
      !rt_inherits(klass, rt_vm->object_class))
    rt_name_touched(0);
}

static bool is_inside(uint32_t inner, uint32_t outer) {
  while (rt_program.ireps.rows[inner].is_block) {
    inner = rt_program.ireps.rows[inner].parent;
    if (inner == outer) return true;
  }
  return false;
}

void rt_scope_replaced(uint32_t irep, struct RClass *klass) {
  static Watched list;
  const Watched *constants = watched(&list, is_in_block);
  for (uint32_t i = 0; i < constants->count; i++) {
    uint32_t number = constants->links[i];
    const RtLinkInfo *info = &rt_program.links.rows[number];
    mrb_value own;
    if (is_inside(info->irep, irep) && holds(number) &&
        (rt_links[number].is_inherited ||
         (own_constant(klass, RT_NAME(info->name), &own) && !rt_same(own, rt_links[number].value))))
      break_link(number);
  }
}
