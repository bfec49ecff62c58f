/* Marking. libmruby's collector still finds the roots, but whatever reaches mrb_gc_mark from
 * outside it is traced here at once. The write barriers feed the same stack of gray objects. */
#include "collector.h"
#include "shape.h"

#include <stdlib.h>

#if MRUBY_RELEASE_NO < 30200
mrb_int mrb_ci_nregs(mrb_callinfo *ci);
#endif

enum { FIRST_GRAY_CAPACITY = 256, VALUES_PER_EFFORT = 4 };

const char RT_MARKED_DATA[] = "bc2c data";

static struct {
  RtSlot **bottom, **top, **end;
  RtMarking tally;
  bool tracing;
  bool in_own_collection;
} gray;

RT_COLD static void grow_gray_stack(void) {
  size_t count = (size_t)(gray.top - gray.bottom);
  size_t capacity = count ? 2 * count : FIRST_GRAY_CAPACITY;
  RtSlot **grown = (RtSlot **)realloc((void *)gray.bottom, capacity * sizeof(RtSlot *));
  if (!grown) rt_out_of_memory();
  gray.bottom = grown;
  gray.top = grown + count;
  gray.end = grown + capacity;
}

RT_INLINE void push_gray(RtSlot *object) {
  if (RT_UNLIKELY(gray.top == gray.end)) grow_gray_stack();
  rt_paint(object, 0);
  *gray.top++ = object;
}

void rt_remember(RtSlot *object) {
  push_gray(object);
}

RT_INLINE void visit(const void *pointer) {
  RtSlot *object = (RtSlot *)pointer;
  if (object && rt_slot_white(object)) push_gray(object);
}

RT_INLINE void visit_values(const mrb_value *values, size_t count) {
  gray.tally.effort += count / VALUES_PER_EFFORT;
  /* Backwards, so that they are traced in the order in which they were probably allocated. */
  while (count-- > 0)
    if (!mrb_immediate_p(values[count])) visit(mrb_ptr(values[count]));
}

RT_INLINE void visit_fields(RtSlot *object) {
  uint32_t count = rt_field_count(object);
  gray.tally.objects_with_fields += count > 0;
  if (count <= RT_SLOT_WORDS) {
    visit_values(object->words, count);
  } else {
    visit_values(rt_field_address(object, RT_FIELDS_BEFORE_REST, count),
                 count - RT_FIELDS_BEFORE_REST);
    visit_values(object->words, RT_FIELDS_BEFORE_REST);
  }
  if (RT_UNLIKELY(object->header & RT_HEADER_OWN_SHAPE)) mrb_gc_mark_iv(rt_vm, rt_stand_in(object));
}

RT_INLINE void visit_environment(const struct REnv *env) {
  if (!RT_MRUBY_4 && MRB_ENV_ONSTACK_P(env) && env->cxt) visit(env->cxt->fib);
  visit_values(env->stack, (size_t)MRB_ENV_LEN(env));
}

/* False, with no effect, for a type that is left to libmruby. */
RT_INLINE bool visit_contents(RtSlot *object) {
  if (RT_LIKELY(rt_has_layout(object))) {
    visit_fields(object);
    return true;
  }
  switch (rt_slot_type(object)) {
  case MRB_TT_ARRAY:
  case MRB_TT_STRUCT: {
    const struct RArray *array = (struct RArray *)object;
    visit_values(ARY_PTR(array), (size_t)ARY_LEN(array));
    return true;
  }
  case MRB_TT_STRING: {
    const struct RString *string = (struct RString *)object;
    if (RSTR_FSHARED_P(string)) visit(string->as.heap.aux.fshared);
    return true;
  }
  case MRB_TT_HASH:
    mrb_gc_mark_hash(rt_vm, (struct RHash *)object);
    if (((struct RHash *)object)->iv) mrb_gc_mark_iv(rt_vm, (struct RObject *)object);
    return true;
  case MRB_TT_PROC:
    visit(((struct RProc *)object)->upper);
    visit(((struct RProc *)object)->e.env);
    return true;
  case MRB_TT_OBJECT: mrb_gc_mark_iv(rt_vm, (struct RObject *)object); return true;
  case MRB_TT_ENV: visit_environment((struct REnv *)object); return true;
  case MRB_TT_RANGE: mrb_gc_mark_range(rt_vm, (struct RRange *)object); return true;
  case MRB_TT_INTEGER:
  case MRB_TT_FLOAT: return true;
  default: return false;
  }
}

void RT_REAL(mrb_gc_mark)(mrb_state *mrb, struct RBasic *object);

static void leave_to_mruby(RtSlot *object) {
  rt_paint(object, rt_current_white());
  RT_REAL(mrb_gc_mark)(rt_vm, (struct RBasic *)object);
}

