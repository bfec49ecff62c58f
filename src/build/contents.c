/* What Arrays, Hashes, Ranges and Procs hold, by the place that makes them; and the small language
 * of types in which the table of core methods speaks of that. */
#include "build/builder.h"

#include <string.h>

/* An Array literal up to this long keeps its elements' types apart. */
enum { MOST_POSITIONS = 8 };

const Type *site_type(Builder *b, Class *class, uint32_t ordinal) {
  if (b->unit->is_idle) return type_of_class(b->types, class);
  const Frame *frame = b->frame;
  uint64_t site = map_mix(map_pair(frame->irep->id, frame->index), frame->context + ordinal);
  return type_of_site(b->types, class, site);
}

const Type *closure_type(Builder *b, const Irep *block, uint64_t context, bool is_lambda) {
  const Type *type =
      type_of_site(b->types, b->world->proc, map_mix(map_pair(block->id, is_lambda), context));
  type->atoms[0]->block = block;
  type->atoms[0]->context = context;
  type->atoms[0]->is_lambda = is_lambda;
  return type;
}

static Fact *part_of(Atom *atom, Part part) {
  Fact *parts[] = {&atom->elements, &atom->keys, &atom->defaults, &atom->misses};
  return parts[part];
}

static bool is_container(const Class *class) {
  return class->instances == INSTANCE_ARRAY || class->instances == INSTANCE_HASH ||
         class->instances == INSTANCE_RANGE || class->instances == INSTANCE_STRUCT;
}

static const Type *atom_contents(Builder *b, Atom *atom, Part part) {
  if (!atom->is_site) return is_container(atom->class) ? b->types->any : b->types->none;
  const Type *type = consult(b, part_of(atom, part));
  if (part == PART_ELEMENTS) type = type_union(b->types, type, consult(b, &atom->positioned));
  return type;
}

const Type *contents_of(Builder *b, const Type *type, Part part) {
  const Type *contents = type->is_open ? b->types->any : b->types->none;
  for (uint32_t i = 0; i < type->count; i++)
    contents = type_union(b->types, contents, atom_contents(b, type->atoms[i], part));
  return contents;
}

static const Type *atom_element_at(Builder *b, Atom *atom, int64_t index) {
  const Type *all = atom_contents(b, atom, PART_ELEMENTS);
  if (!atom->positions || index < 0 || index >= atom->position_count)
    return type_union(b->types, all, b->types->nil);
  return type_union(b->types, consult(b, &atom->positions[index]), consult(b, &atom->elements));
}

const Type *element_at(Builder *b, const Type *type, int64_t index) {
  const Type *element = type->is_open ? b->types->any : b->types->none;
  for (uint32_t i = 0; i < type->count; i++)
    if (type->atoms[i]->class->instances == INSTANCE_ARRAY)
      element = type_union(b->types, element, atom_element_at(b, type->atoms[i], index));
  return element;
}

void teach_contents(Builder *b, const Type *type, Part part, const Type *gained) {
  for (uint32_t i = 0; i < type->count; i++)
    if (type->atoms[i]->is_site) teach(b, part_of(type->atoms[i], part), gained);
}

int expected_length(Builder *b, const Type *type) {
  for (uint32_t i = 0; i < type->count; i++) {
    Atom *atom = type->atoms[i];
    consult(b, &atom->positioned);
    if (!type_is_empty(consult(b, &atom->elements)) || !atom->is_site || atom->varies_in_length ||
        atom->position_count != type->atoms[0]->position_count)
      return -1;
  }
  return (int)type->atoms[0]->position_count;
}

static Fact *entry_fact(Builder *b, const Atom *atom, const Value *key) {
  return analysis_fact(b->analysis, FACT_ENTRY, atom->id, key->symbol->id, 0);
}

const Type *entry_at(Builder *b, const Type *type, const Value *key) {
  if (!is_constant(key, CONST_SYMBOL)) return contents_of(b, type, PART_ELEMENTS);
  const Type *entry = type->is_open ? b->types->any : b->types->none;
  for (uint32_t i = 0; i < type->count; i++) {
    Atom *atom = type->atoms[i];
    if (atom->class->instances != INSTANCE_HASH) continue;
    entry =
        type_union(b->types, entry, atom->is_site ? consult(b, &atom->elements) : b->types->any);
    entry = type_union(b->types, entry, consult(b, entry_fact(b, atom, key)));
  }
  return entry;
}

void teach_entry(Builder *b, const Type *type, const Value *key, const Type *value) {
  teach_contents(b, type, PART_KEYS, key->type);
  if (!is_constant(key, CONST_SYMBOL)) {
    teach_contents(b, type, PART_ELEMENTS, value);
    return;
  }
  for (uint32_t i = 0; i < type->count; i++) {
    if (!type->atoms[i]->is_site) continue;
    teach(b, entry_fact(b, type->atoms[i], key), value);
    teach(b, &type->atoms[i]->positioned, value);
  }
}

