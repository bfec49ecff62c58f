/* What the parts of the runtime share, and generated code does not see. */
#ifndef BC2C_RUNTIME_INTERNAL_H
#define BC2C_RUNTIME_INTERNAL_H

#include "calls.h"
#include "closures.h"
#include "object.h"
#include "primitives.h"

#include <mruby/error.h>
#include <mruby/irep.h>
#include <mruby/opcode.h>
#if MRUBY_RELEASE_NO >= 30200
#include <mruby/internal.h>
#else
mrb_int mrb_ci_nregs(mrb_callinfo *ci);
#endif

/* A call's count of this many arguments or keywords means that they are packed into one value. */
enum { RT_PACKED = 15 };
/* The `cci` of a callinfo that C has pushed for a C function. */
enum { RT_CALLED_FROM_C = 2 };

typedef struct RtStatistics {
  uint64_t entries, deopts;
  bool is_tracing;
} RtStatistics;

extern RtStatistics rt_statistics;

/* Colours an object that is outside the heap, so that the collector leaves it alone. */
RT_INLINE void rt_make_permanent(void *object) {
  ((RtSlot *)object)->header |= RT_HEADER_COLOR;
}

RT_INLINE mrb_aspec rt_aspec_of(const mrb_irep *irep) {
  return irep->iseq[0] == OP_ENTER ? PEEK_W(irep->iseq + 1) : 0;
}

/* program.c: the tables meet the VM */

/* Reads the program's files, and finds what the tables name in the booted VM. */
void rt_program_load(void);
/* The top-level Proc of a file. */
struct RProc *rt_file_proc(uint32_t file);
/* The irep's row, or NULL. */
const RtIrepInfo *rt_irep_info(const mrb_irep *irep);

RT_INLINE uint32_t rt_irep_number(const RtIrepInfo *info) {
  return (uint32_t)(info - rt_program.ireps.rows);
}

/* Tells the row of a method or body which lexical scope it has. */
void rt_note_scope(const struct RProc *proc);
/* Binds the rows that wait for the constant `holder::name`. */
void rt_bind_classes(struct RClass *holder, mrb_sym name);
/* NULL while the class is not bound. */
struct RClass *rt_class_of_receivers(RtReceivers receivers);
mrb_func_t rt_boot_function(uint32_t boot_method);
/* Keeps an object alive for good. */
void rt_keep(const void *object);
void rt_mark_kept(void);

/* methods.c: what an entry of a method table is */

typedef struct RtFound {
  mrb_method_t entry;
  RtMethod method; /* with an alias resolved */
} RtFound;

RtFound rt_resolve_alias(RtFound found);
RtFound rt_find_method(struct RClass *klass, mrb_sym name);
/* The C function of a method of the booted VM, or NULL. `owner` names a class or module. */
mrb_func_t rt_find_function(const char *owner, const char *name);
bool rt_is_public(mrb_method_t entry);
/* The irep of a Proc that has one, or NULL. */
const mrb_irep *rt_irep_of(const struct RProc *proc);
/* The Symbol or Integer that an accessor made by mruby works on, or nil. */
mrb_value rt_accessor_subject(const struct RProc *proc);
/* The ivar of an attr_reader, or of an attr_writer; or 0. */
mrb_sym rt_attribute_of(const struct RProc *proc, bool is_writer);
void rt_methods_start(void);

/* links.c and definitions.c: keeping compiled code true as the program changes */

/* How many methods that define things are running. Meanwhile compiled code is not entered. */
extern uint32_t rt_definers_running;

void rt_definitions_changed(void);
/* One object's singleton class has changed, which leaves every other object as it was. */
void rt_singleton_changed(void);
void rt_name_touched(mrb_sym name);
/* The blocks inside `irep` are about to look for constants in `klass` first. */
void rt_scope_replaced(uint32_t irep, struct RClass *klass);
void rt_definers_replace(void);
void rt_definitions_watch(void);

/* frames.c: reading sites */

