#include "foreign/origin.h"

#include "bytecode/flow.h"
#include "foreign/finding.h"

Body *body_method(Body *body) {
  while (body->opener && body->opener->op == BC_BLOCK)
    body = body->outer;
  return body->opener && body->opener->op != BC_EXEC ? body : NULL;
}

const Symbol *body_method_name(const Body *method) {
  if (method->opener->op != BC_METHOD) return method->opener->name;
  const Instruction *definition = method->opener + 1;
  return definition->op == BC_DEF ? definition->name : NULL;
}

/* The instructions, from `begin` up to `end`, among which are all that jump to one instruction. */
typedef struct Sources {
  uint32_t begin, end;
} Sources;

struct Entries {
  Sources *by_target; /* NULL if the irep has no jumps */
};

static void widen(Sources *sources, Sources more) {
  if (!more.end) return;
  if (!sources->end || more.begin < sources->begin) sources->begin = more.begin;
  if (more.end > sources->end) sources->end = more.end;
}

static void add_entry(Body *body, uint32_t target, Sources sources) {
  struct Entries *entries = body->entries;
  if (!entries->by_target)
    entries->by_target = NEW_ARRAY(body->arena, Sources, body->irep->code.count);
  widen(&entries->by_target[target], sources);
}

static const Sources *find_entries(Body *body) {
  if (body->entries) return body->entries->by_target;
  body->entries = NEW(body->arena, struct Entries);
  const Irep *irep = body->irep;
  for (uint32_t i = 0; i < irep->code.count; i++)
    if (flow_is_jump(&irep->code.items[i]))
      add_entry(body, irep->code.items[i].target, (Sources){i, i + 1});
  VEC_EACH (handler, irep->handlers)
    add_entry(body, handler->target, (Sources){handler->begin, handler->end});
  return body->entries->by_target;
}

static bool contains(RegisterRange range, uint32_t number) {
  return number - range.first < range.count;
}

static bool is_read(RegisterUse use, uint32_t number) {
  return contains(use.reads[0], number) || contains(use.reads[1], number);
}

bool instruction_writes(const Irep *irep, const Instruction *instruction, uint32_t number) {
  return contains(flow_registers(irep, instruction).writes, number);
}

bool instruction_reads(const Irep *irep, const Instruction *instruction, uint32_t number) {
  return is_read(flow_registers(irep, instruction), number);
}

static bool is_mutable(Origin value) {
  Opcode op = value->op;
  return op == BC_STRING || (op >= BC_ARRAY && op <= BC_ARRAY_SPLAT);
}

/* The nearest write is the only one that reaches `user` if every jump into the code between them
 * comes from between them. */
Origin origin_of(Body *body, const Instruction *user, uint32_t number) {
  const Irep *irep = body->irep;
  if (number < irep->local_count) return NULL;
  const Sources *entries = find_entries(body);
  uint32_t end = (uint32_t)(user - irep->code.items);
  Sources sources = {0};
  bool is_shared = false;
  for (uint32_t i = end; i-- > 0;) {
    if (entries) widen(&sources, entries[i + 1]);
    Origin value = &irep->code.items[i];
    RegisterUse use = flow_registers(irep, value);
    if (contains(use.writes, number)) {
      bool is_bypassed = sources.end && (sources.begin <= i || sources.end > end);
      return is_bypassed || (is_shared && is_mutable(value)) ? NULL : value;
    }
    is_shared |= is_read(use, number);
  }
  return NULL;
}

const Instruction *origin_user(const Body *body, Origin value) {
  const Irep *irep = body->irep;
  for (const Instruction *next = value + 1; next < irep->code.items + irep->code.count; next++) {
    RegisterUse use = flow_registers(irep, next);
    if (is_read(use, value->a)) return next;
    if (contains(use.writes, value->a)) break;
  }
  return NULL;
}

Bytes origin_name(Origin value) {
  switch (value ? value->op : BC_NOP) {
  case BC_STRING: return value->text.data ? value->text : bytes_of("");
  case BC_LOAD_SYMBOL:
  case BC_DEF:
  case BC_DEF_TARGET:
  case BC_DEF_SINGLETON: return symbol_bytes(value->name);
  default: return (Bytes){0};
  }
}

const Symbol *origin_constant(Origin value) {
  return value && (value->op == BC_GET_CONST || value->op == BC_GET_SCOPED) ? value->name : NULL;
}

bool origin_is_self(Origin value) {
  return value && value->op == BC_MOVE && value->b == 0;
}

bool origin_is_literal(Origin value) {
  Opcode op = value ? value->op : BC_NOP;
  return (op >= BC_LOAD_NIL && op <= BC_STRING) || (op >= BC_ARRAY && op <= BC_ARRAY_SPLAT) ||
         (op >= BC_INTERN && op <= BC_BLOCK);
}
