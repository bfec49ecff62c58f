/* What OP_ENTER does, done at compile time. */
#include "build/builder.h"

static bool bind_keywords(Builder *b, const Call *call, const Parameters *parameters,
                          ValueList *arguments, Value **keywords) {
  enum { FIRST_RELEASE_WITHOUT_COPY = 40000 };
  const Virtual *given = virtual_of(b, call->keywords, VIRTUAL_HASH);
  bool copies = parameters->keywords && b->world->target->release < FIRST_RELEASE_WITHOUT_COPY;
  if (call->keywords && !given && parameters_take_keywords(parameters) &&
      type_sole_class(call->keywords->type) == b->world->hash) {
    *keywords = guard_class(b, call->keywords, b->world->hash);
    if (copies) *keywords = proved(CHECKED(b, HASH_COPY, *keywords), (*keywords)->type);
    return true;
  }
  if (call->keywords && (!given || (!given->count && !parameters_take_keywords(parameters))))
    return false;
  if (!parameters_take_keywords(parameters)) {
    if (given) VEC_PUSH(b->arena, *arguments, call->keywords);
    return !given || !call->has_splat;
  }
  if (!given)
    *keywords = hash_new(b, NULL, 0);
  else if (copies)
    *keywords = hash_new(b, given->cells, given->count);
  else
    *keywords = call->keywords;
  return true;
}

/* A real Array of arguments fits a callee whose parameters do not depend on its length. */
static bool spread_splat(Builder *b, const Parameters *parameters, bool is_strict,
                         ValueList *arguments, Value **rest) {
  Value *array = allocate(b, arguments->items[0]);
  if (parameters->optional || parameters->post) return false;
  Value *required = constant_int(b, parameters->required);
  if (is_strict)
    guard(b, emit_primitive(b, &PRIMITIVES[parameters->rest ? P_INT_GE : P_INT_EQ],
                            OPERANDS(PRIM(b, ARRAY_LENGTH, array), required)));
  if (!is_strict && parameters_positional(parameters) > 1) {
    const Type *inner = type_narrow(b->types, element_at(b, array->type, 0), b->world->array);
    if (!type_has(element_at(b, array->type, 0), b->world->array)) inner = b->types->none;
    array = predicted(PRIM(b, BLOCK_ARGUMENTS, array), type_union(b->types, array->type, inner));
  }
  arguments->count = 0;
  for (uint32_t i = 0; i < parameters->required; i++)
    VEC_PUSH(b->arena, *arguments, destructure(b, array, i));
  if (parameters->rest) *rest = rest_of_array(b, array, parameters->required, 0);
  return true;
}

/* A block with several parameters takes a lone Array apart. */
static bool spread_lone_argument(Builder *b, const Parameters *parameters, ValueList *arguments) {
  Value *lone = arguments->items[0];
  const Virtual *contents = virtual_of(b, lone, VIRTUAL_ARRAY);
  const Class *class = proved_class(lone);
  if (!contents && class && class->instances != INSTANCE_ARRAY) return true;
  if (!contents && parameters_positional(parameters) != parameters->required) return false;
  arguments->count = 0;
  for (uint32_t i = 0; i < (contents ? contents->count : parameters->required); i++)
    VEC_PUSH(b->arena, *arguments, destructure(b, lone, i));
  return true;
}

static Value *argument_or_nil(Builder *b, ValueList arguments, uint32_t index, uint32_t end) {
  return index < end ? arguments.items[index] : constant_nil(b);
}

static void bind_positional(Builder *b, const Parameters *parameters, ValueList arguments,
                            Binding *binding) {
  uint32_t count = arguments.count, required = parameters->required, post = parameters->post;
  uint32_t spare = count > required + post ? count - required - post : 0;
  uint32_t optional = spare < parameters->optional ? spare : parameters->optional;
  uint32_t rest = parameters->rest ? spare - optional : 0;
  for (uint32_t i = 0; i < required; i++)
    VEC_PUSH(b->arena, binding->registers, argument_or_nil(b, arguments, i, count));
  for (uint32_t i = 0; i < parameters->optional; i++)
    VEC_PUSH(b->arena, binding->registers, i < optional ? arguments.items[required + i] : NULL);
  if (parameters->rest)
    VEC_PUSH(b->arena, binding->registers,
             array_new(b, rest ? arguments.items + required + optional : NULL, rest));
  for (uint32_t i = 0; i < post; i++)
    VEC_PUSH(b->arena, binding->registers,
             argument_or_nil(b, arguments, required + optional + rest + i, count));
  binding->start = 1 + optional;
}

bool bind_arguments(Builder *b, const Call *call, const Irep *irep, bool is_strict,
                    Binding *binding) {
  const Parameters *parameters = &irep->parameters;
  *binding = (Binding){0};
  VEC_PUSH(b->arena, binding->registers, call->operands.items[0]);
  if (!irep->has_enter) return !call->has_splat && !argument_count(call);
  if (parameters->refuses_block && !is_constant(call->block, CONST_NIL)) return false;

  ValueList arguments = {0};
  for (uint32_t i = 1; i < call->operands.count; i++)
    VEC_PUSH(b->arena, arguments, call->operands.items[i]);
  Value *keywords = NULL;
  if (!bind_keywords(b, call, parameters, &arguments, &keywords)) return false;
  Value *rest = NULL;
  if (call->has_splat && !spread_splat(b, parameters, is_strict, &arguments, &rest)) return false;
  uint32_t fewest = (uint32_t)parameters->required + parameters->post;
  uint32_t positional = parameters_positional(parameters);
  binding->raises = is_strict && (arguments.count < fewest ||
                                  (!parameters->rest && arguments.count > positional));
  if (binding->raises) return false;
  if (!is_strict && !call->has_splat && positional > 1 && arguments.count == 1 &&
      !spread_lone_argument(b, parameters, &arguments))
    return false;

  bind_positional(b, parameters, arguments, binding);
  if (rest) binding->registers.items[1 + parameters->required] = rest;
  if (keywords) VEC_PUSH(b->arena, binding->registers, keywords);
  VEC_PUSH(b->arena, binding->registers, call->block);
  return true;
}
