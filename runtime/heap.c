/* Allocation, and the pace of collection.
 *
 * Everything is measured in bytes, of slots and of what objects own alike. A major collection sets
 * a limit somewhat above what survived it. Minor collections then come as often as is cheap, which
 * keeps new objects in the processor's cache, until survivors have used up most of that room. */
#include "collector.h"
#include "shape.h"

#include <stdlib.h>

enum {
  SMALLEST_NURSERY = 384 * 1024,
  SMALLEST_HEADROOM = 1024 * 1024,
  /* Slots to allocate for each unit of effort that the last minor collection took. */
  SLOTS_PER_EFFORT = 8,
  EFFORT_PER_PAGE = 8,
  /* At least what the interpreter would spend on an object's table of variables. */
  BYTES_SAVED_BY_FIELDS = RT_MRUBY_4 ? 32 : 96,
};

/* No amount of freeing brings this budget back to zero. */
#define ALWAYS_DUE (PTRDIFF_MIN / 2)
#define NEVER_DUE (PTRDIFF_MAX / 2)

RtHeap rt_heap;
static uint64_t slots_taken; /* those in rt_heap.free too */

static struct {
  size_t limit;       /* on the footprint, garbage included */
  size_t major_above; /* the footprint of survivors that calls for a major collection */
  size_t effort;      /* of the last collection of the usual kind */
  bool major_next;
  bool disturbed;
  bool stressed;
} pace = {.limit = SMALLEST_HEADROOM, .major_above = SMALLEST_HEADROOM};

static void grant(size_t bytes) {
  rt_pool_set_budget(pace.stressed ? ALWAYS_DUE : (ptrdiff_t)bytes);
}

RT_WRAP(void, mrb_gc_init, (mrb_state * mrb, mrb_gc *gc)) {
  rt_vm = mrb; /* The VM allocates while it boots. */
  RT_REAL(mrb_gc_init)(mrb, gc);
}

mrb_state *rt_open_vm(void) {
  rt_pool_set_budget(NEVER_DUE);
  rt_vm = rt_pool_open_mruby();
  const char *stress = getenv("BC2C_GC_STRESS");
  pace.stressed = stress && strcmp(stress, "1") == 0;
  grant(SMALLEST_NURSERY);
  return rt_vm;
}

static uint32_t count_slots(const RtSlot *list) {
  uint32_t count = 0;
  for (; list; list = list->next_free)
    count++;
  return count;
}

RtSlot *rt_heap_refill(void) {
  RtHeapPage *page = rt_take_free_page();
  rt_heap = (RtHeap){.free = page->free, .white = rt_current_white()};
  rt_vm->gc.live += page->free_count;
  /* A page that libmruby has made comes uncounted. */
  slots_taken += page->free_count ? page->free_count : count_slots(page->free);
  rt_pool_charge((ptrdiff_t)(page->free_count * sizeof(RtSlot)));
  page->free = NULL;
  page->settled = false;
  return rt_heap.free;
}

uint64_t rt_heap_allocations(void) {
  return slots_taken - count_slots(rt_heap.free);
}

static void give_up_free_slots(void) {
  slots_taken = rt_heap_allocations();
  rt_heap.free = NULL;
}

void rt_heap_disturbed(void) {
  give_up_free_slots();
  pace.disturbed = true;
}

void rt_finish_mruby_collection(void) {
  mrb_gc *gc = &rt_vm->gc;
  bool generational = gc->generational;
  gc->generational = true;
  gc->full = false;
#if RT_MRUBY_4
  gc->oldgen_threshold = SIZE_MAX;
#else
  gc->majorgc_old_threshold = SIZE_MAX;
#endif
  mrb_incremental_gc(rt_vm);
  gc->generational = generational;
}

/* The interpreter lets the number of objects double, whatever they own. This stays near that,
 * and also spends what fields have saved. */
static void set_limit(size_t footprint, size_t live_slots, size_t objects_with_fields) {
  size_t headroom = SMALLEST_HEADROOM + footprint / 4 + live_slots * sizeof(RtSlot) / 2 +
                    objects_with_fields * BYTES_SAVED_BY_FIELDS;
  pace.limit = footprint + headroom;
  pace.major_above = pace.limit - headroom / 4;
}

