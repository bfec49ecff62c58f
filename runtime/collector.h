/* What the parts of the collector share: heap.c allocates and paces, mark.c marks, sweep.c sweeps.
 *
 * Marking and sweeping handle the common types themselves and pass the others to libmruby, so they
 * need not know every type of every version. libmruby may also collect by itself (GC.start,
 * ObjectSpace), always the whole heap at once. Between collections its state is MRB_GC_STATE_ROOT
 * and its gray lists are empty. */
#ifndef BC2C_RUNTIME_COLLECTOR_H
#define BC2C_RUNTIME_COLLECTOR_H

#include "heap.h"

#include <mruby/data.h>
#if MRUBY_RELEASE_NO >= 30200
#include <mruby/internal.h>
#endif

#ifdef MRB_GC_FIXED_ARENA
#error "bc2c needs an mruby whose GC arena can grow"
#endif

#ifdef MRB_HEAP_PAGE_SIZE
enum { RT_PAGE_SLOTS = MRB_HEAP_PAGE_SIZE };
#else
enum { RT_PAGE_SLOTS = 1024 };
#endif

/* mruby's heap page, with two members of ours in its padding. */
typedef struct RtHeapPage {
  RtSlot *free;
#if RT_MRUBY_4
  struct RtHeapPage *next, *next_free;
#else
  struct RtHeapPage *previous, *next, *next_free, *previous_free;
#endif
  bool skipped_by_mruby; /* its `old` flag */
  bool settled;          /* holds no young object, and free_count is right */
  uint32_t free_count;
  RtSlot slots[RT_PAGE_SLOTS];
} RtHeapPage;

_Static_assert(sizeof(RtSlot) == sizeof(struct RArray), "mruby's slots have another size");
#if !RT_MRUBY_4
_Static_assert(offsetof(RtHeapPage, slots) == sizeof(mrb_heap_page), "mruby's pages differ");
#endif

typedef struct RtMarking {
  size_t effort; /* roughly, in objects visited */
  size_t objects_with_fields;
} RtMarking;

typedef struct RtCensus {
  size_t pages, free_slots;
} RtCensus;

RT_INLINE RtHeapPage *rt_first_page(void) {
  return (RtHeapPage *)rt_vm->gc.heaps;
}

RT_INLINE uint64_t rt_current_white(void) {
  return (uint64_t)rt_vm->gc.current_white_part << RT_HEADER_COLOR_SHIFT & RT_HEADER_WHITES;
}

RT_INLINE void rt_paint(RtSlot *slot, uint64_t color) {
  slot->header = (slot->header & ~RT_HEADER_COLOR) | color;
}

/* Has the next collection trace `object` again, after changes made without barriers. */
RT_INLINE void rt_remember_if_old(RtSlot *object) {
  if (rt_slot_black(object)) rt_remember(object);
}

/* Describes C data that refers to objects, which mruby's own data types cannot. */
typedef struct RtMarkedDataType {
  mrb_data_type plain; /* named RT_MARKED_DATA, since a backtrace uses all of an object's flags */
  void (*mark)(void *data); /* not called for NULL */
} RtMarkedDataType;

extern const char RT_MARKED_DATA[];

/* An object that owns `data`, hidden from ObjectSpace. Never collects. */
mrb_value rt_marked_data_new(const RtMarkedDataType *type, void *data);

/* Runs libmruby's minor collection from its present state to the end. */
void rt_finish_mruby_collection(void);
/* libmruby is collecting by itself, and will change pages behind our back. */
void rt_heap_disturbed(void);

/* Makes every object young again. */
void rt_forget_marks(void);
/* Blackens the reachable young objects. */
RtMarking rt_mark_young(void);

/* Frees the white objects of unsettled pages, or of all. rt_list_free_pages must follow. */
RtCensus rt_sweep(bool all_pages);
/* Offers pages for allocation again, after releasing up to `surplus` empty ones. */
void rt_list_free_pages(size_t surplus);
/* Removes a page from those on offer, or adds one to the heap. */
RtHeapPage *rt_take_free_page(void);

#endif
