/* Joins the program's tables to the VM: its symbols, files, ireps and classes. */
#include "internal.h"

#include <mruby/compile.h>
#include <mruby/irep.h>
#include <stdlib.h>

/* What an unbound row holds. No value is this object, or has it as its class. */
static struct RClass unbound;

static mrb_value kept;
static struct RProc **file_procs;
static mrb_method_t *boot_methods;
/* Open addressing, by address. */
static const RtIrepInfo **irep_rows;
static size_t irep_mask;

static void *allocate_rows(size_t count, size_t size) {
  void *rows = calloc(count + 1, size);
  if (!rows) rt_out_of_memory();
  return rows;
}

void rt_keep(const void *object) {
  if (!object || mrb_immediate_p(rt_box_object(object))) return;
  RtQuiet quiet = rt_quiet_begin();
  mrb_ary_push(rt_vm, kept, rt_box_object(object));
  rt_quiet_end(quiet);
}

void rt_mark_kept(void) {
  rt_forget_method_objects();
  if (!mrb_nil_p(kept)) mrb_gc_mark(rt_vm, rt_object(kept));
}

/* Ireps */

static const RtIrepInfo **irep_bucket(const mrb_irep *irep) {
  size_t index = (uintptr_t)irep / sizeof(void *) * UINT64_C(0x9e3779b97f4a7c15) >> 32 & irep_mask;
  while (irep_rows[index] && rt_ireps[rt_irep_number(irep_rows[index])].irep != irep)
    index = (index + 1) & irep_mask;
  return &irep_rows[index];
}

const RtIrepInfo *rt_irep_info(const mrb_irep *irep) {
  return irep_rows ? *irep_bucket(irep) : NULL;
}

static bool is_same_scope(const struct RProc *left, const struct RProc *right) {
  for (; left && right && left != right; left = left->upper, right = right->upper)
    if (MRB_PROC_TARGET_CLASS(left) != MRB_PROC_TARGET_CLASS(right)) return false;
  return left == right;
}

void rt_note_scope(const struct RProc *proc) {
  const RtIrepInfo *info = rt_irep_info(rt_irep_of(proc));
  if (!info || info->is_block) return;
  RtIrep *row = &rt_ireps[rt_irep_number(info)];
  if (row->is_ambiguous || (row->scope && is_same_scope(row->scope, proc))) return;
  row->is_ambiguous = row->scope != NULL;
  row->scope = proc;
  rt_keep(proc);
  rt_definitions_changed();
}

/* A file's ireps last as long as the process, so closures need not count references to them. */
static void pin(mrb_irep *irep) {
  irep->flags |= MRB_IREP_NO_FREE;
  for (uint16_t i = 0; i < irep->rlen; i++)
    pin((mrb_irep *)irep->reps[i]);
}

/* Self, the arguments and the block are already the registers if there are just enough. */
static int32_t plain_count_of(const mrb_irep *irep) {
  mrb_aspec aspec = rt_aspec_of(irep),
            plain = MRB_ARGS_REQ(31) | MRB_ARGS_OPT(31) | MRB_ARGS_BLOCK();
  if (irep->iseq[0] != OP_ENTER || aspec & ~plain) return -1;
  return (int32_t)(MRB_ASPEC_REQ(aspec) + MRB_ASPEC_OPT(aspec)) + 2;
}

static void find_ireps(void) {
  for (irep_mask = 1; irep_mask < 2 * (size_t)rt_program.ireps.count;)
    irep_mask = irep_mask * 2 + 1;
  irep_rows = allocate_rows(irep_mask + 1, sizeof(RtIrepInfo *));
  for (uint32_t i = 0; i < rt_program.ireps.count; i++) {
    const RtIrepInfo *info = &rt_program.ireps.rows[i];
    RtIrep *row = &rt_ireps[i];
    if (info->place == RT_IN_BOOT_METHOD) {
      const RtBootMethodInfo *boot = &rt_program.boot_methods.rows[info->position];
      row->scope =
          rt_find_method(rt_class_of_receivers(boot->receivers), RT_NAME(boot->name)).method.proc;
      rt_keep(row->scope);
    }
    row->irep = info->place == RT_IN_PARENT ? rt_ireps[info->parent].irep->reps[info->position]
                : info->place == RT_IN_FILE ? file_procs[info->position]->body.irep
                                            : row->scope->body.irep;
    row->plain_count = info->entry ? plain_count_of(row->irep) : -1;
    *irep_bucket(row->irep) = info;
  }
}

/* Classes */

struct RClass *rt_class_of_receivers(RtReceivers receivers) {
  struct RClass *klass = rt_classes[receivers.klass];
  if (klass == &unbound) return NULL;
  return receivers.is_singleton ? klass->c : klass;
}

static bool give_layout(uint32_t number, struct RClass *klass) {
  const RtClassInfo *info = &rt_program.classes.rows[number];
  mrb_sym names[RT_MAX_FIELDS];
  for (uint32_t i = 0; i < info->field_count; i++)
    names[i] = RT_NAME(info->fields[i]);
  RtLayout *layout = rt_layout_new(names, info->field_count);
  if (!rt_layout_attach(klass, layout)) return false;
  for (uint32_t i = 0; i < rt_program.shapes.count; i++) {
    const RtShapeInfo *shape = &rt_program.shapes.rows[i];
    if (shape->klass == number)
      rt_shapes[i] =
          rt_shape_of(layout, (const uint8_t *)shape->fields.bytes, shape->fields.length);
  }
  return true;
}

