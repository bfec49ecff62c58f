#include "shape.h"

#if MRUBY_RELEASE_NO >= 30200
#include <mruby/internal.h>
#endif

enum {
  ALL_HINTS = (1 << RT_SHAPE_HINTS) - 1,
  MAX_SHAPES = 1 << (32 - RT_SHAPE_HINTS),
  FIRST_REGISTRY_CAPACITY = 64,
  /* Fields assigned in ever new orders must not take all memory. */
  MAX_SHARED_SHAPES = 1024,
  /* In a class's header: it has had instances without a layout. No shape has this id. */
  PLAIN_INSTANCES = 1,
};

/* An id is an index in the registry, followed by the hints. */
typedef struct Shape {
  RtLayout *layout;
  uint32_t id;
  uint32_t copy_id;           /* of an object's copy, or 0 until that is needed */
  const struct Shape *parent; /* if shared, what it was before... */
  uint32_t last_field;        /* ...this field was assigned */
  RtSlot stand_in;            /* zero until it is needed */
  /* For each field, the id after assigning it: `id` if it is assigned, and 0 if not yet known. */
  uint32_t successors[];
} Shape;

typedef struct Bucket {
  mrb_sym name; /* 0 if it is empty */
  int field;
} Bucket;

struct RtLayout {
  const Shape *empty;
  uint32_t field_count;
  uint32_t shape_count;
  mrb_sym *names;
  uint32_t bucket_mask;
  Bucket buckets[];
};

static struct {
  union RegistryEntry {
    Shape *shape;
    uint32_t next_vacant;
  } * entries;
  uint32_t count, capacity;
  uint32_t first_vacant;
} registry = {.count = 1};

static Shape *shape_by_id(uint32_t id) {
  return registry.entries[id >> RT_SHAPE_HINTS].shape;
}

static Shape *shape_of_object(const RtSlot *object) {
  return shape_by_id(rt_slot_shape(object));
}

static void store_shape_id(RtSlot *slot, uint32_t id) {
  slot->header = (uint32_t)slot->header | (uint64_t)id << RT_HEADER_SHAPE_SHIFT;
}

static void grow_registry(void) {
  if (registry.capacity == MAX_SHAPES) rt_out_of_memory();
  uint32_t capacity = registry.capacity ? 2 * registry.capacity : FIRST_REGISTRY_CAPACITY;
  union RegistryEntry *entries = rt_pool_alloc(capacity * sizeof *entries);
  if (registry.entries) memcpy(entries, registry.entries, registry.count * sizeof *entries);
  rt_pool_free(registry.entries);
  registry.entries = entries;
  registry.capacity = capacity;
}

static uint32_t take_registry_index(void) {
  uint32_t index = registry.first_vacant;
  if (index) {
    registry.first_vacant = registry.entries[index].next_vacant;
    return index;
  }
  if (registry.count >= registry.capacity) grow_registry();
  return registry.count++;
}

static bool is_assigned(const Shape *shape, uint32_t field) {
  return shape->successors[field] == shape->id;
}

/* A shape in which the fields of `model`, if there is one, are assigned. */
static Shape *new_shape(RtLayout *layout, const Shape *model, uint32_t hints) {
  uint32_t index = take_registry_index();
  Shape *shape = rt_pool_alloc(sizeof *shape + layout->field_count * sizeof(uint32_t));
  *shape = (Shape){.layout = layout, .id = index << RT_SHAPE_HINTS | hints};
  for (uint32_t field = 0; field < layout->field_count; field++)
    shape->successors[field] = model && is_assigned(model, field) ? shape->id : 0;
  registry.entries[index].shape = shape;
  return shape;
}

