/* One run of an activation: its registers along the control flow, and what its sites make. */
#include "escape/tracer.h"

#include <string.h>

typedef struct Walk {
  Tracer *t;
  const Irep *irep;
  const Outline *outline;
  Set **entries; /* by flow block: the registers at its start, or NULL if it is not reached */
  bool *is_pending;
} Walk;

static const Outline *current_outline(Tracer *t) {
  return outline_of(&t->analysis->outlines, t->at.activation->irep);
}

static Cell *captured_cell(Tracer *t, uint32_t reg) {
  Activation *activation = t->at.activation;
  return reg && reg < activation->irep->local_count && bits_has(current_outline(t)->captured, reg)
             ? &activation->variables[reg]
             : NULL;
}

Set register_read(Tracer *t, const Set *registers, uint32_t reg) {
  Cell *cell = captured_cell(t, reg);
  if (cell) return cell_read(t, cell);
  return reg < t->at.activation->irep->register_count ? registers[reg] : t->nil;
}

void register_write(Tracer *t, Set *registers, uint32_t reg, Set value) {
  Cell *cell = captured_cell(t, reg);
  if (cell)
    cell_add(t, cell, value);
  else if (reg < t->at.activation->irep->register_count)
    registers[reg] = value;
}

static void flow_to(Walk *walk, uint32_t index, const Set *registers) {
  Tracer *t = walk->t;
  uint32_t block = walk->outline->flow->block_of[index], count = walk->irep->register_count;
  Set *entry = walk->entries[block];
  if (!entry) {
    walk->entries[block] = arena_copy(t->scratch, registers, count * sizeof(Set));
    walk->is_pending[block] = true;
    return;
  }
  for (uint32_t reg = 0; reg < count; reg++) {
    Set joined = set_union(t, entry[reg], registers[reg]);
    walk->is_pending[block] |= joined.items != entry[reg].items;
    entry[reg] = joined;
  }
}

/* Sites */

static bool shares_object(Set made, Set other) {
  SET_EACH(object, made)
  if (!(*object)->is_leaked && set_has(other, *object)) return true;
  return false;
}

/* Whether a block goes on to read what it left in an outer variable when it last ran. */
static bool reads_earlier_object(Walk *walk, Set made) {
  Tracer *t = walk->t;
  Map written = {0};
  for (uint32_t i = t->at.index + 1; i < walk->irep->code.count; i++) {
    const Instruction *access = &walk->irep->code.items[i];
    uint64_t variable = map_pair(access->b, access->c);
    if (access->op == BC_SET_UPVAR) map_put(t->scratch, &written, variable, access);
    if (access->op != BC_GET_UPVAR || map_get(&written, variable)) continue;
    Activation *owner = activation_outer(t->at.activation, access->c + 1U);
    if (owner && access->b < owner->irep->local_count &&
        shares_object(made, cell_read(t, &owner->variables[access->b])))
      return true;
  }
  return false;
}

/* Whether a variable holds an object from this site that will be used after it has made another. */
static bool overlaps(Walk *walk, const Set *registers, uint32_t target, Set made) {
  const Bits *live = walk->outline->live[walk->t->at.index + 1];
  for (uint32_t reg = 1; walk->outline->has_loop && reg < walk->irep->local_count; reg++)
    if (reg != target && bits_has(live, reg) && shares_object(made, registers[reg])) return true;
  return reads_earlier_object(walk, made);
}

static Making *making_here(Tracer *t) {
  uint64_t key = map_pair(t->at.activation->id, t->at.index);
  Making *making = map_get(&t->makings, key);
  if (making) return making;
  making = NEW(t->arena, Making);
  making->at = t->at;
  map_put(t->arena, &t->makings, key, making);
  key = site_key((Location){t->at.activation->irep, t->at.index});
  MakingList *list = map_get(&t->makings_by_site, key);
  if (!list) map_put(t->arena, &t->makings_by_site, key, list = NEW(t->arena, MakingList));
  VEC_PUSH(t->arena, *list, making);
  return making;
}

static void note_making(Walk *walk, const Set *registers, const Instruction *site, Set made) {
  Tracer *t = walk->t;
  Making *making = making_here(t);
  cell_add(t, &making->made, made);
  SET_EACH(object, made) {
    if ((*object)->birth.activation) continue;
    bool is_telling = t->blind_call.receiver || t->blind_call.blindness == BLIND_HIDDEN;
    making->failure = is_telling ? t->blind_call : (Event){t->at, 0, site->name, BLIND_COMPUTED};
    making->failure.way = WAY_INITIALIZE_UNKNOWN;
  }
  if (!making->failure.way && overlaps(walk, registers, site->a, made))
    making->failure = event_here(t, WAY_LOOP, NULL);
}

