/* The core methods that a flow cannot describe: those that make an instance of their receiver's
 * choosing, look at the caller, or call a method that an argument names. */
#include "escape/tracer.h"

#include <string.h>

/* Instances */

static Class *instantiated_class(const Object *receiver) {
  Class *class = receiver->is_exact ? receiver->class->attached : NULL;
  return class && class->kind == CLASS_PLAIN && class->instances != INSTANCE_OTHER ? class : NULL;
}

static Set allocate(Tracer *t, Object *receiver, const Message *message) {
  (void)message;
  Class *class = instantiated_class(receiver);
  if (class) return object_made(t, class, 0)->alone;
  if (!receiver->is_exact) open_every_class(t);
  return t->unknown;
}

static Set initialize(Tracer *t, Set instance, const Message *message) {
  Message call = *message;
  call.name = symbol_of(t->world->symbols, "initialize");
  call.to_self = true;
  dispatch(t, instance, &call);
  return instance;
}

/* Class#new is bytecode, but running it would merge its arguments in one Array. */
static Set construct(Tracer *t, Object *receiver, const Message *message) {
  Message allocation = message_new(t, "allocate", NULL, 0);
  return initialize(t, dispatch(t, receiver->alone, &allocation), message);
}

static Set construct_struct(Tracer *t, Object *receiver, const Message *message) {
  return initialize(t, allocate(t, receiver, message), message);
}

/* With keyword_init, the members are the values of a Hash. */
static Set fill_struct(Tracer *t, Object *receiver, const Message *message) {
  Message flat = message_flattened(t, message);
  Event event = event_here(t, WAY_IVAR, NULL);
  for (uint32_t i = 0; i < flat.count; i++)
    heap_store_field(t, receiver->alone, position_key(i), flat.arguments[i], event);
  heap_store(t, receiver->alone, PART_VALUES, flat.splat, event);
  Set lone = flat.count > 1 ? EMPTY : message_rest(t, &flat, 0);
  SET_EACH(hash, lone)
  if (object_is(*hash, INSTANCE_HASH))
    heap_store(t, receiver->alone, PART_VALUES, heap_load(t, (*hash)->alone, PART_VALUES), event);
  return receiver->alone;
}

static Set duplicate(Tracer *t, Object *receiver, const Message *message) {
  if (receiver->is_leaked || receiver->block) {
    open_name(t, symbol_of(t->world->symbols, "initialize_copy"));
    dispatch_blindly(t, receiver, message, BLIND_NATIVE);
    /* A leaked object can stand for its copy, unless its class is its own. */
    return receiver->is_exact && receiver->class->kind == CLASS_PLAIN && !receiver->block
               ? receiver->alone
               : t->unknown;
  }
  Set copy = object_made(t, receiver->class, 0)->alone;
  for (Part part = 0; part < PART_COUNT; part++)
    if (part != PART_LOOSE)
      heap_store(t, copy, part, heap_load(t, receiver->alone, part), event_stored_in(t, receiver));
  Message call = message_new(t, "initialize_copy", &receiver->alone, 1);
  dispatch(t, copy, &call);
  return copy;
}

static Set class_of(Tracer *t, Object *receiver, const Message *message) {
  (void)message;
  Class *singleton = receiver->is_exact ? receiver->class->singleton : NULL;
  return singleton ? object_of_class(t, singleton) : t->unknown;
}

/* Enumerable packs each element in a rest parameter, and unpacks it with this. */
static Set single_value(Tracer *t, Object *receiver, const Message *message) {
  (void)message;
  Set first = heap_destructure(t, receiver->alone, 0);
  bool may_be_several = heap_load_field(t, receiver->alone, position_key(1)).count;
  return may_be_several ? set_union(t, first, receiver->alone) : first;
}

static Set raise_error(Tracer *t, Object *receiver, const Message *message) {
  (void)receiver;
  heap_leak(t, message_operands(t, message), event_here(t, WAY_RAISED, NULL));
  return EMPTY;
}

/* Tests, which decide branches in the core */

static Set truth(Tracer *t, bool holds) {
  return object_of_class(t, holds ? t->world->true_class : t->world->false_class);
}

static Set is_nil(Tracer *t, Object *receiver, const Message *message) {
  (void)message;
  return receiver->is_exact ? truth(t, receiver->class == t->world->nil) : t->boolean;
}

static Set is_falsy(Tracer *t, Object *receiver, const Message *message) {
  return receiver->class == t->world->false_class ? truth(t, true) : is_nil(t, receiver, message);
}

/* Only the core's classes are decided, as their descent is beyond doubt. */
static Set test_kinds(Tracer *t, Set objects, Set kinds) {
  Set answer = EMPTY;
  SET_EACH(kind, kinds) {
    const Class *class = (*kind)->is_exact ? (*kind)->class->attached : NULL;
    SET_EACH(object, objects) {
      if (!class || class->kind != CLASS_PLAIN || !class->is_core || !(*object)->is_exact ||
          !(*object)->class->is_core)
        return t->boolean;
      answer = set_union(t, answer, truth(t, class_inherits((*object)->class, class)));
    }
  }
  return answer;
}

static Set is_kind_of(Tracer *t, Object *receiver, const Message *message) {
  dispatch_error_message(t, message_argument(message, 0));
  return test_kinds(t, receiver->alone, message_argument(message, 0));
}

