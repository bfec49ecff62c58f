#include "world/mentions.h"

#include "bytecode/flow.h"
#include "foreign/hidden.h"
#include "world/tables.h"

#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

/* Literals are kept as digests, so that the program's Strings are not interned. */
struct Mentions {
  Map literals, variables_set;
  bool sets_any_ivar, sets_any_class_variable, evaluates_text;
};

/* Calls, under a name that is only data, of methods that set variables or run text. */
static const char *const IVAR_SETTERS[] = {"instance_variable_set", "remove_instance_variable"};
static const char *const CLASS_VARIABLE_SETTERS[] = {"class_variable_set", "remove_class_variable"};
static const char *const EVALUATORS[] = {"eval", "instance_eval", "class_eval", "module_eval"};

static Bytes text_of(const Symbol *name) {
  return (Bytes){name->text, name->length};
}

static void add_text(World *world, Map *set, Bytes text) {
  map_put(world->arena, set, XXH3_64bits(text.data, text.length), set);
}

static bool has_text(const Map *set, Bytes text) {
  return map_get(set, XXH3_64bits(text.data, text.length)) != NULL;
}

static bool mentions_any(const struct Mentions *mentions, const char *const *names, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (has_text(&mentions->literals, (Bytes){names[i], strlen(names[i])})) return true;
  return false;
}

static bool is_literal(const Instruction *instruction, Bytes *text) {
  if (instruction->op != BC_LOAD_SYMBOL && instruction->op != BC_STRING) return false;
  *text = instruction->op == BC_STRING ? instruction->text : text_of(instruction->name);
  return true;
}

/* Whether the first argument is one literal on every path. A branch within a later argument does
 * no harm, but one that begins before the literal may pass it by. */
static bool has_literal_argument(const Irep *irep, const Instruction *call, Bytes *text) {
  if (!call->call.arguments || call->call.arguments == CALL_PACKED) return false;
  const Instruction *write = flow_nearest_write(irep, call, call->a + 1U);
  if (!write || !is_literal(write, text)) return false;
  for (const Instruction *jump = irep->code.items; jump < write; jump++) {
    if (!flow_is_jump(jump)) continue;
    const Instruction *target = &irep->code.items[jump->target];
    if (target > write && target <= call) return false;
  }
  return true;
}

static void collect_call(World *world, const Irep *irep, const Instruction *call) {
  struct Mentions *mentions = world->tables->mentions;
  Verb verb = verb_of(&world->tables->vocabulary, call->name);
  if (verb_evaluates(verb) && verb != VERB_EVAL && call->call.arguments && !call->call.has_block)
    mentions->evaluates_text = true;
  if (verb != VERB_SET_VARIABLE) return;
  Bytes name;
  if (has_literal_argument(irep, call, &name))
    add_text(world, &mentions->variables_set, name);
  else if (strstr(call->name->text, "class"))
    mentions->sets_any_class_variable = true;
  else
    mentions->sets_any_ivar = true;
}

static void collect_tree(World *world, const Irep *irep) {
  Map *literals = &world->tables->mentions->literals;
  VEC_EACH (instruction, irep->code) {
    Bytes text;
    if (is_literal(instruction, &text)) add_text(world, literals, text);
    if (instruction->op == BC_SEND) collect_call(world, irep, instruction);
    if (instruction->op == BC_ALIAS) add_text(world, literals, text_of(instruction->old_name));
  }
  VEC_EACH (child, irep->children)
    collect_tree(world, *child);
}

void mentions_collect(World *world) {
  struct Mentions *mentions = world->tables->mentions = NEW(world->arena, struct Mentions);
  VEC_EACH (file, world->program->files)
    if (!(*file)->is_foreign) collect_tree(world, (*file)->irep);
  mentions->sets_any_ivar |= mentions_any(mentions, IVAR_SETTERS, COUNT_OF(IVAR_SETTERS));
  mentions->sets_any_class_variable |=
      mentions_any(mentions, CLASS_VARIABLE_SETTERS, COUNT_OF(CLASS_VARIABLE_SETTERS));
  mentions->evaluates_text |= mentions_any(mentions, EVALUATORS, COUNT_OF(EVALUATORS));
}

void mentions_add_unseen_writer(World *world, const Symbol *ivar) {
  struct Mentions *mentions = world->tables->mentions;
  if (ivar)
    add_text(world, &mentions->variables_set, text_of(ivar));
  else
    mentions->sets_any_ivar = true;
}

void mentions_add_eval(World *world) {
  world->tables->mentions->evaluates_text = true;
}

bool world_mentions(const World *world, const Symbol *name) {
  return has_text(&world->tables->mentions->literals, text_of(name)) ||
         hidden_may_call(world->tables->hidden, name);
}

bool world_may_spell(const World *world, const Symbol *name) {
  enum { SHORTEST_PART = 2 };
  const Map *literals = &world->tables->mentions->literals;
  for (size_t length = SHORTEST_PART; length < name->length; length++)
    if (has_text(literals, (Bytes){name->text, length}) ||
        has_text(literals, (Bytes){name->text + name->length - length, length}))
      return true;
  return world_mentions(world, name);
}

bool world_is_likely_set_unseen(const World *world, const Symbol *variable) {
  return has_text(&world->tables->mentions->variables_set, text_of(variable)) ||
         hidden_may_write(world->tables->hidden, variable);
}

bool world_may_be_set_unseen(const World *world, const Symbol *variable) {
  const struct Mentions *mentions = world->tables->mentions;
  if (mentions->evaluates_text) return true;
  if (variable->text[0] == '@' &&
      (variable->text[1] == '@' ? mentions->sets_any_class_variable : mentions->sets_any_ivar))
    return true;
  return world_is_likely_set_unseen(world, variable);
}
