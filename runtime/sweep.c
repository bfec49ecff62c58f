/* Sweeping, and the lists of heap pages. */
#include "collector.h"
#include "shape.h"

#include <mruby/irep.h>

/* Allocating from a page means sweeping it next time, which a few slots do not repay. */
enum { FEWEST_SLOTS_WORTH_USING = RT_PAGE_SLOTS / 8 };

RT_INLINE void release_fields(RtSlot *object) {
  if (rt_field_count(object) > RT_SLOT_WORDS)
    rt_pool_free(mrb_ptr(object->words[RT_FIELDS_BEFORE_REST]));
  if (RT_UNLIKELY(object->header & RT_HEADER_OWN_SHAPE)) rt_reset_shape(object);
}

RT_WRAP(void, mrb_gc_free_iv, (mrb_state * mrb, struct RObject *object)) {
  if (rt_has_layout((RtSlot *)object))
    release_fields((RtSlot *)object);
  else if (object->iv)
    RT_REAL(mrb_gc_free_iv)(mrb, object);
}

RT_INLINE void release_array(const struct RArray *array) {
  if (ARY_EMBED_P(array)) return;
  if (ARY_SHARED_P(array))
    mrb_ary_decref(rt_vm, array->as.heap.aux.shared);
  else
    rt_pool_free(array->as.heap.ptr);
}

RT_INLINE void release_string(struct RString *string) {
  if (RSTR_EMBED_P(string)) return;
  if (string->flags & MRB_STR_TYPE_MASK)
    mrb_gc_free_str(rt_vm, string);
  else
    rt_pool_free(string->as.heap.ptr);
}

RT_INLINE void release_proc(const struct RProc *proc) {
#ifdef MRB_PROC_ALIAS_P
  if (MRB_PROC_ALIAS_P(proc)) return;
#endif
  if (!MRB_PROC_CFUNC_P(proc) && proc->body.irep && !(proc->body.irep->flags & MRB_IREP_NO_FREE))
    mrb_irep_decref(rt_vm, (mrb_irep *)proc->body.irep);
}

/* Frees what a dead object owns. False, with no effect, for a type that is left to libmruby. */
RT_INLINE bool release_contents(RtSlot *object) {
  if (RT_LIKELY(rt_has_layout(object))) {
    release_fields(object);
    return true;
  }
  switch (rt_slot_type(object)) {
  case MRB_TT_ARRAY:
  case MRB_TT_STRUCT: release_array((struct RArray *)object); return true;
  case MRB_TT_STRING: release_string((struct RString *)object); return true;
  case MRB_TT_HASH:
    mrb_gc_free_hash(rt_vm, (struct RHash *)object);
    mrb_gc_free_iv(rt_vm, (struct RObject *)object);
    return true;
  case MRB_TT_OBJECT: mrb_gc_free_iv(rt_vm, (struct RObject *)object); return true;
  case MRB_TT_PROC: release_proc((struct RProc *)object); return true;
  case MRB_TT_ENV:
    if (!MRB_ENV_ONSTACK_P((struct REnv *)object)) rt_pool_free(((struct REnv *)object)->stack);
    return true;
  case MRB_TT_RANGE: mrb_gc_free_range(rt_vm, (struct RRange *)object); return true;
  case MRB_TT_INTEGER:
  case MRB_TT_FLOAT:
  case MRB_TT_BREAK: return true;
  default: return false;
  }
}

/* Links the free slots afresh, in order of address. */
static void sweep_page(RtHeapPage *page) {
  RtSlot *free_slots = NULL;
  uint32_t survivors = 0;
  for (RtSlot *slot = page->slots + RT_PAGE_SLOTS; slot-- != page->slots;) {
    if (rt_slot_type(slot) != MRB_TT_FREE) {
      if (!(slot->header & RT_HEADER_WHITES)) {
        survivors++;
        continue;
      }
      if (RT_UNLIKELY(!release_contents(slot))) {
        page->skipped_by_mruby = false;
        continue;
      }
    }
    slot->header = MRB_TT_FREE;
    slot->next_free = free_slots;
    free_slots = slot;
  }
  page->free = free_slots;
  page->free_count = RT_PAGE_SLOTS - survivors;
  page->settled = true;
}

