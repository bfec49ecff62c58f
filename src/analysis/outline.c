#include "analysis/outline.h"

#include "../runtime/frame_readers.h"

#include <string.h>

enum { MOST_INSTRUCTIONS = 20000 };

/* What a call by this name needs from the frame that makes it. */
typedef enum Role { ROLE_NONE, ROLE_READER, ROLE_EVAL, ROLE_DEFINER, ROLE_SEND, ROLE_BLOCK } Role;

const char *refusal_word(Refusal refusal) {
#define X(name, word, explanation) word,
  static const char *const WORDS[] = {REFUSALS(X)};
#undef X
  return WORDS[refusal];
}

const char *refusal_explanation(Refusal refusal) {
#define X(name, word, explanation) explanation,
  static const char *const EXPLANATIONS[] = {REFUSALS(X)};
#undef X
  return EXPLANATIONS[refusal];
}

static Role role_of(const Outlines *outlines, const Symbol *name) {
  return name->id < outlines->role_count ? outlines->roles[name->id] : ROLE_NONE;
}

static void give_roles(Outlines *outlines) {
  static const struct {
    const char *name;
    Role role;
  } ROLES[] = {
#define READER(name) {name, ROLE_READER},
#define EVAL(name) {name, ROLE_EVAL},
      FRAME_READERS(READER, EVAL)
#undef READER
#undef EVAL
          {"include", ROLE_DEFINER},
      {"extend", ROLE_DEFINER},
      {"prepend", ROLE_DEFINER},
      {"require_relative", ROLE_READER},
      {"alias_method", ROLE_DEFINER},
      {"send", ROLE_SEND},
      {"__send__", ROLE_SEND},
      {"block_given?", ROLE_BLOCK},
      {"iterator?", ROLE_BLOCK},
  };
  Symbols *symbols = outlines->world->symbols;
  outlines->role_count = symbols->by_id.count + (uint32_t)COUNT_OF(ROLES);
  outlines->roles = NEW_ARRAY(outlines->arena, uint8_t, outlines->role_count);
  for (size_t i = 0; i < COUNT_OF(ROLES); i++)
    outlines->roles[symbol_of(symbols, ROLES[i].name)->id] = (uint8_t)ROLES[i].role;
}

/* `node.eval(env)` is the program's own method, if it has one of that name. */
static bool names_own_method(const Outlines *outlines, const Symbol *name) {
  MethodList methods = world_methods_named(outlines->world, name);
  VEC_EACH (method, methods)
    if (!(*method)->boot) return true;
  return false;
}

static void notice_reflection(Outlines *outlines, const Instruction *instruction) {
  if (instruction->op == BC_ALIAS && role_of(outlines, instruction->old_name) != ROLE_NONE &&
      role_of(outlines, instruction->old_name) != ROLE_SEND)
    outlines->roles[instruction->name->id] = ROLE_READER;
  if ((instruction->op == BC_SEND || instruction->op == BC_LOAD_SYMBOL) &&
      symbol_is(instruction->name, "binding") &&
      (instruction->op == BC_LOAD_SYMBOL || !instruction->call.to_self))
    outlines->exposes_locals = true;
}

void outlines_init(Outlines *outlines, Arena *arena, World *world) {
  *outlines = (Outlines){.arena = arena, .world = world};
  outlines->by_irep = NEW_ARRAY(arena, Outline *, world->ireps.count);
  give_roles(outlines);
  const Symbol *eval = symbol_of(world->symbols, "eval");
  outlines->names_eval = world_mentions(world, eval) && !names_own_method(outlines, eval);
  VEC_EACH (irep, world->ireps) {
    if (!*irep || (*irep)->is_core) continue;
    VEC_EACH (instruction, (*irep)->code)
      notice_reflection(outlines, instruction);
  }
}

const Irep *irep_home(const Irep *irep, uint32_t *levels) {
  for (*levels = 0; irep->kind == IREP_BLOCK && irep->parent; ++*levels)
    irep = irep->parent;
  return irep;
}

static bool is_body(const Irep *irep) {
  return irep->kind == IREP_FILE || irep->kind == IREP_CLASS_BODY;
}