static void trace_gray_objects(void) {
  size_t traced = 0;
  gray.tracing = true;
  for (; gray.top != gray.bottom; traced++) {
    RtSlot *object = *--gray.top;
    if (visit_contents(object)) {
      object->header |= RT_HEADER_BLACK;
      visit(object->klass);
    } else {
      leave_to_mruby(object);
    }
  }
  gray.tracing = false;
  gray.tally.effort += traced;
}

/* Every collection that libmruby starts passes here before it frees anything. It has made all
 * objects white by then, so what the barriers remembered is obsolete. */
static void notice_foreign_collection(void) {
  if (gray.in_own_collection) return;
  gray.top = gray.bottom;
  rt_heap_disturbed();
}

RT_WRAP(void, mrb_gc_mark, (mrb_state * mrb, struct RBasic *object)) {
  (void)mrb;
  gray.tally.effort++;
  if (gray.tracing) {
    visit(object);
    return;
  }
  notice_foreign_collection();
  visit(object);
  if (gray.top != gray.bottom) trace_gray_objects();
}

mrb_value rt_marked_data_new(const RtMarkedDataType *type, void *data) {
  struct RData *object = (struct RData *)rt_allocate_slot(MRB_TT_DATA, NULL);
  object->iv = NULL;
  object->type = &type->plain;
  object->data = data;
  return mrb_obj_value(object);
}

/* Marks what libmruby cannot see in an object that it is tracing. False if there is nothing. */
static bool mark_hidden_contents(RtSlot *object) {
  if (rt_has_layout(object)) {
    notice_foreign_collection();
    gray.tracing = true;
    visit_fields(object);
    trace_gray_objects();
    return true;
  }
  const struct RData *owner = (struct RData *)object;
  if (rt_slot_type(object) != MRB_TT_DATA || !owner->type ||
      owner->type->struct_name != RT_MARKED_DATA)
    return false;
  if (owner->data) ((const RtMarkedDataType *)owner->type)->mark(owner->data);
  return true;
}

#if RT_MRUBY_4
RT_WRAP(size_t, mrb_gc_mark_iv, (mrb_state * mrb, struct RObject *object)) {
  return mark_hidden_contents((RtSlot *)object) ? 1 : RT_REAL(mrb_gc_mark_iv)(mrb, object);
}
#else
RT_WRAP(void, mrb_gc_mark_iv, (mrb_state * mrb, struct RObject *object)) {
  if (!mark_hidden_contents((RtSlot *)object)) RT_REAL(mrb_gc_mark_iv)(mrb, object);
}

RT_WRAP(size_t, mrb_gc_mark_iv_size, (mrb_state * mrb, struct RObject *object)) {
  if (rt_has_layout((RtSlot *)object)) return rt_field_count((RtSlot *)object);
  return RT_REAL(mrb_gc_mark_iv_size)(mrb, object);
}
#endif

RT_WRAP(void, mrb_field_write_barrier,
        (mrb_state * mrb, struct RBasic *owner, struct RBasic *value)) {
  (void)mrb;
  rt_write_barrier(owner, (mrb_value){(uintptr_t)value});
}

RT_WRAP(void, mrb_write_barrier, (mrb_state * mrb, struct RBasic *owner)) {
  (void)mrb;
  rt_remember_if_old((RtSlot *)owner);
}

void rt_forget_marks(void) {
  uint64_t white = rt_current_white();
  gray.top = gray.bottom;
  for (RtHeapPage *page = rt_first_page(); page; page = page->next) {
    if (page->settled && page->free_count == RT_PAGE_SLOTS) continue;
    for (RtSlot *slot = page->slots; slot < page->slots + RT_PAGE_SLOTS; slot++)
      if (rt_slot_type(slot) != MRB_TT_FREE) rt_paint(slot, white);
  }
}

/* libmruby would find these too, but would then trace arrays with its slower marker. */
static void visit_registers(const struct mrb_context *context) {
  if (!context->stbase || !context->ci || !context->ci->stack) return;
  const mrb_value *end = context->ci->stack + mrb_ci_nregs(context->ci);
  if (end > context->stend) end = context->stend;
  visit_values(context->stbase, (size_t)(end - context->stbase));
}

RtMarking rt_mark_young(void) {
  gray.tally = (RtMarking){0};
  gray.in_own_collection = true;
  visit_registers(rt_vm->c);
  trace_gray_objects();
  for (RtHeapPage *page = rt_first_page(); page; page = page->next)
    page->skipped_by_mruby = true;
  rt_finish_mruby_collection();
  gray.in_own_collection = false;
  return gray.tally;
}
