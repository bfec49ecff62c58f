/* Running Ruby code that is known: by inlining it, or by calling a unit specialised for it. */
#include "build/builder.h"

#include <string.h>

/* Sizes of callees are in bytecode instructions, and budgets in the unit's IR values so far. */
enum {
  TINY = 12,
  SMALL = 40,
  SMALL_WITH_VIRTUALS = 120, /* inlining it may save an allocation */
  SMALL_WITH_BLOCK = 160,
  BUDGET = 2500,
  BUDGET_FOR_TINY = 6000, /* also for a method that is given a block */
  BUDGET_FOR_BLOCKS = 12000,
  BULKY = 160, /* values; beside a body this large, a call costs little */
  BULKY_IN_LOOP = 400,
  MOST_INLINED_CASES = 4, /* of one call; with more, only methods that call nothing are inlined */
  DEEPEST = 20,
  MOST_LIVE_OBJECTS = 32, /* virtual ones, where a stored Proc is inlined */
  MOST_PROC_CASES = 16,
  MOST_SPREAD = 4,       /* elements of a rest Array that are passed one by one */
  SPECIALISED_UNITS = 12 /* of one irep; further ones take arguments of any class */
};

/* What is about to run. */
typedef struct Activation {
  const Irep *irep;
  const Method *method;
  const Link *link; /* of a method */
  Value *proc;      /* of a block */
  uint64_t context;
  Binding binding;
} Activation;

static const Irep *block_given_to(const Builder *b, const Activation *activation) {
  ValueList registers = activation->binding.registers;
  const Virtual *closure = virtual_of(b, registers.items[registers.count - 1], VIRTUAL_CLOSURE);
  return closure && activation->irep->has_enter ? closure->irep : NULL;
}

static Frame frame_for(const Builder *b, const Activation *activation) {
  const Link *link = activation->link;
  return (Frame){
      .irep = activation->irep,
      .method = activation->method,
      .given = block_given_to(b, activation),
      .index = activation->binding.start,
      .place = map_mix(current_place(b), map_pair(activation->irep->id, link ? link->id + 1 : 0)),
      .context = activation->context};
}

/* Methods of one name call each other as a tree's nodes do, and count as one. */
static bool is_recursive(const Builder *b, const Frame *callee) {
  uint32_t repeats = 0;
  bool goes_by_name = callee->irep->kind == IREP_METHOD && !callee->irep->is_core &&
                      outline_of(&b->analysis->outlines, callee->irep)->sends &&
                      !symbol_is(callee->method->name, "initialize");
  for (const Frame *frame = b->frame; frame; frame = frame->caller)
    repeats += frame->irep == callee->irep ||
               (goes_by_name && frame->method && frame->method->name == callee->method->name &&
                frame->irep->code.items[frame->index].op != BC_SUPER);
  /* Iterators nest, and so do constructors. */
  return repeats > (callee->irep->is_core ? 5U
                    : callee->given       ? 2U
                                          : 0U) ||
         (callee->irep == b->unit->key.irep && !callee->irep->is_core);
}

static bool has_virtual_argument(const Builder *b, const Activation *activation) {
  VEC_EACH (value, activation->binding.registers) {
    const Virtual *object = virtual_in(b->state, *value);
    if (object && object->kind != VIRTUAL_STRING) return true;
  }
  return false;
}

static bool is_in_loop(const Builder *b) {
  for (const Frame *frame = b->frame; frame; frame = frame->caller)
    if (bits_has(frame->outline->in_loop, frame->index)) return true;
  return false;
}

bool may_repeat(const Builder *b) {
  return b->unit->may_repeat || is_in_loop(b);
}

static uint32_t most_bulk(const Builder *b) {
  return is_in_loop(b) ? BULKY_IN_LOOP : BULKY;
}

static bool may_be_hot(const Builder *b) {
  return !b->state->block->is_cold && may_repeat(b);
}

