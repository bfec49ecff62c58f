/* Calls whose target only the run time knows, and what inference must assume of them. */
#include "build/builder.h"

#include <string.h>

static void expose_irep(Builder *b, const Irep *irep, const Call *call) {
  if (b->unit->is_idle || !irep) return;
  /* Core code has no hooks, but a compiled caller finds a block's entry by itself. */
  if (irep->is_core && irep->kind == IREP_BLOCK)
    VEC_PUSH(b->analysis->arena, b->unit->needed, analysis_general_entry(b->analysis, irep));
  if (irep->is_core) return;
  if (!call || call->keywords || irep->parameters.post) {
    analysis_expose(b->analysis, irep);
    return;
  }
  analysis_expose_to_calls(b->analysis, irep, may_repeat(b));
  VEC_PUSH(b->analysis->arena, b->unit->sent_to, irep);
  const Method *method = irep->kind == IREP_METHOD ? world_method_of(b->world, irep) : NULL;
  if (method && may_gain_singleton(b, type_of_class(b->types, method->owner)))
    analysis_general_entry(b->analysis, irep);
  uint32_t named = (uint32_t)irep->parameters.required + irep->parameters.optional;
  bool is_proc_call = type_has(call->operands.items[0]->type, b->world->proc);
  for (uint32_t reg = irep->kind == IREP_BLOCK && is_proc_call; reg <= named; reg++) {
    Fact *fact = analysis_fact(b->analysis, FACT_ARGUMENT, irep->id, reg, 0);
    if (reg && call->has_splat)
      teach(b, fact, contents_of(b, call->operands.items[1]->type, PART_ELEMENTS));
    else if (reg < call->operands.count)
      teach(b, fact, call->operands.items[reg]->type);
  }
}

static void expose_procs(Builder *b, const Value *value, const Call *call) {
  for (uint32_t i = 0; i < value->type->count; i++)
    expose_irep(b, value->type->atoms[i]->block, call);
}

void expose_blocks(Builder *b, const Value *value) {
  expose_procs(b, value, NULL);
}

static bool gives_another_self(const Symbol *name) {
  return strstr(name->text, "_eval") || strstr(name->text, "_exec") ||
         strstr(name->text, "define_") || symbol_is(name, "new");
}

void expose_block_of(Builder *b, const Call *call, const Symbol *method) {
  const Type *blocks = call->block->type;
  for (uint32_t i = 0; i < blocks->count && gives_another_self(method); i++)
    if (blocks->atoms[i]->block)
      teach(b, analysis_fact(b->analysis, FACT_ARGUMENT, blocks->atoms[i]->block->id, 0, 0),
            b->types->any);
  expose_blocks(b, call->block);
}

static bool is_inherited_by(const Type *receiver, const Method *method) {
  VEC_EACH (class, receiver->classes)
    if (class_inherits(*class, method->owner)) return true;
  return false;
}

static bool may_reach(const Type *receiver, const Method *method) {
  return receiver->is_open || is_inherited_by(receiver, method);
}

static bool accepts(const Irep *irep, const Call *call) {
  const Parameters *parameters = &irep->parameters;
  uint32_t fewest = (uint32_t)parameters->required + parameters->post;
  return call->has_splat || call->keywords ||
         (argument_count(call) >= fewest &&
          (parameters->rest || argument_count(call) <= fewest + parameters->optional));
}

/* What every core method of some names returns. */
static const Type *conventional_result(const Builder *b, const Symbol *name) {
  if (symbol_is(name, "to_s") || symbol_is(name, "inspect") || symbol_is(name, "join"))
    return b->types->string;
  if (symbol_is(name, "to_i") || symbol_is(name, "length")) return b->types->integer;
  if (symbol_is(name, "size")) return type_union(b->types, b->types->integer, b->types->nil);
  return symbol_is(name, "to_f") ? b->types->real : b->types->any;
}

