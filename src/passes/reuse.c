/* Value numbering over the dominator tree.
 *
 * Memory is divided into regions, each with a version that a write to it renews. A load is numbered
 * with the version of its region, so it is reused exactly while nothing may have changed it. */
#include "passes/passes.h"

enum {
  REGION_CLASSES, /* only a call changes an object's class, or its ancestry */
  REGION_ENVS,
  REGION_OTHER,
  REGION_FIELDS, /* the first of several, which the fields share by index */
  REGION_COUNT = 32
};

typedef uint32_t Regions;

typedef struct Memory {
  uint32_t versions[REGION_COUNT];
} Memory;

/* The values that have one number, latest first. */
typedef struct Available {
  Value *value;
  const Block *from; /* where it starts to stand for that number */
  const struct Available *earlier;
} Available;

typedef struct Numbering {
  Function *function;
  Map available;
  Memory *at_end; /* by block */
  uint32_t last_version;
} Numbering;

static uint32_t region_of(const Value *value) {
  if (ir_is(value, P_FIELD_GET) || ir_is(value, P_FIELD_SET) || ir_is(value, P_FIELD_INIT))
    return REGION_FIELDS +
           (uint32_t)value->operands.items[1]->number % (REGION_COUNT - REGION_FIELDS);
  if (ir_is(value, P_ENV_GET) || ir_is(value, P_ENV_SET) || ir_is(value, P_ENV_SHARE))
    return REGION_ENVS;
  return ir_is(value, P_IS_INSTANCE) || ir_is(value, P_IS_KIND_OF) || ir_is(value, P_IS_BLOCK)
             ? REGION_CLASSES
             : REGION_OTHER;
}

static Regions regions_written(const Value *value) {
  if (ir_is_call(value) || ir_is(value, P_TAKE_EXCEPTION)) return UINT32_MAX;
  if (!(ir_effects(value) & EFFECTS_WRITES) && !ir_is(value, P_ENV_SHARE)) return 0;
  /* Access by name may reach any field. */
  if (ir_is(value, P_IVAR_SET)) return ~(Regions)0 << REGION_OTHER;
  return (Regions)1 << region_of(value);
}

static void renew(Numbering *numbering, Memory *memory, Regions regions) {
  for (uint32_t region = 0; regions; region++, regions >>= 1)
    if (regions & 1) memory->versions[region] = ++numbering->last_version;
}

static Memory memory_at_start(Numbering *numbering, const Block *block) {
  if (!block->predecessors.count) return (Memory){{0}};
  Memory memory = numbering->at_end[block->predecessors.items[0]->id];
  Regions changed = 0;
  VEC_EACH (predecessor, block->predecessors)
    for (uint32_t region = 0; (*predecessor)->id < block->id && region < REGION_COUNT; region++)
      if (numbering->at_end[(*predecessor)->id].versions[region] != memory.versions[region])
        changed |= (Regions)1 << region;
  VEC_EACH (member, block->loop)
    VEC_EACH (value, (*member)->code)
      changed |= regions_written(*value);
  renew(numbering, &memory, changed);
  return memory;
}

static uint64_t number_of(const void *operation, Value *const *operands, uint32_t count,
                          uint32_t version) {
  uint64_t number = map_mix((uintptr_t)operation, version);
  for (uint32_t i = 0; i < count; i++)
    number = map_mix(number, operands[i]->id);
  return number;
}

static void offer(Numbering *numbering, uint64_t number, Value *value, const Block *from) {
  Arena *arena = numbering->function->arena;
  Available entry = {value, from, map_get(&numbering->available, number)};
  map_put(arena, &numbering->available, number, arena_copy(arena, &entry, sizeof entry));
}

static void reuse_or_offer(Numbering *numbering, uint64_t number, Value *value) {
  enum { MOST_CANDIDATES = 8 };
  const Available *entry = map_get(&numbering->available, number);
  for (int tried = 0; entry && tried < MOST_CANDIDATES; entry = entry->earlier, tried++) {
    if (!ir_dominates(entry->from, value->block)) continue;
    value->replacement = entry->value;
    return;
  }
  offer(numbering, number, value, value->block);
}

