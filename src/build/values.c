/* The builder's vocabulary: constants, instructions, branches, and its dealings with inference. */
#include "build/builder.h"

#include <string.h>

/* Constants are interned, so that equal ones merge without a phi. */
static Value *constant(Builder *b, ConstantForm form, Rep rep, int64_t bits, const Type *type) {
  uint64_t key = map_mix(form, (uint64_t)bits);
  Value *value = map_get(&b->constants, key);
  if (value) return value;
  value = ir_value(b->function, OP_CONSTANT, rep);
  value->form = form;
  value->number = bits;
  value->type = type;
  value->is_proved = type && !type->is_open;
  if (form != CONST_IVAR_CACHE) map_put(b->arena, &b->constants, key, value);
  return value;
}

Value *constant_nil(Builder *b) {
  return constant(b, CONST_NIL, REP_BOXED, 0, b->types->nil);
}

Value *constant_bool(Builder *b, bool truth) {
  Class *class = truth ? b->world->true_class : b->world->false_class;
  return constant(b, CONST_BOOL, REP_BOOL, truth, type_of_class(b->types, class));
}

Value *constant_int(Builder *b, int64_t number) {
  return constant(b, CONST_INT, REP_INT, number, b->types->integer);
}

Value *constant_float(Builder *b, double real) {
  int64_t bits;
  memcpy(&bits, &real, sizeof bits);
  if (b->world->target->truncates_floats) bits &= ~(int64_t)3;
  return constant(b, CONST_FLOAT, REP_FLOAT, bits, b->types->real);
}

Value *constant_symbol(Builder *b, const Symbol *symbol) {
  return constant(b, CONST_SYMBOL, REP_BOXED, (intptr_t)symbol, type_of_symbol(b->types, symbol));
}

Value *constant_object(Builder *b, Class *singleton) {
  return constant(b, CONST_OBJECT, REP_BOXED, (intptr_t)singleton,
                  type_of_class(b->types, singleton));
}

Value *constant_of(Builder *b, ConstantForm form, const void *pointer) {
  bool is_ruby = form < CONST_CLASS;
  return constant(b, form, is_ruby ? REP_BOXED : REP_RAW, (intptr_t)pointer,
                  is_ruby ? b->types->any : NULL);
}

bool is_constant(const Value *value, ConstantForm form) {
  return value && value->op == OP_CONSTANT && value->form == form;
}

Value *predicted(Value *value, const Type *type) {
  if (value->rep == REP_BOXED) value->type = type;
  return value;
}

Value *proved(Value *value, const Type *type) {
  value->type = type;
  value->is_proved = true;
  return value;
}

static void give_type_of_rep(Builder *b, Value *value) {
  switch (value->rep) {
  case REP_INT: proved(value, b->types->integer); break;
  case REP_FLOAT: proved(value, b->types->real); break;
  case REP_BOOL: proved(value, b->types->boolean); break;
  case REP_BOXED: value->type = b->types->any; break;
  default: break;
  }
}

Value *emit(Builder *b, Op op, Rep rep, Value *const *operands, size_t count) {
  Value *value = ir_value(b->function, op, rep);
  value->operands.items = arena_copy(b->arena, operands, count * sizeof(Value *));
  value->operands.count = value->operands.capacity = (uint32_t)count;
  for (size_t i = 0; i < count; i++)
    value->operands.items[i] = allocate(b, operands[i]);
  give_type_of_rep(b, value);
  const Frame *frame = b->frame;
  while (frame && frame->irep->is_core && frame->caller)
    frame = frame->caller;
  if (frame) {
    value->source = frame->irep;
    value->line = frame->irep->code.items[frame->index].line;
  }
  ir_append(b->function, b->state->block, value);
  return value;
}

static State *fork_into(Builder *b, Block *from, bool is_cold) {
  State *state = state_copy(b, b->state);
  state->block = ir_block(b->function);
  state->block->is_cold = is_cold;
  ir_connect(b->function, from, state->block);
  return state;
}

void finish_call(Builder *b, Value *call) {
  keep_registers_across_call(b);
  call->snapshot = snapshot_take(b, true);
  b->state->resume = NULL;
  if (!has_handler(b)) return;
  Block *block = b->state->block;
  emit(b, OP_CATCH, REP_NONE, NULL, 0);
  State *returned = fork_into(b, block, block->is_cold);
  b->state = fork_into(b, block, true);
  catch_exception(b);
  b->state = returned;
}

Value *emit_primitive(Builder *b, const Primitive *primitive, Value *const *operands,
                      size_t count) {
  Value *value = emit(b, OP_PRIMITIVE, primitive->result, operands, count);
  value->primitive = primitive;
  if (primitive->effects & EFFECTS_WRITES) b->state->resume = NULL;
  if (primitive->form == PRIMITIVE_CALL) finish_call(b, value);
  return value;
}

Value *succeeded(Builder *b, Value *fallible) {
  if (fallible->primitive->form != PRIMITIVE_FALLIBLE) return fallible;
  return emit(b, OP_SUCCEEDED, REP_BOOL, OPERANDS(fallible));
}

