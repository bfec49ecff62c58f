/* Finding what a call reaches: a case for each class that the receiver is expected to have. */
#include "build/builder.h"

#include <string.h>

/* With more classes than this a call is dynamic. Guesses by name alone get fewer. */
enum { MOST_CASES = 24, MOST_GUESSES = 3 };
enum { LARGE_UNIT = 2000 /* IR values */, SMALL_GUESS = 16 /* instructions of a core method */ };

Call call_new(Builder *b, const Symbol *name, Value *const *operands, size_t count) {
  Call call = {.name = name, .block = constant_nil(b)};
  for (size_t i = 0; i < count; i++)
    VEC_PUSH(b->arena, call.operands, operands[i]);
  return call;
}

Call call_copy(Builder *b, const Call *call) {
  Call copy = *call;
  copy.operands = call_new(b, NULL, call->operands.items, call->operands.count).operands;
  return copy;
}

Call call_with_name_first(Builder *b, const Call *call, const Symbol *name) {
  Call outer = call_new(b, name, OPERANDS(call->operands.items[0], constant_symbol(b, call->name)));
  for (uint32_t i = 1; i < call->operands.count; i++)
    VEC_PUSH(b->arena, outer.operands, call->operands.items[i]);
  outer.keywords = call->keywords;
  outer.block = call->block;
  outer.to_self = true;
  return outer;
}

const Method *rely_on_booted(Builder *b, Class *class, const char *name) {
  const Symbol *symbol = symbol_of(b->world->symbols, name);
  Lookup lookup = world_find_method(b->world, class, symbol);
  if (lookup.status != LOOKUP_FOUND || !lookup.method->boot || lookup.method->boot->name != symbol)
    return NULL;
  rely_on(b, (Link){.kind = LINK_METHOD, .class = class, .name = symbol, .method = lookup.method});
  return lookup.method;
}

const Method *rely_on_native(Builder *b, Class *class, const char *name) {
  const Method *method = rely_on_booted(b, class, name);
  return method && method->kind == METHOD_NATIVE ? method : NULL;
}

static const Method *own_method_missing(Builder *b, const Class *class) {
  Lookup lookup =
      world_find_method(b->world, class, symbol_of(b->world->symbols, "method_missing"));
  return lookup.status == LOOKUP_FOUND && !lookup.method->boot ? lookup.method : NULL;
}

static void invoke(Builder *b, Call *call, const Method *method, const Link *link) {
  switch (method->kind) {
  case METHOD_BYTECODE: invoke_method(b, call, method, link); break;
  case METHOD_CLOSURE: send_dynamically(b, call, "the method is made by define_method"); break;
  case METHOD_NATIVE: invoke_native(b, call, method, link); break;
  default: invoke_accessor(b, call, method, link); break;
  }
}

static void send_to_method_missing(Builder *b, Call *call, Class *class) {
  const Method *handler = own_method_missing(b, class);
  if (!handler || call->has_splat || call->sender || handler->kind != METHOD_BYTECODE) {
    send_dynamically(b, call, "no such method is known");
    return;
  }
  rely_on(b, (Link){.kind = LINK_METHOD, .class = class, .name = call->name});
  Call missing = call_with_name_first(b, call, handler->name);
  send_to_class(b, &missing, class);
}

/* A definition that may not have run, or may be replaced, is tested at the call. */
static void invoke_if_defined(Builder *b, Call *call, Link wanted) {
  const Link *link = link_intern(b->analysis->arena, &b->analysis->links, wanted);
  State *otherwise = branch_likely(b, PRIM(b, LINK_HOLDS, constant_of(b, CONST_LINK, link)));
  Call direct = call_copy(b, call);
  Join join = {0};
  remark(b, NOTE_GUARDED, call->name->text, NULL);
  invoke(b, &direct, wanted.method, link);
  join_add(b, &join);
  b->state = otherwise;
  if (holds_exit(b, call->block))
    leave(b);
  else
    send_dynamically(b, call, "the method has no single, unconditional definition");
  join_add(b, &join);
  join_finish(b, &join);
}

