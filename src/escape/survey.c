#include "escape/survey.h"

#include "bytecode/flow.h"
#include "foreign/hidden.h"
#include "world/lookups.h"

#include <string.h>

/* Lists of names, each of which stands between spaces. */

/* Calling these reaches locals or objects that were never handed over. */
static const char READERS[] = " eval binding each_object local_variable_get ";
/* These do so when they are given a String. */
static const char EVALUATORS[] = " instance_eval class_eval module_eval ";
/* The world follows a plain call of these, but not one that is made through their names. */
static const char DEFINERS[] =
    " define_method define_singleton_method alias_method remove_method undef_method attr"
    " attr_reader attr_writer attr_accessor module_function const_set remove_const ";
static const char MIXERS[] = " include prepend extend ";
/* In a class body, these run none of the program's code. */
static const char DECLARATIONS[] = " private public protected private_class_method freeze ";
static const char NAME_MAKERS[] =
    " to_sym intern methods instance_methods public_methods private_methods protected_methods"
    " singleton_methods public_instance_methods private_instance_methods __method__ __callee__"
    " members method_missing ";
static const char CONSTANT_READERS[] = " const_get constants ";
static const char FAILURE_READERS[] = " args @args NoMethodError NameError instance_variables ";
/* What mruby's C code calls by name. */
static const char CALLBACKS[] =
    " == === eql? hash <=> < > + - * / -@ to_s inspect to_a to_proc to_enum to_i to_f to_h to_str"
    " to_int to_ary to_hash call message exception method_missing respond_to_missing? default "
    "coerce"
    " const_missing const_added initialize initialize_copy inherited included prepended extended"
    " append_features prepend_features extend_object method_added method_removed method_undefined"
    " singleton_method_added singleton_method_removed singleton_method_undefined new each succ chr"
    " index rindex delete_at fileno write ";

static bool is_listed(const char *list, const Symbol *name) {
  for (const char *at = list; name->length && (at = strstr(at + 1, name->text));)
    if (at[-1] == ' ' && at[strlen(name->text)] == ' ') return true;
  return false;
}

static bool is_reflector(const Symbol *name) {
  return is_listed(READERS, name) || is_listed(EVALUATORS, name) || is_listed(DEFINERS, name) ||
         is_listed(MIXERS, name);
}

static void add(Survey *survey, Map *set, uint32_t id) {
  map_put(survey->arena, set, id, set);
}

/* Reflection */

static void note_reflection(Survey *survey, Location site, const Symbol *reflector) {
  if (survey->reflector) return;
  survey->reflection = site;
  survey->reflector = reflector;
}

/* `node.eval(scope)` is the program's own method, if it has one of that name. */
static bool reaches_own_method(const Survey *survey, const Instruction *call) {
  MethodList methods = world_methods_named(survey->world, call->name);
  VEC_EACH (method, methods)
    if (!(*method)->boot && !call->call.to_self) return true;
  return false;
}

static bool reflects(const Survey *survey, const Instruction *instruction) {
  switch (instruction->op) {
  case BC_LOAD_SYMBOL: return is_reflector(instruction->name);
  case BC_ALIAS: return is_reflector(instruction->old_name);
  case BC_SEND:
    return (is_listed(READERS, instruction->name) && !reaches_own_method(survey, instruction)) ||
           (is_listed(EVALUATORS, instruction->name) && instruction->call.arguments);
  default: return false;
  }
}

static bool is_part_of_reflector(Survey *survey, Bytes piece) {
  const char *text = arena_printf(survey->arena, "%.*s", (int)piece.length, piece.data);
  return strstr(READERS, text) || strstr(EVALUATORS, text) || strstr(DEFINERS, text) ||
         strstr(MIXERS, text) || strstr(" __send__ public_send instance_method ", text);
}

static bool is_jumped_into(const Irep *irep, uint32_t after, uint32_t last) {
  VEC_EACH (jump, irep->code)
    if (flow_is_jump(jump) && jump->target > after && jump->target <= last) return true;
  return false;
}

