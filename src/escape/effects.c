/* What each instruction does to registers, cells and objects. */
#include "escape/tracer.h"

/* An instruction's operands, and where it is run. */
typedef struct Operation {
  Tracer *t;
  Set *registers;
  const Instruction *instruction;
} Operation;

static Set operand(const Operation *o, uint32_t offset) {
  return register_read(o->t, o->registers, o->instruction->a + offset);
}

/* Variables */

static Cell *outer_variable(Tracer *t, uint32_t levels, uint32_t reg) {
  Activation *owner = activation_outer(t->at.activation, levels);
  return owner && reg < owner->irep->local_count ? &owner->variables[reg] : NULL;
}

static Set variable_read(const Operation *o, uint32_t levels, uint32_t reg) {
  if (!levels) return register_read(o->t, o->registers, reg);
  Cell *cell = outer_variable(o->t, levels, reg);
  return cell ? cell_read(o->t, cell) : o->t->unknown;
}

static void variable_write(const Operation *o, uint32_t levels, uint32_t reg) {
  Cell *cell = outer_variable(o->t, levels, reg);
  if (cell)
    cell_add(o->t, cell, operand(o, 0));
  else
    heap_leak(o->t, operand(o, 0), event_here(o->t, WAY_UPVAR, NULL));
}

/* Constants of one name share a cell. */
static Cell *constant_cell(Tracer *t, const Symbol *name) {
  Cell *cell = map_get(&t->constants, name->id);
  if (!cell) map_put(t->arena, &t->constants, name->id, cell = NEW(t->arena, Cell));
  return cell;
}

static Set constant_value(Tracer *t, const Constant *constant, const Symbol *name) {
  World *world = t->world;
  bool is_settled = constant && constant->is_settled && !t->survey->rebinds_constants;
  if (!is_settled) return set_union(t, t->unknown, cell_read(t, constant_cell(t, name)));
  switch (constant->kind) {
  case CONSTANT_CLASS: return object_of_class(t, constant->class->singleton);
  case CONSTANT_INTEGER: return object_of_class(t, world->integer);
  case CONSTANT_FLOAT: return object_of_class(t, world->float_class);
  case CONSTANT_OBJECT: return t->unknown;
  case CONSTANT_COMPUTED: break;
  }
  return cell_read(t, constant_cell(t, name));
}

static Set scoped_constant(Tracer *t, Set scopes, const Symbol *name) {
  Set value = EMPTY;
  SET_EACH(scope, scopes) {
    const Class *class = (*scope)->is_exact ? (*scope)->class->attached : NULL;
    const Constant *constant = class ? world_find_scoped(t->world, class, name) : NULL;
    value = set_union(t, value, constant_value(t, constant, name));
  }
  return value;
}

static void set_constant(Tracer *t, const Symbol *name, Set value) {
  Event event = event_here(t, WAY_CONSTANT, name);
  heap_publish(value, event);
  cell_add(t, constant_cell(t, name), value);
  if (survey_may_be_read_unseen(t->survey, name)) heap_leak(t, value, event);
}

/* Collections */

static Set send_to(Tracer *t, Set receivers, const char *name, const Set *argument) {
  Message message = message_new(t, name, argument, argument != NULL);
  return dispatch(t, receivers, &message);
}

static Set make_array(const Operation *o) {
  Tracer *t = o->t;
  Object *array = object_made(t, t->world->array, 0);
  array->length = o->instruction->c;
  for (uint32_t i = 0; i < array->length; i++)
    heap_store_field(t, array->alone, position_key(i),
                     register_read(t, o->registers, o->instruction->b + i),
                     event_here(t, WAY_ARRAY, NULL));
  return array->alone;
}

static Set append(Tracer *t, Set arrays, Set elements) {
  heap_store(t, arrays, PART_VALUES, elements, event_here(t, WAY_ARRAY, NULL));
  return arrays;
}

static Set array_of(Tracer *t, Set elements) {
  return append(t, object_made(t, t->world->array, 0)->alone, elements);
}

/* The elements of the Arrays among `values`, and the others themselves. A gap holds nil. */
static Set elements_or_self(Tracer *t, Set values) {
  Set elements = EMPTY;
  SET_EACH(value, values) {
    Set alone = (*value)->alone;
    bool is_array = !(*value)->is_exact || object_is(*value, INSTANCE_ARRAY);
    elements = set_union(t, elements, is_array ? heap_load(t, alone, PART_VALUES) : alone);
  }
  return elements.count ? set_union(t, elements, t->nil) : elements;
}

static Set splatted(Tracer *t, Set values) {
  Set elements = elements_or_self(t, values);
  SET_EACH(value, values)
  if (!object_is(*value, INSTANCE_ARRAY))
    elements =
        set_union(t, elements, elements_or_self(t, send_to(t, (*value)->alone, "to_a", NULL)));
  return elements;
}