void send_to_class(Builder *b, Call *call, Class *class) {
  if (!class) {
    send_dynamically(b, call, "the class of the receiver is not known");
    return;
  }
  Lookup lookup = world_find_method(b->world, class, call->name);
  Link link = {.kind = LINK_METHOD, .class = class, .name = call->name, .method = lookup.method};
  if (lookup.status == LOOKUP_MISSING)
    send_to_method_missing(b, call, class);
  else if (!lookup.method)
    send_dynamically(b, call, "the method has no single, unconditional definition");
  else if (lookup.method->visibility != VISIBLE_PUBLIC && !call->to_self)
    send_dynamically(b, call, "the method is not public");
  else if (lookup.status == LOOKUP_UNKNOWN)
    invoke_if_defined(b, call, link);
  else
    invoke(b, call, lookup.method, rely_on(b, link));
}

static bool is_bitwise(const Symbol *name) {
  return (name->length == 1 && strchr("&|^", name->text[0])) || symbol_is(name, ">>") ||
         symbol_is(name, "<<");
}

/* `nil & 1` and `[] & []` are valid, but beside an Integer they are never what is meant. */
static bool is_accident(Builder *b, const Call *call, const Class *class) {
  return class->is_core && class != b->world->integer && is_bitwise(call->name) &&
         (class == b->world->float_class || !symbol_is(call->name, "<<")) &&
         type_has(call->operands.items[0]->type, b->world->integer);
}

/* Only an Integer is combined bit by bit with another, unless the program has a class for it. */
static bool must_be_integer(Builder *b, const Call *call) {
  if (!is_bitwise(call->name) || argument_count(call) != 1 || b->unit->is_idle) return false;
  const Type *left = call->operands.items[0]->type, *right = call->operands.items[1]->type;
  bool is_append = symbol_is(call->name, "<<");
  MethodList methods = world_methods_named(b->world, call->name);
  VEC_EACH (method, methods)
    if (!(*method)->boot) return false;
  return type_has(left, b->world->integer) ? !is_append || type_has(right, b->world->integer)
                                           : !is_append && type_has(right, b->world->integer);
}

static void add_inheritors(Builder *b, Class *class, const Method *method, ClassList *classes) {
  if (world_find_method(b->world, class, method->name).method != method) return;
  VEC_PUSH(b->arena, *classes, class);
  VEC_EACH (subclass, class->subclasses)
    if (classes->count <= MOST_GUESSES) add_inheritors(b, *subclass, method, classes);
}

/* The program's own classes, and those of Enumerator that it is seen to make. */
static bool is_worth_guessing(Builder *b, const Class *class) {
  if (!class->is_core) return class->kind == CLASS_PLAIN;
  return class->fields.count &&
         !type_is_empty(consult(
             b, analysis_fact(b->analysis, FACT_FIELD, class->id, class->fields.items[0]->id, 0)));
}

/* Nothing is known of the receiver, but few classes may have a method of that name. */
static void guess_by_name(Builder *b, const Call *call, ClassList *classes) {
  MethodList methods = world_methods_named(b->world, call->name);
  ClassList guesses = {0};
  VEC_EACH (method, methods)
    if (is_worth_guessing(b, (*method)->owner) && !b->unit->is_idle &&
        guesses.count <= MOST_GUESSES)
      add_inheritors(b, (*method)->owner, *method, &guesses);
  if (guesses.count <= MOST_GUESSES) *classes = guesses;
  Class *usual[] = {b->world->array, b->world->integer};
  for (size_t i = 0; i < COUNT_OF(usual) && !call->opcode; i++) {
    Lookup lookup = world_find_method(b->world, usual[i], call->name);
    bool is_small =
        lookup.method &&
        (!lookup.method->irep || (may_repeat(b) && lookup.method->irep->code.count <= SMALL_GUESS));
    bool is_worth_it =
        call->block->op == OP_VIRTUAL || (!b->unit->is_idle && !guesses.count && is_small);
    if (lookup.status == LOOKUP_FOUND && is_worth_it &&
        !class_inherits(b->world->object, lookup.method->owner))
      VEC_PUSH(b->arena, *classes, usual[i]);
  }
}