/* The id of the shared shape that follows from assigning `field`. */
static uint32_t successor(Shape *shape, uint32_t field) {
  if (shape->successors[field]) return shape->successors[field];
  uint32_t hints = 0;
  for (uint32_t other = 0; other < shape->layout->field_count; other++)
    if (other != field && !is_assigned(shape, other)) hints |= 1U << other % RT_SHAPE_HINTS;
  Shape *next = new_shape(shape->layout, shape, hints);
  next->parent = shape;
  next->last_field = field;
  next->successors[field] = next->id;
  shape->successors[field] = next->id;
  shape->layout->shape_count++;
  return next->id;
}

/* Short names are packed into their symbols, whose low bits are then all alike. */
RT_INLINE Bucket *find_bucket(RtLayout *layout, mrb_sym name) {
  const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
  uint32_t index = (uint32_t)(name * golden_ratio >> 48);
  for (;; index++) {
    Bucket *bucket = &layout->buckets[index & layout->bucket_mask];
    if (RT_LIKELY(bucket->name == name) || bucket->name == 0) return bucket;
  }
}

RtLayout *rt_layout_new(const mrb_sym *fields, uint32_t count) {
  uint32_t bucket_count = 1;
  while (bucket_count < 4 * count)
    bucket_count *= 2;
  RtLayout *layout = rt_pool_alloc(sizeof *layout + bucket_count * sizeof(Bucket));
  *layout = (RtLayout){.field_count = count, .bucket_mask = bucket_count - 1};
  layout->names = rt_pool_alloc((count + 1) * sizeof(mrb_sym));
  for (uint32_t bucket = 0; bucket < bucket_count; bucket++)
    layout->buckets[bucket] = (Bucket){0, RT_NO_FIELD};
  for (uint32_t field = 0; field < count; field++) {
    layout->names[field] = fields[field];
    *find_bucket(layout, fields[field]) = (Bucket){fields[field], (int)field};
  }
  layout->empty = new_shape(layout, NULL, ALL_HINTS);
  return layout;
}

bool rt_layout_attach(struct RClass *klass, RtLayout *layout) {
  enum mrb_vtype type = MRB_INSTANCE_TT(klass);
  bool plain = type == MRB_TT_OBJECT || (!RT_MRUBY_4 && type == MRB_TT_FALSE);
  if (klass->tt != MRB_TT_CLASS || !plain) return false;
  if (rt_slot_shape((RtSlot *)klass) == 0) store_shape_id((RtSlot *)klass, layout->empty->id);
  return rt_slot_shape((RtSlot *)klass) == layout->empty->id;
}

uint32_t rt_shape_of(RtLayout *layout, const uint8_t *assigned_fields, uint32_t count) {
  uint32_t id = layout->empty->id;
  for (uint32_t step = 0; step < count; step++)
    id = successor(shape_by_id(id), assigned_fields[step]);
  return id;
}

RtSlot *rt_instantiate(struct RClass *klass) {
  uint32_t id = rt_slot_shape((RtSlot *)klass);
  if (id == 0) {
    store_shape_id((RtSlot *)klass, PLAIN_INSTANCES);
    rt_class_instantiated(klass);
  }
  if (id <= PLAIN_INSTANCES) return NULL;
  uint32_t count = shape_by_id(id)->layout->field_count;
  mrb_value object = rt_object_new(klass, id, count);
  for (uint32_t field = 0; field < count; field++)
    rt_field_init(object, field, count, mrb_nil_value());
  return rt_slot(object);
}

int rt_find_field(const RtSlot *object, mrb_sym name) {
  return find_bucket(shape_of_object(object)->layout, name)->field;
}

bool rt_field_assigned(const RtSlot *object, uint32_t index) {
  return is_assigned(shape_of_object(object), index);
}

static void add_name(Shape *shape, uint32_t field) {
  mrb_sym name = shape->layout->names[field];
  mrb_obj_iv_set(rt_vm, (struct RObject *)&shape->stand_in, name, mrb_nil_value());
}

/* Sets up the stand-in of `shape` by repeating the assignments that led to `history`. */
static void replay(Shape *shape, const Shape *history) {
  if (!history->parent) {
    shape->stand_in = (RtSlot){.klass = rt_vm->object_class, .header = RT_PLAIN_OBJECT_HEADER};
    return;
  }
  replay(shape, history->parent);
  add_name(shape, history->last_field);
}