static Set concatenate(const Operation *o) {
  Tracer *t = o->t;
  Set arrays = EMPTY, first = operand(o, 0);
  SET_EACH(array, first)
  arrays =
      set_union(t, arrays, (*array)->class == t->world->nil ? array_of(t, EMPTY) : (*array)->alone);
  return append(t, arrays, splatted(t, operand(o, 1)));
}

static Set push_all(const Operation *o) {
  for (uint32_t i = 1; i <= o->instruction->b; i++)
    append(o->t, operand(o, 0), operand(o, i));
  return operand(o, 0);
}

static Set take_rest(const Operation *o) {
  Tracer *t = o->t;
  Set elements = set_union(t, elements_or_self(t, operand(o, 0)), t->nil);
  for (uint32_t i = 1; i <= o->instruction->c; i++)
    register_write(t, o->registers, o->instruction->a + i, elements);
  return array_of(t, elements);
}

static void add_pairs(Tracer *t, Set hashes, Set keys, Set values) {
  Event event = event_here(t, WAY_HASH, NULL);
  heap_store(t, hashes, PART_KEYS, keys, event);
  SET_EACH(key, keys) {
    if ((*key)->symbol) {
      heap_store_field(t, hashes, name_key((*key)->symbol), values, event);
      continue;
    }
    Set others = heap_load(t, hashes, PART_KEYS);
    send_to(t, (*key)->alone, "hash", NULL);
    send_to(t, (*key)->alone, "eql?", &others);
    send_to(t, others, "eql?", &(*key)->alone);
    heap_store(t, hashes, PART_VALUES, values, event);
  }
}

static Set add_registers(const Operation *o, Set hashes, uint32_t first, uint32_t pairs) {
  for (uint32_t i = 0; i < pairs; i++)
    add_pairs(o->t, hashes, operand(o, first + 2 * i), operand(o, first + 2 * i + 1));
  return hashes;
}

static Set make_hash(const Operation *o, uint32_t first, uint32_t pairs) {
  return add_registers(o, object_made(o->t, o->t->world->hash, 0)->alone, first, pairs);
}

static Set merge_hash(Tracer *t, Set hashes, Set added) {
  add_pairs(t, hashes, heap_load(t, added, PART_KEYS), heap_load(t, added, PART_VALUES));
  return hashes;
}

static Set make_range(Tracer *t, Set first, Set last) {
  Set range = object_made(t, t->world->range, 0)->alone;
  heap_store(t, range, PART_VALUES, set_union(t, first, last), event_here(t, WAY_RANGE, NULL));
  send_to(t, first, "<=>", &last);
  return range;
}

/* Calls */

/* The Array of a call's arguments begins as a literal, which keeps the first ones apart. */
static void unpack(Tracer *t, Message *message, Set packed) {
  uint32_t known = packed.count == 1 ? packed.items[0]->length : 0;
  Set *arguments = NEW_ARRAY(t->scratch, Set, known);
  for (uint32_t i = 0; i < known; i++)
    arguments[i] = heap_load_field(t, packed, position_key(i));
  message->arguments = arguments;
  message->count = known;
  message->has_splat = true;
  message->splat = heap_load(t, packed, known ? PART_LOOSE : PART_VALUES);
}

static Set as_procs(Tracer *t, Set blocks) {
  Set procs = EMPTY;
  SET_EACH(block, blocks) {
    Set alone = (*block)->alone;
    bool is_ready =
        !(*block)->is_exact || object_is(*block, INSTANCE_PROC) || (*block)->class == t->world->nil;
    procs = set_union(t, procs, is_ready ? alone : send_to(t, alone, "to_proc", NULL));
  }
  return procs;
}

static Message read_message(const Operation *o) {
  Tracer *t = o->t;
  CallShape shape = o->instruction->call;
  Message message = {.name = o->instruction->name, .to_self = shape.to_self, .block = t->nil};
  uint32_t next = 1;
  if (shape.arguments == CALL_PACKED) {
    unpack(t, &message, operand(o, next++));
  } else {
    Set *arguments = NEW_ARRAY(t->scratch, Set, shape.arguments);
    for (; message.count < shape.arguments; message.count++)
      arguments[message.count] = operand(o, next++);
    message.arguments = arguments;
  }
  if (shape.keywords)
    message.keywords =
        shape.keywords == CALL_PACKED ? operand(o, next) : make_hash(o, next, shape.keywords);
  if (shape.has_block) message.block = as_procs(t, operand(o, call_register_count(shape)));
  return message;
}

