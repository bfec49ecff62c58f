/* Finding every method that a call may reach. */
#include "escape/tracer.h"

#include "world/lookups.h"

#include <string.h>

/* Messages */

Message message_new(Tracer *t, const char *name, const Set *arguments, uint32_t count) {
  return (Message){.name = symbol_of(t->world->symbols, name),
                   .arguments = arguments,
                   .count = count,
                   .block = t->nil,
                   .to_self = true};
}

Set message_argument(const Message *message, uint32_t position) {
  return position < message->count ? message->arguments[position] : message->splat;
}

Set message_rest(Tracer *t, const Message *message, uint32_t first) {
  Set rest = message->splat;
  for (uint32_t i = first; i < message->count; i++)
    rest = set_union(t, rest, message->arguments[i]);
  return rest;
}

/* An empty Hash of keywords is dropped, so the number of arguments is no longer known. */
Message message_flattened(Tracer *t, const Message *message) {
  Message flat = *message;
  if (!flat.keywords.count) return flat;
  flat.has_splat = true;
  flat.splat = set_union(t, flat.splat, flat.keywords);
  flat.keywords = EMPTY;
  return flat;
}

Set message_operands(Tracer *t, const Message *message) {
  return set_union(t, message_rest(t, message, 0), message->keywords);
}

/* Calls that are not followed */

Set dispatch_blindly(Tracer *t, Object *receiver, const Message *message, Blindness blindness) {
  const Symbol *name = message->name;
  Event event = {t->at, WAY_RECEIVER, name, blindness, receiver->class};
  t->blind_call = event;
  if (symbol_is(name, "initialize")) event.way = WAY_INITIALIZE_UNKNOWN;
  heap_leak(t, receiver->alone, event);
  event.way = WAY_BLOCK;
  heap_leak(t, message->block, event);
  event.way = WAY_ARGUMENT;
  heap_leak(t, message_operands(t, message), event);
  return t->unknown;
}

/* Most calls may fail, if only because a variable may be nil. That matters where the program can
 * get at NoMethodError#args. */
Set dispatch_in_vain(Tracer *t, const Message *message, bool is_certain) {
  if (is_certain || t->survey->reads_failed_calls)
    heap_leak(t, message_operands(t, message),
              (Event){t->at, WAY_ARGUMENT, message->name, BLIND_MISSING});
  return is_certain ? t->unknown : EMPTY;
}

void dispatch_error_message(Tracer *t, Set shown) {
  Message to_s = message_new(t, "to_s", NULL, 0), inspect = message_new(t, "inspect", NULL, 0);
  dispatch(t, shown, &to_s);
  dispatch(t, shown, &inspect);
}

/* Calls that are */

static Set dispatch_to(Tracer *t, Object *receiver, const Message *message);

Set dispatch_proc(Tracer *t, Set procs, const Message *message) {
  Set result = EMPTY;
  SET_EACH(proc, procs) {
    if ((*proc)->block)
      result = set_union(t, result, call_closure(t, *proc, message));
    else if ((*proc)->class != t->world->nil)
      result = set_union(t, result, dispatch_blindly(t, *proc, message, BLIND_COMPUTED));
  }
  return result;
}

static Set access(Tracer *t, const Method *method, Set self, const Message *message) {
  uint64_t key = method->ivar ? name_key(method->ivar) : position_key(method->member);
  if (method->kind == METHOD_READER || method->kind == METHOD_MEMBER_READER)
    return set_union(t, heap_load_field(t, self, key), t->nil);
  Set value = message_operands(t, message);
  heap_store_field(t, self, key, value,
                   event_here(t, WAY_IVAR, method->ivar ? method->ivar : method->name));
  return value;
}

static bool has_followed_operand(Tracer *t, const Message *message) {
  return !set_is_leaked(message_operands(t, message)) || !set_is_leaked(message->block);
}