static Refusal refusal_of_send(const Outlines *outlines, const Irep *irep,
                               const Instruction *send) {
  switch (role_of(outlines, send->name)) {
  case ROLE_READER:
    return send->call.to_self && !names_own_method(outlines, send->name) ? REFUSAL_INSPECTS_FRAME
                                                                         : REFUSAL_NONE;
  case ROLE_EVAL: return send->call.arguments ? REFUSAL_INSPECTS_FRAME : REFUSAL_NONE;
  case ROLE_DEFINER: return is_body(irep) ? REFUSAL_DEFINES : REFUSAL_NONE;
  default: return REFUSAL_NONE;
  }
}

bool outline_reads_frame(const Outlines *outlines, const Symbol *name, uint32_t arguments) {
  Role role = role_of(outlines, name);
  return role == ROLE_READER || role == ROLE_BLOCK || (role == ROLE_EVAL && arguments);
}

Refusal outline_refusal_at(const Outlines *outlines, const Irep *irep, uint32_t index) {
  const Instruction *instruction = &irep->code.items[index];
  // clang-format off
  switch (instruction->op) {
  case BC_SET_CONST: case BC_SET_SCOPED: case BC_METHOD: case BC_TARGET_CLASS: case BC_SINGLETON:
  case BC_CLASS: case BC_MODULE: case BC_EXEC: case BC_DEF: case BC_DEF_TARGET:
  case BC_DEF_SINGLETON: case BC_ALIAS: case BC_UNDEF: case BC_GET_SPECIAL: case BC_SET_SPECIAL:
    return REFUSAL_DEFINES;
  case BC_CALL_SELF: return REFUSAL_INSPECTS_FRAME;
  case BC_LOAD_BIGINT: return REFUSAL_BIG_INTEGER;
  case BC_SEND: return refusal_of_send(outlines, irep, instruction);
  default: return REFUSAL_NONE;
  }
  // clang-format on
}

/* Variables */

static void use_variable(Outlines *outlines, Outline *outline, Upvar variable) {
  if (variable.level == 0) {
    if (variable.reg >= outline->irep->local_count) return;
    bits_add(outline->captured, variable.reg);
    if (variable.is_written) bits_add(outline->written, variable.reg);
    return;
  }
  VEC_EACH (known, outline->upvars) {
    if (known->level != variable.level || known->reg != variable.reg) continue;
    known->is_written |= variable.is_written;
    return;
  }
  VEC_PUSH(outlines->arena, outline->upvars, variable);
}

static void use_registers(Outlines *outlines, Outline *outline, uint32_t level, uint32_t first,
                          uint32_t last, bool is_written) {
  for (uint32_t reg = first; reg <= last; reg++)
    use_variable(outlines, outline, (Upvar){(uint16_t)level, (uint16_t)reg, is_written});
}

static void use_every_variable(Outlines *outlines, Outline *outline) {
  const Irep *irep = outline->irep;
  for (uint32_t level = 1; irep->kind == IREP_BLOCK && irep->parent; level++) {
    irep = irep->parent;
    use_registers(outlines, outline, level, 1, irep->local_count - 1U, true);
  }
}

/* Whether the instruction may turn out to be an eval, which can use any variable in sight. */
static bool may_evaluate(const Outlines *outlines, const Instruction *instruction) {
  if (instruction->op != BC_SEND && instruction->op != BC_LOAD_SYMBOL) return false;
  Role role = role_of(outlines, instruction->name);
  if (role == ROLE_SEND) return outlines->names_eval;
  if (role == ROLE_EVAL) return instruction->op != BC_SEND || instruction->call.arguments;
  return role == ROLE_READER &&
         (symbol_is(instruction->name, "eval") || symbol_is(instruction->name, "binding")) &&
         !names_own_method(outlines, instruction->name);
}

static void use_block_of_home(Outlines *outlines, Outline *outline) {
  uint32_t levels;
  const Irep *home = irep_home(outline->irep, &levels);
  uint32_t reg = parameters_block_register(&home->parameters);
  if (levels && home->kind == IREP_METHOD)
    use_registers(outlines, outline, levels, reg, reg, false);
}