static Set has_instance(Tracer *t, Object *receiver, const Message *message) {
  return test_kinds(t, message_argument(message, 0), receiver->alone);
}

/* Blocks */

static Set is_block_given(Tracer *t, Object *receiver, const Message *message) {
  (void)receiver, (void)message;
  Activation *home = t->at.activation;
  while (home->closure && !home->is_open)
    home = activation_outer(home, 1);
  Set answer = EMPTY;
  Set blocks = cell_read(t, &home->parameters[parameters_block_register(&home->irep->parameters)]);
  SET_EACH(block, blocks)
  answer = set_union(t, answer,
                     (*block)->is_exact ? truth(t, (*block)->class != t->world->nil) : t->boolean);
  return home->irep->kind == IREP_METHOD ? answer : t->boolean;
}

static Set make_proc(Tracer *t, Object *receiver, const Message *message) {
  (void)t, (void)receiver;
  return message->block;
}

static Set new_proc(Tracer *t, Object *receiver, const Message *message) {
  if (receiver->is_exact && receiver->class == t->world->proc->singleton)
    return initialize(t, message->block, message);
  return dispatch_blindly(t, receiver, message, BLIND_NATIVE);
}

/* A literal block was a lambda from the start. */
static Set make_lambda(Tracer *t, Object *receiver, const Message *message) {
  SET_EACH(block, message->block)
  if (!(*block)->is_lambda) return dispatch_blindly(t, receiver, message, BLIND_NATIVE);
  return message->block;
}

/* Names */

/* `send` may send `send`. */
enum { MOST_NESTED_SENDS = 3 };

/* The core only passes on the names that it is given, so there an unknown one is not computed. */
static void note_computed_name(Tracer *t, const Object *name, bool may_reflect) {
  Location site = {t->at.activation->irep, t->at.index};
  if (site.irep->is_core && !name->is_exact) return;
  open_every_method(t);
  if (may_reflect)
    survey_note_computed_name(t->survey, site.irep->is_core ? t->at.activation->origin : site);
}

static Set send(Tracer *t, Object *receiver, const Message *message) {
  Message named = *message;
  named.to_self = named.to_self || !symbol_is(message->name, "public_send");
  if (named.count) named.arguments++, named.count--;
  /* Without operands, no method can define or read anything. */
  bool has_operands = named.count || named.splat.count || named.keywords.count ||
                      named.block.count != 1 || named.block.items[0]->class != t->world->nil;
  Set result = EMPTY, names = message_argument(message, 0);
  SET_EACH(name, names) {
    named.name = (*name)->symbol;
    if (named.name && t->sends < MOST_NESTED_SENDS) {
      t->sends++;
      result = set_union(t, result, dispatch(t, receiver->alone, &named));
      t->sends--;
    } else if (named.name || !(*name)->is_exact || (*name)->class == t->world->symbol ||
               object_is(*name, INSTANCE_STRING)) {
      note_computed_name(t, *name, has_operands);
      result = set_union(t, result, dispatch_blindly(t, receiver, message, BLIND_COMPUTED));
    } else {
      dispatch_error_message(t, (*name)->alone);
    }
  }
  return result;
}

static Set find_method(Tracer *t, Object *receiver, const Message *message) {
  Set names = message_argument(message, 0);
  SET_EACH(name, names)
  if (!(*name)->symbol) note_computed_name(t, *name, true);
  return dispatch_blindly(t, receiver, message, BLIND_NATIVE);
}

static const struct {
  const char *owner, *name;
  Intrinsic *function;
} INTRINSICS[] = {
    {"Class", "new", construct},
    {"Class", "allocate", allocate},
    {"Struct", "initialize", fill_struct},
    {"Kernel", "dup", duplicate},
    {"Kernel", "clone", duplicate},
    {"Kernel", "class", class_of},
    {"Array", "__svalue", single_value},
    {"Kernel", "raise", raise_error},
    {"Kernel", "fail", raise_error},
    {"Kernel", "nil?", is_nil},
    {"NilClass", "nil?", is_nil},
    {"BasicObject", "!", is_falsy},
    {"Kernel", "is_a?", is_kind_of},
    {"Kernel", "kind_of?", is_kind_of},
    {"Module", "===", has_instance},
    {"Kernel", "block_given?", is_block_given},
    {"Kernel", "proc", make_proc},
    {"#<Class:Proc>", "new", new_proc},
    {"Kernel", "lambda", make_lambda},
    {"Kernel", "send", send},
    {"Kernel", "public_send", send},
    {"Kernel", "__send__", send},
    {"BasicObject", "__send__", send},
    {"Kernel", "method", find_method},
    {"Kernel", "singleton_method", find_method},
    {"Module", "instance_method", find_method},
};

Intrinsic *intrinsic_for(const Method *method) {
  if (method->kind == METHOD_STRUCT_NEW) return construct_struct;
  for (size_t i = 0; method->boot && i < COUNT_OF(INTRINSICS); i++)
    if (!strcmp(method->boot->name->text, INTRINSICS[i].name) &&
        !strcmp(method->boot->owner->path, INTRINSICS[i].owner))
      return INTRINSICS[i].function;
  return NULL;
}
