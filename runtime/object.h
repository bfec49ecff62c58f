/* Objects that keep their instance variables at fixed offsets.
 *
 * A layout names a class's fields. Up to three live in the object's slot; with more, the slot holds
 * two and a pointer to the rest. A field that was never assigned holds nil. Which fields were
 * assigned, and in what order, is the object's shape (shape.h). libmruby never sees any of this,
 * because object_variables.c stands in front of its functions on instance variables.
 *
 * Nothing here collects. `index` and `field_count` should be constants. */
#ifndef BC2C_RUNTIME_OBJECT_H
#define BC2C_RUNTIME_OBJECT_H

#include "heap.h"
#include "ivar_cache.h"

typedef struct RtLayout RtLayout;

enum {
  RT_MAX_FIELDS = 256,
  RT_FIELDS_BEFORE_REST = RT_SLOT_WORDS - 1,
  /* The low bits of a shape are hints. Bit `index % RT_SHAPE_HINTS` is clear only if that field
   * has been assigned. */
  RT_SHAPE_HINTS = 8,
};

/* What such an object keeps in its header, where mruby leaves room. */
#define RT_HEADER_FIELD_COUNT_SHIFT 20
#define RT_HEADER_FIELD_COUNT (UINT64_C(0x1ff) << RT_HEADER_FIELD_COUNT_SHIFT)
#define RT_HEADER_OWN_SHAPE (UINT64_C(1) << 29)
#define RT_HEADER_SHAPE_SHIFT 32

/* Copies `fields`, of which there are at most RT_MAX_FIELDS. A layout lasts for ever. */
RtLayout *rt_layout_new(const mrb_sym *fields, uint32_t count);
/* Gives the layout to all future direct instances of `klass`, whoever allocates them. False if it
 * has had instances, has another layout, or is not a class of plain objects. */
bool rt_layout_attach(struct RClass *klass, RtLayout *layout);
/* The shape of an object whose fields were assigned in this order. Repeats are ignored. */
uint32_t rt_shape_of(RtLayout *layout, const uint8_t *assigned_fields, uint32_t count);

/* Called when a class without a layout gets its first plain instance. */
void rt_class_instantiated(struct RClass *klass);

/* Records an assignment that may be the field's first. False, with no effect, if frozen. */
bool rt_field_prepare(RtSlot *object, uint32_t index);

RT_INLINE mrb_value *rt_field_address(RtSlot *object, uint32_t index, uint32_t field_count) {
  if (field_count <= RT_SLOT_WORDS || index < RT_FIELDS_BEFORE_REST) return &object->words[index];
  mrb_value *rest = mrb_ptr(object->words[RT_FIELDS_BEFORE_REST]);
  return &rest[index - RT_FIELDS_BEFORE_REST];
}

/* An instance of a class with the layout of `shape`. Before the next collection, give every field
 * to rt_field_init: nil for those that the shape leaves unassigned. */
RT_INLINE mrb_value rt_object_new(struct RClass *klass, uint32_t shape, uint32_t field_count) {
  uint64_t header = MRB_TT_OBJECT | (uint64_t)field_count << RT_HEADER_FIELD_COUNT_SHIFT |
                    (uint64_t)shape << RT_HEADER_SHAPE_SHIFT;
  RtSlot *object = rt_allocate_slot(header, klass);
  if (field_count > RT_SLOT_WORDS) {
    void *rest = rt_pool_alloc((field_count - RT_FIELDS_BEFORE_REST) * sizeof(mrb_value));
    object->words[RT_FIELDS_BEFORE_REST].w = (uintptr_t)rest;
  }
  return (mrb_value){(uintptr_t)object};
}

RT_INLINE void rt_field_init(mrb_value object, uint32_t index, uint32_t field_count,
                             mrb_value value) {
  *rt_field_address(rt_slot(object), index, field_count) = value;
}

RT_INLINE mrb_value rt_field_get(mrb_value object, uint32_t index, uint32_t field_count) {
  return *rt_field_address(rt_slot(object), index, field_count);
}

/* False, with no effect, if the object is frozen. */
RT_INLINE bool rt_field_set(mrb_value object, uint32_t index, uint32_t field_count,
                            mrb_value value) {
  RtSlot *slot = rt_slot(object);
  mrb_value *field = rt_field_address(slot, index, field_count);
  uint64_t maybe_unassigned = UINT64_C(1) << (RT_HEADER_SHAPE_SHIFT + index % RT_SHAPE_HINTS);
  if (RT_UNLIKELY(slot->header & (RT_HEADER_FROZEN | maybe_unassigned))) {
    bool only_shares_hint =
        field_count > RT_SHAPE_HINTS && !mrb_nil_p(*field) && !(slot->header & RT_HEADER_FROZEN);
    if (!only_shares_hint && !rt_field_prepare(slot, index)) return false;
  }
  *field = value;
  rt_write_barrier((struct RBasic *)slot, value);
  return true;
}

/* Meaningful for plain objects, where zero means no layout, and for classes (shape.h). */
RT_INLINE uint32_t rt_slot_shape(const RtSlot *slot) {
  return (uint32_t)(slot->header >> RT_HEADER_SHAPE_SHIFT);
}

RT_INLINE bool rt_has_layout(const RtSlot *slot) {
  return rt_slot_type(slot) == MRB_TT_OBJECT && rt_slot_shape(slot) != 0;
}

RT_INLINE uint32_t rt_field_count(const RtSlot *object) {
  return (uint32_t)((object->header & RT_HEADER_FIELD_COUNT) >> RT_HEADER_FIELD_COUNT_SHIFT);
}

#endif