static size_t nursery_within(size_t wanted, size_t most) {
  size_t size = wanted < most ? wanted : most;
  return size > SMALLEST_NURSERY ? size : SMALLEST_NURSERY;
}

static void plan_next_collection(RtMarking marking, RtCensus census, bool after_major) {
  size_t spare = census.free_slots * sizeof(RtSlot);
  size_t footprint = rt_pool_usage() - spare;
  rt_vm->gc.live = census.pages * RT_PAGE_SLOTS - census.free_slots;
  if (after_major) set_limit(footprint, rt_vm->gc.live, marking.objects_with_fields);
  /* Minor collections expose a missing barrier, and major ones a missing root. */
  pace.major_next = pace.stressed ? !after_major : footprint > pace.major_above;

  size_t room = nursery_within(pace.limit > footprint ? pace.limit - footprint : 0, SIZE_MAX);
  rt_list_free_pages(spare > room ? (spare - room) / sizeof(RtHeapPage) : 0);
  rt_pool_trim(room);
  if (!after_major || !rt_vm->gc.generational)
    pace.effort = marking.effort + census.pages * EFFORT_PER_PAGE;
  /* Touching fresh memory costs more than a collection, so the heap grows in modest steps. */
  size_t at_hand = nursery_within(spare + footprint / 4, room);
  grant(nursery_within(pace.effort * SLOTS_PER_EFFORT * sizeof(RtSlot), at_hand));
}

void rt_collect(void) {
  const mrb_gc *gc = &rt_vm->gc;
  if (gc->disabled || gc->iterating) {
    grant(SMALLEST_NURSERY);
    return;
  }
  bool major = pace.major_next || !gc->generational;
  give_up_free_slots();
  if (major) rt_forget_marks();
  RtMarking marking = rt_mark_young();
  RtCensus census = rt_sweep(major || pace.disturbed);
  pace.disturbed = false;
  /* Outside its generational mode, libmruby expects to find every object white. */
  if (!gc->generational) rt_forget_marks();
  plan_next_collection(marking, census, major);
}

/* Whether mruby is sure to allow this allocation. */
static bool is_usual(enum mrb_vtype type, const struct RClass *klass) {
  if (type <= MRB_TT_FREE) return false;
  if (!klass) return true;
  if (klass->tt != MRB_TT_CLASS && klass->tt != MRB_TT_MODULE && klass->tt != MRB_TT_SCLASS)
    return false;
  enum mrb_vtype expected = MRB_INSTANCE_TT(klass);
#ifdef MRB_USE_BIGINT
  if (type == MRB_TT_BIGINT) return true;
#endif
  return type == expected || type == MRB_TT_ENV || (!RT_MRUBY_4 && expected == MRB_TT_FALSE);
}

static RtSlot *allocate_blank(enum mrb_vtype type, struct RClass *klass) {
  uint64_t header = type;
  if (type == MRB_TT_OBJECT) {
    RtSlot *instance = klass ? rt_instantiate(klass) : NULL;
    if (instance) return instance;
    header = RT_PLAIN_OBJECT_HEADER;
  }
  RtSlot *slot = rt_allocate_slot(header, klass);
  memset(slot->words, 0, sizeof slot->words);
  return slot;
}

/* Readies the heap for libmruby's own allocator, which must not start a collection. */
static void lend_heap_to_mruby(void) {
  RtHeapPage *page = (RtHeapPage *)rt_vm->gc.free_heaps;
  if (page) page->settled = false;
  rt_vm->gc.threshold = SIZE_MAX;
  rt_pool_charge(sizeof(RtSlot));
}

RT_WRAP(struct RBasic *, mrb_obj_alloc,
        (mrb_state * mrb, enum mrb_vtype type, struct RClass *klass)) {
  mrb_gc *gc = &mrb->gc;
  if (rt_collection_due() && !gc->disabled) rt_collect();
  if (RT_UNLIKELY(!is_usual(type, klass))) {
    lend_heap_to_mruby();
    return RT_REAL(mrb_obj_alloc)(mrb, type, klass);
  }
  struct RBasic *object = (struct RBasic *)allocate_blank(type, klass);
  if (RT_LIKELY(gc->arena_idx < gc->arena_capa))
    gc->arena[gc->arena_idx++] = object;
  else
    mrb_gc_protect(mrb, (mrb_value){(uintptr_t)object});
  return object;
}
