/* The abstract effect of each instruction. One that is not listed makes what it writes unknown. */
#include "foreign/hidden.h"
#include "world/constants.h"
#include "world/interpreter.h"

#include <string.h>

static const Value NIL_VALUE = {.kind = VALUE_NIL};

static Assignments assignments_of(const Frame *frame, uint32_t reg) {
  return frame->interpreter->outlines[frame->irep->id]->assignments[reg];
}

static void write_register(Frame *frame, uint32_t reg, Value value) {
  if (reg < frame->irep->register_count)
    frame->registers[reg] = assignments_of(frame, reg) == ASSIGNED_BY_BLOCK ? UNKNOWN_VALUE : value;
}

/* A block may run at any time, so it can rely only on a local that never changes. */
static Value read_upvar(const Frame *frame, const Instruction *instruction) {
  for (uint32_t level = 0; frame && level <= instruction->c; level++)
    frame = frame->outer;
  if (!frame || assignments_of(frame, instruction->b) != ASSIGNED_ONCE) return UNKNOWN_VALUE;
  return frame->registers[instruction->b];
}

/* Optional parameters stay unknown. A block spreads a lone Array over its parameters. */
static void bind_parameters(Frame *frame) {
  const Parameters *parameters = &frame->irep->parameters;
  Values given = frame->arguments.values;
  if (frame->irep->kind == IREP_BLOCK && given.count == 1 &&
      parameters_positional(parameters) > 1 && !value_class(given.items[0]) &&
      !value_elements(given.items[0], &given))
    return;
  for (uint32_t i = 0; i < parameters->required && i < given.count; i++)
    write_register(frame, 1 + i, given.items[i]);
  if (parameters->rest && !parameters->optional && !parameters->post &&
      !frame->arguments.has_more && given.count >= parameters->required) {
    Values rest = {given.items + parameters->required, given.count - parameters->required};
    write_register(frame, 1U + parameters->required,
                   value_of_list(&frame->interpreter->scratch, rest, (Values){0}));
  }
  write_register(frame, parameters_block_register(parameters), frame->arguments.block);
}

static Value constant_value(const Frame *frame, const Constant *constant) {
  if (!constant) return UNKNOWN_VALUE;
  if (constant->kind == CONSTANT_CLASS) return value_of_class(constant->class);
  const Value *value = map_get(&frame->interpreter->constant_values, (uintptr_t)constant);
  return value && constant->is_settled ? *value : UNKNOWN_VALUE;
}

static Value read_scoped(const Frame *frame, Value scope, const Symbol *name) {
  const Class *class = value_class(scope);
  if (!class) return UNKNOWN_VALUE;
  return constant_value(frame, constant_find_scoped(frame->interpreter->world, class, name));
}

static void assign_constant(Frame *frame, Place place, const Symbol *name, Value value) {
  Interpreter *interpreter = frame->interpreter;
  const Constant *constant =
      constant_assign(interpreter->world, change_at(frame, place), name, value_class(value));
  if (constant && value.kind != VALUE_BLOCK)
    map_put(&interpreter->scratch, &interpreter->constant_values, (uintptr_t)constant,
            arena_copy(&interpreter->scratch, &value, sizeof value));
}

/* Where a bare `X = 1` or `class X` puts its constant: class_eval does not change that. */
static Place lexical_place(const Frame *frame) {
  return frame->outer ? frame->outer->definee : frame->definee;
}

/* Hidden code may have made the class first, with a superclass that a reopening need not repeat. */
static bool may_have_hidden_superclass(const World *world, const Symbol *name) {
  if (!hidden_opens(world->tables->hidden, name)) return false;
  HiddenClassList classes = hidden_classes(world->tables->hidden);
  VEC_EACH (class, classes)
    if (strcmp((*class)->segment->text, name->text) == 0 &&
        ((*class)->superclasses.count || (*class)->has_computed_superclass))
      return true;
  return false;
}