static bool should_inline(Builder *b, const Call *call, const Activation *activation) {
  const Irep *irep = activation->irep;
  const Outline *outline = outline_of(&b->analysis->outlines, irep);
  Frame frame = frame_for(b, activation);
  uint32_t size = irep->code.count;
  if (b->frame->is_converting) return true;
  if (outline->refusal || b->frame->depth >= 2 * DEEPEST || is_recursive(b, &frame) ||
      lesson_at(b, no_inlining_place(&frame)))
    return false;
  uint32_t spent = b->function->value_count;
  if (is_interpreted(b)) return irep->is_core && !frame.given && size <= TINY;
  if (activation->proc && !outline->exits && !b->frame->irep->is_core && !b->frame->given)
    return spent < BUDGET && may_be_hot(b) && b->state->objects.count < MOST_LIVE_OBJECTS;
  if (activation->proc) return spent < BUDGET_FOR_BLOCKS;
  if (frame.given) return !outline->unwinds && size <= SMALL_WITH_BLOCK && spent < BUDGET_FOR_TINY;
  if (b->unit->is_idle || !b->analysis->optimize || irep->handlers.count ||
      b->frame->depth >= DEEPEST || (call->case_count > MOST_INLINED_CASES && outline->sends))
    return false;
  if (!has_virtual_argument(b, activation) &&
      !type_is_empty(consult(b, analysis_fact(b->analysis, FACT_BULKY, irep->id, most_bulk(b), 0))))
    return false;
  if (size <= TINY && !outline->makes_closures) return spent < BUDGET_FOR_TINY;
  if (!may_be_hot(b) || spent >= BUDGET) return false;
  /* Without its block, a core iterator only makes an Enumerator. */
  if (has_virtual_argument(b, activation) || (irep->is_core && irep->parameters.block))
    return size <= SMALL_WITH_VIRTUALS && (!outline->has_loop || irep->is_core);
  return size <= SMALL && !outline->has_loop && (!outline->makes_closures || irep->is_core);
}

static void teach_arguments(Builder *b, const Activation *activation) {
  ValueList registers = activation->binding.registers;
  for (uint32_t reg = 0; reg < registers.count && !activation->irep->is_core; reg++)
    if (registers.items[reg])
      teach(b, analysis_fact(b->analysis, FACT_ARGUMENT, activation->irep->id, reg, 0),
            registers.items[reg]->type);
}

static void run_inline(Builder *b, const Activation *activation, Value *identity) {
  Frame *caller = b->frame, frame = frame_for(b, activation);
  uint32_t made = b->made;
  if (!frame.irep->is_core) VEC_PUSH(b->analysis->arena, b->unit->inlined, frame.irep);
  keep_registers_across_call(b);
  frame_push(b, &frame, identity, activation->proc ? activation->proc : identity,
             activation->binding.registers);
  walk(b, activation->binding.start);
  b->frame = caller;
  b->made = made;
  join_finish(b, &frame.returns);
}

/* Inlining that saved no allocation and proves bulky is undone, innermost first. */
static void inline_method(Builder *b, const Activation *activation) {
  uint32_t before = b->function->value_count, limit = most_bulk(b);
  bool is_optional = !b->frame->is_converting && !b->unit->is_idle && !activation->irep->is_core &&
                     !has_virtual_argument(b, activation);
  run_inline(b, activation, constant_of(b, CONST_IDENTITY, activation->link));
  uint32_t bulk = b->function->value_count - before;
  if (!is_optional || bulk <= limit || b->must_rebuild ||
      (b->state && virtual_in(b->state, b->state->cells.items[RESULT_CELL])))
    return;
  teach(b, analysis_fact(b->analysis, FACT_BULKY, activation->irep->id, limit, 0), b->types->any);
  b->must_rebuild = true;
}

/* Units */

typedef struct Request {
  UnitKey key;
  ValueList arguments;
} Request;

