/* The abstract effect of a call: it runs one of the program's methods, applies what is known of a
 * core method, or does nothing. */
#include "foreign/hidden.h"
#include "world/constants.h"
#include "world/interpreter.h"
#include "world/mentions.h"

#include <string.h>

static Value first_argument(const Call *call) {
  return call->arguments.values.count ? call->arguments.values.items[0] : UNKNOWN_VALUE;
}

static Value apply_send(const Call *call) {
  Call inner = *call;
  inner.name = value_spelled_name(call->frame->interpreter->world, first_argument(call));
  if (!inner.name) return UNKNOWN_VALUE;
  inner.arguments.values.items++;
  inner.arguments.values.count--;
  return execute_call(&inner);
}

/* An empty Array is likely to be filled where the interpreter does not look. */
static Value unroll_each(const Call *call) {
  Values elements;
  Value block = call->arguments.block;
  if (block.kind != VALUE_BLOCK || !value_elements(call->receiver, &elements) || !elements.count)
    return UNKNOWN_VALUE;
  VEC_EACH (instruction, block.closure->irep->code)
    if (instruction->op == BC_BREAK || instruction->op == BC_RETURN_METHOD) return UNKNOWN_VALUE;
  bool has_index = !symbol_is(call->name, "each");
  for (uint32_t i = 0; i < elements.count; i++) {
    if (call->frame->interpreter->fuel <= 0) {
      block.closure->is_handled = false;
      break;
    }
    Value yielded[] = {elements.items[i], UNKNOWN_VALUE};
    run_block(block.closure, call->frame->condition,
              (Arguments){.values = {yielded, 1U + has_index}});
  }
  return call->receiver;
}

static bool text_may_define(Value code) {
  static const char *const SIGNS[] = {"def",     "attr",   "alias", "include",
                                      "prepend", "extend", "eval"};
  if (!value_has_text(code)) return true;
  for (size_t i = 0; i < COUNT_OF(SIGNS); i++)
    if (memmem(code.text.data, code.text.length, SIGNS[i], strlen(SIGNS[i]))) return true;
  return false;
}

static void doubt_evaluated_text(const Call *call, Place definee, Place singleton) {
  World *world = call->frame->interpreter->world;
  if (!text_may_define(first_argument(call))) return;
  method_doubt(world, definee, NULL);
  method_doubt(world, singleton, NULL);
}

/* The text may reopen any class. It is expected to leave the core's alone. */
static Value apply_eval(const Call *call) {
  const Frame *frame = call->frame;
  World *world = frame->interpreter->world;
  mentions_add_eval(world);
  doubt_evaluated_text(call, frame->definee, (Place){REACH_PROGRAM, NULL});
  return UNKNOWN_VALUE;
}

/* class_eval, instance_eval and their kin. A block that is passed on from afar defines on a class
 * that its own run could not know. */
static Value evaluate_under(const Call *call, Place definee) {
  Value block = call->arguments.block;
  if (block.kind == VALUE_BLOCK) {
    bool passes_self = strstr(call->name->text, "_eval") != NULL;
    Arguments arguments = call->arguments;
    if (passes_self) arguments.values = (Values){&call->receiver, 1};
    arguments.block = UNKNOWN_VALUE;
    run_as_body(call->frame, block, call->receiver, definee, arguments);
  } else if (block.kind == VALUE_NIL || value_class(call->receiver)) {
    World *world = call->frame->interpreter->world;
    doubt_evaluated_text(call, definee, value_singleton(world, call->receiver));
  }
  return UNKNOWN_VALUE;
}

static Value apply_require(const Call *call) {
  const Frame *frame = call->frame;
  if (!call->instruction) return UNKNOWN_VALUE;
  uint32_t index = (uint32_t)(call->instruction - frame->irep->code.items);
  const ProgramFile *file =
      map_get(&frame->interpreter->requires, map_pair(frame->irep->id, index));
  if (file) run_file(frame->interpreter, file, frame->condition);
  return UNKNOWN_VALUE;
}

static Value class_of(const World *world, Value value) {
  if (value.kind != VALUE_INSTANCE || value.place.class->kind == CLASS_SINGLETON)
    return UNKNOWN_VALUE;
  bool is_informative = value.place.reach == REACH_CLASS || value.place.class != world->object;
  return (Value){VALUE_MODULE,
                 .place = is_informative ? value.place : (Place){REACH_PROGRAM, NULL}};
}

static Value convert_text(Value value, ValueKind kind) {
  return value_has_text(value) ? (Value){kind, .text = value.text} : UNKNOWN_VALUE;
}

/* Shims ask for a method before they define it. Code that runs at a later time may get another
 * answer, and so may any code if there are hidden definitions. */
static Value ask_for_method(const Call *call, Place place) {
  World *world = call->frame->interpreter->world;
  const Symbol *name = value_spelled_name(world, first_argument(call));
  const HiddenDefinitions *hidden = world->tables->hidden;
  if (!name || !place_class(place) || !place.class->is_core || call->frame->condition != ALWAYS)
    return UNKNOWN_VALUE;
  if (hidden_refuses(hidden, name) || hidden_owners(hidden, name).count ||
      hidden_wild_owners(hidden).count || hidden_mixins(hidden).count)
    return UNKNOWN_VALUE;
  Lookup lookup = method_find(world, place.class, name);
  if (lookup.status == LOOKUP_UNKNOWN ||
      (lookup.method && lookup.method->visibility != VISIBLE_PUBLIC))
    return UNKNOWN_VALUE;
  return (Value){VALUE_ANSWER, .answer = lookup.status == LOOKUP_FOUND};
}