static void absorb_closure(Outlines *outlines, Outline *outline, const Instruction *instruction) {
  const Outline *child = outline_of(outlines, instruction->child);
  outline->makes_closures = true;
  outline->returns_outward |= child->returns_outward && !instruction->b;
  VEC_EACH (upvar, child->upvars)
    use_variable(outlines, outline, (Upvar){upvar->level - 1, upvar->reg, upvar->is_written});
}

static void find_variables(Outlines *outlines, Outline *outline, const Instruction *instruction) {
  FrameShape frame = instruction->frame;
  switch (instruction->op) {
  case BC_GET_UPVAR:
  case BC_SET_UPVAR:
    use_registers(outlines, outline, instruction->c + 1U, instruction->b, instruction->b,
                  instruction->op == BC_SET_UPVAR);
    break;
  case BC_GET_BLOCK:
  case BC_SUPER_ARGS:
    if (frame.level)
      use_registers(outlines, outline, frame.level,
                    instruction->op == BC_GET_BLOCK ? frame_block_register(frame) : 1,
                    frame_block_register(frame), false);
    break;
  case BC_SEND:
  case BC_LOAD_SYMBOL:
    if (role_of(outlines, instruction->name) == ROLE_BLOCK) use_block_of_home(outlines, outline);
    break;
  case BC_BLOCK: absorb_closure(outlines, outline, instruction); break;
  default: break;
  }
  if (!outline->irep->is_core && may_evaluate(outlines, instruction))
    use_every_variable(outlines, outline);
}

/* Liveness */

static void add_range(Bits *live, RegisterRange range, uint32_t size) {
  for (uint32_t reg = range.first; reg < range.first + range.count && reg < size; reg++)
    bits_add(live, reg);
}

static void step_backwards(const Outlines *outlines, const Irep *irep, uint32_t index, Bits *live) {
  const Instruction *instruction = &irep->code.items[index];
  RegisterUse use = flow_registers(irep, instruction);
  /* Control comes back to ENTER only by redo, which passes the parameters again. */
  if (instruction->op == BC_ENTER) use.reads[0] = use.writes;
  for (uint32_t i = 0; i < use.writes.count && use.writes.first + i < irep->register_count; i++)
    bits_remove(live, use.writes.first + i);
  add_range(live, use.reads[0], irep->register_count);
  add_range(live, use.reads[1], irep->register_count);
  bits_add(live, 0);
  /* The interpreter may have to take over here for a call that reads the frame. */
  Role role = instruction->op == BC_SEND ? role_of(outlines, instruction->name) : ROLE_NONE;
  if (role == ROLE_BLOCK)
    add_range(live, (RegisterRange){parameters_block_register(&irep->parameters), 1},
              irep->local_count);
  else if (role != ROLE_NONE && role != ROLE_DEFINER && !irep->is_core)
    add_range(live, (RegisterRange){0, irep->local_count}, irep->register_count);
}

static bool update_liveness(const Outlines *outlines, Outline *outline, const FlowBlock *block,
                            Bits *live) {
  const Irep *irep = outline->irep;
  uint32_t size = irep->register_count;
  const Handler *handler = flow_handler_at(irep, block->begin, false);
  const Handler *ensure = flow_handler_at(irep, block->begin, true);
  memset(live, 0, bits_words(size) * sizeof *live);
  VEC_EACH (successor, block->successors)
    bits_add_all(live, outline->live[outline->flow->blocks.items[*successor].begin], size);
  bool changed = false;
  for (uint32_t index = block->end; index-- > block->begin;) {
    step_backwards(outlines, irep, index, live);
    if (handler) bits_add_all(live, outline->live[handler->target], size);
    if (ensure) bits_add_all(live, outline->live[ensure->target], size);
    changed |= bits_add_all(outline->live[index], live, size);
  }
  return changed;
}

static void find_liveness(const Outlines *outlines, Outline *outline) {
  const Irep *irep = outline->irep;
  const Flow *flow = outline->flow;
  outline->live = NEW_ARRAY(outlines->arena, Bits *, irep->code.count + 1);
  for (uint32_t i = 0; i <= irep->code.count; i++)
    outline->live[i] = bits_new(outlines->arena, irep->register_count);
  Bits *scratch = bits_new(outlines->arena, irep->register_count);
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t i = flow->order.count; i-- > 0;)
      changed |=
          update_liveness(outlines, outline, &flow->blocks.items[flow->order.items[i]], scratch);
  }
}