static void sweep_rest_with_mruby(void) {
  mrb_gc *gc = &rt_vm->gc;
  gc->state = MRB_GC_STATE_SWEEP;
  gc->sweeps = RT_MRUBY_4 ? NULL : gc->heaps;
  gc->live_after_mark = gc->live;
  rt_finish_mruby_collection();
}

static RtCensus take_census(void) {
  RtCensus census = {0};
  for (RtHeapPage *page = rt_first_page(); page; page = page->next) {
    if (page->free_count < FEWEST_SLOTS_WORTH_USING) {
      page->free = NULL;
      page->free_count = 0;
    }
    census.pages++;
    census.free_slots += page->free_count;
  }
  return census;
}

RtCensus rt_sweep(bool all_pages) {
  bool work_for_mruby = false;
  rt_vm->gc.free_heaps = NULL;
  for (RtHeapPage *page = rt_first_page(); page; page = page->next) {
    page->next_free = NULL;
#if !RT_MRUBY_4
    page->previous_free = NULL;
#endif
    page->skipped_by_mruby = true;
    if (all_pages || !page->settled) sweep_page(page);
    work_for_mruby |= !page->skipped_by_mruby;
  }
  if (work_for_mruby) sweep_rest_with_mruby();
  return take_census();
}

static void offer_page(RtHeapPage *page) {
  page->next_free = (RtHeapPage *)rt_vm->gc.free_heaps;
#if !RT_MRUBY_4
  page->previous_free = NULL;
  if (page->next_free) page->next_free->previous_free = page;
#endif
  rt_vm->gc.free_heaps = (struct mrb_heap_page *)page;
}

/* The oldest pages end up first, so that the same few are used, and the newest can empty. */
void rt_list_free_pages(size_t surplus) {
  rt_vm->gc.free_heaps = NULL;
  for (RtHeapPage **link = (RtHeapPage **)&rt_vm->gc.heaps; *link;) {
    RtHeapPage *page = *link;
    if (surplus == 0 || page->free_count < RT_PAGE_SLOTS) {
      if (page->free) offer_page(page);
      link = &page->next;
      continue;
    }
    *link = page->next;
#if !RT_MRUBY_4
    if (page->next) page->next->previous = page->previous;
#endif
    rt_pool_free(page);
    surplus--;
  }
}

static RtHeapPage *add_page(void) {
  RtHeapPage *page = rt_pool_alloc(sizeof *page);
  rt_pool_charge(-(ptrdiff_t)sizeof *page); /* Its slots are charged as they are taken. */
  memset(page, 0, offsetof(RtHeapPage, slots));
  for (RtSlot *slot = page->slots; slot < page->slots + RT_PAGE_SLOTS; slot++)
    *slot = (RtSlot){.header = MRB_TT_FREE, .next_free = slot + 1};
  page->slots[RT_PAGE_SLOTS - 1].next_free = NULL;
  page->free = page->slots;
  page->free_count = RT_PAGE_SLOTS;
  page->next = rt_first_page();
#if !RT_MRUBY_4
  if (page->next) page->next->previous = page;
#endif
  rt_vm->gc.heaps = (struct mrb_heap_page *)page;
  return page;
}

RtHeapPage *rt_take_free_page(void) {
  RtHeapPage *page = (RtHeapPage *)rt_vm->gc.free_heaps;
  if (!page) return add_page();
  rt_vm->gc.free_heaps = (struct mrb_heap_page *)page->next_free;
#if !RT_MRUBY_4
  if (page->next_free) page->next_free->previous_free = NULL;
#endif
  page->next_free = NULL;
  return page;
}