/* A type that is both wide and open has picked most of its core classes up by accident. Where
 * the call is dynamic anyway, a large unit does without the program's classes too. */
static void keep_likely_cases(const Builder *b, ClassList *classes) {
  const World *world = b->world;
  uint32_t kept = 0;
  VEC_EACH (class, *classes)
    if ((*class)->is_core
            ? *class == world->integer || *class == world->float_class || *class == world->array ||
                  *class == world->string || *class == world->hash
            : b->function->value_count < LARGE_UNIT)
      classes->items[kept++] = *class;
  classes->count = kept;
}

bool plan_cases(Builder *b, const Call *call, ClassList *classes) {
  const Value *receiver = call->operands.items[0];
  const Type *type = receiver->type;
  bool has_rest = type->is_open || (!receiver->is_proved && may_gain_singleton(b, type));
  bool takes_nil = false;
  VEC_EACH (class, type->classes) {
    Lookup lookup = world_find_method(b->world, *class, call->name);
    /* An eval could give nil any method, but that is no reason to expect it to. */
    if (lookup.status == LOOKUP_UNKNOWN && !lookup.method)
      has_rest |=
          !(*class)->is_core || (*class)->kind == CLASS_SINGLETON || type->classes.count == 1;
    else if (lookup.status == LOOKUP_MISSING ? !own_method_missing(b, *class)
                                             : is_accident(b, call, *class))
      continue;
    else if (*class == b->world->nil)
      takes_nil = true;
    else
      VEC_PUSH(b->arena, *classes, *class);
  }
  if (type->is_open && must_be_integer(b, call)) {
    if (!type_has(type, b->world->integer)) VEC_PUSH(b->arena, *classes, b->world->integer);
    has_rest = false;
  }
  if (type->is_open && !classes->count) guess_by_name(b, call, classes);
  if (takes_nil) VEC_PUSH(b->arena, *classes, b->world->nil);
  if (has_rest && classes->count > MOST_GUESSES) keep_likely_cases(b, classes);
  if (classes->count <= MOST_CASES) return has_rest;
  classes->count = 0;
  return true;
}

void send_message(Builder *b, Call *call) {
  if (build_universal(b, call)) return;
  ClassList classes = {0};
  bool has_rest = plan_cases(b, call, &classes);
  if (classes.count && !proved_class(call->operands.items[0]))
    remark(b, NOTE_GUARDED, call->name->text, NULL);
  call->case_count = classes.count;
  split(b, call, 0, classes, has_rest, send_to_class);
}

/* Reading a call from its registers */

static void read_arguments(Builder *b, Call *call, CallShape shape, uint32_t *reg) {
  if (shape.arguments != CALL_PACKED) {
    for (uint32_t i = 0; i < shape.arguments; i++)
      VEC_PUSH(b->arena, call->operands, register_get(b, (*reg)++));
    return;
  }
  Value *array = register_get(b, (*reg)++);
  const Virtual *contents = virtual_of(b, array, VIRTUAL_ARRAY);
  call->has_splat = !contents || contents->count >= CALL_PACKED - 1;
  if (call->has_splat) VEC_PUSH(b->arena, call->operands, guard_class(b, array, b->world->array));
  for (uint32_t i = 0; !call->has_splat && i < contents->count; i++)
    VEC_PUSH(b->arena, call->operands, contents->cells[i]);
}

