/* An object's way out, in words.
 *
 * The reason is the first step as the site's own method sees it: if a callee stores the object, the
 * reason is the call, and if a caller does, the return. */
#include "escape/verdicts.h"

#include "escape/causes.h"

const char *way_word(Way way) {
#define X(name, word, phrase) word,
  static const char *const WORDS[] = {WAYS_OUT(X)};
#undef X
  return WORDS[way];
}

const char *way_text(Arena *arena, Way way, const char *name) {
#define X(name, word, phrase) phrase,
  static const char *const PHRASES[] = {WAYS_OUT(X)};
#undef X
  if (way == WAY_IVAR && !name) name = "a field";
  if ((way == WAY_CAPTURED || way == WAY_UPVAR) && !name) name = "a variable";
  return name ? arena_printf(arena, "%s %s", PHRASES[way], name) : PHRASES[way];
}

Step step_at(const World *world, Location site, const char *text) {
  const Irep *root = site.irep;
  while (root->parent)
    root = root->parent;
  VEC_EACH (file, world->program->files)
    if ((*file)->irep == root) return (Step){(*file)->path, site_instruction(site)->line, text};
  return (Step){NULL, 0, text};
}

typedef struct Narration {
  Tracer *t;
  Verdict *verdict;
  const Reaches *reaches;
  const Irep *home;
  const char *subject;
  const Activation *place; /* of the latest event */
} Narration;

static void tell(Narration *n, Point at, Way way, const char *name, const char *remark) {
  Arena *arena = n->t->arena;
  const Irep *irep = at.activation->irep;
  const char *text = arena_printf(arena, "%s %s%s", n->subject, way_text(arena, way, name), remark);
  if (irep->is_core)
    text = arena_printf(arena, "%s (in %s)", text, world_irep_name(n->t->world, irep));
  VEC_PUSH(arena, n->verdict->steps, step_at(n->t->world, (Location){irep, at.index}, text));
  if (!n->verdict->way) n->verdict->way = way;
}

/* Calls */

static bool carries(const Narration *n, const Cell *cell) {
  SET_EACH(object, cell->set)
  if (map_get(&n->reaches->by_object, (*object)->id)) return true;
  return false;
}

/* How `callee` is given the object, if it is. */
static Way way_into(const Narration *n, const Activation *callee) {
  uint32_t block = parameters_block_register(&callee->irep->parameters);
  if (callee->closure && carries(n, &(Cell){callee->closure->alone})) return WAY_RECEIVER;
  if (!callee->closure && carries(n, &callee->parameters[0]))
    return callee->method && symbol_is(callee->method->name, "initialize") ? WAY_INITIALIZE_KEEPS
                                                                           : WAY_RECEIVER;
  for (uint32_t reg = 1; reg <= block; reg++)
    if (carries(n, &callee->parameters[reg])) return reg == block ? WAY_BLOCK : WAY_ARGUMENT;
  return WAY_NONE;
}

/* Tells the calls that take the object from the site's method to `callee`, if there are such. */
static bool tell_calls(Narration *n, Activation *callee, Map *visited) {
  if (home_of(callee->irep) == n->home) return true;
  Way way = way_into(n, callee);
  if (!way || map_get(visited, callee->id)) return false;
  map_put(n->t->scratch, visited, callee->id, callee);
  VEC_EACH (caller, callee->callers) {
    if (!tell_calls(n, caller->activation, visited)) continue;
    /* The calls within the core would only clutter the story. */
    if (!caller->activation->irep->is_core || !callee->irep->is_core)
      tell(n, *caller, way, world_irep_name(n->t->world, callee->irep), "");
    return true;
  }
  return false;
}

static void tell_return(Narration *n) {
  const MakingList *makings = map_get(&n->t->makings_by_site, site_key(n->verdict->site));
  Activation *frame = makings->items[0]->at.activation;
  tell(n, (Point){frame, frame->returned_at ? frame->returned_at : n->verdict->site.index},
       WAY_RETURNED, NULL, "");
}

/* Events */

static const char *remark_on(const Event *event) {
  if (event->way == WAY_RETURNED)
    return event->at.activation->is_open ? ", and not every caller is known"
                                         : ", and that is not inlined";
  switch (event->blindness) {
  case BLIND_NOT: break;
  case BLIND_HIDDEN: return ", which foreign code may define";
  case BLIND_UNSETTLED: return ", which has no single, unconditional definition";
  case BLIND_NATIVE: return ", a C method that may keep it";
  case BLIND_COMPUTED: return ", which runs code that is not known";
  case BLIND_MISSING: return ", which may fail and keep it in the NoMethodError";
  }
  return "";
}

static bool is_inside(const Irep *irep, const Irep *outer) {
  while (irep && irep != outer)
    irep = irep->parent;
  return irep != NULL;
}

/* The constant that a call's receiver comes from, if that is plain to see. */
static const Symbol *constant_before(Point at) {
  const Instruction *code = at.activation->irep->code.items;
  for (uint32_t i = at.index; i-- > 0;) {
    RegisterRange writes = flow_registers(at.activation->irep, &code[i]).writes;
    if (writes.count && writes.first == code[at.index].a)
      return code[i].op == BC_GET_CONST || code[i].op == BC_GET_SCOPED ? code[i].name : NULL;
  }
  return NULL;
}

static void find_cause(Narration *n, const Event *event) {
  World *world = n->t->world;
  const Symbol *constant = event->receiver ? NULL : constant_before(event->at);
  Step *cause = &n->verdict->cause;
  if (constant && !cause->text) *cause = cause_of_constant(world, constant);
  if (event->blindness == BLIND_HIDDEN && !cause->text)
    *cause = cause_of_lookup(world, event->name, event->receiver);
}

static void tell_event(Narration *n, const Event *event, const Object *holder) {
  Map visited = {0};
  bool is_within = !n->reaches || event->at.activation == n->place ||
                   tell_calls(n, event->at.activation, &visited);
  if (!is_within && !n->verdict->way) tell_return(n);
  n->place = event->at.activation;
  Way way = event->way;
  if (way == WAY_CAPTURED && is_inside(n->verdict->site.irep, holder->block)) way = WAY_UPVAR;
  tell(n, event->at, way, event->name ? event->name->text : NULL, remark_on(event));
  find_cause(n, event);
}

static void tell_holders(Narration *n, const Reach *reach) {
  if (!reach || !reach->inner) return;
  tell_holders(n, reach->inner);
  tell_event(n, reach->event, reach->holder);
  n->subject = arena_printf(n->t->arena, "that %s",
                            reach->holder->block ? "block" : reach->holder->class->path);
}

void route_explain(Tracer *t, Verdict *verdict, const Reaches *reaches, Route route) {
  Narration n = {t, verdict, reaches, home_of(verdict->site.irep), "it"};
  /* The story of a `new` that the program defines begins inside it. */
  if (reaches) n.place = reaches->nearest_first.items[0]->holder->birth.activation;
  tell_holders(&n, route.last);
  if (route.exit.way) {
    tell_event(&n, &route.exit, NULL);
    return;
  }
  Point birth = route.last->holder->birth;
  VEC_PUSH(t->arena, verdict->steps,
           step_at(t->world, (Location){birth.activation->irep, birth.index},
                   arena_printf(t->arena, "%s, which is made here, outlives the call", n.subject)));
}