Value *emit_checked(Builder *b, const Primitive *primitive, Value *const *operands, size_t count) {
  Snapshot *before = snapshot_here(b);
  Value *value = emit_primitive(b, primitive, operands, count);
  Value *condition = succeeded(b, value);
  emit(b, OP_GUARD, REP_NONE, OPERANDS(condition))->snapshot = before;
  return value;
}

Value *negate(Builder *b, Value *condition) {
  if (is_constant(condition, CONST_BOOL)) return constant_bool(b, !condition->number);
  return ir_is(condition, P_NOT) ? condition->operands.items[0] : PRIM(b, NOT, condition);
}

void guard(Builder *b, Value *condition) {
  if (is_constant(condition, CONST_BOOL) && condition->number) return;
  Snapshot *snapshot = snapshot_here(b);
  emit(b, OP_GUARD, REP_NONE, OPERANDS(condition))->snapshot = snapshot;
}

void leave(Builder *b) {
  Snapshot *snapshot = snapshot_here(b);
  emit(b, OP_LEAVE, REP_NONE, NULL, 0)->snapshot = snapshot;
  b->state = NULL;
}

void terminate(Builder *b, Op op, Value *operand) {
  emit(b, op, REP_NONE, &operand, operand != NULL);
  b->state = NULL;
}

static State *fork_on(Builder *b, Value *condition, bool other_is_cold) {
  State *whole = b->state;
  if (is_constant(condition, CONST_BOOL)) {
    if (condition->number) return NULL;
    b->state = NULL;
    return whole;
  }
  Block *block = whole->block;
  emit(b, OP_BRANCH, REP_NONE, OPERANDS(condition));
  whole->block = ir_block(b->function);
  whole->block->is_cold = block->is_cold;
  ir_connect(b->function, block, whole->block);
  return fork_into(b, block, block->is_cold || other_is_cold);
}

State *branch(Builder *b, Value *condition) {
  return fork_on(b, condition, false);
}

State *branch_likely(Builder *b, Value *condition) {
  return fork_on(b, condition, true);
}

void produce(Builder *b, Value *result) {
  b->state->cells.items[RESULT_CELL] = current(b, result);
  keep_registers_across_call(b);
}

State *produce_if_succeeded(Builder *b, Join *join, Value *quick, Value *result) {
  State *failed = branch_likely(b, succeeded(b, quick));
  produce(b, result);
  join_add(b, join);
  return failed;
}

void finish_with_result(Builder *b, Value *result, const Type *type) {
  if (!type_is_empty(type)) {
    produce(b, predicted(result, type));
    return;
  }
  /* If it returns after all, the interpreter carries on. */
  register_set(b, b->frame->irep->code.items[b->frame->index].a, result);
  b->frame->index++;
  leave(b);
  b->frame->index--;
}

const Link *rely_on(Builder *b, Link link) {
  const Link *interned = link_intern(b->analysis->arena, &b->analysis->links, link);
  if (!map_get(&b->links, interned->id)) {
    map_put(b->arena, &b->links, interned->id, interned);
    VEC_PUSH(b->arena, b->function->links, interned);
  }
  return interned;
}

const Type *consult(Builder *b, Fact *fact) {
  const Type *type = fact_read(b->analysis, fact, b->unit);
  return b->unit->is_idle ? type_union(b->types, type, b->types->any) : type;
}

void teach(Builder *b, Fact *fact, const Type *type) {
  if (!b->unit->is_idle) fact_add(b->analysis, fact, type);
}

void remark(Builder *b, NoteKind kind, const char *subject, const char *reason) {
  if (b->frame->irep->is_core || (b->state && b->state->block->is_cold && kind != NOTE_DYNAMIC))
    return;
  VEC_PUSH(b->arena, b->function->remarks,
           (Remark){b->frame->irep, b->frame->index, (int)kind, subject, reason});
}

bool is_interpreted(const Builder *b) {
  return b->unit->refusal != REFUSAL_NONE;
}

uint64_t current_place(const Builder *b) {
  return map_mix(b->frame->place, b->frame->index);
}

uint64_t callee_context(const Builder *b) {
  const Frame *frame = b->frame;
  return frame->irep->is_core ? frame->context : map_mix(frame->irep->id, frame->index);
}

const Lesson *lesson_at(const Builder *b, uint64_t place) {
  return map_get(&b->unit->lessons, place);
}

void learn(Builder *b, uint64_t place, const Type *type, bool is_unproved) {
  Lesson *lesson = map_get(&b->unit->lessons, place);
  if (!lesson) {
    lesson = NEW(b->analysis->arena, Lesson);
    lesson->type = b->types->none;
    map_put(b->analysis->arena, &b->unit->lessons, place, lesson);
  }
  if (type) lesson->type = type_union(b->types, lesson->type, type);
  lesson->is_unproved |= is_unproved;
  b->must_rebuild = true;
}