static Set invoke(Tracer *t, const Method *method, Object *receiver, const Message *message) {
  Intrinsic *intrinsic = intrinsic_for(method);
  if (intrinsic) return intrinsic(t, receiver, message);
  switch (method->kind) {
  case METHOD_NATIVE: return call_native(t, method, receiver, message);
  case METHOD_CLOSURE: return dispatch_blindly(t, receiver, message, BLIND_COMPUTED);
  case METHOD_BYTECODE: break;
  default: return access(t, method, receiver->alone, message);
  }
  if (method->irep->code.items[0].op == BC_CALL_SELF)
    return dispatch_proc(t, receiver->alone, message);
  if (receiver->is_exact) return call_method(t, method, receiver, message);
  /* With only leaked operands the callee is no better off than when code out of sight calls it. */
  if ((method->irep->is_core || !receiver->class) && !has_followed_operand(t, message)) {
    if (!method->irep->is_core) open_name(t, method->name);
    return t->unknown;
  }
  bool narrows = method->owner->kind != CLASS_MODULE &&
                 (!receiver->class || class_inherits(method->owner, receiver->class));
  return call_method(t, method, narrows ? object_of_family(t, method->owner).items[0] : receiver,
                     message);
}

static Definitions definitions_for(Tracer *t, Object *receiver, const Symbol *name) {
  Definitions named = defs_named(t->world, name);
  if (!receiver->class) {
    named.is_unsettled |= t->survey->defines_computed_names;
    return named;
  }
  Definitions found =
      defs_for(t->world, name, (ClassList){&receiver->class, 1, 1}, receiver->is_exact);
  found.is_unknown |= t->names_only && named.is_unknown;
  found.is_unsettled |=
      t->survey->defines_computed_names &&
      world_may_define_computed_names(t->world, receiver->class, receiver->is_exact);
  return found;
}

static Set dispatch_missing(Tracer *t, Object *receiver, const Message *message, bool is_certain) {
  if (message->is_fallback) return EMPTY;
  Message missing = *message;
  Set *arguments = NEW_ARRAY(t->scratch, Set, message->count + 1);
  arguments[0] = object_of_symbol(t, message->name);
  for (uint32_t i = 0; i < message->count; i++)
    arguments[i + 1] = message->arguments[i];
  missing.name = symbol_of(t->world->symbols, "method_missing");
  missing.arguments = arguments;
  missing.count++;
  missing.to_self = missing.is_fallback = true;
  missing.is_opcode = false;
  Set result = dispatch_to(t, receiver, &missing);
  MethodList handlers = definitions_for(t, receiver, missing.name).methods;
  bool is_handled = receiver->is_exact && handlers.count && !handlers.items[0]->boot;
  return is_handled ? result : set_union(t, result, dispatch_in_vain(t, message, is_certain));
}

/* A call that runs before a late definition has been made reaches what that will hide. */
static Set invoke_hidden_by(Tracer *t, const Method *late, Object *receiver,
                            const Message *message) {
  Set result = late->owner->is_core ? EMPTY : dispatch_missing(t, receiver, message, false);
  MethodList methods = world_methods_named(t->world, late->name);
  VEC_EACH (method, methods)
    if (*method != late && receiver->class &&
        (!receiver->is_exact || class_inherits(receiver->class, (*method)->owner)))
      result = set_union(t, result, invoke(t, *method, receiver, message));
  return result;
}

static Set invoke_all(Tracer *t, Definitions definitions, Object *receiver,
                      const Message *message) {
  if (definitions.is_unknown || definitions.is_unsettled) {
    open_name(t, message->name);
    return dispatch_blindly(t, receiver, message,
                            definitions.is_unknown ? BLIND_HIDDEN : BLIND_UNSETTLED);
  }
  Set result = EMPTY;
  bool may_fail = definitions.may_be_missing;
  VEC_EACH (method, definitions.methods) {
    if ((*method)->boot && message->is_fallback) continue;
    may_fail |= (*method)->visibility != VISIBLE_PUBLIC && !message->to_self;
    result = set_union(t, result, invoke(t, *method, receiver, message));
    if (survey_is_late(t->survey, *method))
      result = set_union(t, result, invoke_hidden_by(t, *method, receiver, message));
  }
  if (!may_fail) return result;
  bool is_certain =
      !world_methods_named(t->world, message->name).count &&
      site_instruction((Location){t->at.activation->irep, t->at.index})->name == message->name;
  return set_union(t, result, dispatch_missing(t, receiver, message, is_certain));
}

