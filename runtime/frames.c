/* Compiled frames as the collector, exceptions and changing definitions meet them. */
#include "internal.h"

#include <stdlib.h>

RtStack rt_stack;
mrb_value rt_surprise;

/* Counts changes of every kind, for the frames of fibers that were not running. */
static uint32_t changes;

static bool has_site(const RtFrame *frame) {
  return frame->site < RT_SITE_GONE;
}

RtSiteReader rt_read_site(uint32_t site) {
  RtSiteReader reader = {.at = rt_program.sites + site};
  for (uint64_t roots = rt_read_number(&reader); roots; roots--)
    rt_read_number(&reader);
  reader.unit = (uint32_t)rt_read_number(&reader);
  reader.landing = (uint32_t)rt_read_number(&reader);
  reader.kind = (RtSiteKind)rt_read_number(&reader);
  return reader;
}

mrb_value rt_box_word(RtWord word, RtSiteKind rep) {
  return rep == RT_SITE_INT     ? rt_box_int(word.i)
         : rep == RT_SITE_FLOAT ? rt_box_float(word.f)
         : rep == RT_SITE_BOOL  ? rt_box_bool(word.b)
                                : word.v;
}

mrb_value rt_read_operand(RtSiteReader *reader, const RtFrame *frame, uint64_t *code) {
  *code = rt_read_number(reader);
  uint64_t tag = *code % RT_OPERAND_TAGS, number = *code / RT_OPERAND_TAGS;
  if (tag < RT_OPERAND_ARGUMENT) return rt_box_word(rt_slots(frame)[number], (RtSiteKind)tag);
  switch (tag) {
  case RT_OPERAND_NIL: return RT_NIL;
  case RT_OPERAND_BOOL: return rt_box_bool(number);
  case RT_OPERAND_INT: return rt_box_int((mrb_int)rt_read_number(reader));
  case RT_OPERAND_FLOAT: return rt_box_float(rt_float_from_bits(rt_read_number(reader)));
  case RT_OPERAND_SYMBOL: return rt_symbols[number];
  case RT_OPERAND_CLASS: return RT_OBJECT(number);
  case RT_OPERAND_LINKED: return rt_links[number].value;
  case RT_OPERAND_IDENTITY: return rt_box_fixnum((mrb_int)number);
  default: return RT_DECLINED;
  }
}

/* Roots */

void rt_mark_frames(const RtFrame *top, ptrdiff_t displacement) {
  mrb_state *mrb = rt_vm;
  for (const RtFrame *frame = top; frame; frame = frame->caller) {
    frame = (const RtFrame *)((const char *)frame + displacement);
    if (frame->site == RT_SITE_ORIGIN) {
      mrb_gc_mark(mrb, (struct RBasic *)((const RtOrigin *)frame)->method.proc);
      mrb_gc_mark(mrb, (struct RBasic *)((const RtOrigin *)frame)->method.owner);
    }
    if (!has_site(frame)) continue;
    RtSiteReader reader = {.at = rt_program.sites + frame->site};
    for (uint64_t roots = rt_read_number(&reader); roots; roots--) {
      mrb_value root = rt_slots(frame)[rt_read_number(&reader) / 2].v;
      if (!mrb_immediate_p(root)) mrb_gc_mark(mrb, rt_object(root));
    }
  }
}

RT_WRAP(void, mrb_gc_mark_gv, (mrb_state * mrb)) {
  RT_REAL(mrb_gc_mark_gv)(mrb);
  rt_mark_kept();
  rt_mark_frames(rt_stack.top, 0);
  rt_fibers_mark();
}

void rt_poll(RtFrame *frame) {
  rt_stack.top = frame;
  rt_collect();
}

/* Changing definitions */

static void mark_stale(void) {
  rt_stack.epoch = changes;
  /* The frames below a stale one were marked with it, and have not run since. */
  for (RtFrame *frame = rt_stack.top; frame && !(frame->stale & RT_STALE); frame = frame->caller)
    frame->stale |= RT_STALE;
}

void rt_frames_outdate(void) {
  changes++;
  mark_stale();
}

void rt_frames_resumed(void) {
  if (rt_stack.epoch != changes) mark_stale();
}

static bool relies_on_changed_object(const RtFrame *frame) {
  RtSiteReader reader = {.at = rt_program.sites + frame->site};
  for (uint64_t roots = rt_read_number(&reader); roots; roots--) {
    uint64_t root = rt_read_number(&reader);
    mrb_value value = rt_slots(frame)[root / 2].v;
    if (root % 2 && !mrb_immediate_p(value) && !rt_is_module(value) && rt_object(value)->c &&
        rt_object(value)->c->tt == MRB_TT_SCLASS && mrb_obj_ptr(value) != rt_vm->top_self)
      return true;
  }
  return false;
}

#ifdef RT_DEOPT_STRESS
bool rt_is_forced_to_leave(void) {
  static uint64_t period, state;
  if (!period) {
    const char *setting = getenv("BC2C_DEOPT_STRESS");
    state = period = setting ? strtoull(setting, NULL, 10) : 0;
    if (!period) period = UINT64_MAX;
  }
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (state >> 33) % period == period - 1;
}
#endif

bool rt_must_leave(RtFrame *frame, uint64_t result) {
  RtSiteReader site = rt_read_site(frame->site);
  bool is_surprised = frame->stale & RT_SURPRISED, is_forced = !frame->stale;
  frame->stale = 0;
  if (!is_surprised && !is_forced && rt_unit_is_open(site.unit) && !relies_on_changed_object(frame))
    return false;
  if (!is_surprised) rt_surprise = rt_box_word((RtWord){.b = result}, site.kind);
  return true;
}

RtWord rt_unbox_result(RtFrame *frame, mrb_value result, RtSiteKind rep) {
  if (rep == RT_SITE_INT && rt_is_int(result)) return (RtWord){.i = rt_int(result)};
  if (rep == RT_SITE_FLOAT && rt_is_float(result)) return (RtWord){.f = rt_float(result)};
  if (rep == RT_SITE_BOOL && rt_is_bool(result)) return (RtWord){.b = mrb_true_p(result)};
  rt_surprise = result;
  frame->caller->stale |= RT_SURPRISED;
  return (RtWord){.b = 0};
}

/* Exceptions */

uint32_t rt_catch(RtCatcher *catcher, RtFrame *frame) {
  mrb_state *mrb = rt_vm;
  uint32_t landing = has_site(frame) ? rt_read_site(frame->site).landing : 0;
  mrb->jmp = landing ? &catcher->jump : catcher->outer;
  if (!landing) rt_throw(mrb->exc);
  mrb->c->ci = mrb->c->cibase + catcher->callinfo;
  mrb->gc.arena_idx = catcher->arena;
  return landing;
}