/* What the methods that the call may reach have been seen to return. */
static const Type *result_by_name(Builder *b, const Call *call, const Type *receiver) {
  const Type *result = b->types->none;
  Fact *silent = NULL;
  MethodList methods = world_methods_named(b->world, call->name);
  VEC_EACH (each, methods) {
    const Method *method = *each;
    if (!may_reach(receiver, method)) continue;
    if (method->boot) {
      const Type *conventional = conventional_result(b, call->name);
      if (conventional->is_open) return conventional;
      result = type_union(b->types, result, conventional);
    } else if (!method->irep && method->kind != METHOD_READER) {
      return b->types->any;
    } else if (method->kind == METHOD_READER) {
      result = type_union(b->types, result, field_type_in(b, method->owner, method->ivar));
    } else if (accepts(method->irep, call)) {
      silent = analysis_fact(b->analysis, FACT_RESULT, method->irep->id, 0, 0);
      result = type_union(b->types, result, consult(b, silent));
    }
  }
  if (!type_is_empty(result)) return result;
  return silent ? fact_await(b->analysis, silent, b->unit) : b->types->any;
}

/* A core method that is found at run time may store its arguments in its receiver. */
static void expect_stores(Builder *b, const Call *call) {
  static const char *const STORES[] = {"[]=",     "<<",     "push", "append", "unshift",
                                       "prepend", "insert", "fill", "store"};
  const Type *receiver = call->operands.items[0]->type,
             *last = call->operands.items[argument_count(call)]->type;
  bool splices = symbol_is(call->name, "concat") || symbol_is(call->name, "replace") ||
                 (symbol_is(call->name, "[]=") && argument_count(call) == 3);
  for (size_t i = 0; i < COUNT_OF(STORES) && !splices; i++)
    if (symbol_is(call->name, STORES[i]))
      teach_contents(b, receiver, PART_ELEMENTS,
                     call->has_splat ? contents_of(b, last, PART_ELEMENTS) : last);
  if (splices) teach_contents(b, receiver, PART_ELEMENTS, contents_of(b, last, PART_ELEMENTS));
  if (call->name->length > 1 && call->name->text[call->name->length - 1] == '!' &&
      !is_constant(call->block, CONST_NIL))
    teach_contents(b, receiver, PART_ELEMENTS, b->types->any);
}

static void expose_targets(Builder *b, const Call *call) {
  const Value *receiver = call->operands.items[0];
  MethodList methods = world_methods_named(b->world, call->name);
  VEC_EACH (method, methods) {
    if (!may_reach(receiver->type, *method) ||
        (call->is_fallback && is_inherited_by(receiver->type, *method)))
      continue;
    if (!(*method)->irep || accepts((*method)->irep, call)) expose_irep(b, (*method)->irep, call);
    if ((*method)->kind == METHOD_WRITER && argument_count(call) == 1)
      teach(b, analysis_fact(b->analysis, FACT_ANY_FIELD, 0, (*method)->ivar->id, 0),
            call->operands.items[1]->type);
  }
  if (call->is_fallback) return;
  expose_procs(b, receiver, call);
  expose_block_of(b, call, call->name);
  expect_stores(b, call);
  expect_singletons(b, call, call->name);
}

bool leaves_by_block(Builder *b, const Call *call) {
  const Virtual *closure = virtual_of(b, call->block, VIRTUAL_CLOSURE);
  if (!closure || closure->flag || !outline_of(&b->analysis->outlines, closure->irep)->exits)
    return false;
  fact_add(b->analysis, &b->unit->result, b->types->any);
  return true;
}

static Value *site_of(Builder *b, const Call *call) {
  SendSite site = {call->name, call->to_self, call->has_splat, call->keywords != NULL};
  if (call->is_yield) site.name = NULL;
  return constant_of(b, CONST_SEND_SITE, arena_copy(b->arena, &site, sizeof site));
}

