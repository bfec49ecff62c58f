/* The core methods that change method tables, ancestries and constants. */
#include "world/constants.h"
#include "world/interpreter.h"
#include "world/mentions.h"

static World *world_of(const Call *call) {
  return call->frame->interpreter->world;
}

static Change module_change(const Call *call) {
  return change_at(call->frame, value_as_module(world_of(call), call->receiver));
}

static Change singleton_change(const Call *call) {
  return change_at(call->frame, value_singleton(world_of(call), call->receiver));
}

/* Arguments of unknown number count as one more, which is unknown. */
static uint32_t argument_count(const Call *call) {
  return call->arguments.values.count + call->arguments.has_more;
}

static Value argument(const Call *call, uint32_t index) {
  return index < call->arguments.values.count ? call->arguments.values.items[index] : UNKNOWN_VALUE;
}

static const Symbol *name_argument(const Call *call, uint32_t index) {
  return value_spelled_name(world_of(call), argument(call, index));
}

/* mruby makes an attribute public wherever it stands. */
static void define_attribute(const Call *call, const Symbol *name, MethodKind kind) {
  World *world = world_of(call);
  Arena *scratch = &call->frame->interpreter->scratch;
  Change change = module_change(call);
  Method method = {.kind = kind, .name = name};
  if (name) method.ivar = symbol_of(world->symbols, arena_printf(scratch, "@%s", name->text));
  if (name && kind == METHOD_WRITER) method.name = writer_name(call->frame->interpreter, name);
  const Method *defined = method_define(world, change, method);
  if (kind == METHOD_WRITER && !defined && change.place.reach != REACH_NOTHING)
    mentions_add_unseen_writer(world, method.ivar);
}

static void apply_to_name(const Call *call, Verb verb, const Symbol *name) {
  World *world = world_of(call);
  Change change = module_change(call);
  switch (verb) {
  case VERB_ATTR_READER:
  case VERB_ATTR_WRITER:
  case VERB_ATTR_ACCESSOR:
    if (verb != VERB_ATTR_WRITER) define_attribute(call, name, METHOD_READER);
    if (verb != VERB_ATTR_READER) define_attribute(call, name, METHOD_WRITER);
    break;
  case VERB_UNDEF_METHOD: method_undefine(world, change, name); break;
  case VERB_REMOVE_METHOD: method_remove(world, change, name); break;
  case VERB_MODULE_FUNCTION:
    method_make_module_function(world, singleton_change(call), change.place, name);
    break;
  case VERB_PUBLIC_CLASS_METHOD:
    method_set_visibility(world, singleton_change(call), name, VISIBLE_PUBLIC);
    break;
  case VERB_PRIVATE_CLASS_METHOD:
    method_set_visibility(world, singleton_change(call), name, VISIBLE_PRIVATE);
    break;
  case VERB_REMOVE_CONST:
    if (name) constant_doubt(world, change.place, name);
    break;
  default: break;
  }
}

static void set_visibility(const Call *call, Visibility visibility) {
  Change change = module_change(call);
  if (!argument_count(call) && change.place.reach != REACH_NOTHING &&
      call->instruction->call.to_self)
    *call->frame->visibility = visibility;
  for (uint32_t i = 0; i < argument_count(call); i++)
    method_set_visibility(world_of(call), change, name_argument(call, i), visibility);
}

static Value define_closure(const Call *call, Change change, Visibility visibility) {
  World *world = world_of(call);
  const Symbol *name = name_argument(call, 0);
  Value body = argument_count(call) > 1 ? argument(call, 1) : call->arguments.block;
  if (body.kind != VALUE_BLOCK) {
    method_doubt(world, change.place, name);
  } else if (change.place.reach != REACH_NOTHING) {
    method_define(world, change,
                  (Method){.kind = METHOD_CLOSURE,
                           .name = name,
                           .visibility = visibility,
                           .irep = body.closure->irep});
    note_method(call->frame, body, change.place, name);
  }
  return name ? value_of_symbol(name) : UNKNOWN_VALUE;
}

static void mix_in_module(const Call *call, Verb verb, Change change, Class *module) {
  World *world = world_of(call);
  bool is_prepend = verb == VERB_PREPEND;
  if (!change_is_certain(change) || !module->tables->is_in_world)
    VEC_PUSH(world->arena, world->tables->possible_mixins,
             (PossibleMixin){change.place, module, is_prepend});
  else if (is_prepend)
    class_prepend(world, change.place.class, module);
  else
    class_include(world, change.place.class, module);

  Value base = {VALUE_MODULE, .place = change.place};
  if (verb == VERB_EXTEND)
    call_hook(call->frame, module, "extended", call->receiver);
  else
    call_hook(call->frame, module, is_prepend ? "prepended" : "included", base);
}

/* The last argument is mixed in first. Strings and Arrays have a `prepend` too, so with nothing
 * known of either side it is taken for theirs. */
static Value mix_in(const Call *call, Verb verb) {
  Change change = verb == VERB_EXTEND ? singleton_change(call) : module_change(call);
  if (change.place.reach == REACH_NOTHING) return UNKNOWN_VALUE;
  for (uint32_t i = argument_count(call); i-- > 0;) {
    Value module = argument(call, i);
    if (value_class(module) && value_class(module)->kind == CLASS_MODULE)
      mix_in_module(call, verb, change, value_class(module));
    else if (value_as_module(world_of(call), module).reach != REACH_NOTHING &&
             (verb != VERB_PREPEND || call->receiver.kind != VALUE_UNKNOWN))
      method_doubt(world_of(call), change.place, NULL);
  }
  return call->receiver.kind == VALUE_MODULE || verb == VERB_EXTEND ? call->receiver
                                                                    : UNKNOWN_VALUE;
}

/* Inference finds a constant's type at its assignments, and cannot see this one. */
static Value set_constant(const Call *call) {
  const Symbol *name = name_argument(call, 0);
  Value value = argument(call, 1);
  if (!name) return value;
  Constant *constant =
      constant_assign(world_of(call), module_change(call), name, value_class(value));
  if (constant && constant->kind != CONSTANT_CLASS) constant->is_settled = false;
  return value;
}

Value apply_definer(const Call *call, Verb verb) {
  World *world = world_of(call);
  bool is_main = value_dispatch(world, call->receiver).class == world->main;
  switch (verb) {
  case VERB_DEFINE_METHOD:
    return define_closure(call, module_change(call), is_main ? VISIBLE_PRIVATE : VISIBLE_PUBLIC);
  case VERB_DEFINE_SINGLETON_METHOD:
    return define_closure(call, singleton_change(call), VISIBLE_PUBLIC);
  case VERB_INCLUDE:
  case VERB_PREPEND:
  case VERB_EXTEND: return mix_in(call, verb);
  case VERB_CONST_SET: return set_constant(call);
  case VERB_ALIAS_METHOD:
    method_alias(world, module_change(call), name_argument(call, 0), name_argument(call, 1));
    break;
  case VERB_PUBLIC: set_visibility(call, VISIBLE_PUBLIC); break;
  case VERB_PROTECTED: set_visibility(call, VISIBLE_PROTECTED); break;
  case VERB_PRIVATE: set_visibility(call, VISIBLE_PRIVATE); break;
  default:
    for (uint32_t i = 0; i < argument_count(call); i++)
      apply_to_name(call, verb, name_argument(call, i));
  }
  return UNKNOWN_VALUE;
}
