#include "foreign/forwarding.h"

#include "bytecode/flow.h"

/* What a method may do with a parameter that it forwards. None may assign it. */
typedef enum Freedom {
  MAY_SPLAT,   /* names, since a String among them could be changed */
  MAY_ITERATE, /* an Array of modules */
  MAY_USE      /* one module */
} Freedom;

typedef struct Parameter {
  uint32_t number; /* its register */
  Freedom freedom;
} Parameter;

static bool is_send_of(const Instruction *instruction, const char *name) {
  return instruction && instruction->op == BC_SEND && !instruction->call.to_self &&
         symbol_is(instruction->name, name);
}

static bool is_iteration(const Instruction *instruction) {
  return is_send_of(instruction, "each") || is_send_of(instruction, "reverse_each");
}

/* Whether `copy`, a temporary that holds the parameter, leaves it as it was. */
static bool is_harmless(const Body *body, Origin copy, Freedom freedom) {
  if (copy->a < body->irep->local_count) return false;
  const Instruction *user = origin_user(body, copy);
  if (!user) return false;
  if (user->op == BC_ARRAY_SPLAT || (user->op == BC_ARRAY_CONCAT && user->a != copy->a))
    return true;
  if (freedom == MAY_SPLAT || user->a != copy->a) return false;
  if (is_iteration(user)) {
    const Instruction *next = origin_user(body, user); /* `each` gives its receiver back */
    return user->call.has_block && (!next || next->op == BC_RETURN);
  }
  return is_send_of(user, "reverse") || is_send_of(user, "size") || is_send_of(user, "length") ||
         is_send_of(user, "empty?");
}

static bool is_upvar(const Instruction *instruction, uint32_t number, uint32_t depth) {
  return instruction->b == number && instruction->c + 1U == depth;
}

/* `body` is `depth` blocks inside the irep that has the parameter. */
static bool is_intact(Body *body, Parameter parameter, uint32_t depth) {
  VEC_EACH (instruction, body->irep->code) {
    Opcode op = instruction->op;
    bool copies = depth ? op == BC_GET_UPVAR && is_upvar(instruction, parameter.number, depth)
                        : op == BC_MOVE && instruction->b == parameter.number;
    bool assigns =
        depth ? op == BC_SET_UPVAR && is_upvar(instruction, parameter.number, depth)
              : op != BC_ENTER && instruction_writes(body->irep, instruction, parameter.number);
    bool leaks = copies ? !is_harmless(body, instruction, parameter.freedom)
                        : !depth && op != BC_SUPER_ARGS &&
                              instruction_reads(body->irep, instruction, parameter.number);
    if (assigns || (leaks && parameter.freedom != MAY_USE)) return false;
    if (op != BC_BLOCK) continue;
    Body block = body_inside(body, instruction);
    if (!is_intact(&block, parameter, depth + 1)) return false;
  }
  return true;
}

static bool is_rest(const Body *method, uint32_t number) {
  const Parameters *parameters = &method->irep->parameters;
  return parameters->rest && number == 1U + parameters->required + parameters->optional;
}

static bool is_intact_parameter(Body *method, uint32_t number, const Word *word) {
  if (number < 1 || number > parameters_positional(&method->irep->parameters)) return false;
  Freedom of_modules = is_rest(method, number) ? MAY_ITERATE : MAY_USE;
  return is_intact(method, (Parameter){number, word->role == ROLE_MIXIN ? of_modules : MAY_SPLAT},
                   0);
}

/* The body whose local `value` copies, or NULL. The local's register is `value->b`. */
static Body *home_of(Body *body, Origin value) {
  if (!value || (value->op != BC_MOVE && value->op != BC_GET_UPVAR)) return NULL;
  for (uint32_t up = value->op == BC_MOVE ? 0 : value->c + 1U; up && body; up--)
    body = body->outer;
  return body;
}

/* Whether `argument`, found in `body`, is a parameter of the method, splatted if it is the rest. */
static bool is_own_parameter(Body *body, Argument argument, const Word *word) {
  Body *method = body_method(body);
  return home_of(body, argument.value) == method &&
         argument.is_splat == is_rest(method, argument.value->b) &&
         is_intact_parameter(method, argument.value->b, word);
}

/* Whether `value` is the `m` of `modules.each { |m| ... }`, where `modules` is the rest. */
static bool is_element_of_rest(Body *body, Origin value, const Word *word) {
  Body *block = home_of(body, value);
  if (!block || block == body_method(body) || !block->opener || value->b != 1 ||
      block->irep->parameters.required != 1 || !is_intact(block, (Parameter){1, MAY_USE}, 0))
    return false;
  const Instruction *iteration = origin_user(block->outer, block->opener);
  if (!is_iteration(iteration)) return false;
  Origin list = origin_of(block->outer, iteration, iteration->a);
  if (is_send_of(list, "reverse")) list = origin_of(block->outer, list, list->a);
  return is_own_parameter(block->outer, (Argument){list, true}, word);
}

static bool are_all_parameters_intact(Body *method, const Word *word) {
  for (uint32_t i = parameters_positional(&method->irep->parameters); i > 0; i--)
    if (!is_intact_parameter(method, i, word)) return false;
  return true;
}

bool is_forwarded(const Call *call, Argument argument) {
  Body *method = body_method(call->body);
  const Symbol *name = method ? body_method_name(method) : NULL;
  const Word *word = name ? word_of(name) : NULL;
  if (!word || !(word->traits & NAMES_ALL) || !argument.value) return false;
  bool is_mixin = word->role == ROLE_MIXIN && call->word->role == ROLE_MIXIN;
  /* A mixin is noted for every class, but computed names only for their receiver. */
  if (!is_mixin && !(word_covers(word, call->word) && call->to_self && call->body == method))
    return false;
  if (argument.value->op == BC_SUPER_ARGS) return are_all_parameters_intact(method, word);
  return is_own_parameter(call->body, argument, word) ||
         (is_mixin && !argument.is_splat && is_element_of_rest(call->body, argument.value, word));
}