static void read_keywords(Builder *b, Call *call, CallShape shape, uint32_t *reg) {
  enum { FIRST_RELEASE_THAT_COUNTS_EMPTY = 40000 };
  if (shape.keywords == CALL_PACKED) {
    call->keywords = unpack_if_expected(b, register_get(b, (*reg)++));
    const Virtual *hash = virtual_of(b, call->keywords, VIRTUAL_HASH);
    if (hash && !hash->count &&
        (shape.arguments == CALL_PACKED ||
         b->world->target->release < FIRST_RELEASE_THAT_COUNTS_EMPTY))
      call->keywords = NULL;
    return;
  }
  ValueList pairs = {0};
  for (uint32_t i = 0; i < 2U * shape.keywords; i++)
    VEC_PUSH(b->arena, pairs, register_get(b, (*reg)++));
  if (!pairs.count) return;
  call->keywords = hash_new(b, pairs.items, pairs.count);
  if (call->keywords) return;
  /* Keys of core classes go into a Hash without running Ruby. */
  call->keywords = allocate(b, hash_new(b, NULL, 0));
  for (uint32_t i = 0; i < pairs.count; i += 2) {
    teach_entry(b, call->keywords->type, pairs.items[i], pairs.items[i + 1]->type);
    CHECKED(b, HASH_SET, call->keywords, pairs.items[i], pairs.items[i + 1]);
  }
}

/* Symbol#to_proc only makes a lambda, so it can run in the middle of an instruction. */
static Value *symbol_to_proc(Builder *b, Value *symbol) {
  Call conversion = call_new(b, symbol_of(b->world->symbols, "to_proc"), OPERANDS(symbol));
  Lookup lookup = world_find_method(b->world, b->world->symbol, conversion.name);
  if (lookup.status != LOOKUP_FOUND || !lookup.method->boot || !lookup.method->irep) return NULL;
  b->frame->is_converting = true;
  send_to_class(b, &conversion, b->world->symbol);
  b->frame->is_converting = false;
  Value *proc = b->state->cells.items[RESULT_CELL];
  b->state->cells.items[RESULT_CELL] = NULL;
  return proc;
}

/* Makes the block a proved Proc or nil. Returns false if the VM has to convert it. */
static bool prepare_block(Builder *b, Call *call) {
  Value *block = call->block;
  if (proved_class(block) == b->world->symbol) {
    Value *proc = symbol_to_proc(b, block);
    if (proc) call->block = proc;
    return proc != NULL;
  }
  const Type *procs = type_without(b->types, block->type, b->world->nil);
  bool is_own_block = b->frame->irep->code.items[b->frame->index].op == BC_SUPER;
  if (procs->count && type_sole_class(type_closed(b->types, procs)) != b->world->proc) return false;
  if (block->is_proved) return true;
  if (procs->is_open && !procs->count && !is_own_block && !b->frame->irep->parameters.block)
    return false;
  guard(b, PRIM(b, IS_BLOCK, block));
  const Type *type =
      type_union(b->types, b->types->nil, type_narrow(b->types, block->type, b->world->proc));
  call->block = type_sole_class(block->type) == b->world->proc
                    ? guard_class(b, block, b->world->proc)
                    : refine(b, block, type, true);
  return true;
}

/* Super */

static const Method *method_of_frame(Builder *b) {
  const Virtual *closure = virtual_in(b->state, *frame_cell(b, b->frame, FRAME_PROC));
  return closure ? virtual_in(b->state, closure->cells[CLOSURE_ENV])->method : b->frame->method;
}

static void super_to_class(Builder *b, Call *call, Class *class) {
  const Method *from = method_of_frame(b);
  Lookup lookup = class && class_inherits(class, from->owner)
                      ? world_find_super(b->world, class, from)
                      : (Lookup){LOOKUP_UNKNOWN, NULL};
  if (lookup.status != LOOKUP_FOUND || lookup.method->kind == METHOD_CLOSURE) {
    leave_for_call(b, call, "the method that super reaches is not known");
    return;
  }
  const Link *link = rely_on(b, (Link){.kind = LINK_SUPER,
                                       .class = class,
                                       .name = call->name,
                                       .method = lookup.method,
                                       .irep = from->irep});
  invoke(b, call, lookup.method, link);
}

