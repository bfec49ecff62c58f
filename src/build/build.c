/* Setting a unit up: its parameters and its first frame. */
#include "build/builder.h"

/* Lessons only accumulate, so builds end by themselves. This bounds the time that may take. */
enum { MOST_BUILDS = 400, MOST_VALUES = 120000 };

static Value *parameter_new(Builder *b, int64_t number, Class *class, const Type *type) {
  Value *value = emit(b, OP_PARAMETER, rep_of_class(b->world, class), NULL, 0);
  value->number = number;
  VEC_PUSH(b->arena, b->function->parameters, value);
  if (!class) return predicted(value, type);
  proved(value, type_narrow(b->types, type, class));
  if (class == b->world->nil) return constant_nil(b);
  return class->kind == CLASS_SINGLETON ? constant_object(b, class) : value;
}

static const Type *family_of(Builder *b, Class *class) {
  const Type *type = type_of_class(b->types, class);
  VEC_EACH (subclass, class->subclasses)
    type = type_union(b->types, type, family_of(b, *subclass));
  return type;
}

static const Type *parameter_type(Builder *b, Parameter *parameter) {
  const UnitKey *key = &b->unit->key;
  if (key->kind != UNIT_ENTRY) return consult(b, &parameter->fact);
  Fact *seen = analysis_fact(b->analysis, FACT_ARGUMENT, key->irep->id, parameter->reg, 0);
  const Type *type = consult(b, seen);
  const Method *method = parameter->reg ? NULL : world_method_of(b->world, key->irep);
  if (method && method->kind == METHOD_BYTECODE && method->owner->kind == CLASS_PLAIN &&
      !method->owner->is_core && !b->unit->is_idle)
    return family_of(b, method->owner);
  if (parameter->reg && parameter->reg <= key->irep->parameters.required &&
      key->irep->kind == IREP_METHOD && !b->unit->is_idle)
    return fact_await(b->analysis, seen, b->unit);
  if (parameter->reg || key->irep->kind != IREP_BLOCK)
    return type_union(b->types, type, b->types->any);
  /* A block keeps its maker's self, unless it is seen to be given another. */
  Fact *makers = analysis_fact(b->analysis, FACT_SHARED, key->irep->parent->id, 0, 0);
  type = type_union(b->types, type, consult(b, makers));
  return type_is_empty(type) ? b->types->any : type;
}

/* A segment's parameters are the registers of the interpreter's frame. */
static Value *body_register(Builder *b, Parameter *parameter) {
  const Type *type = consult(b, &parameter->fact);
  if (type_is_empty(type)) type = b->types->any;
  Value *frame = constant_of(b, CONST_FRAME, NULL);
  return predicted(PRIM(b, BODY_REGISTER, frame, constant_int(b, parameter->reg)), type);
}

static ValueList receive_parameters(Builder *b, ValueList *rest, ValueList *keywords) {
  UnitKey *key = &b->unit->key;
  uint32_t count = key->irep->register_count;
  ValueList registers = {NEW_ARRAY(b->arena, Value *, count), count, count};
  for (uint32_t i = 0; i < key->parameters.count; i++) {
    Parameter *parameter = &key->parameters.items[i];
    Value *value = key->kind == UNIT_SEGMENT
                       ? body_register(b, parameter)
                       : parameter_new(b, i, parameter->class, parameter_type(b, parameter));
    if (parameter->keyword) {
      VEC_PUSH(b->arena, *keywords, constant_symbol(b, parameter->keyword));
      VEC_PUSH(b->arena, *keywords, value);
    } else if (key->spreads_rest &&
               parameter->reg == parameters_rest_register(&key->irep->parameters)) {
      VEC_PUSH(b->arena, *rest, value);
    } else {
      registers.items[parameter->reg] = value;
    }
  }
  return registers;
}

/* Closures that the interpreter made earlier in the body already share some of its variables. */
static void share_with_earlier_closures(Builder *b) {
  const UnitKey *key = &b->unit->key;
  Value *env = *frame_cell(b, b->frame, FRAME_ENV);
  const Bits *held =
      outline_captured_before(&b->analysis->outlines, b->arena, key->irep, key->start);
  BITS_EACH (reg, held, key->irep->local_count)
    share_variable(b, env, reg);
}

static void enter_unit(Builder *b, Frame *frame) {
  const UnitKey *key = &b->unit->key;
  const Irep *irep = key->irep;
  Value *identity = constant_of(b, CONST_IDENTITY, key->link);
  if (key->link) rely_on(b, *key->link);
  if (irep->kind == IREP_BLOCK) identity = parameter_new(b, -1, b->world->proc, b->types->none);
  *frame = (Frame){.irep = irep,
                   .method = key->link ? key->link->method : world_method_of(b->world, irep),
                   .index = key->start,
                   .context = key->context};
  if (irep->kind != IREP_METHOD) frame->method = NULL;
  ValueList rest = {0}, keywords = {0};
  frame_push(b, frame, identity, identity, receive_parameters(b, &rest, &keywords));
  if (key->spreads_rest)
    register_set(b, parameters_rest_register(&irep->parameters),
                 array_new(b, rest.items, rest.count));
  if (key->spreads_keywords)
    register_set(b, 1 + parameters_positional(&irep->parameters),
                 hash_new(b, keywords.items, keywords.count));
  if (key->kind == UNIT_SEGMENT) share_with_earlier_closures(b);
  keep_registers_live_at(b, key->start);
  if (key->kind == UNIT_DIRECT)
    guard(b,
          PRIM(b, MAY_ENTER, constant_of(b, CONST_FRAME, NULL), constant_of(b, CONST_UNIT, NULL)));
  if (key->kind != UNIT_SEGMENT) return;
  for (uint32_t reg = 0; reg < irep->register_count; reg++) {
    Value *value = *frame_cell(b, frame, FRAME_REGISTERS + reg);
    Value *env = *frame_cell(b, frame, FRAME_ENV);
    if (!value && env && reg < irep->local_count)
      value = virtual_in(b->state, env)->cells[ENV_VARIABLES + reg];
    if (value) speculate(b, value);
  }
}

static bool try_building(Arena *arena, Analysis *analysis, Unit *unit, Function **function) {
  Builder b = {.arena = arena,
               .analysis = analysis,
               .world = analysis->world,
               .types = &analysis->types,
               .unit = unit,
               .function = NEW(arena, Function),
               .state = NEW(arena, State)};
  *function = b.function;
  fact_read(analysis, &unit->result, unit);
  *b.function = (Function){
      .arena = arena, .analysis = analysis, .unit = unit, .result = rep_of_result(analysis, unit)};
  unit->callees.count = unit->needed.count = unit->inlined.count = unit->sent_to.count = 0;
  b.state->block = ir_block(b.function);
  VEC_PUSH(arena, b.state->cells, NULL);
  Frame frame;
  enter_unit(&b, &frame);
  walk(&b, unit->key.start);
  return !b.must_rebuild;
}

Function *build_unit(Arena *arena, Analysis *analysis, Unit *unit) {
  Function *function;
  for (int builds = 1; !try_building(arena, analysis, unit, &function); builds++) {
    if (builds >= MOST_BUILDS) break;
    arena_free(arena);
    if (builds + 1 == MOST_BUILDS && !unit->refusal)
      analysis_refuse(analysis, unit, REFUSAL_TOO_LARGE);
  }
  if (function->value_count > MOST_VALUES && !unit->refusal)
    analysis_refuse(analysis, unit, REFUSAL_TOO_LARGE);
  return function;
}