/* The VM does operators on its own classes without looking for a method. */
static bool is_bypassed(const Tracer *t, Definitions definitions, const Object *receiver) {
  const World *world = t->world;
  const Class *class = receiver->class;
  if (class != world->array && class != world->hash && class != world->string &&
      class != world->integer && class != world->float_class)
    return false;
  VEC_EACH (method, definitions.methods)
    if ((*method)->boot != *method) return true;
  return false;
}

static Set dispatch_to(Tracer *t, Object *receiver, const Message *message) {
  Definitions definitions = definitions_for(t, receiver, message->name);
  definitions.is_unsettled |= message->is_opcode && is_bypassed(t, definitions, receiver);
  return invoke_all(t, definitions, receiver, message);
}

/* The part of an operator that the VM does for two numbers; the other operands stay in `rest`. */
static Set compute(Tracer *t, Object *receiver, const Message *message, Set *rest) {
  Set result = EMPTY;
  bool compares = strchr("<=>", message->name->text[0]);
  SET_EACH(argument, message->arguments[0]) {
    Object *wider = receiver->class == t->world->integer ? *argument : receiver;
    if (!set_has(t->numbers, *argument))
      *rest = set_union(t, *rest, (*argument)->alone);
    else
      result = set_union(t, result, compares ? t->boolean : wider->alone);
  }
  return result;
}

Set dispatch(Tracer *t, Set receivers, const Message *message) {
  Set result = EMPTY;
  SET_EACH(receiver, receivers) {
    Message remainder = *message;
    Set rest = EMPTY;
    if (message->is_opcode && message->name->text[0] != '[' && set_has(t->numbers, *receiver)) {
      result = set_union(t, result, compute(t, *receiver, message, &rest));
      if (!rest.count) continue;
      remainder.arguments = &rest;
    }
    result = set_union(t, result, dispatch_to(t, *receiver, &remainder));
  }
  return result;
}

static Definitions definitions_after(Tracer *t, const Method *from, const Object *receiver) {
  /* Whatever the subclass, what follows a class in its ancestry is the same. */
  const Class *class = receiver->is_exact                  ? receiver->class
                       : from->owner->kind != CLASS_MODULE ? from->owner
                                                           : NULL;
  Definitions named = defs_named(t->world, from->original_name);
  Lookup lookup = class ? world_find_super(t->world, class, from) : (Lookup){LOOKUP_UNKNOWN, NULL};
  if (lookup.status == LOOKUP_UNKNOWN || (t->names_only && named.is_unknown) ||
      from->name != from->original_name || world_may_define_computed_names(t->world, class, true))
    return (Definitions){.is_unknown = named.is_unknown, .is_unsettled = true};
  if (!lookup.method) return (Definitions){.may_be_missing = true};
  return (Definitions){.methods = {&t->world->methods.items[lookup.method->id], 1, 1}};
}

Set dispatch_super(Tracer *t, Set receivers, Message *message) {
  const Method *from = t->at.activation->method;
  message->name = from ? from->original_name : symbol_of(t->world->symbols, "super");
  message->to_self = true;
  /* Under an alias, mruby's versions differ on which name super looks for. */
  if (!from || from->name != from->original_name) open_every_method(t);
  Set result = EMPTY;
  SET_EACH(receiver, receivers) {
    Definitions definitions =
        from ? definitions_after(t, from, *receiver) : (Definitions){.is_unsettled = true};
    result = set_union(t, result, invoke_all(t, definitions, *receiver, message));
  }
  return result;
}