/* Whether the name is a String literal with a piece, as in "#{field}=", that no reflector has. */
static bool rules_out_reflectors(Survey *survey, Location call) {
  const Instruction *code = call.irep->code.items;
  uint32_t reg = code[call.index].a + 1U;
  for (uint32_t i = call.index; code[call.index].call.arguments != CALL_PACKED && i-- > 1;) {
    RegisterRange writes = flow_registers(call.irep, &code[i]).writes;
    if (!writes.count || writes.first != reg || code[i].op == BC_INTERN) continue;
    if (code[i].op != BC_STRING && code[i].op != BC_STRING_CONCAT) break;
    uint32_t piece = code[i].op == BC_STRING ? i : i - 1;
    if (code[piece].op == BC_STRING && !is_part_of_reflector(survey, code[piece].text))
      return !is_jumped_into(call.irep, piece, call.index);
    if (code[i].op == BC_STRING) break;
  }
  return false;
}

void survey_note_computed_name(Survey *survey, Location call) {
  const Instruction *instruction = call.irep ? site_instruction(call) : NULL;
  bool is_send = instruction && instruction->op == BC_SEND;
  if (survey->reflector || (is_send && rules_out_reflectors(survey, call))) return;
  note_reflection(survey, call,
                  is_send ? instruction->name : symbol_of(survey->world->symbols, "send"));
}

static void note_names(Survey *survey, Location site) {
  const Instruction *instruction = site_instruction(site);
  const Symbol *name = instruction->name;
  survey->makes_names |= instruction->op == BC_INTERN;
  if (!name) return;
  if (reflects(survey, instruction))
    note_reflection(survey, site, instruction->op == BC_ALIAS ? instruction->old_name : name);
  if (instruction->op != BC_DEF && instruction->op != BC_DEF_TARGET &&
      instruction->op != BC_DEF_SINGLETON)
    add(survey, &survey->sent, name->id);
  survey->makes_names |= is_listed(NAME_MAKERS, name);
  survey->reads_constants |= is_listed(CONSTANT_READERS, name);
  survey->rebinds_constants |= is_listed(" const_set remove_const ", name);
  survey->reads_failed_calls |=
      is_listed(FAILURE_READERS, name) || symbol_is(name, "instance_variable_get");
}

/* Time. An epoch is a stretch of loading in which no code runs but definitions. */

typedef struct Clock {
  uint32_t epoch;
  Map births;      /* by the id of a constant's name: the first epoch to define one */
  bool *is_loaded; /* by file index */
} Clock;

/* Whether the class may have been there before this epoch. */
static bool is_older(const Survey *survey, const Clock *clock, const Class *class) {
  if (class && class->attached) class = class->attached;
  const uint32_t *birth = class && class->name && !class->is_core &&
                                  !hidden_opens(world_hidden(survey->world), class->name)
                              ? map_get(&clock->births, class->name->id)
                              : NULL;
  return (birth ? *birth : 1) < clock->epoch;
}

static void time_body(Survey *survey, Clock *clock, const Irep *irep);

static void time_file(Survey *survey, Clock *clock, const ProgramFile *file) {
  if (clock->is_loaded[file->index]) return;
  clock->is_loaded[file->index] = true;
  if (file->is_foreign)
    clock->epoch++;
  else
    time_body(survey, clock, file->irep);
}

static void time_call(Survey *survey, Clock *clock, Location site, const Class *body) {
  const Instruction *call = site_instruction(site);
  bool mixes = is_listed(MIXERS, call->name);
  if (call->call.to_self && body &&
      (mixes || is_listed(DEFINERS, call->name) || is_listed(DECLARATIONS, call->name))) {
    if (!is_older(survey, clock, body)) return;
    add(survey, &survey->late_classes, body->id);
    survey->mixes_in_late |= mixes;
    return;
  }
  survey->mixes_in_late |= mixes;
  clock->epoch++;
  VEC_EACH (require, survey->world->program->requires)
    if (require->irep == site.irep && require->index == site.index)
      time_file(survey, clock, require->file);
}

static bool names_class(const Instruction *instruction) {
  Opcode op = instruction->op;
  return op == BC_CLASS || op == BC_MODULE || op == BC_SET_CONST || op == BC_SET_SCOPED;
}

static void time_body(Survey *survey, Clock *clock, const Irep *irep) {
  const Class *body = irep->kind == IREP_FILE ? NULL : world_body_class(survey->world, irep);
  for (uint32_t i = 0; i < irep->code.count; i++) {
    const Instruction *instruction = &irep->code.items[i];
    const Irep *child = instruction_has_child(instruction) ? instruction->child : NULL;
    const Method *method = child ? world_method_of(survey->world, child) : NULL;
    if (names_class(instruction) && !map_get(&clock->births, instruction->name->id))
      map_put(survey->arena, &clock->births, instruction->name->id,
              arena_copy(survey->arena, &clock->epoch, sizeof clock->epoch));
    else if (instruction->op == BC_EXEC)
      time_body(survey, clock, child);
    else if (method && !is_older(survey, clock, method->owner))
      add(survey, &survey->early_ireps, child->id);
    else if (instruction->op == BC_SEND)
      time_call(survey, clock, (Location){irep, i}, body);
    else if (instruction->op == BC_ALIAS && is_older(survey, clock, body))
      add(survey, &survey->late_classes, (body ? body : survey->world->object)->id);
  }
}