struct RObject *rt_stand_in(const RtSlot *object) {
  Shape *shape = shape_of_object(object);
  if (!shape->stand_in.klass) replay(shape, shape);
  return (struct RObject *)&shape->stand_in;
}

/* It keeps every hint set, so that its id need never change. */
static Shape *own_shape(RtSlot *object) {
  Shape *present = shape_of_object(object);
  if (object->header & RT_HEADER_OWN_SHAPE) return present;
  Shape *own = new_shape(present->layout, present, ALL_HINTS);
  replay(own, present);
  store_shape_id(object, own->id);
  object->header |= RT_HEADER_OWN_SHAPE;
  return own;
}

struct RObject *rt_own_stand_in(RtSlot *object) {
  return (struct RObject *)&own_shape(object)->stand_in;
}

RT_COLD static void note_novel_assignment(RtSlot *object, uint32_t index) {
  Shape *shape = shape_of_object(object);
  if (!(object->header & RT_HEADER_OWN_SHAPE) && shape->layout->shape_count < MAX_SHARED_SHAPES) {
    store_shape_id(object, successor(shape, index));
    return;
  }
  shape = own_shape(object);
  add_name(shape, index);
  shape->successors[index] = shape->id;
}

void rt_note_assignment(RtSlot *object, uint32_t index) {
  uint32_t next = shape_of_object(object)->successors[index];
  if (RT_LIKELY(next))
    store_shape_id(object, next);
  else
    note_novel_assignment(object, index);
}

bool rt_field_prepare(RtSlot *object, uint32_t index) {
  if (object->header & RT_HEADER_FROZEN) return false;
  rt_note_assignment(object, index);
  return true;
}

void rt_note_removal(RtSlot *object, uint32_t index) {
  Shape *shape = own_shape(object);
  mrb_iv_remove(rt_vm, mrb_obj_value(&shape->stand_in), shape->layout->names[index]);
  shape->successors[index] = 0;
}

void rt_reset_shape(RtSlot *object) {
  Shape *shape = shape_of_object(object);
  store_shape_id(object, shape->layout->empty->id);
  if (!(object->header & RT_HEADER_OWN_SHAPE)) return;
  object->header &= ~RT_HEADER_OWN_SHAPE;
  uint32_t index = shape->id >> RT_SHAPE_HINTS;
  registry.entries[index].next_vacant = registry.first_vacant;
  registry.first_vacant = index;
  mrb_gc_free_iv(rt_vm, (struct RObject *)&shape->stand_in);
  rt_pool_free(shape);
}

static int note_assignment_by_name(mrb_state *mrb, mrb_sym name, mrb_value value, void *object) {
  (void)mrb;
  (void)value;
  rt_note_assignment(object, (uint32_t)rt_find_field(object, name));
  return 0;
}

/* mruby's copy lists its variables as if they had been assigned in the order of the original's. */
bool rt_copy_shape(RtSlot *copy, const RtSlot *original) {
  Shape *shape = shape_of_object(original);
  if (shape_of_object(copy)->layout != shape->layout) return false;
  if (shape->copy_id) {
    store_shape_id(copy, shape->copy_id);
    return true;
  }
  mrb_value names = mrb_obj_value(rt_stand_in(original));
  if (original->header & RT_HEADER_OWN_SHAPE) {
    Shape *own = own_shape(copy);
    mrb_iv_copy(rt_vm, mrb_obj_value(&own->stand_in), names);
    for (uint32_t field = 0; field < shape->layout->field_count; field++)
      if (is_assigned(shape, field)) own->successors[field] = own->id;
    return true;
  }
  mrb_iv_foreach(rt_vm, names, note_assignment_by_name, copy);
  if (!(copy->header & RT_HEADER_OWN_SHAPE)) shape->copy_id = rt_slot_shape(copy);
  return true;
}