static void build_super(Builder *b, Call *call, bool has_plain_block) {
  const Method *from = method_of_frame(b);
  if (!from || !has_plain_block) {
    leave_for_call(b, call, "the method that calls super is not known");
    return;
  }
  const Value *self = call->operands.items[0];
  call->name = from->original_name;
  call->is_super = true;
  ClassList classes = self->type->classes;
  if (!classes.count && from->owner->kind != CLASS_MODULE) VEC_PUSH(b->arena, classes, from->owner);
  if (classes.count > MOST_CASES) classes.count = MOST_CASES;
  split(b, call, 0, classes, self->type->is_open, super_to_class);
}

void build_super_arguments(Builder *b, const Instruction *instruction) {
  FrameShape shape = instruction->frame;
  if (!method_of_frame(b)) {
    leave_for_call(b, NULL, "the method that calls super is not known");
    return;
  }
  ValueList values = {0}, arguments = {0};
  for (uint32_t reg = 1; reg <= frame_block_register(shape); reg++)
    VEC_PUSH(b->arena, values, shape.level ? upvar_get(b, shape.level, reg) : register_get(b, reg));
  uint32_t positional = (uint32_t)shape.leading + shape.rest + shape.trailing;
  Value *rest = shape.rest ? values.items[shape.leading] : NULL;
  const Virtual *spread = virtual_of(b, rest, VIRTUAL_ARRAY);
  for (uint32_t i = 0; i < positional; i++) {
    for (uint32_t k = 0; spread && i == shape.leading && k < spread->count; k++)
      VEC_PUSH(b->arena, arguments, spread->cells[k]);
    if (!spread || i != shape.leading) VEC_PUSH(b->arena, arguments, values.items[i]);
  }
  Value *array = array_new(b, arguments.items, arguments.count);
  if (rest && !spread) {
    rest = guard_class(b, rest, b->world->array);
    const Type *type = site_type(b, b->world->array, 1);
    teach_contents(b, type, PART_ELEMENTS, contents_of(b, allocate(b, array)->type, PART_ELEMENTS));
    teach_contents(b, type, PART_ELEMENTS, contents_of(b, rest->type, PART_ELEMENTS));
    array = proved(PRIM(b, ARRAY_SPREAD, array, constant_int(b, shape.leading)), type);
  }
  /* The keywords are passed without a copy, so what the callee does to them may be seen here. */
  const Outline *outline = b->frame->outline;
  if (shape.keywords && (shape.level || bits_has(outline->captured, positional + 1) ||
                         bits_has(outline->live[b->frame->index + 1], positional + 1)))
    allocate(b, values.items[positional]);
  register_set(b, instruction->a, array);
  for (uint32_t i = positional; i < values.count; i++)
    register_set(b, instruction->a + 1 + i - positional, values.items[i]);
}

void build_send(Builder *b, const Instruction *instruction) {
  CallShape shape = instruction->call;
  bool to_self = shape.to_self || instruction->op == BC_SUPER;
  Call call =
      call_new(b, instruction->name, OPERANDS(register_get(b, to_self ? 0 : instruction->a)));
  call.to_self = to_self;
  uint32_t reg = instruction->a + 1U;
  read_arguments(b, &call, shape, &reg);
  read_keywords(b, &call, shape, &reg);
  if (shape.has_block) call.block = register_get(b, reg);
  bool has_plain_block = prepare_block(b, &call);
  VEC_EACH (operand, call.operands) {
    if (!type_is_empty((*operand)->type)) continue;
    leave(b);
    return;
  }
  if (instruction->op == BC_SUPER) {
    build_super(b, &call, has_plain_block);
  } else if (instruction->op == BC_CALL_BLOCK) {
    call.name = symbol_of(b->world->symbols, "call");
    call.operands.items[0] = guard_class(b, call.operands.items[0], b->world->proc);
    call.is_yield = true;
    invoke_proc(b, &call);
  } else if (has_plain_block) {
    send_message(b, &call);
  } else {
    send_dynamically(b, &call, "the block has to be converted with to_proc");
  }
}