static void time_program(Survey *survey) {
  const Program *program = survey->world->program;
  Clock clock = {.epoch = 1, .is_loaded = NEW_ARRAY(survey->arena, bool, program->files.count)};
  VEC_EACH (file, program->files)
    time_file(survey, &clock, *file);
}

/* The survey */

static void visit(Survey *survey, const Irep *irep) {
  VEC_PUSH(survey->arena, survey->ireps, irep);
  for (uint32_t i = 0; i < irep->code.count; i++)
    note_names(survey, (Location){irep, i});
  VEC_EACH (child, irep->children)
    visit(survey, *child);
}

static void index_methods(Survey *survey) {
  VEC_EACH (method, survey->world->methods) {
    if ((*method)->boot) continue;
    MethodList *list = map_get(&survey->methods_by_owner, (*method)->owner->id);
    if (!list)
      map_put(survey->arena, &survey->methods_by_owner, (*method)->owner->id,
              list = NEW(survey->arena, MethodList));
    VEC_PUSH(survey->arena, *list, *method);
  }
}

Survey *survey_program(Arena *arena, World *world) {
  Survey *survey = NEW(arena, Survey);
  *survey = (Survey){.arena = arena, .world = world};
  VEC_EACH (file, world->program->files)
    if (!(*file)->is_foreign) visit(survey, (*file)->irep);
  VEC_EACH (irep, world->ireps) {
    if (!*irep || !(*irep)->is_core) continue;
    VEC_EACH (instruction, (*irep)->code)
      if (instruction->name) add(survey, &survey->sent_by_core, instruction->name->id);
  }
  VEC_EACH (class, world->classes)
    survey->defines_computed_names |= world_may_define_computed_names(world, *class, true);
  index_methods(survey);
  time_program(survey);
  survey->reads_failed_calls |= world_mentions(world, symbol_of(world->symbols, "args"));
  survey->constructs_unseen = survey->makes_names ||
                              world_mentions(world, symbol_of(world->symbols, "new")) ||
                              world_mentions(world, symbol_of(world->symbols, "allocate"));
  return survey;
}

/* Questions */

MethodList survey_methods_of(const Survey *survey, const Class *owner) {
  const MethodList *list = map_get(&survey->methods_by_owner, owner->id);
  return list ? *list : (MethodList){0};
}

bool survey_may_be_called_unseen(const Survey *survey, const Symbol *name) {
  return survey->makes_names || map_get(&survey->sent_by_core, name->id) ||
         world_mentions(survey->world, name) || is_listed(CALLBACKS, name);
}

bool survey_may_be_read_unseen(const Survey *survey, const Symbol *constant) {
  return survey->reads_constants || world_mentions(survey->world, constant) ||
         hidden_may_read(world_hidden(survey->world), constant);
}

bool survey_is_unplaced(const Survey *survey, const Irep *irep) {
  const Method *method = world_method_of(survey->world, irep);
  return !method || defs_named(survey->world, method->name).is_unsettled;
}

bool survey_is_named(const Survey *survey, const Irep *irep) {
  const Method *method = world_method_of(survey->world, irep);
  return method &&
         (map_get(&survey->sent, method->name->id) || symbol_is(method->name, "initialize"));
}

bool survey_is_late(const Survey *survey, const Method *method) {
  if (method->boot == method) return false;
  const Class *owner = method->owner->attached ? method->owner->attached : method->owner;
  return map_get(&survey->late_classes, owner->id) ||
         (survey->mixes_in_late && method->owner->kind == CLASS_MODULE) ||
         (method->irep && !method->boot && !map_get(&survey->early_ireps, method->irep->id));
}

bool survey_makes_lambda(const Survey *survey, const Instruction *call) {
  if (call->op != BC_SEND || !symbol_is(call->name, "lambda")) return false;
  Definitions definitions = defs_named(survey->world, call->name);
  VEC_EACH (method, definitions.methods)
    if ((*method)->boot != *method) return false;
  return !definitions.is_unknown && !definitions.is_unsettled;
}
