/* What OP_ENTER does, done at compile time. */
#include "build/builder.h"

static bool bind_keywords(Builder *b, const Call *call, const Parameters *parameters,
                          ValueList *arguments, Value **keywords) {
  enum { FIRST_RELEASE_WITHOUT_COPY = 40000 };
  const Virtual *given = virtual_of(b, call->keywords, VIRTUAL_HASH);
  if (call->keywords && (!given || !given->count)) return false;
  if (!parameters_take_keywords(parameters)) {
    if (given) VEC_PUSH(b->arena, *arguments, call->keywords);
    return !given || !call->has_splat;
  }
  if (!given)
    *keywords = hash_new(b, NULL, 0);
  else if (parameters->keywords && b->world->target->release < FIRST_RELEASE_WITHOUT_COPY)
    *keywords = hash_new(b, given->cells, given->count);
  else
    *keywords = call->keywords;
  return true;
}

/* A real Array of arguments fits a callee that takes an exact number. */
static bool spread_splat(Builder *b, const Parameters *parameters, bool is_strict,
                         ValueList *arguments) {
  Value *array = allocate(b, arguments->items[0]);
  if (!is_strict || parameters->optional || parameters->rest) return false;
  uint32_t count = (uint32_t)parameters->required + parameters->post;
  guard(b, PRIM(b, INT_EQ, PRIM(b, ARRAY_LENGTH, array), constant_int(b, count)));
  arguments->count = 0;
  for (uint32_t i = 0; i < count; i++)
    VEC_PUSH(b->arena, *arguments, destructure(b, array, i));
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
  if (call->has_splat && !spread_splat(b, parameters, is_strict, &arguments)) return false;
  uint32_t fewest = (uint32_t)parameters->required + parameters->post;
  uint32_t positional = parameters_positional(parameters);
  if (is_strict &&
      (arguments.count < fewest || (!parameters->rest && arguments.count > positional)))
    return false;
  if (!is_strict && positional > 1 && arguments.count == 1 &&
      !spread_lone_argument(b, parameters, &arguments))
    return false;

  bind_positional(b, parameters, arguments, binding);
  if (keywords) VEC_PUSH(b->arena, binding->registers, keywords);
  VEC_PUSH(b->arena, binding->registers, call->block);
  return true;
}
