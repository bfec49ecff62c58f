#include "world/relevance.h"

#include "world/tables.h"

typedef VEC(const Irep *) IrepList;

typedef struct Relevance {
  Arena *arena;
  const World *world;
  Bits *relevant;
  IrepList pending;  /* relevant, with the news not yet passed on */
  IrepList *callers; /* by the id of a name */
} Relevance;

static void mark(Relevance *relevance, const Irep *irep) {
  if (bits_has(relevance->relevant, irep->id)) return;
  bits_add(relevance->relevant, irep->id);
  VEC_PUSH(relevance->arena, relevance->pending, irep);
}

static bool defines(const World *world, const Instruction *instruction) {
  switch (instruction->op) {
  case BC_SET_CONST:
  case BC_SET_SCOPED:
  case BC_CLASS:
  case BC_MODULE:
  case BC_EXEC:
  case BC_DEF:
  case BC_DEF_TARGET:
  case BC_DEF_SINGLETON:
  case BC_ALIAS:
  case BC_UNDEF: return true;
  case BC_SEND:
  case BC_LOAD_SYMBOL: return verb_defines(verb_of(&world->tables->vocabulary, instruction->name));
  default: return false;
  }
}

static void scan_tree(Relevance *relevance, const Irep *irep) {
  VEC_EACH (instruction, irep->code) {
    if (defines(relevance->world, instruction)) mark(relevance, irep);
    if (instruction->op == BC_SEND)
      VEC_PUSH(relevance->arena, relevance->callers[instruction->name->id], irep);
  }
  VEC_EACH (child, irep->children)
    scan_tree(relevance, *child);
}

static void pass_on(Relevance *relevance, const Irep *irep) {
  if (irep->parent) mark(relevance, irep->parent);
  const Symbol *name = site_of(relevance->world, irep)->method_name;
  if (!name) return;
  VEC_EACH (caller, relevance->callers[name->id])
    mark(relevance, *caller);
  relevance->callers[name->id].count = 0;
}

const Bits *relevant_ireps(Arena *arena, const World *world) {
  Relevance relevance = {.arena = arena,
                         .world = world,
                         .relevant = bits_new(arena, world->ireps.count),
                         .callers = NEW_ARRAY(arena, IrepList, world->symbols->by_id.count)};
  VEC_EACH (file, world->program->files)
    if (!(*file)->is_foreign) scan_tree(&relevance, (*file)->irep);
  while (relevance.pending.count)
    pass_on(&relevance, relevance.pending.items[--relevance.pending.count]);
  return relevance.relevant;
}
