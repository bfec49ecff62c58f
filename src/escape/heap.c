/* The abstract heap: sets of objects, the cells that hold them, and leaks. */
#include "escape/tracer.h"

/* A larger set leaks its members, and becomes the unknown object. */
enum { MOST_MEMBERS = 96 };

static bool has_unknown(Set set) {
  return set.count && !set.items[0]->class;
}

bool set_has(Set set, const Object *object) {
  SET_EACH(member, set)
  if ((*member)->id >= object->id) return *member == object;
  return false;
}

bool set_is_leaked(Set set) {
  SET_EACH(member, set)
  if (!(*member)->is_leaked) return false;
  return true;
}

static bool covers(Set whole, Set part) {
  bool covers_leaked = has_unknown(whole);
  uint32_t at = 0;
  SET_EACH(member, part) {
    while (at < whole.count && whole.items[at]->id < (*member)->id)
      at++;
    bool is_in = at < whole.count && whole.items[at] == *member;
    if (!is_in && !(covers_leaked && (*member)->is_leaked)) return false;
  }
  return true;
}

Set set_union(Tracer *t, Set left, Set right) {
  if ((left.items == right.items && left.count == right.count) || covers(left, right)) return left;
  if (!left.count) return right;
  bool drops_leaked = has_unknown(left) || has_unknown(right);
  Object **items = NEW_ARRAY(t->scratch, Object *, left.count + right.count);
  uint32_t count = 0;
  for (uint32_t i = 0, k = 0; i < left.count || k < right.count;) {
    bool is_left = k == right.count || (i < left.count && left.items[i]->id < right.items[k]->id);
    Object *next = is_left ? left.items[i++] : right.items[k++];
    if (!count || (next != items[count - 1] && !(drops_leaked && next->is_leaked)))
      items[count++] = next;
  }
  if (count <= MOST_MEMBERS) return (Set){items, count};
  heap_leak(t, (Set){items, count}, event_here(t, WAY_UNTRACKED, NULL));
  return t->unknown;
}

bool is_first_time(Tracer *t, const void *owner, uint64_t key) {
  uint64_t pair = map_mix((uintptr_t)owner, key);
  if (map_get(&t->seen, pair)) return false;
  map_put(t->arena, &t->seen, pair, owner);
  return true;
}

Set cell_read(Tracer *t, Cell *cell) {
  Activation *reader = t->at.activation;
  bool is_latest = cell->readers.count && cell->readers.items[cell->readers.count - 1] == reader;
  if (!is_latest && is_first_time(t, &cell->readers, reader->id))
    VEC_PUSH(t->arena, cell->readers, reader);
  return cell->set;
}

void cell_add(Tracer *t, Cell *cell, Set added) {
  /* A union that leaks may itself add to the cell, so the test is made again. */
  while (!covers(cell->set, added)) {
    Set before = cell->set, grown = set_union(t, before, added);
    if (cell->set.items != before.items) continue;
    cell->set =
        (Set){arena_copy(t->arena, grown.items, grown.count * sizeof(Object *)), grown.count};
    VEC_EACH (reader, cell->readers)
      activation_enqueue(t, *reader);
  }
}

/* Objects */

typedef enum Origin { OF_CLASS, OF_FAMILY, OF_SYMBOL, OF_SITE, OF_CLOSURE } Origin;

static Object *intern(Tracer *t, Origin origin, uint64_t key, Object model) {
  key = map_mix(origin, key);
  Object *object = map_get(&t->objects_by_key, key);
  if (object) return object;
  object = arena_copy(t->arena, &model, sizeof model);
  object->id = t->objects.count;
  object->alone = (Set){arena_copy(t->arena, (void *)&object, sizeof(Object *)), 1};
  VEC_PUSH(t->arena, t->objects, object);
  map_put(t->arena, &t->objects_by_key, key, object);
  return object;
}

Set object_of_class(Tracer *t, Class *class) {
  Object model = {.class = class, .is_exact = true, .is_leaked = true};
  return intern(t, OF_CLASS, class->id, model)->alone;
}

Set object_of_family(Tracer *t, Class *class) {
  return intern(t, OF_FAMILY, (uintptr_t) class, (Object){.class = class, .is_leaked = true})
      ->alone;
}

Set object_of_symbol(Tracer *t, const Symbol *symbol) {
  Object model = {.class = t->world->symbol, .is_exact = true, .is_leaked = true, .symbol = symbol};
  return intern(t, OF_SYMBOL, symbol->id, model)->alone;
}

Object *object_made(Tracer *t, Class *class, uint32_t ordinal) {
  const Activation *maker = t->at.activation;
  uint64_t key = map_mix(map_mix(map_pair(maker->irep->id, t->at.index), maker->context),
                         map_pair(class->id, ordinal));
  return intern(t, OF_SITE, key, (Object){.class = class, .is_exact = true, .birth = t->at});
}

Object *object_closure(Tracer *t, const Irep *block, bool is_lambda) {
  return intern(t, OF_CLOSURE, map_pair(t->at.activation->id, block->id),
                (Object){.class = t->world->proc,
                         .is_exact = true,
                         .block = block,
                         .birth = t->at,
                         .is_lambda = is_lambda});
}

bool object_is(const Object *object, InstanceKind kind) {
  return object->is_exact && object->class->instances == kind;
}