/* A store tells what a load would find. A field's store counts once its guard has passed, and
 * nothing comes between the two. */
static void forward_store(Numbering *numbering, const Memory *memory, const Value *store) {
  bool is_field = ir_is(store, P_FIELD_SET) || ir_is(store, P_FIELD_INIT);
  if (!is_field && !ir_is(store, P_ENV_SET)) return;
  uint32_t last = store->operands.count - 1;
  Value *stored = store->operands.items[last];
  if (stored->rep != REP_BOXED) return;
  offer(numbering,
        number_of(&PRIMITIVES[is_field ? P_FIELD_GET : P_ENV_GET], store->operands.items, last,
                  memory->versions[region_of(store)]),
        stored, store->block);
}

static Value *always(Function *function) {
  Value *truth = ir_value(function, OP_CONSTANT, REP_BOOL);
  truth->form = CONST_BOOL;
  truth->number = 1;
  return truth;
}

/* Undoes a boxing that forwarding has brought next to its test or its unboxing. */
static Value *see_through_box(Function *function, const Value *value) {
  const Value *box = value->operands.count == 1 ? value->operands.items[0] : value;
  bool is_int = ir_is(box, P_BOX_INT), is_float = ir_is(box, P_BOX_FLOAT);
  if ((is_int && ir_is(value, P_UNBOX_INT)) || (is_float && ir_is(value, P_UNBOX_FLOAT)) ||
      (ir_is(box, P_BOX_BOOL) && ir_is(value, P_IS_TRUTHY)))
    return box->operands.items[0];
  if ((is_int && ir_is(value, P_IS_INT)) || (is_float && ir_is(value, P_IS_FLOAT)))
    return always(function);
  return NULL;
}

static bool is_reusable(const Value *value) {
  /* These read the frame, or any field by name. */
  if (ir_is(value, P_STILL_HOLDS) || ir_is(value, P_IVAR_GET) || ir_is(value, P_BODY_REGISTER))
    return false;
  return !(ir_effects(value) & ~(unsigned)EFFECTS_READS);
}

static void number_value(Numbering *numbering, Memory *memory, Value *value) {
  VEC_EACH (operand, value->operands)
    *operand = ir_resolve(*operand);
  renew(numbering, memory, regions_written(value));
  Value *const *operands = value->operands.items;
  if (value->op == OP_GUARD && operands[0]->op == OP_CONSTANT && operands[0]->number) {
    value->replacement = operands[0];
  } else if (value->op == OP_GUARD || value->op == OP_SUCCEEDED) {
    reuse_or_offer(numbering, number_of(NULL, operands, 1, value->op), value);
  } else if (value->op == OP_BRANCH) {
    offer(numbering, number_of(NULL, operands, 1, OP_GUARD), operands[0],
          value->block->successors.items[0]);
  } else if (value->op == OP_PRIMITIVE && is_reusable(value)) {
    value->replacement = see_through_box(numbering->function, value);
    uint32_t version = ir_effects(value) ? memory->versions[region_of(value)] : 0;
    if (!value->replacement)
      reuse_or_offer(numbering,
                     number_of(value->primitive, operands, value->operands.count, version), value);
  } else if (value->op == OP_PRIMITIVE) {
    forward_store(numbering, memory, value);
  }
}

void pass_reuse(Function *function) {
  Numbering numbering = {.function = function,
                         .at_end = NEW_ARRAY(function->arena, Memory, function->blocks.count)};
  VEC_EACH (block, function->blocks) {
    Memory memory = memory_at_start(&numbering, *block);
    VEC_EACH (value, (*block)->code)
      number_value(&numbering, &memory, *value);
    numbering.at_end[(*block)->id] = memory;
  }
  ir_apply_replacements(function);
}