/* Control */

static void find_exits(Outline *outline, uint32_t index) {
  const Instruction *instruction = &outline->irep->code.items[index];
  Opcode op = instruction->op;
  outline->exits |= op == BC_BREAK;
  outline->sends |= op == BC_SEND || op == BC_SUPER;
  outline->returns_outward |= op == BC_RETURN_METHOD;
  for (uint32_t i = instruction->target; flow_is_jump(instruction) && i <= index; i++) {
    outline->has_loop = true;
    bits_add(outline->in_loop, i);
  }
  if (op == BC_JUMP_UNWIND || (op >= BC_RETURN && op <= BC_BREAK))
    outline->unwinds |= flow_handler_at(outline->irep, index, true) != NULL;
}

static uint32_t find_body(const Irep *irep) {
  uint32_t optional = irep->parameters.optional;
  if (!optional || 1 + optional >= irep->code.count) return irep->has_enter;
  const Instruction *last_entry = &irep->code.items[1 + optional];
  return last_entry->op == BC_JUMP ? last_entry->target : 1 + optional;
}

const Outline *outline_of(Outlines *outlines, const Irep *irep) {
  if (outlines->by_irep[irep->id]) return outlines->by_irep[irep->id];
  Outline *outline = outlines->by_irep[irep->id] = NEW(outlines->arena, Outline);
  *outline = (Outline){.irep = irep,
                       .flow = flow_build(outlines->arena, irep),
                       .captured = bits_new(outlines->arena, irep->register_count),
                       .written = bits_new(outlines->arena, irep->register_count),
                       .in_loop = bits_new(outlines->arena, irep->code.count + 1),
                       .body = find_body(irep)};
  for (uint32_t index = 0; index < irep->code.count; index++) {
    find_variables(outlines, outline, &irep->code.items[index]);
    find_exits(outline, index);
    if (!outline->refusal && !is_body(irep))
      outline->refusal = outline_refusal_at(outlines, irep, index);
  }
  if (outlines->exposes_locals && !irep->is_core) use_every_variable(outlines, outline);
  if (irep->kind != IREP_BLOCK) outline->returns_outward = false;
  outline->exits |= outline->returns_outward;
  if (!is_body(irep) && irep->code.count > MOST_INSTRUCTIONS) outline->refusal = REFUSAL_TOO_LARGE;
  find_liveness(outlines, outline);
  return outline;
}

bool outline_starts_segment(Outlines *outlines, const Irep *irep, uint32_t index) {
  if (!is_body(irep) || (index > 0 && !outline_refusal_at(outlines, irep, index - 1))) return false;
  /* The interpreter would run such a handler again for what the segment raises. */
  VEC_EACH (handler, irep->handlers)
    if (handler->begin < index && index < handler->end) return false;
  for (uint32_t i = index; i < irep->code.count && !outline_refusal_at(outlines, irep, i); i++) {
    const Instruction *instruction = &irep->code.items[i];
    if (flow_is_jump(instruction) && instruction->target <= i && instruction->target >= index)
      return true;
    if (instruction->op == BC_BLOCK && !instruction->b && instruction[1].op == BC_SEND &&
        !outline_refusal_at(outlines, irep, i + 1) &&
        !outline_of(outlines, instruction->child)->refusal)
      return true;
  }
  return false;
}

Bits *outline_captured_before(Outlines *outlines, Arena *arena, const Irep *irep, uint32_t index) {
  Bits *captured = bits_new(arena, irep->register_count);
  uint32_t end = index;
  for (uint32_t i = index; i < irep->code.count; i++)
    if (flow_is_jump(&irep->code.items[i]) && irep->code.items[i].target < index) end = i;
  for (uint32_t i = 0; i < end; i++) {
    const Instruction *instruction = &irep->code.items[i];
    if (instruction->op != BC_BLOCK) continue;
    const Outline *child = outline_of(outlines, instruction->child);
    VEC_EACH (upvar, child->upvars)
      if (upvar->level == 1 && upvar->reg < irep->local_count) bits_add(captured, upvar->reg);
  }
  return captured;
}
