/* Calls whose target only the run time knows, and what inference must assume of them. */
#include "build/builder.h"

#include <string.h>

static void expose_irep(Builder *b, const Irep *irep, const Call *call) {
  if (b->unit->is_idle || !irep) return;
  /* Core code has no hooks, but a compiled caller finds a block's entry by itself. */
  if (irep->is_core && irep->kind == IREP_BLOCK)
    VEC_PUSH(b->analysis->arena, b->unit->needed, analysis_core_entry(b->analysis, irep));
  if (irep->is_core) return;
  analysis_expose(b->analysis, irep);
  if (!call || call->has_splat) return;
  uint32_t named = (uint32_t)irep->parameters.required + irep->parameters.optional;
  for (uint32_t reg = irep->kind == IREP_BLOCK; reg < call->operands.count && reg <= named; reg++)
    teach(b, analysis_fact(b->analysis, FACT_ARGUMENT, irep->id, reg, 0),
          call->operands.items[reg]->type);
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

static void expose_targets(Builder *b, const Call *call) {
  const Value *receiver = call->operands.items[0];
  MethodList methods = world_methods_named(b->world, call->name);
  VEC_EACH (method, methods) {
    bool may_run = receiver->type->is_open;
    VEC_EACH (class, receiver->type->classes)
      may_run |= class_inherits(*class, (*method)->owner);
    if (!may_run) continue;
    expose_irep(b, (*method)->irep, call);
    if ((*method)->kind == METHOD_WRITER && argument_count(call) == 1)
      teach(b, analysis_fact(b->analysis, FACT_ANY_FIELD, 0, (*method)->ivar->id, 0),
            call->operands.items[1]->type);
  }
  expose_procs(b, receiver, call);
  expose_block_of(b, call, call->name);
  /* A core method that is found at run time may store its arguments in its receiver. */
  for (uint32_t i = 1; i < call->operands.count; i++) {
    const Type *argument = call->operands.items[i]->type;
    if (!call->opcode || call->opcode->op == BC_SET_INDEX)
      teach_contents(b, receiver->type, PART_ELEMENTS,
                     type_union(b->types, argument, b->types->any));
  }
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

/* A computed send can reach any method that the program names. */
static void note_computed_send(Builder *b, const Call *call) {
  if (b->unit->is_idle) return;
  b->analysis->has_computed_send = true;
  const Type *receiver = call->operands.items[0]->type;
  Call rest = *call;
  if (!call->has_splat && argument_count(call)) {
    rest = call_new(b, NULL, call->operands.items + 1, argument_count(call));
    rest.operands.items[0] = call->operands.items[0];
  }
  VEC_EACH (method, b->world->methods) {
    if ((*method)->boot || !world_mentions(b->world, (*method)->name)) continue;
    rest.name = (*method)->name;
    VEC_EACH (class, receiver->classes) {
      if (!class_inherits(*class, (*method)->owner)) continue;
      expose_irep(b, (*method)->irep, &rest);
      if ((*method)->kind == METHOD_WRITER)
        teach(b, analysis_fact(b->analysis, FACT_ANY_FIELD, 0, (*method)->ivar->id, 0),
              b->types->any);
    }
  }
}

static void guard_against_frame_reader(Builder *b, const Call *call, Value *name, bool is_splat) {
  guard(b,
        negate(b, PRIM(b, READS_FRAME, call->operands.items[0], name, constant_bool(b, is_splat))));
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
  if (!call->is_fallback) expose_targets(b, call);
  if (is_send(call->name) && argument_count(call)) {
    note_computed_send(b, call);
    guard_against_frame_reader(b, call, call->operands.items[1], call->has_splat);
  } else if (outline_reads_frame(&b->analysis->outlines, call->name, argument_count(call))) {
    guard_against_frame_reader(b, call, constant_symbol(b, call->name), false);
  }
  produce(b, call->opcode ? send_opcode(b, call) : emit_send(b, call, NULL));
}
