/* From the interpreter into compiled code, through the hooks in the program's bytecode.
 *
 * A hook reads a special variable, which gives it the object below, and sends that a message. */
#include "internal.h"

/* After the send come a jump, for when the runtime declines, and then a return. */
enum { TO_RETURN = 3, TO_END_OF_HOOK = 5 };
/* Each crossing, in either direction, costs callinfos that count towards the VM's limits on depth.
 * Past this many, code stays interpreted. A fiber gets spare callinfos only once it is deep. */
enum { MOST_CROSSINGS = 32, DEEP = 128 };

static struct RClass door_class;
static struct RObject door;
static mrb_sym door_name;
static bool entries_are_enabled;

RT_WRAP(mrb_value, mrb_vm_special_get, (mrb_state * mrb, mrb_sym name)) {
  return name == door_name ? rt_box_object(&door) : RT_REAL(mrb_vm_special_get)(mrb, name);
}

/* instance_eval and its kin run a block for another class than its own. */
static void notice_scope(const RtIrepInfo *info, const RtMethod *method) {
  if (RT_UNLIKELY(info->is_block && method->owner != MRB_PROC_TARGET_CLASS(method->proc)) &&
      method->proc->body.irep->rlen)
    rt_scope_replaced(rt_irep_number(info), method->owner);
}

mrb_value rt_enter(const RtIrepInfo *info, RtOrigin *origin, const mrb_value *registers) {
  notice_scope(info, &origin->method);
  if (!info->entry || rt_definers_running || !entries_are_enabled) return RT_DECLINED;
  RtFrame *caller = rt_stack.top;
  mrb_value result = rt_enter_method(info, origin, caller, registers);
  rt_stack.top = caller;
  return result;
}

/* Whatever is thrown, the frames that it passes must not stay on record, nor must
 * `own_callinfos` that the VM did not push. */
static mrb_value enter_guarded(const RtIrepInfo *info, RtOrigin *origin, const mrb_value *registers,
                               int own_callinfos) {
  mrb_state *mrb = rt_vm;
  RtFrame *top = rt_stack.top;
  uint32_t crossings = rt_stack.crossings++;
  RtCatcher catcher;
  rt_catcher_push(&catcher);
  if (MRB_SETJMP(catcher.jump.impl)) {
    mrb->jmp = catcher.outer;
    mrb->c->ci = mrb->c->cibase + catcher.callinfo - own_callinfos;
    rt_stack.top = top;
    rt_stack.crossings = crossings;
    rt_statistics.entries++;
    rt_throw(mrb->exc);
  }
  mrb_value result = rt_enter(info, origin, registers);
  mrb->jmp = catcher.outer;
  rt_stack.crossings = crossings;
  return result;
}

static mrb_value open_door(mrb_state *mrb, mrb_value self) {
  if (RT_UNLIKELY(mrb->c->ci - mrb->c->cibase > DEEP)) rt_reserve_spare_callinfos();
  const mrb_callinfo *ci = mrb->c->ci - 1;
  const mrb_irep *irep = ci->proc->body.irep;
  const RtIrepInfo *info = rt_irep_info(irep);
  if (!info->is_block && !info->is_method) rt_note_scope(ci->proc);
  RtOrigin origin = {.method = {ci->proc, mrb_vm_ci_target_class(ci), ci->mid},
                     .callinfo = (int32_t)(ci - mrb->c->cibase),
                     .pc = (uint32_t)(ci->pc - irep->iseq) + TO_END_OF_HOOK};
  /* How a block that C has called breaks or returns depends on its own callinfo. */
  bool must_stay = (info->exits && ci->cci) || rt_stack.crossings >= MOST_CROSSINGS;
  if (must_stay || !info->entry) {
    notice_scope(info, &origin.method);
    return self;
  }
  mrb_value result = enter_guarded(info, &origin, ci->stack, 0);
  if (mrb_undef_p(result)) return self;
  rt_statistics.entries++;
  if (!origin.has_resumed) mrb->c->cibase[origin.callinfo].pc += TO_RETURN;
  return result;
}

mrb_value rt_enter_from_c(const RtIrepInfo *info, RtMethod method, mrb_int count,
                          const mrb_value *registers) {
  mrb_state *mrb = rt_vm;
  if (!mrb->jmp || mrb->c->ci - mrb->c->cibase > DEEP || rt_stack.crossings >= MOST_CROSSINGS)
    return RT_DECLINED;
  int arena = mrb->gc.arena_idx;
  /* The callinfos that a hook would have had. They hold the arguments, and count in backtraces. */
  mrb_callinfo *ci = rt_push_callinfo(mrb_ci_nregs(mrb->c->ci), count + 2, method);
  for (mrb_int i = 0; i < count + 2; i++)
    ((volatile mrb_value *)ci->stack)[i].w = i < count ? registers[i].w : RT_NIL.w;
  ci->cci = RT_CALLED_FROM_C;
  RtOrigin origin;
  origin.method = method;
  origin.callinfo = (int32_t)(ci - mrb->c->cibase);
  rt_push_callinfo(count, 2, (RtMethod){.owner = &door_class});
  mrb_value result = enter_guarded(info, &origin, registers, 2);
  mrb->c->ci -= 2;
  mrb->gc.arena_idx = arena;
  if (!mrb_immediate_p(result)) mrb_gc_protect(mrb, result);
  return result;
}

void rt_entries_start(bool is_enabled) {
  mrb_state *mrb = rt_vm;
  entries_are_enabled = is_enabled;
  door_name = mrb_intern_lit(mrb, "call");
  door_class.tt = MRB_TT_CLASS;
  rt_make_permanent(&door_class);
  mrb_define_method_id(mrb, &door_class, door_name, open_door, MRB_ARGS_NONE());
  door.tt = MRB_TT_ISTRUCT;
  door.c = &door_class;
  rt_make_permanent(&door);
}

bool rt_is_door(const mrb_callinfo *ci) {
  return ci->u.target_class == &door_class;
}