/* Control */

typedef enum Outcome { TAKEN = 1, NOT_TAKEN = 2 } Outcome;

/* Only in the core is a branch decided, as `return to_enum unless block` must be. A verdict on the
 * user's code should not turn on the arguments that it happens to get. */
static unsigned outcomes_of(Walk *walk, const Instruction *jump, Set tested) {
  const World *world = walk->t->world;
  if (!walk->irep->is_core) return TAKEN | NOT_TAKEN;
  unsigned outcomes = 0;
  SET_EACH(object, tested) {
    const Class *class = (*object)->class;
    bool is_false = class == world->nil || (class == world->false_class && jump->op != BC_JUMP_NIL);
    outcomes |= !(*object)->is_exact                   ? TAKEN | NOT_TAKEN
                : is_false != (jump->op == BC_JUMP_IF) ? TAKEN
                                                       : NOT_TAKEN;
  }
  return outcomes;
}

static void leave_block(Walk *walk, const Set *registers, uint32_t index) {
  const Irep *irep = walk->irep;
  const Instruction *last = &irep->code.items[index];
  unsigned outcomes = flow_falls_through(last) ? NOT_TAKEN : 0;
  if (flow_is_jump(last))
    outcomes =
        outcomes ? outcomes_of(walk, last, register_read(walk->t, registers, last->a)) : TAKEN;
  if (outcomes & TAKEN) flow_to(walk, last->target, registers);
  uint32_t entries = last->op == BC_ENTER ? irep->parameters.optional + 1U : 1U;
  for (uint32_t i = 1; outcomes & NOT_TAKEN && i <= entries && index + i < irep->code.count; i++)
    flow_to(walk, index + i, registers);
}

/* An ensure clause ends by resuming the jump that it interrupted. */
static void resume_jumps(Walk *walk, const Set *registers) {
  VEC_EACH (jump, walk->irep->code)
    if (jump->op == BC_JUMP_UNWIND) flow_to(walk, jump->target, registers);
}

static void walk_block(Walk *walk, const FlowBlock *block, Set *registers) {
  Tracer *t = walk->t;
  const Irep *irep = walk->irep;
  const Handler *handler = flow_handler_at(irep, block->begin, false);
  const Handler *ensure = flow_handler_at(irep, block->begin, true);
  for (uint32_t index = block->begin; index < block->end; index++) {
    const Instruction *instruction = &irep->code.items[index];
    t->at.index = index;
    t->blind_call = (Event){0};
    if (handler) flow_to(walk, handler->target, registers);
    if (ensure) flow_to(walk, ensure->target, registers);
    if (instruction->op == BC_RAISE_IF && walk->outline->unwinds) resume_jumps(walk, registers);
    Set result = apply_instruction(t, registers, instruction);
    if (!irep->is_core && site_kind((Location){irep, index}))
      note_making(walk, registers, instruction, result);
  }
  leave_block(walk, registers, block->end - 1);
}

static void receive_parameters(Tracer *t, Set *registers) {
  Activation *activation = t->at.activation;
  const Irep *irep = activation->irep;
  uint32_t last = irep->has_enter ? parameters_block_register(&irep->parameters) : 0;
  for (uint32_t reg = 0; reg < irep->register_count; reg++) {
    Set value = reg <= last ? cell_read(t, &activation->parameters[reg]) : t->nil;
    register_write(t, registers, reg, value);
  }
}

void walk_activation(Tracer *t) {
  const Irep *irep = t->at.activation->irep;
  const Outline *outline = current_outline(t);
  const Flow *flow = outline->flow;
  Walk walk = {t, irep, outline, NEW_ARRAY(t->scratch, Set *, flow->blocks.count),
               NEW_ARRAY(t->scratch, bool, flow->blocks.count)};
  Set *registers = NEW_ARRAY(t->scratch, Set, irep->register_count);
  receive_parameters(t, registers);
  flow_to(&walk, 0, registers);
  for (bool changed = true; changed;) {
    changed = false;
    VEC_EACH (block, flow->order) {
      if (!walk.is_pending[*block]) continue;
      walk.is_pending[*block] = false;
      changed = true;
      memcpy(registers, walk.entries[*block], irep->register_count * sizeof(Set));
      walk_block(&walk, &flow->blocks.items[*block], registers);
    }
  }
}
