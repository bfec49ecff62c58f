/* Allocating objects, and deciding when to collect them.
 *
 * The heap is mruby's own: its pages, colours and generations, in which old objects are black and
 * young ones white. The runtime takes over the common work on it. It allocates from one page's
 * free slots at a time, and collects a whole generation at once, never in steps. */
#ifndef BC2C_RUNTIME_HEAP_H
#define BC2C_RUNTIME_HEAP_H

#include "pool.h"

enum { RT_SLOT_WORDS = 3 };

/* Any object, with its type, colour and flags, and the 32 bits that follow them, as one word. */
typedef struct RtSlot {
  struct RClass *klass;
#if !RT_MRUBY_4
  struct RBasic *next_gray;
#endif
  uint64_t header;
  union {
    mrb_value words[RT_SLOT_WORDS];
    struct RtSlot *next_free;
  };
} RtSlot;

#define RT_HEADER_TYPE UINT64_C(0xff)
#define RT_HEADER_COLOR_SHIFT 8
#define RT_HEADER_COLOR (UINT64_C(7) << RT_HEADER_COLOR_SHIFT)
#define RT_HEADER_WHITES (UINT64_C(3) << RT_HEADER_COLOR_SHIFT)
#define RT_HEADER_BLACK (UINT64_C(4) << RT_HEADER_COLOR_SHIFT)
#if MRUBY_RELEASE_NO >= 30400
#define RT_HEADER_FROZEN (UINT64_C(1) << 11)
#define RT_HEADER_FLAGS_SHIFT 12
#else
#define RT_HEADER_FROZEN (UINT64_C(1) << 31)
#define RT_HEADER_FLAGS_SHIFT 11
#endif
/* The header bits for a value of RBasic.flags. */
#define RT_HEADER_FLAGS(flags) ((uint64_t)(flags) << RT_HEADER_FLAGS_SHIFT)

typedef struct RtHeap {
  RtSlot *free;
  uint64_t white; /* the header bits of a new object's colour; valid while `free` is not empty */
} RtHeap;

extern RtHeap rt_heap;

/* Opens the one VM, on this heap and the pool, and stores it in rt_vm. NULL if memory ran out. */
mrb_state *rt_open_vm(void);

/* Fills rt_heap.free and returns it. Never collects. */
RtSlot *rt_heap_refill(void);
/* How many objects have been allocated so far. */
uint64_t rt_heap_allocations(void);
/* Has the next collection trace `object`, which must be white or black. */
void rt_remember(RtSlot *object);

/* Collects, unless GC.disable forbids it. Either way, no collection is due afterwards, except
 * under BC2C_GC_STRESS=1, where one always is. */
void rt_collect(void);

RT_INLINE bool rt_collection_due(void) {
  return RT_UNLIKELY(rt_pool.budget < 0);
}

/* rt_allocate, for a `header` that holds a type and may hold RT_HEADER_FLAGS too. */
RT_INLINE RtSlot *rt_allocate_slot(uint64_t header, struct RClass *klass) {
  RtSlot *slot = rt_heap.free;
  if (RT_UNLIKELY(!slot)) slot = rt_heap_refill();
  rt_heap.free = slot->next_free;
  slot->header = header | rt_heap.white;
  slot->klass = klass;
  return slot;
}

/* A young object. Its flags and the 32 bits after them (RHash.size) are zero. Its three words are
 * NOT: fill those that its type uses before the next collection, with no need for barriers. Never
 * collects, and leaves the arena alone. Plain objects come from rt_object_new or mrb_obj_alloc. */
RT_INLINE struct RBasic *rt_allocate(enum mrb_vtype type, struct RClass *klass) {
  return (struct RBasic *)rt_allocate_slot(type, klass);
}

RT_INLINE RtSlot *rt_slot(mrb_value object) {
  return (RtSlot *)mrb_ptr(object);
}

RT_INLINE enum mrb_vtype rt_slot_type(const RtSlot *slot) {
  return (enum mrb_vtype)(slot->header & RT_HEADER_TYPE);
}

/* There are two white bits. Objects in read-only memory have both, and are not white. */
RT_INLINE bool rt_slot_white(const RtSlot *slot) {
  return ((slot->header & RT_HEADER_WHITES) >> RT_HEADER_COLOR_SHIFT) - 1 < 2;
}

/* The black bit alone does not tell: 4.0 sets it in one of its whites. */
RT_INLINE bool rt_slot_black(const RtSlot *slot) {
  return (slot->header & RT_HEADER_COLOR) == RT_HEADER_BLACK;
}

RT_INLINE bool rt_frozen(const struct RBasic *object) {
  return (((const RtSlot *)object)->header & RT_HEADER_FROZEN) != 0;
}

/* Call on storing `value` into `owner`, before the next collection. */
RT_INLINE void rt_write_barrier(struct RBasic *owner, mrb_value value) {
  if (mrb_immediate_p(value) || !rt_slot_black((RtSlot *)owner)) return;
  if (RT_UNLIKELY(rt_slot_white(rt_slot(value)))) rt_remember(rt_slot(value));
}

#endif