static Value *emit_send(Builder *b, const Call *call, const Link *link) {
  ValueList operands = {0};
  VEC_PUSH(b->arena, operands, site_of(b, call));
  if (link) VEC_PUSH(b->arena, operands, constant_of(b, CONST_LINK, link));
  VEC_EACH (operand, call->operands)
    VEC_PUSH(b->arena, operands, *operand);
  if (call->keywords) VEC_PUSH(b->arena, operands, call->keywords);
  VEC_PUSH(b->arena, operands, call->block);
  return emit_primitive(b, &PRIMITIVES[link ? P_SEND_LINKED : P_SEND], operands.items,
                        operands.count);
}

/* A `send` that finds no method stays in the backtrace, so the run time has to see it. */
static Value *send_by_lookup(Builder *b, const Call *call) {
  if (!call->sender) return emit_send(b, call, NULL);
  Call whole = call_with_name_first(b, call, call->sender);
  return emit_send(b, &whole, NULL);
}

Value *send_linked(Builder *b, Call *call, const Link *link) {
  return emit_send(b, call, link);
}

Value *send_opcode(Builder *b, Call *call) {
  Value *const *operands = call->operands.items, *site = site_of(b, call);
  switch (call->opcode->op) {
  case BC_SET_INDEX: return PRIM(b, SET_INDEX, site, operands[0], operands[1], operands[2]);
  case BC_OPERATE:
  case BC_OPERATE_INT: return PRIM(b, OPERATE, site, operands[0], operands[1]);
  default: return PRIM(b, INDEX, site, operands[0], operands[1]);
  }
}

void leave_for_call(Builder *b, const Call *call, const char *reason) {
  remark(b, NOTE_INTERPRETED, call && call->name ? call->name->text : "super", reason);
  if (is_interpreted(b) && call) {
    expose_blocks(b, call->block);
    produce(b, emit(b, OP_PARAMETER, REP_BOXED, NULL, 0));
    return;
  }
  fact_add(b->analysis, &b->unit->result, b->types->any);
  leave(b);
}

static bool is_send(const Symbol *name) {
  return symbol_is(name, "send") || symbol_is(name, "__send__");
}

/* Whether the type allows for a Symbol or String that is not one of its named atoms. */
static bool may_hold_any_name(const Builder *b, const Type *names) {
  for (uint32_t i = 0; i < names->count; i++)
    if (names->atoms[i]->class == b->world->string ||
        (names->atoms[i]->class == b->world->symbol && !names->atoms[i]->symbol))
      return true;
  return names->is_open;
}

static bool holds_name(const Type *names, const Symbol *name) {
  for (uint32_t i = 0; i < names->count; i++)
    if (names->atoms[i]->symbol == name) return true;
  return false;
}

/* A send whose name is not predicted can reach any method that the program names. */
static void note_computed_send(Builder *b, const Call *call) {
  if (b->unit->is_idle) return;
  const Type *names = call->operands.items[1]->type;
  if (call->has_splat) names = element_at(b, names, 0);
  bool is_any = may_hold_any_name(b, names);
  b->analysis->has_computed_send |= is_any;
  const Type *receiver = call->operands.items[0]->type;
  Call rest = *call;
  if (!call->has_splat && argument_count(call)) {
    rest = call_new(b, NULL, call->operands.items + 1, argument_count(call));
    rest.operands.items[0] = call->operands.items[0];
  }
  VEC_EACH (method, b->world->methods) {
    if ((*method)->boot) continue;
    /* Any method of a known receiver may be meant; of others, those that the program spells. */
    bool is_offered = !receiver->is_open && !(*method)->owner->is_core;
    if (is_any ? !is_offered && !world_may_spell(b->world, (*method)->name)
               : !holds_name(names, (*method)->name))
      continue;
    rest.name = (*method)->name;
    if (!may_reach(receiver, *method)) continue;
    if (!(*method)->irep || accepts((*method)->irep, &rest)) expose_irep(b, (*method)->irep, &rest);
    if ((*method)->kind == METHOD_WRITER && (rest.has_splat || argument_count(&rest) == 1))
      teach(b, analysis_fact(b->analysis, FACT_ANY_FIELD, 0, (*method)->ivar->id, 0),
            rest.has_splat ? b->types->any : rest.operands.items[1]->type);
  }
}