static void add_argument(Builder *b, Request *request, uint32_t reg, const Symbol *keyword,
                         Value *value) {
  const Irep *irep = request->key.irep;
  bool is_specialised = b->analysis->units_of[irep->id].count < SPECIALISED_UNITS || irep->is_core;
  uint64_t place = map_mix(map_mix(current_place(b), irep->id), reg);
  /* Remembered, so that the units made later do not change this call's choice. */
  if (is_specialised && !lesson_at(b, place))
    map_put(b->analysis->arena, &b->unit->lessons, place, NEW(b->analysis->arena, Lesson));
  Class *class = lesson_at(b, place) || (reg == 0 && !keyword) ? expected_class(b, value) : NULL;
  if (class == b->world->true_class || class == b->world->false_class) class = reg ? NULL : class;
  VEC_PUSH(b->arena, request->key.parameters, (Parameter){reg, keyword, class, {0}});
  VEC_PUSH(b->arena, request->arguments, value);
}

static Request request_for(Builder *b, const Activation *activation) {
  const Irep *irep = activation->irep;
  Request request = {.key = {.kind = UNIT_DIRECT,
                             .irep = irep,
                             .start = activation->binding.start,
                             .link = activation->link,
                             .context = activation->context}};
  ValueList registers = activation->binding.registers;
  const Parameters *parameters = &irep->parameters;
  for (uint32_t reg = 0; reg < registers.count && reg < irep->register_count; reg++) {
    Value *value = registers.items[reg];
    const Virtual *rest = parameters->rest && reg == parameters_rest_register(parameters)
                              ? virtual_of(b, value, VIRTUAL_ARRAY)
                              : NULL;
    const Virtual *keywords =
        parameters_take_keywords(parameters) && reg == 1 + parameters_positional(parameters)
            ? virtual_of(b, value, VIRTUAL_HASH)
            : NULL;
    if (rest && rest->count > MOST_SPREAD) rest = NULL;
    request.key.spreads_rest |= rest != NULL;
    request.key.spreads_keywords |= keywords != NULL;
    for (uint32_t i = 0; rest && i < rest->count; i++)
      add_argument(b, &request, reg, NULL, rest->cells[i]);
    for (uint32_t i = 0; keywords && i < keywords->count; i += 2)
      add_argument(b, &request, reg, keywords->cells[i]->symbol, keywords->cells[i + 1]);
    if (value && !rest && !keywords) add_argument(b, &request, reg, NULL, value);
  }
  return request;
}

static Unit *unit_for(Builder *b, const Request *request) {
  if (b->unit->is_idle || !b->analysis->optimize) return NULL;
  Unit *unit = analysis_unit(b->analysis, &request->key);
  if (!unit) return NULL;
  if (may_repeat(b)) analysis_note_repeats(b->analysis, unit);
  for (uint32_t i = 0; i < request->arguments.count; i++)
    teach(b, &unit->key.parameters.items[i].fact, request->arguments.items[i]->type);
  VEC_PUSH(b->analysis->arena, b->unit->callees, unit);
  if (is_interpreted(b) && !unit_is_enterable(unit)) analysis_expose(b->analysis, unit->key.irep);
  return unit;
}

static void send_instead(Builder *b, Call *call, const Link *link, const char *reason) {
  if (!call->is_super) {
    send_dynamically(b, call, reason);
    return;
  }
  remark(b, NOTE_DYNAMIC, call->name->text, reason);
  if (!b->unit->is_idle) analysis_expose(b->analysis, link->method->irep);
  expose_blocks(b, call->block);
  produce(b, send_linked(b, call, link));
}

