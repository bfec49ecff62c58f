/* Allocation. Every object starts out virtual, and is made here, on the path and at the point
 * where something real first needs it. */
#include "build/builder.h"

static Value *become(Builder *b, Value *node, Value *real) {
  proved(real, node->type);
  node->allocated = descend(b, node, real);
  state_replace(b->state, b->arena, node, real);
  if (node->source && !node->source->is_core && !b->state->block->is_cold)
    VEC_PUSH(b->arena, b->function->remarks,
             (Remark){node->source, node->line, NOTE_ALLOCATED, type_sole_class(node->type)->path,
                      "it is stored, returned, or passed to code that is not inlined"});
  return real;
}

static Value *allocate_object(Builder *b, const Virtual *object) {
  Class *class = type_sole_class(object->node->type);
  Value *count = constant_int(b, object->count);
  Value *real = become(b, object->node,
                       PRIM(b, OBJECT_NEW, constant_of(b, CONST_CLASS, class),
                            constant_of(b, CONST_SHAPE, object->shape), count));
  for (uint32_t i = 0; i < object->count; i++)
    PRIM(b, FIELD_INIT, real, constant_int(b, i), count,
         object->cells[i] ? object->cells[i] : constant_nil(b));
  if (object->flag) PRIM(b, FREEZE, real);
  return real;
}

static Value *allocate_hash(Builder *b, const Virtual *hash) {
  const Type *type = hash->node->type;
  Value *real = become(b, hash->node, PRIM(b, HASH_NEW, constant_int(b, hash->count / 2)));
  for (uint32_t i = 0; i < hash->count; i += 2) {
    teach_entry(b, type, hash->cells[i], hash->cells[i + 1]->type);
    PRIM(b, HASH_INIT, real, hash->cells[i], hash->cells[i + 1]);
  }
  return real;
}

/* An Array or Struct is made from its elements, which may in turn lead back to it. */
static Value *allocate_sequence(Builder *b, const Virtual *sequence) {
  Value *node = sequence->node;
  bool is_struct = sequence->kind == VIRTUAL_STRUCT;
  ValueList operands = {0};
  if (is_struct)
    VEC_PUSH(b->arena, operands, constant_of(b, CONST_CLASS, type_sole_class(node->type)));
  for (uint32_t i = 0; i < sequence->count; i++)
    VEC_PUSH(b->arena, operands, allocate(b, sequence->cells[i]));
  if (!virtual_in(b->state, node)) return node->allocated;
  if (!is_struct) teach_positions(b, node->type, operands.items, operands.count);
  return become(b, node,
                emit_primitive(b, &PRIMITIVES[is_struct ? P_STRUCT_NEW : P_ARRAY_NEW],
                               operands.items, operands.count));
}

void teach_shared(Builder *b, const Irep *owner, uint32_t reg, uint64_t context, const Type *type) {
  teach(b, analysis_fact(b->analysis, FACT_SHARED, owner->id, reg, context), type);
  if (context) teach_shared(b, owner, reg, 0, type);
}

void share_variable(Builder *b, Value *env, uint32_t reg) {
  Value *real = real_env(b, env);
  const Virtual *before = virtual_in(b->state, env);
  if (bits_has(before->shared, reg) || !before->cells[ENV_VARIABLES + reg]) return;
  Value *value = before->cells[ENV_VARIABLES + reg];
  Virtual *edited = virtual_edit(b, env);
  Bits *shared = bits_copy(b->arena, before->shared, before->irep->register_count);
  bits_add(shared, reg);
  edited->shared = shared;
  if (bits_has(outline_of(&b->analysis->outlines, before->irep)->written, reg))
    edited->cells[ENV_VARIABLES + reg] = NULL;
  teach_shared(b, before->irep, reg, before->context, value->type);
  PRIM(b, ENV_SHARE, real, constant_int(b, reg), value);
}

Value *real_env(Builder *b, Value *env) {
  const Virtual *contents = virtual_in(b->state, env);
  if (contents->cells[ENV_REAL]) return contents->cells[ENV_REAL];
  const Irep *owner = contents->irep;
  Value *frame = constant_of(b, CONST_FRAME, NULL);
  Value *real = contents->flag
                    ? PRIM(b, ENV_OF_BODY, frame)
                    : PRIM(b, ENV_NEW, frame, contents->cells[ENV_IDENTITY],
                           constant_int(b, owner->local_count),
                           constant_int(b, parameters_block_register(&owner->parameters)));
  virtual_edit(b, env)->cells[ENV_REAL] = real;
  share_variable(b, env, 0);
  return real;
}

