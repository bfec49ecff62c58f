/* Backtraces. libmruby writes them from its callinfos, so while it does, it is shown the callinfos
 * that it would have had without the compiler. */
#include "internal.h"

#include <stdlib.h>

typedef struct Imitation {
  mrb_callinfo *callinfos; /* filled from the end, innermost first */
  struct RProc *procs;     /* one for each */
  size_t capacity, count;
} Imitation;

static Imitation imitation;

static bool add_callinfo(mrb_callinfo ci, const mrb_irep *irep) {
  if (imitation.count == imitation.capacity) return false;
  size_t position = imitation.capacity - ++imitation.count;
  if (irep) {
    imitation.procs[position] = (struct RProc){.body.irep = irep};
    ci.proc = &imitation.procs[position];
  }
  imitation.callinfos[position] = ci;
  return true;
}

/* Reads the site's frame at `index`. It lists them outermost first. */
static mrb_callinfo read_inlined(RtSiteReader *site, const RtFrame *frame, uint64_t index,
                                 const mrb_irep **irep) {
  uint64_t row = rt_read_number(site), pc = rt_read_number(site), code;
  bool is_inner = index > 0 && rt_program.ireps.rows[row].is_block;
  *irep = rt_ireps[row].irep;
  return (mrb_callinfo){.mid =
                            rt_identify(frame, rt_read_operand(site, frame, &code), is_inner).name,
                        .pc = (*irep)->iseq + pc};
}

static bool add_inlined(RtSiteReader *site, const RtFrame *frame, uint64_t index, uint64_t count) {
  if (index == count) return true;
  const mrb_irep *irep;
  mrb_callinfo ci = read_inlined(site, frame, index, &irep);
  return add_inlined(site, frame, index + 1, count) && add_callinfo(ci, irep);
}

mrb_sym rt_calling_method(const RtFrame *frame) {
  RtSiteReader site = rt_read_site(frame->site);
  const mrb_irep *irep;
  mrb_sym name = 0;
  for (uint64_t index = 0, count = rt_read_number(&site); index < count; index++)
    name = read_inlined(&site, frame, index, &irep).mid;
  return name;
}

/* Adds the compiled frames that stand for one hooked frame, and moves past them. */
static bool add_compiled(const RtFrame **frames) {
  for (const RtFrame *frame = *frames; frame; frame = frame->caller) {
    if (frame->site == RT_SITE_ORIGIN && ((const RtOrigin *)frame)->callinfo >= 0) {
      *frames = frame->caller;
      return true;
    }
    if (frame->site >= RT_SITE_GONE) continue;
    RtSiteReader site = rt_read_site(frame->site);
    if (!add_inlined(&site, frame, 0, rt_read_number(&site))) return false;
  }
  *frames = NULL;
  return true;
}

static bool try_imitating(const struct mrb_context *context) {
  const RtFrame *frames = rt_stack.top;
  imitation.count = 0;
  for (const mrb_callinfo *ci = context->ci; ci >= context->cibase; ci--) {
    if (rt_is_door(ci)) {
      ci--;
      if (!add_compiled(&frames)) return false;
    } else if (!rt_is_crossing(ci) && !add_callinfo(*ci, NULL)) {
      return false;
    }
  }
  /* A fiber's body is entered without a hook. */
  return add_compiled(&frames) && add_callinfo((mrb_callinfo){0}, NULL);
}

typedef struct Disguise {
  struct mrb_context real;
  bool was_disabled;
} Disguise;

static Disguise disguise(mrb_state *mrb) {
  struct mrb_context *context = mrb->c;
  Disguise worn = {*context, mrb->gc.disabled};
  if (!context->ci) return worn;
  while (!try_imitating(context)) {
    imitation.capacity = imitation.capacity ? 2 * imitation.capacity : 64;
    imitation.callinfos = realloc(imitation.callinfos, imitation.capacity * sizeof(mrb_callinfo));
    imitation.procs = realloc(imitation.procs, imitation.capacity * sizeof(struct RProc));
    if (!imitation.callinfos || !imitation.procs) rt_out_of_memory();
  }
  mrb->gc.disabled = true;
  context->ciend = imitation.callinfos + imitation.capacity;
  context->cibase = context->ciend - imitation.count;
  context->ci = context->ciend - 1;
  return worn;
}

static void take_off(mrb_state *mrb, const Disguise *worn) {
  *mrb->c = worn->real;
  mrb->gc.disabled = worn->was_disabled;
}

/* libmruby decodes a line table from its start. The program's ireps are never freed. */
RT_WRAP(int32_t, mrb_debug_get_line, (mrb_state * mrb, const mrb_irep *irep, uint32_t pc)) {
  enum { REMEMBERED = 127 };
  static struct {
    const mrb_irep *irep;
    uint32_t pc;
    int32_t line;
  } lines[REMEMBERED], *known;
  known = &lines[((uintptr_t)irep + pc) % REMEMBERED];
  if (irep && known->irep == irep && known->pc == pc) return known->line;
  int32_t line = RT_REAL(mrb_debug_get_line)(mrb, irep, pc);
  if (imitation.count && irep && rt_irep_info(irep)) {
    known->irep = irep;
    known->pc = pc;
    known->line = line;
  }
  return line;
}

RT_WRAP(void, mrb_keep_backtrace, (mrb_state * mrb, mrb_value exception)) {
  Disguise worn = disguise(mrb);
  RT_REAL(mrb_keep_backtrace)(mrb, exception);
  take_off(mrb, &worn);
}

RT_WRAP(mrb_value, mrb_get_backtrace, (mrb_state * mrb)) {
  Disguise worn = disguise(mrb);
  mrb_value backtrace = RT_REAL(mrb_get_backtrace)(mrb);
  take_off(mrb, &worn);
  return backtrace;
}