static Class *make_class(Frame *frame, const Symbol *name, Value parent) {
  World *world = frame->interpreter->world;
  if (parent.kind != VALUE_NIL)
    return class_new_below(world, value_class(parent), frame->condition);
  Class *class = class_new(world, world->object, frame->condition);
  if (may_have_hidden_superclass(world, name)) class_make_opaque(class);
  return class;
}

/* Of two branches that make one class with different superclasses, either may be taken. */
static Value reopen(const Constant *constant, Value parent) {
  Class *class = constant->kind == CONSTANT_CLASS ? constant->class : NULL;
  if (!class) return (Value){VALUE_MODULE, .place = {REACH_PROGRAM, NULL}};
  if (parent.kind != VALUE_NIL && !constant->is_settled && class->superclass && class->singleton &&
      value_class(parent) != class->superclass)
    class_make_opaque(class);
  return value_of_class(class);
}

static Value open_class(Frame *frame, const Instruction *instruction) {
  World *world = frame->interpreter->world;
  const Value *operands = &frame->registers[instruction->a];
  Value parent = instruction->op == BC_CLASS ? operands[1] : NIL_VALUE;
  Place outer =
      operands[0].kind == VALUE_NIL ? lexical_place(frame) : value_as_module(world, operands[0]);
  const Constant *existing =
      place_class(outer) ? constant_to_reopen(world, outer.class, instruction->name) : NULL;
  if (existing) return reopen(existing, parent);

  Class *class = instruction->op == BC_CLASS ? make_class(frame, instruction->name, parent)
                                             : class_new(world, NULL, frame->condition);
  constant_assign(world, change_at(frame, outer), instruction->name, class);
  if (class->superclass) call_hook(frame, class->superclass, "inherited", value_of_class(class));
  return value_of_class(class);
}

static Value define(Frame *frame, Place place, const Symbol *name, Value body) {
  World *world = frame->interpreter->world;
  if (body.kind != VALUE_METHOD) {
    method_doubt(world, place, name);
    return value_of_symbol(name);
  }
  bool is_singleton = place.class && place.class->kind == CLASS_SINGLETON;
  method_define(world, change_at(frame, place),
                (Method){.kind = METHOD_BYTECODE,
                         .name = name,
                         .visibility = is_singleton ? VISIBLE_PUBLIC : *frame->visibility,
                         .irep = body.body});
  note_method(frame, body, place, name);
  return value_of_symbol(name);
}

static Value make_closure(Frame *frame, const Instruction *instruction) {
  Closure closure = {instruction->child, frame, false};
  Value block = {VALUE_BLOCK,
                 .closure = arena_copy(&frame->interpreter->scratch, &closure, sizeof closure)};
  if (instruction->b) run_block_blindly(block);
  return block;
}

static Value send(Frame *frame, const Instruction *instruction) {
  CallShape shape = instruction->call;
  const Value *operands = &frame->registers[instruction->a];
  Arguments arguments = {{operands + 1, shape.arguments},
                         shape.keywords > 0,
                         shape.has_block ? operands[call_register_count(shape)] : NIL_VALUE};
  if (shape.arguments == CALL_PACKED && !value_elements(operands[1], &arguments.values)) {
    arguments.values.count = 0;
    arguments.has_more = true;
  }
  Value result = UNKNOWN_VALUE;
  if (instruction->op == BC_SEND)
    result = execute_call(&(Call){frame, instruction, shape.to_self ? frame->self : operands[0],
                                  instruction->name, arguments});
  run_block_blindly(arguments.block);
  return result;
}

static Value extend_list(Frame *frame, Value list, Values more) {
  Values elements = {0};
  if (list.kind != VALUE_NIL && !value_elements(list, &elements)) return UNKNOWN_VALUE;
  return value_of_list(&frame->interpreter->scratch, elements, more);
}