Value *real_proc(Builder *b, Value *proc) {
  proc = current(b, proc);
  const Virtual *closure = virtual_in(b->state, proc);
  if (!closure)
    return proved_class(proc) ? proc : PRIM(b, PROC_OF, constant_of(b, CONST_FRAME, NULL), proc);
  if (closure->cells[CLOSURE_REAL]) return closure->cells[CLOSURE_REAL];
  Value *env = real_env(b, closure->cells[CLOSURE_ENV]);
  Value *upper = real_proc(b, closure->cells[CLOSURE_UPPER]);
  /* Sharing self may have led back here. */
  const Virtual *now = virtual_in(b->state, proc);
  if (!now || now->cells[CLOSURE_REAL]) return real_proc(b, proc);
  Value *real = PRIM(b, PROC_NEW, constant_of(b, CONST_IREP, closure->irep), env, upper,
                     constant_bool(b, closure->flag));
  return virtual_edit(b, proc)->cells[CLOSURE_REAL] = proved(descend(b, proc, real), proc->type);
}

static bool exits(Builder *b, const Virtual *object) {
  return object->kind == VIRTUAL_CLOSURE && !object->flag &&
         outline_of(&b->analysis->outlines, object->irep)->exits;
}

static bool leads_to_exit(Builder *b, const Value *value, Pairing *seen) {
  const Virtual *object = virtual_in(b->state, value);
  if (!object || pair_up(b, seen, value, value) != PAIR_NEW) return false;
  if (exits(b, object)) return true;
  /* An enclosing block stays where it is. */
  uint32_t count = object->kind == VIRTUAL_CLOSURE ? CLOSURE_UPPER : object->count;
  for (uint32_t i = 0; i < count; i++)
    if (leads_to_exit(b, object->cells[i], seen)) return true;
  return false;
}

bool holds_exit(Builder *b, Value *value) {
  Pairing seen = {0};
  return leads_to_exit(b, value, &seen);
}

uint64_t no_inlining_place(const Frame *frame) {
  return map_mix(frame->place, UINT64_MAX);
}

/* The frame that a break or return jumps to must be the interpreter's. So the method that makes
 * the closure stops being inlined, and is refused once it stands alone. */
static void give_up_owner(Builder *b, const Virtual *closure) {
  const Irep *owner = closure->irep->parent;
  while (owner->kind == IREP_BLOCK && owner != b->unit->key.irep && owner->parent)
    owner = owner->parent;
  for (const Frame *frame = b->frame; frame->caller; frame = frame->caller) {
    if (frame->irep != owner) continue;
    learn(b, no_inlining_place(frame), NULL, false);
    return;
  }
  if (!b->must_rebuild) analysis_refuse(b->analysis, b->unit, REFUSAL_EXIT_ESCAPES);
  b->must_rebuild = true;
}

static Value *allocate_closure(Builder *b, const Virtual *closure) {
  Value *node = closure->node;
  if (exits(b, closure) && !is_interpreted(b)) give_up_owner(b, closure);
  ValueList envs = {0};
  for (const Virtual *outer = closure; outer;
       outer = virtual_in(b->state, outer->cells[CLOSURE_UPPER]))
    VEC_PUSH(b->arena, envs, outer->cells[CLOSURE_ENV]);
  Value *real = real_proc(b, node);
  if (virtual_in(b->state, node)) become(b, node, real);
  const Outline *outline = outline_of(&b->analysis->outlines, closure->irep);
  VEC_EACH (upvar, outline->upvars)
    if (upvar->level <= envs.count) share_variable(b, envs.items[upvar->level - 1], upvar->reg);
  return real;
}

Value *allocate(Builder *b, Value *value) {
  const Virtual *object = virtual_in(b->state, value);
  if (!object) return current(b, value);
  switch (object->kind) {
  case VIRTUAL_OBJECT: return allocate_object(b, object);
  case VIRTUAL_STRUCT:
  case VIRTUAL_ARRAY: return allocate_sequence(b, object);
  case VIRTUAL_HASH: return allocate_hash(b, object);
  case VIRTUAL_RANGE:
    return become(
        b, value,
        PRIM(b, RANGE_NEW, object->cells[0], object->cells[1], constant_bool(b, object->flag)));
  case VIRTUAL_STRING:
    return become(b, value,
                  PRIM(b, STRING_LITERAL, constant_of(b, CONST_TEXT, object->text),
                       constant_int(b, (int64_t)object->text->length)));
  case VIRTUAL_CLOSURE: return allocate_closure(b, object);
  case VIRTUAL_ENV: break;
  }
  return real_env(b, value);
}