static void call_unit(Builder *b, Call *call, const Activation *activation) {
  Request request = request_for(b, activation);
  Unit *unit = unit_for(b, &request);
  if (!unit) {
    send_instead(b, call, activation->link, "the method is not specialised for this call");
    return;
  }
  const Type *type = consult(b, &unit->result);
  if (is_interpreted(b) && leaves_by_block(b, call))
    type = type_union(b->types, type, b->types->any);
  /* A core method that runs once is not worth compiling. */
  if (unit->refusal || (activation->link && activation->irep->is_core && !may_be_hot(b) &&
                        is_constant(call->block, CONST_NIL) && b->unit->key.kind == UNIT_SEGMENT)) {
    if (unit->refusal) remark(b, NOTE_DYNAMIC, call->name->text, "the method is interpreted");
    finish_with_result(b, send_linked(b, call, activation->link), type);
    return;
  }
  remark(b, NOTE_DIRECT, call->name->text, NULL);
  VEC_PUSH(b->analysis->arena, b->unit->needed, unit);
  ValueList operands = {0};
  if (activation->proc) VEC_PUSH(b->arena, operands, activation->proc);
  for (uint32_t i = 0; i < request.arguments.count; i++) {
    Class *class = request.key.parameters.items[i].class;
    Value *argument = request.arguments.items[i];
    VEC_PUSH(b->arena, operands, class ? guard_class(b, argument, class) : argument);
  }
  Value *result =
      emit(b, OP_CALL, rep_of_result(b->analysis, unit), operands.items, operands.count);
  result->callee = unit;
  finish_call(b, result);
  finish_with_result(b, result, type);
}

/* Core methods are analysed apart for each place that calls them, except those for output, and
 * comparisons that are one case among several. */
static uint64_t context_for(const Builder *b, const Call *call, const Method *method) {
  bool compares = symbol_is(method->name, "==") || symbol_is(method->name, "<=>");
  if (compares && call->case_count > 1 && method->owner == b->world->array) return 0;
  const char *owner = method->owner->path;
  bool is_output =
      !strcmp(owner, "IO") || (!strcmp(owner, "Kernel") && method->irep->parameters.rest &&
                               !method->irep->parameters.optional);
  return method->irep->is_core && !is_output ? callee_context(b) : 0;
}

void invoke_method(Builder *b, Call *call, const Method *method, const Link *link) {
  const Irep *irep = method->irep;
  if (irep->code.items[0].op == BC_CALL_SELF) {
    invoke_proc(b, call);
    return;
  }
  if (is_boot_method(method, "Enumerable", "zip") && build_zip(b, call)) return;
  Activation activation = {irep, method, link, NULL, context_for(b, call, method), {{0}, 0, false}};
  /* `throw` searches the interpreter's frames for that of `catch`. */
  if ((irep->is_core && symbol_is(method->original_name, "catch")) ||
      !bind_arguments(b, call, irep, true, &activation.binding)) {
    if (activation.binding.raises && !holds_exit(b, call->block))
      finish_with_result(b, send_linked(b, call, link), b->types->none);
    else
      send_instead(b, call, link, "its arguments are matched at run time");
    return;
  }
  teach_arguments(b, &activation);
  if (should_inline(b, call, &activation)) {
    remark(b, NOTE_INLINED, call->name->text, NULL);
    inline_method(b, &activation);
  } else {
    call_unit(b, call, &activation);
  }
}

/* Procs */

static bool bind_block(Builder *b, const Call *call, Value *self, bool is_lambda,
                       Activation *activation) {
  if (!bind_arguments(b, call, activation->irep, is_lambda, &activation->binding)) return false;
  activation->binding.registers.items[0] = self;
  teach_arguments(b, activation);
  return true;
}

static bool inline_closure(Builder *b, Call *call, const Virtual *closure) {
  const Virtual *env = virtual_in(b->state, closure->cells[CLOSURE_ENV]);
  Activation activation = {.irep = closure->irep,
                           .method = env->method,
                           .proc = closure->node,
                           .context = closure->context};
  if (!bind_block(b, call, env->cells[ENV_VARIABLES], closure->flag, &activation) ||
      !virtual_in(b->state, closure->node) || !should_inline(b, call, &activation))
    return false;
  run_inline(b, &activation, env->cells[ENV_IDENTITY]);
  return true;
}

