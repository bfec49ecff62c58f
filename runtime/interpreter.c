/* Running the interpreter from compiled code.
 *
 * The VM treats a C function among its frames as a wall: break and return cannot always pass, and
 * `send` or instance_eval behave differently when called from one. So no wall is shown to it. Under
 * the frames to run goes a crossing, the frame of a tiny irep whose ensure clause catches whatever
 * unwinds that far. That is then thrown on through the C frames to the next interpreter down. */
#include "internal.h"

#include <mruby/irep.h>
#include <mruby/opcode.h>

enum { AFTER_CALL = 4, AFTER_RETURN = 5, CODE_LENGTH = 8, REGISTERS = RT_PACKED + 5 };

/* The first instruction is filled in for each use. The VM has read it before anything else runs. */
static mrb_code crossing_code[] = {OP_NOP, OP_NOP, OP_NOP, OP_NOP, OP_STOP, OP_EXCEPT, 1, OP_STOP,
                                   /* The handler: */
                                   MRB_CATCH_ENSURE, 0, 0, 0, 0, 0, 0, 0, AFTER_CALL, 0, 0, 0,
                                   AFTER_RETURN};
static mrb_sym crossing_name;
static const mrb_irep crossing_irep = {.nlocals = 1, /* so that OP_STOP returns R1 */
                                       .nregs = REGISTERS,
                                       .clen = 1,
                                       .flags = MRB_IREP_STATIC,
                                       .iseq = crossing_code,
                                       .syms = &crossing_name,
                                       .ilen = CODE_LENGTH,
                                       .slen = 1};
static struct RProc crossing_proc;

bool rt_is_crossing(const mrb_callinfo *ci) {
  return ci->proc == &crossing_proc;
}

void rt_throw(struct RObject *exception) {
  rt_vm->exc = exception;
  MRB_THROW(rt_vm->jmp);
}

static void reserve_callinfos(struct mrb_context *context, ptrdiff_t count) {
  ptrdiff_t depth = context->ci - context->cibase;
  context->cibase = mrb_realloc(rt_vm, context->cibase, (size_t)count * sizeof(mrb_callinfo));
  context->ci = context->cibase + depth;
  context->ciend = context->cibase + count;
}

/* Crossings and hooks use callinfos too. The VM checks its depth when it runs out of them, so with
 * these to spare it does not give up earlier than it would have. */
void rt_reserve_spare_callinfos(void) {
  enum { CALLINFOS = 1280 };
  if (rt_vm->c->ciend - rt_vm->c->cibase < CALLINFOS) reserve_callinfos(rt_vm->c, CALLINFOS);
}

void rt_make_room_for_callinfo(mrb_int registers) {
  struct mrb_context *context = rt_vm->c;
  mrb_stack_extend(rt_vm, registers);
  if (context->ci + 1 == context->ciend)
    reserve_callinfos(context, 2 * (context->ciend - context->cibase));
}

void rt_crossing_begin(void) {
  mrb_callinfo *ci = rt_push_callinfo(mrb_ci_nregs(rt_vm->c->ci), REGISTERS,
                                      (RtMethod){&crossing_proc, rt_vm->object_class, 0});
  ci->pc = crossing_code + AFTER_CALL;
  ci->stack[0] = RT_NIL;
}

mrb_value rt_crossing_run(void) {
  mrb_state *mrb = rt_vm;
  int arena = mrb->gc.arena_idx;
  rt_stack.crossings++;
  mrb_value result = mrb_vm_exec(mrb, mrb->c->ci->proc, mrb->c->ci->pc);
  rt_stack.crossings--;
  mrb->gc.arena_idx = arena;
  bool has_returned = mrb->c->ci->pc == crossing_code + AFTER_RETURN;
  mrb->c->ci--;
  if (!has_returned) rt_throw(mrb_obj_ptr(result));
  return result;
}

mrb_value rt_run_instruction(const uint8_t code[4], mrb_sym name, mrb_int count,
                             const mrb_value *registers) {
  rt_crossing_begin();
  mrb_callinfo *ci = rt_vm->c->ci;
  ci->pc = crossing_code;
  ci->mid = rt_calling_method(rt_stack.top); /* instance_eval gives it to its block */
  ci->stack[0] = registers[0];
  memcpy(ci->stack + 1, registers, (size_t)count * sizeof *registers);
  memcpy(crossing_code, code, AFTER_CALL);
  crossing_name = name;
  return rt_crossing_run();
}

void rt_interpreter_start(void) {
  rt_reserve_spare_callinfos();
  crossing_proc.tt = MRB_TT_PROC;
  crossing_proc.flags = MRB_PROC_SCOPE | MRB_PROC_STRICT;
  crossing_proc.body.irep = &crossing_irep;
  rt_make_permanent(&crossing_proc);
}