static Value splat_into(Frame *frame, Value list, Value splatted) {
  Values more;
  return value_elements(splatted, &more) ? extend_list(frame, list, more) : UNKNOWN_VALUE;
}

static Value module_at(Place place) {
  return (Value){VALUE_MODULE, .place = place};
}

static Value body_of(const Instruction *instruction) {
  return (Value){VALUE_METHOD, .body = instruction->child};
}

/* Returns what the instruction writes, if it writes one register. */
static Value evaluate(Frame *frame, const Instruction *instruction) {
  World *world = frame->interpreter->world;
  const Symbol *name = instruction->name;
  const Value *registers = frame->registers, *a = &registers[instruction->a];
  switch (instruction->op) {
  case BC_MOVE: return registers[instruction->b];
  case BC_LOAD_NIL: return NIL_VALUE;
  case BC_LOAD_INT: return value_of_instance(world->integer, REACH_CLASS);
  case BC_LOAD_SYMBOL: return value_of_symbol(name);
  case BC_STRING: return (Value){VALUE_STRING, .text = instruction->text};
  case BC_STRING_CONCAT: return value_concatenate(&frame->interpreter->scratch, a[0], a[1]);
  case BC_INTERN:
    return value_has_text(*a) ? (Value){VALUE_SYMBOL, .text = a->text} : UNKNOWN_VALUE;
  case BC_ARRAY:
    return extend_list(frame, NIL_VALUE, (Values){&registers[instruction->b], instruction->c});
  case BC_ARRAY_PUSH: return extend_list(frame, *a, (Values){a + 1, instruction->b});
  case BC_ARRAY_CONCAT: return splat_into(frame, a[0], a[1]);
  case BC_ARRAY_SPLAT: return splat_into(frame, NIL_VALUE, *a);
  case BC_HASH: return value_of_instance(world->hash, REACH_CLASS);
  case BC_GET_UPVAR: return read_upvar(frame, instruction);
  case BC_GET_CONST: return constant_value(frame, constant_find(world, frame->irep, name));
  case BC_GET_SCOPED: return read_scoped(frame, *a, name);
  case BC_BLOCK: return make_closure(frame, instruction);
  case BC_METHOD: return body_of(instruction);
  case BC_OBJECT_CLASS: return value_of_class(world->object);
  case BC_TARGET_CLASS: return module_at(frame->definee);
  case BC_SINGLETON: return module_at(value_singleton(world, *a));
  case BC_CLASS:
  case BC_MODULE: return open_class(frame, instruction);
  case BC_SEND:
  case BC_SUPER:
  case BC_CALL_BLOCK: return send(frame, instruction);
  case BC_DEF: return define(frame, value_as_module(world, a[0]), name, a[1]);
  case BC_DEF_TARGET: return define(frame, frame->definee, name, body_of(instruction));
  case BC_DEF_SINGLETON:
    return define(frame, value_singleton(world, *a), name, body_of(instruction));
  case BC_EXEC:
    run_as_body(frame, body_of(instruction), *a, value_as_module(world, *a), UNKNOWN_ARGUMENTS);
    break;
  case BC_SET_CONST: assign_constant(frame, lexical_place(frame), name, *a); break;
  case BC_SET_SCOPED: assign_constant(frame, value_as_module(world, a[1]), name, *a); break;
  case BC_ALIAS:
    method_alias(world, change_at(frame, frame->definee), name, instruction->old_name);
    break;
  case BC_UNDEF: method_undefine(world, change_at(frame, frame->definee), name); break;
  default: break;
  }
  return UNKNOWN_VALUE;
}

void execute_instruction(Frame *frame, const Instruction *instruction) {
  if (instruction->op == BC_ENTER) {
    bind_parameters(frame);
    return;
  }
  Value result = evaluate(frame, instruction);
  RegisterRange writes = flow_registers(frame->irep, instruction).writes;
  for (uint32_t i = 0; i < writes.count; i++)
    write_register(frame, writes.first + i, result);
}