static void teach_atom_positions(Builder *b, Atom *atom, Value *const *elements, uint32_t count) {
  if (atom->was_made && count != atom->position_count && !atom->varies_in_length) {
    atom->varies_in_length = true;
    fact_touch(b->analysis, &atom->positioned);
  }
  atom->was_made = true;
  if (!atom->positions && count && count <= MOST_POSITIONS) {
    atom->positions = NEW_ARRAY(b->analysis->arena, Fact, count);
    atom->position_count = count;
  }
  for (uint32_t i = 0; i < count; i++) {
    bool has_position = i < atom->position_count;
    teach(b, has_position ? &atom->positions[i] : &atom->elements, elements[i]->type);
    if (has_position) teach(b, &atom->positioned, elements[i]->type);
  }
  for (uint32_t i = count; i < atom->position_count; i++)
    teach(b, &atom->positions[i], b->types->nil);
}

void teach_positions(Builder *b, const Type *type, Value *const *elements, uint32_t count) {
  for (uint32_t i = 0; i < type->count; i++)
    if (type->atoms[i]->is_site) teach_atom_positions(b, type->atoms[i], elements, count);
}

/* The language */

typedef struct Evaluation {
  Builder *b;
  const Call *call;
  const Type *block;
  const char *start, *at;
} Evaluation;

static const Type *evaluate_union(Evaluation *e);

static const Type *argument_type(const Evaluation *e, uint32_t position) {
  const Call *call = e->call;
  if (position && call->has_splat)
    return contents_of(e->b, call->operands.items[1]->type, PART_ELEMENTS);
  return position < call->operands.count ? call->operands.items[position]->type : e->b->types->none;
}

static const Type *any_argument(const Evaluation *e) {
  const Type *type = e->b->types->none;
  for (uint32_t i = 1; i < e->call->operands.count; i++)
    type = type_union(e->b->types, type, argument_type(e, i));
  return type;
}

static const Type *evaluate_container(Evaluation *e, bool is_hash) {
  Builder *b = e->b;
  const Type *made =
      site_type(b, is_hash ? b->world->hash : b->world->array, (uint32_t)(e->at - e->start));
  if (is_hash) {
    teach_contents(b, made, PART_KEYS, evaluate_union(e));
    teach_contents(b, made, PART_DEFAULTS, b->types->nil);
    e->at++;
  }
  teach_contents(b, made, PART_ELEMENTS, evaluate_union(e));
  e->at++;
  return made;
}

static const Type *evaluate_class(Evaluation *e) {
  size_t length = strcspn(e->at, ">");
  Class *class =
      world_core_class(e->b->world, arena_printf(e->b->arena, "%.*s", (int)length, e->at));
  e->at += length + 1;
  return class ? type_of_class(e->b->types, class) : e->b->types->any;
}

static const Type *evaluate_term(Evaluation *e) {
  Types *types = e->b->types;
  char letter = *e->at++;
  switch (letter) {
  case 'i': return types->integer;
  case 'f': return types->real;
  case 's': return types->string;
  case 'y': return types->symbol;
  case 'b': return types->boolean;
  case '0': return types->nil;
  case '!': return types->none;
  case 'S': return argument_type(e, 0);
  case 'A':
  case 'B':
  case 'C': return argument_type(e, (uint32_t)(letter - 'A') + 1);
  case '*': return any_argument(e);
  case 'R': return e->block;
  case 'e': return contents_of(e->b, evaluate_term(e), PART_ELEMENTS);
  case 'k': return contents_of(e->b, evaluate_term(e), PART_KEYS);
  case 'm': return contents_of(e->b, evaluate_term(e), PART_MISSES);
  case 'd': return contents_of(e->b, evaluate_term(e), PART_DEFAULTS);
  case '[':
  case '{': return evaluate_container(e, letter == '{');
  case '<': return evaluate_class(e);
  default: return types->any;
  }
}

static const Type *evaluate_union(Evaluation *e) {
  const Type *type = evaluate_term(e);
  while (*e->at == '|') {
    e->at++;
    type = type_union(e->b->types, type, evaluate_term(e));
  }
  return type;
}

const Type *evaluate_type(Builder *b, const Call *call, const char **text, const Type *block) {
  Evaluation e = {b, call, block, *text, *text};
  const Type *type = evaluate_union(&e);
  *text = e.at;
  return type;
}

void evaluate_stores(Builder *b, const Call *call, const char *text, const Type *block) {
  while (text && *text) {
    Part part = *text == 'k' ? PART_KEYS : *text == 'd' ? PART_DEFAULTS : PART_ELEMENTS;
    text += 2;
    teach_contents(b, call->operands.items[0]->type, part, evaluate_type(b, call, &text, block));
    text += strspn(text, " ");
  }
}