/* One atom for each block. Copies of a core block from several contexts share what is known. */
static bool distinct_blocks(Builder *b, const Type *type, Atom *blocks, uint32_t *count) {
  bool is_complete = !type->is_open;
  for (uint32_t i = 0; i < type->count; i++) {
    const Atom *atom = type->atoms[i];
    uint32_t k = 0;
    while (k < *count && (blocks[k].block != atom->block || blocks[k].is_lambda != atom->is_lambda))
      k++;
    if (k < *count)
      blocks[k].context = 0;
    else if (atom->block && k < MOST_PROC_CASES && !b->unit->is_idle)
      blocks[(*count)++] = *atom;
    else
      is_complete = false;
    if (k < MOST_PROC_CASES) continue;
    *count = 0;
    break;
  }
  return is_complete;
}

static void call_real_block(Builder *b, Call *call, const Atom *block) {
  Value *proc = call->operands.items[0];
  Value *env = PRIM(b, ENV_OF_PROC, proc, constant_int(b, 0));
  Value *self = shared_get(b, env, block->block->parent, 0, block->context);
  Activation activation = {.irep = block->block, .proc = proc, .context = block->context};
  if (type_is_empty(self->type))
    leave(b);
  else if (bind_block(b, call, self, block->is_lambda, &activation))
    call_unit(b, call, &activation);
  else
    send_dynamically(b, call, "its arguments are matched at run time");
}

void invoke_proc(Builder *b, Call *call) {
  const Virtual *closure = virtual_of(b, call->operands.items[0], VIRTUAL_CLOSURE);
  if (closure && inline_closure(b, call, closure)) return;
  Value *proc = call->operands.items[0] = allocate(b, call->operands.items[0]);
  Atom blocks[MOST_PROC_CASES];
  uint32_t count = 0;
  /* An Enumerator may have been given its block by core code that the interpreter ran. */
  const Method *method = b->frame->method;
  bool is_complete = distinct_blocks(b, proc->type, blocks, &count) &&
                     !(method && method->owner->is_core && method->owner->fields.count);
  Join join = {0};
  for (uint32_t i = 0; i < count; i++) {
    Value *test = PRIM(b, PROC_IS, proc, constant_of(b, CONST_IREP, blocks[i].block),
                       constant_bool(b, blocks[i].is_lambda));
    State *other = NULL;
    if (i + 1 == count && is_complete)
      guard(b, test);
    else
      other = branch(b, test);
    call_real_block(b, call, &blocks[i]);
    join_add(b, &join);
    b->state = other;
  }
  if (b->state) send_dynamically(b, call, "the Proc is not known");
  join_add(b, &join);
  join_finish(b, &join);
}

const Type *predict_yield(Builder *b, const Value *block, const Type *const *arguments,
                          uint32_t count) {
  const Type *result = block->type->is_open ? b->types->any : b->types->none;
  for (uint32_t i = 0; i < block->type->count; i++) {
    const Atom *atom = block->type->atoms[i];
    if (atom->class != b->world->proc) continue;
    const Irep *irep = atom->block;
    if (!irep || b->unit->is_idle || irep->is_core || irep->parameters.required > count ||
        parameters_block_register(&irep->parameters) != 1U + irep->parameters.required) {
      if (irep && !b->unit->is_idle) analysis_expose(b->analysis, irep);
      result = type_union(b->types, result, b->types->any);
      continue;
    }
    UnitKey key = {.kind = UNIT_DIRECT, .irep = irep, .start = irep->has_enter};
    uint32_t last = parameters_block_register(&irep->parameters);
    for (uint32_t reg = 0; reg <= last && reg < irep->register_count; reg++)
      VEC_PUSH(b->arena, key.parameters, (Parameter){.reg = reg});
    Unit *unit = analysis_unit(b->analysis, &key);
    if (!unit) return b->types->any;
    analysis_note_repeats(b->analysis, unit);
    Fact *self = analysis_fact(b->analysis, FACT_SHARED, irep->parent->id, 0, 0);
    VEC_EACH (parameter, unit->key.parameters)
      teach(b, &parameter->fact,
            parameter->reg == 0      ? consult(b, self)
            : parameter->reg == last ? b->types->nil
                                     : arguments[parameter->reg - 1]);
    VEC_PUSH(b->analysis->arena, b->unit->callees, unit);
    result = type_union(b->types, result, consult(b, &unit->result));
  }
  return result;
}