static Set call(const Operation *o) {
  Tracer *t = o->t;
  Opcode op = o->instruction->op;
  Message message = read_message(o);
  Set receivers = op == BC_SUPER || message.to_self ? o->registers[0] : operand(o, 0);
  if (op == BC_CALL_BLOCK) message.name = symbol_of(t->world->symbols, "call");
  Set result = op == BC_SUPER  ? dispatch_super(t, receivers, &message)
               : op == BC_SEND ? dispatch(t, receivers, &message)
                               : dispatch_proc(t, receivers, &message);
  SET_EACH(block, message.block)
  if ((*block)->block) result = set_union(t, result, cell_read(t, &(*block)->breaks));
  return result;
}

static Set operate(const Operation *o, Set receivers, Set first, Set second) {
  Set arguments[] = {first, second};
  bool is_store = o->instruction->op == BC_SET_INDEX;
  Message message = message_new(o->t, o->instruction->name->text, arguments, is_store ? 2 : 1);
  message.is_opcode = true;
  Set result = dispatch(o->t, receivers, &message);
  /* The VM answers for identical operands by itself. */
  if (symbol_is(message.name, "==")) result = set_union(o->t, result, o->t->boolean);
  return set_union(o->t, result, second);
}

static Set super_arguments(const Operation *o) {
  Tracer *t = o->t;
  FrameShape shape = o->instruction->frame;
  Object *array = object_made(t, t->world->array, 0);
  Event event = event_here(t, WAY_ARRAY, NULL);
  uint32_t positional = (uint32_t)shape.leading + shape.rest + shape.trailing;
  array->length = shape.leading;
  for (uint32_t i = 0; i < frame_block_register(shape); i++) {
    Set value = variable_read(o, shape.level, i + 1);
    if (i < shape.leading)
      heap_store_field(t, array->alone, position_key(i), value, event);
    else if (i < positional)
      append(t, array->alone,
             i == shape.leading && shape.rest ? elements_or_self(t, value) : value);
    else
      register_write(t, o->registers, o->instruction->a + 1 + i - positional, value);
  }
  return array->alone;
}

/* Closures and exits */

static Set make_closure(const Operation *o) {
  Tracer *t = o->t;
  const Instruction *callee = site_callee((Location){t->at.activation->irep, t->at.index});
  bool is_lambda = o->instruction->b || (callee && survey_makes_lambda(t->survey, callee));
  return object_closure(t, o->instruction->child, is_lambda)->alone;
}

static void give_back(Tracer *t, Activation *activation, Set value) {
  cell_add(t, &activation->result, value);
  if (activation == t->at.activation && !set_is_leaked(value))
    activation->returned_at = t->at.index;
  if (activation->is_open) heap_leak(t, value, event_here(t, WAY_RETURNED, NULL));
}

/* A block that has leaked may have been made a lambda or a method, and then stops the jump. */
static void jump_out(Tracer *t, Set value, bool is_break) {
  Activation *from = t->at.activation;
  for (; from->closure && !from->closure->is_lambda; from = activation_outer(from, 1)) {
    if (from->is_open) give_back(t, from, value);
    cell_add(t, &from->thrown, value);
    if (!is_break) continue;
    cell_add(t, &from->closure->breaks, value);
    return;
  }
  give_back(t, from, value);
}

static void leak(const Operation *o, Way way) {
  heap_leak(o->t, operand(o, 0), event_here(o->t, way, o->instruction->name));
}