static Set either(Tracer *t, Class *first, Class *second) {
  Set both = set_union(t, object_of_class(t, first), object_of_class(t, second));
  return (Set){arena_copy(t->arena, both.items, both.count * sizeof(Object *)), both.count};
}

void heap_init(Tracer *t) {
  const World *world = t->world;
  t->unknown = object_of_family(t, NULL);
  t->nil = object_of_class(t, world->nil);
  t->boolean = either(t, world->true_class, world->false_class);
  t->numbers = either(t, world->integer, world->float_class);
}

/* Loads and stores */

uint64_t position_key(uint32_t position) {
  return map_pair(0, position);
}

uint64_t name_key(const Symbol *name) {
  return map_pair(1, name->id);
}

Event event_here(const Tracer *t, Way way, const Symbol *name) {
  return (Event){.at = t->at, .way = way, .name = name};
}

Event event_stored_in(const Tracer *t, const Object *holder) {
  InstanceKind kind = holder->class ? holder->class->instances : INSTANCE_OTHER;
  return event_here(t,
                    kind == INSTANCE_ARRAY  ? WAY_ARRAY
                    : kind == INSTANCE_HASH ? WAY_HASH
                                            : WAY_IVAR,
                    NULL);
}

static Cell *field_of(Tracer *t, const Object *object, uint64_t key) {
  key = map_mix(object->id, key);
  Cell *cell = map_get(&t->fields, key);
  if (!cell) map_put(t->arena, &t->fields, key, cell = NEW(t->arena, Cell));
  return cell;
}

/* These have neither elements nor ivars. */
static bool holds_nothing(const World *world, const Object *object) {
  const Class *class = object->class;
  return object->is_exact &&
         (class == world->integer || class == world->float_class || class == world->symbol ||
          class == world->string || class == world->nil || class == world->true_class ||
          class == world->false_class);
}

Set heap_load(Tracer *t, Set holders, Part part) {
  Set loaded = EMPTY;
  SET_EACH(holder, holders) {
    if (holds_nothing(t->world, *holder)) continue;
    loaded = set_union(t, loaded,
                       (*holder)->is_leaked ? t->unknown : cell_read(t, &(*holder)->parts[part]));
  }
  return loaded;
}

Set heap_load_field(Tracer *t, Set holders, uint64_t key) {
  Set loaded = heap_load(t, holders, PART_LOOSE);
  SET_EACH(holder, holders)
  if (!(*holder)->is_leaked) loaded = set_union(t, loaded, cell_read(t, field_of(t, *holder, key)));
  return loaded;
}

Set heap_destructure(Tracer *t, Set values, uint32_t position) {
  Set taken = EMPTY;
  SET_EACH(value, values) {
    Set alone = (*value)->alone;
    if (!(*value)->is_exact || object_is(*value, INSTANCE_ARRAY))
      taken = set_union(t, set_union(t, taken, t->nil),
                        heap_load_field(t, alone, position_key(position)));
    else
      taken = set_union(t, taken, position ? t->nil : alone);
  }
  return taken;
}

void heap_hold(Tracer *t, Object *holder, Set values, Event event) {
  SET_EACH(value, values)
  if ((*value)->birth.activation && is_first_time(t, &(*value)->holds, holder->id))
    VEC_PUSH(t->arena, (*value)->holds, (Hold){holder, event});
}

static void store(Tracer *t, Object *holder, Cell *cell, Part part, Set values, Event event) {
  if (covers(cell->set, values)) return;
  heap_hold(t, holder, values, event);
  if (part == PART_VALUES) cell_add(t, &holder->parts[PART_VALUES], values);
  cell_add(t, cell, values);
  /* Growing a cell can leak its object. */
  if (holder->is_leaked) heap_leak(t, values, event);
}

void heap_store(Tracer *t, Set holders, Part part, Set values, Event event) {
  Part cell = part == PART_VALUES ? PART_LOOSE : part;
  SET_EACH(holder, holders) {
    if ((*holder)->is_leaked)
      heap_leak(t, values, event);
    else
      store(t, *holder, &(*holder)->parts[cell], part, values, event);
  }
}

void heap_store_field(Tracer *t, Set holders, uint64_t key, Set values, Event event) {
  SET_EACH(holder, holders) {
    if ((*holder)->is_leaked)
      heap_leak(t, values, event);
    else
      store(t, *holder, field_of(t, *holder, key), PART_VALUES, values, event);
  }
}

/* Leaks */

void heap_publish(Set values, Event event) {
  SET_EACH(value, values)
  if (!(*value)->is_leaked && !(*value)->exit.way) (*value)->exit = event;
}

static void leak_object(Tracer *t, Object *object) {
  if (object->is_leaked) return;
  object->is_leaked = true;
  for (Cell *part = object->parts; part < object->parts + PART_COUNT; part++) {
    Set contents = part->set;
    SET_EACH(content, contents)
    leak_object(t, *content);
    VEC_EACH (reader, part->readers)
      activation_enqueue(t, *reader);
  }
  if (object->block) open_closure(t, object);
  open_class(t, object->class);
}

void heap_leak(Tracer *t, Set values, Event event) {
  heap_publish(values, event);
  SET_EACH(value, values)
  leak_object(t, *value);
}