typedef struct RtSiteReader {
  const uint8_t *at;
  uint32_t unit, landing;
  RtSiteKind kind;
} RtSiteReader;

RT_INLINE uint64_t rt_read_number(RtSiteReader *reader) {
  uint64_t number = *reader->at & 0x7f;
  for (int shift = 7; *reader->at++ & 0x80; shift += 7)
    number |= (uint64_t)(*reader->at & 0x7f) << shift;
  return number;
}

/* A reader that has come to the site's frames. */
RtSiteReader rt_read_site(uint32_t site);
mrb_value rt_box_word(RtWord word, RtSiteKind rep);
/* Reads an operand that is in the frame or constant. For any other, returns undef and its code. */
mrb_value rt_read_operand(RtSiteReader *reader, const RtFrame *frame, uint64_t *code);
void rt_frames_outdate(void);

/* interpreter.c: from compiled code into the interpreter and C methods */

/* Pushes the callinfo that catches whatever comes back. Frames go on top of it. */
void rt_crossing_begin(void);
/* Runs the top callinfo from its pc until the frames above the crossing are done. */
mrb_value rt_crossing_run(void);
/* Has the VM do one instruction on these registers, the first of which gets the result. */
mrb_value rt_run_instruction(const uint8_t code[4], mrb_sym name, mrb_int count,
                             const mrb_value *registers);
bool rt_is_crossing(const mrb_callinfo *ci);
void rt_reserve_spare_callinfos(void);
RT_COLD void rt_make_room_for_callinfo(mrb_int registers);

/* Pushes a callinfo whose `room` registers start `offset` above the current one's. */
RT_INLINE mrb_callinfo *rt_push_callinfo(mrb_int offset, mrb_int room, RtMethod method) {
  struct mrb_context *context = rt_vm->c;
  if (RT_UNLIKELY(context->ci->stack + offset + room >= context->stend ||
                  context->ci + 1 == context->ciend))
    rt_make_room_for_callinfo(offset + room);
  mrb_callinfo *ci = ++context->ci;
  *ci = (mrb_callinfo){.mid = method.name,
                       .proc = method.proc,
                       .stack = ci[-1].stack + offset,
                       .u.target_class = method.owner};
  return ci;
}

_Noreturn void rt_throw(struct RObject *exception);
void rt_interpreter_start(void);

/* backtrace.c */

/* The name in the callinfo that the interpreter would be making the frame's call from. */
mrb_sym rt_calling_method(const RtFrame *frame);

/* entry.c: from the interpreter into compiled code */

/* Like rt_enter, for compiled code that calls a method which has an entry. */
RT_INLINE mrb_value rt_enter_method(const RtIrepInfo *info, RtOrigin *origin, RtFrame *caller,
                                    const mrb_value *registers) {
  origin->frame = (RtFrame){.caller = caller, .site = RT_SITE_ORIGIN};
  return rt_stack_has_room(origin) ? info->entry(origin, registers) : RT_DECLINED;
}

/* Runs the irep's entry, which may decline. */
mrb_value rt_enter(const RtIrepInfo *info, RtOrigin *origin, const mrb_value *registers);
/* The same for a method that libmruby calls back. `registers` has `count` values. */
mrb_value rt_enter_from_c(const RtIrepInfo *info, RtMethod method, mrb_int count,
                          const mrb_value *registers);
/* Whether the callinfo is that of a hook's send. */
bool rt_is_door(const mrb_callinfo *ci);
void rt_entries_start(bool is_enabled);

/* trace.c: with BC2C_TRACE=1, why the interpreter runs what was compiled */

void rt_trace_deopt(const mrb_irep *irep, uint32_t pc, bool is_after_call);
void rt_trace_call(RtMethod method);
void rt_trace_link(uint32_t link);

/* send.c */

void rt_sends_start(void);
void rt_sends_forget(void);
/* A collection may free the Method objects that calls remember. */
void rt_forget_method_objects(void);
/* Whether a C method can be called without the VM's help. */
bool rt_is_plain_function(mrb_func_t function);

#endif