/* The value for register `a`, if the instruction writes that. */
static Set evaluate(const Operation *o) {
  Tracer *t = o->t;
  World *world = t->world;
  const Instruction *instruction = o->instruction;
  const Symbol *name = instruction->name;
  Activation *activation = t->at.activation;
  uint32_t b = instruction->b, c = instruction->c;
  uint32_t keywords = 1 + parameters_positional(&activation->irep->parameters);
  Set self = o->registers[0], integer = object_of_class(t, world->integer);
  // clang-format off
  switch (instruction->op) {
  case BC_NOP: case BC_ENTER: case BC_JUMP: case BC_JUMP_IF: case BC_JUMP_UNLESS: case BC_JUMP_NIL:
  case BC_JUMP_UNWIND: case BC_JUMP_ERROR: case BC_MATCH_ERROR: case BC_END_KEYWORDS: case BC_STOP:
  case BC_ALIAS: case BC_UNDEF: case BC_CALL_SELF:
    break;
  case BC_MOVE: return variable_read(o, 0, b);
  case BC_LOAD_NIL: return t->nil;
  case BC_LOAD_BOOL: return object_of_class(t, b ? world->true_class : world->false_class);
  case BC_LOAD_INT: case BC_LOAD_BIGINT: return integer;
  case BC_LOAD_FLOAT: return object_of_class(t, world->float_class);
  case BC_LOAD_SYMBOL: return object_of_symbol(t, name);
  case BC_INTERN: return object_of_class(t, world->symbol);
  case BC_HAS_KEYWORD: return t->boolean;
  case BC_RESCUE: register_write(t, o->registers, b, t->boolean); break;

  case BC_GET_GLOBAL: case BC_GET_SPECIAL: case BC_GET_CVAR: case BC_EXCEPT: case BC_METHOD:
  case BC_OBJECT_CLASS: case BC_TARGET_CLASS: case BC_CLASS: case BC_MODULE: case BC_EXEC:
  case BC_DEF: case BC_DEF_TARGET:
    return t->unknown;
  case BC_SINGLETON: case BC_DEF_SINGLETON:
    heap_leak(t, operand(o, 0), event_here(t, WAY_REFLECTION, symbol_of(world->symbols, "singleton_class")));
    return t->unknown;
  case BC_SET_GLOBAL: case BC_SET_SPECIAL: leak(o, WAY_GLOBAL); break;
  case BC_SET_CVAR: leak(o, WAY_CLASS_VARIABLE); break;
  case BC_RAISE_IF: leak(o, WAY_RAISED); break;
  case BC_GET_CONST:
    return constant_value(t, world_find_constant(world, activation->irep, name), name);
  case BC_GET_SCOPED: return scoped_constant(t, operand(o, 0), name);
  case BC_SET_CONST: case BC_SET_SCOPED: set_constant(t, name, operand(o, 0)); break;
  case BC_GET_IVAR: return set_union(t, heap_load_field(t, self, name_key(name)), t->nil);
  case BC_SET_IVAR:
    heap_store_field(t, self, name_key(name), operand(o, 0), event_here(t, WAY_IVAR, name));
    break;
  case BC_GET_UPVAR: return variable_read(o, c + 1, b);
  case BC_SET_UPVAR: variable_write(o, c + 1, b); break;
  case BC_GET_BLOCK:
    return variable_read(o, instruction->frame.level, frame_block_register(instruction->frame));
  case BC_TAKE_KEYWORD: return heap_load_field(t, variable_read(o, 0, keywords), name_key(name));

  case BC_SEND: case BC_SUPER: case BC_CALL_BLOCK: return call(o);
  case BC_SUPER_ARGS: return super_arguments(o);
  case BC_OPERATE: case BC_GET_INDEX: return operate(o, operand(o, 0), operand(o, 1), EMPTY);
  case BC_OPERATE_INT: return operate(o, operand(o, 0), integer, EMPTY);
  case BC_GET_FIRST: return operate(o, variable_read(o, 0, b), integer, EMPTY);
  case BC_SET_INDEX: return operate(o, operand(o, 0), operand(o, 1), operand(o, 2));
  case BC_BLOCK: return make_closure(o);
  case BC_RETURN: give_back(t, activation, operand(o, 0)); break;
  case BC_RETURN_NIL: give_back(t, activation, t->nil); break;
  case BC_RETURN_BOOL: give_back(t, activation, t->boolean); break;
  case BC_RETURN_METHOD: case BC_BREAK:
    jump_out(t, operand(o, 0), instruction->op == BC_BREAK);
    break;

  case BC_STRING: return object_made(t, world->string, 0)->alone;
  case BC_STRING_CONCAT: send_to(t, operand(o, 1), "to_s", NULL); return operand(o, 0);
  case BC_ARRAY: return make_array(o);
  case BC_ARRAY_CONCAT: return concatenate(o);
  case BC_ARRAY_PUSH: return push_all(o);
  case BC_ARRAY_SPLAT: return array_of(t, splatted(t, operand(o, 0)));
  case BC_ARRAY_GET: return heap_destructure(t, variable_read(o, 0, b), c);
  case BC_ARRAY_SET: append(t, variable_read(o, 0, b), operand(o, 0)); break;
  case BC_ARRAY_REST: return take_rest(o);
  case BC_HASH: return make_hash(o, 0, b);
  case BC_HASH_ADD: return add_registers(o, operand(o, 0), 1, b);
  case BC_HASH_MERGE: return merge_hash(t, operand(o, 0), operand(o, 1));
  case BC_RANGE: return make_range(t, operand(o, 0), operand(o, 1));
  }
  // clang-format on
  return EMPTY;
}

Set apply_instruction(Tracer *t, Set *registers, const Instruction *instruction) {
  Set result = evaluate(&(Operation){t, registers, instruction});
  bool writes_a = instruction->op != BC_ENTER && instruction->op != BC_RESCUE &&
                  flow_registers(t->at.activation->irep, instruction).writes.count;
  if (writes_a) register_write(t, registers, instruction->a, result);
  return result;
}