static void guard_against_frame_reader(Builder *b, const Call *call, Value *name, bool is_splat) {
  guard(b,
        negate(b, PRIM(b, READS_FRAME, call->operands.items[0], name, constant_bool(b, is_splat))));
}

static bool makes_method_object(const Symbol *name) {
  return symbol_is(name, "method") || symbol_is(name, "instance_method") ||
         symbol_is(name, "singleton_method");
}

void guard_method_objects(Builder *b, const Call *call) {
  Fact *readers = analysis_fact(b->analysis, FACT_READER_METHODS, 0, 0, 0);
  if (makes_method_object(call->name) && argument_count(call) == 1) {
    const Value *name = call->operands.items[1];
    if (!is_constant(name, CONST_SYMBOL) ||
        outline_reads_frame(&b->analysis->outlines, name->symbol, 1))
      fact_add(b->analysis, readers, b->types->any);
  }
  bool binds = symbol_is(call->name, "bind_call");
  if (!(binds || symbol_is(call->name, "call") || symbol_is(call->name, "[]")) ||
      type_is_empty(fact_read(b->analysis, readers, b->unit)))
    return;
  if (binds)
    guard(b, emit_primitive(b, &PRIMITIVES[P_NEVER], NULL, 0));
  else
    guard_against_frame_reader(b, call, constant_symbol(b, call->name), false);
}

void send_dynamically(Builder *b, Call *call, const char *reason) {
  if (call->is_super) {
    leave_for_call(b, call, reason);
    return;
  }
  if (!is_interpreted(b) && call->case_count && !call->operands.items[0]->is_proved &&
      holds_exit(b, call->block)) {
    leave(b);
    return;
  }
  remark(b, NOTE_DYNAMIC, call->name->text, reason);
  if (is_interpreted(b)) leaves_by_block(b, call);
  expose_targets(b, call);
  guard_method_objects(b, call);
  if (is_send(call->name) && argument_count(call)) {
    note_computed_send(b, call);
    guard_against_frame_reader(b, call, call->operands.items[1], call->has_splat);
  } else if (outline_reads_frame(&b->analysis->outlines, call->name, argument_count(call))) {
    guard_against_frame_reader(b, call, constant_symbol(b, call->name), false);
  }
  const Type *type = (call->opcode && call->operands.items[0]->type->is_open) || call->is_yield ||
                             !is_constant(call->block, CONST_NIL)
                         ? b->types->any
                         : result_by_name(b, call, call->operands.items[0]->type);
  finish_with_result(b, call->opcode ? send_opcode(b, call) : send_by_lookup(b, call), type);
}

/* Method objects */

const Type *method_object_type(Builder *b, Class *class, const Value *receiver,
                               const Symbol *name) {
  const Type *type = type_of_site(b->types, class, name->id);
  type->atoms[0]->symbol = name;
  teach(b, &type->atoms[0]->keys, receiver->type);
  return type;
}

const Type *call_method_objects(Builder *b, const Call *call) {
  const Type *objects = call->operands.items[0]->type;
  const Type *result = objects->is_open ? b->types->any : b->types->none;
  for (uint32_t i = 0; i < objects->count; i++) {
    Atom *atom = objects->atoms[i];
    if (!atom->symbol) return b->types->any;
    Value receiver = {.type = consult(b, &atom->keys)};
    Call named = call_new(b, atom->symbol, call->operands.items, call->operands.count);
    named.operands.items[0] = &receiver;
    named.has_splat = call->has_splat;
    named.keywords = call->keywords;
    named.block = call->block;
    expose_targets(b, &named);
    result = type_union(b->types, result, result_by_name(b, &named, receiver.type));
  }
  return result;
}