/* Compiled code relies on how instances are stored, and on no two rows' being one class. */
static bool fits(uint32_t number, struct RClass *klass) {
  const RtClassInfo *info = &rt_program.classes.rows[number];
  if (klass->tt != (info->is_module ? MRB_TT_MODULE : MRB_TT_CLASS)) return false;
  for (uint32_t i = 0; i < rt_program.classes.count; i++)
    if (rt_classes[i] == klass) return false;
  if (info->member_count && MRB_INSTANCE_TT(klass) != MRB_TT_STRUCT) return false;
  return !info->fields || give_layout(number, klass);
}

static void bind_class(uint32_t number, struct RClass *klass) {
  if (rt_classes[number] != &unbound || !klass || !fits(number, klass)) return;
  rt_classes[number] = klass;
  rt_keep(klass);
  for (uint32_t i = 0; i < rt_program.classes.count; i++) {
    const RtClassInfo *info = &rt_program.classes.rows[i];
    if (info->holder != number || info->is_core) continue;
    if (info->place == RT_CLASS_PARENT_OF) bind_class(i, mrb_class_real(klass->super));
    if (info->place == RT_CLASS_NAMED_IN) rt_bind_classes(klass, RT_NAME(info->name));
  }
}

void rt_bind_classes(struct RClass *holder, mrb_sym name) {
  mrb_value value = mrb_obj_iv_get(rt_vm, (struct RObject *)holder, name);
  if (!irep_rows || !rt_is_module(value)) return;
  for (uint32_t i = 0; i < rt_program.classes.count; i++) {
    const RtClassInfo *info = &rt_program.classes.rows[i];
    if (info->place == RT_CLASS_NAMED_IN && RT_NAME(info->name) == name &&
        rt_classes[info->holder] == holder)
      bind_class(i, mrb_class_ptr(value));
  }
}

/* A class's holder comes before it. */
static void bind_core_classes(void) {
  for (uint32_t i = 0; i < rt_program.classes.count; i++)
    rt_classes[i] = &unbound;
  for (uint32_t i = 0; i < rt_program.classes.count; i++) {
    const RtClassInfo *info = &rt_program.classes.rows[i];
    if (info->place == RT_CLASS_MAIN)
      rt_classes[i] = (struct RClass *)rt_vm->top_self;
    else if (info->place == RT_CLASS_OBJECT)
      rt_classes[i] = rt_vm->object_class;
    else if (info->is_core)
      bind_class(i,
                 mrb_class_ptr(mrb_const_get(rt_vm, RT_OBJECT(info->holder), RT_NAME(info->name))));
  }
}

mrb_func_t rt_boot_function(uint32_t boot_method) {
  return MRB_METHOD_CFUNC(boot_methods[boot_method]);
}

/* Files */

struct RProc *rt_file_proc(uint32_t file) {
  return file_procs[file];
}

static void intern_symbols(const RtFileInfo *file, uint32_t first, uint32_t end) {
  for (uint32_t i = first; i < end; i++)
    mrb_intern_static(rt_vm, file->symbols[i].bytes, file->symbols[i].length);
}

static void read_files(void) {
  mrb_state *mrb = rt_vm;
  mrbc_context *context = mrbc_context_new(mrb);
  context->no_exec = TRUE;
  file_procs = allocate_rows(rt_program.files.count, sizeof(struct RProc *));
  for (uint32_t i = 0; i < rt_program.files.count; i++) {
    const RtFileInfo *file = &rt_program.files.rows[i];
    intern_symbols(file, 0, file->parsed_count);
    mrb_value proc = mrb_load_irep_buf_cxt(mrb, file->image.bytes, file->image.length, context);
    if (!mrb_proc_p(proc)) rt_out_of_memory();
    intern_symbols(file, file->parsed_count, file->symbol_count);
    file_procs[i] = mrb_proc_ptr(proc);
    MRB_PROC_SET_TARGET_CLASS(file_procs[i], mrb->object_class);
    file_procs[i]->upper = NULL;
    pin((mrb_irep *)file_procs[i]->body.irep);
    rt_keep(file_procs[i]);
  }
  mrbc_context_free(mrb, context);
}

void rt_program_load(void) {
  mrb_state *mrb = rt_vm;
  RtQuiet quiet = rt_quiet_begin();
  kept = mrb_ary_new(mrb);
  rt_object(kept)->c = NULL; /* which hides it from ObjectSpace */
  read_files();
  for (uint32_t i = 0; i < rt_program.symbols.count; i++) {
    const RtText *text = &rt_program.symbols.rows[i];
    rt_symbols[i] = mrb_symbol_value(mrb_intern_static(mrb, text->bytes, text->length));
  }
  bind_core_classes();
  boot_methods = allocate_rows(rt_program.boot_methods.count, sizeof *boot_methods);
  for (uint32_t i = 0; i < rt_program.boot_methods.count; i++) {
    const RtBootMethodInfo *boot = &rt_program.boot_methods.rows[i];
    boot_methods[i] =
        rt_find_method(rt_class_of_receivers(boot->receivers), RT_NAME(boot->name)).entry;
  }
  find_ireps();
  rt_quiet_end(quiet);
}