/* The answer is never no, as the host may have set constants of its own. */
static Value ask_for_constant(const Call *call) {
  World *world = call->frame->interpreter->world;
  const Symbol *name = value_spelled_name(world, first_argument(call));
  const Class *scope = value_class(call->receiver);
  if (!name || !scope || !scope->superclass || call->arguments.values.count != 1)
    return UNKNOWN_VALUE;
  const Constant *constant = constant_find_scoped(world, world->object, name);
  return constant && constant->is_settled ? (Value){VALUE_ANSWER, .answer = true} : UNKNOWN_VALUE;
}

static Value negate(Value value) {
  return value.kind == VALUE_ANSWER ? (Value){VALUE_ANSWER, .answer = !value.answer}
                                    : UNKNOWN_VALUE;
}

static Value apply_verb(const Call *call, Verb verb) {
  const World *world = call->frame->interpreter->world;
  Value receiver = call->receiver;
  switch (verb) {
  case VERB_NONE:
  case VERB_SET_VARIABLE: return UNKNOWN_VALUE;
  case VERB_EVAL: return apply_eval(call);
  case VERB_CLASS_EVAL: return evaluate_under(call, value_as_module(world, receiver));
  case VERB_INSTANCE_EVAL: return evaluate_under(call, value_singleton(world, receiver));
  case VERB_REQUIRE_RELATIVE: return apply_require(call);
  case VERB_NEW:
  case VERB_DEFINE_DATA: return apply_factory(call, verb);
  case VERB_SEND: return apply_send(call);
  case VERB_EACH: return unroll_each(call);
  case VERB_CLASS: return class_of(world, receiver);
  case VERB_SINGLETON_CLASS:
    return (Value){VALUE_MODULE, .place = value_singleton(world, receiver)};
  case VERB_RESPOND_TO: return ask_for_method(call, value_dispatch(world, receiver));
  case VERB_METHOD_DEFINED: return ask_for_method(call, value_as_module(world, receiver));
  case VERB_CONST_DEFINED: return ask_for_constant(call);
  case VERB_NOT: return negate(receiver);
  case VERB_FREEZE: return receiver;
  case VERB_TO_SYM: return convert_text(receiver, VALUE_SYMBOL);
  case VERB_TO_S: return convert_text(receiver, VALUE_STRING);
  case VERB_GROW_LIST:
    if (receiver.kind == VALUE_LIST) receiver.list->has_grown = true;
    return UNKNOWN_VALUE;
  default: return apply_definer(call, verb);
  }
}

/* Runs the callee only where it is sure to be the one. */
static void call_own_method(const Call *call, Place dispatch, Lookup lookup) {
  Interpreter *interpreter = call->frame->interpreter;
  if (dispatch.reach == REACH_CLASS && lookup.status == LOOKUP_FOUND &&
      lookup.method->kind == METHOD_BYTECODE)
    run_method(call, lookup.method);
  else
    name_set_add(&interpreter->scratch, &interpreter->blindly_called, lookup.method->original_name);
}

/* With nothing known of the receiver, `node.eval(scope)` is taken for the program's own method. */
static bool is_likely_own_eval(const Call *call, Verb verb) {
  const Interpreter *interpreter = call->frame->interpreter;
  return verb == VERB_EVAL && interpreter->defines_eval && !value_has_text(first_argument(call));
}

Value execute_call(const Call *call) {
  Interpreter *interpreter = call->frame->interpreter;
  World *world = interpreter->world;
  Place dispatch = value_dispatch(world, call->receiver);
  Lookup lookup = {LOOKUP_UNKNOWN, NULL};
  if (dispatch.class) lookup = method_find(world, dispatch.class, call->name);
  const Method *method = lookup.method;
  Verb verb =
      verb_of(&world->tables->vocabulary, method && method->boot ? method->boot->name : call->name);

  if (method && !method->boot && verb != VERB_REQUIRE_RELATIVE) {
    call_own_method(call, dispatch, lookup);
    /* An override of a definer may well end in `super`. */
    if (verb_defines(verb)) method_doubt(world, value_as_module(world, call->receiver), NULL);
    return UNKNOWN_VALUE;
  }
  if (dispatch.reach != REACH_CLASS || lookup.status != LOOKUP_FOUND)
    name_set_add(&interpreter->scratch, &interpreter->blindly_called, call->name);
  bool is_absent = dispatch.reach == REACH_CLASS && lookup.status == LOOKUP_MISSING;
  if (is_absent && verb != VERB_REQUIRE_RELATIVE) return UNKNOWN_VALUE;
  if (!method && is_likely_own_eval(call, verb)) return UNKNOWN_VALUE;
  return apply_verb(call, verb);
}

void call_hook(Frame *frame, Class *receiver, const char *name, Value argument) {
  execute_call(&(Call){.frame = frame,
                       .receiver = value_of_class(receiver),
                       .name = symbol_of(frame->interpreter->world->symbols, name),
                       .arguments = {{&argument, 1}, false, {.kind = VALUE_NIL}}});
}
