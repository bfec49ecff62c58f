/* The instructions that make and take apart Strings, Arrays, Hashes, Ranges and keywords. */
#include "build/builder.h"

/* A longer literal is allocated at once. */
enum { MOST_VIRTUAL_CELLS = 32, MOST_SELECTED = 4 };

static Value **registers_from(Builder *b, uint32_t first, uint32_t count) {
  Value **values = NEW_ARRAY(b->arena, Value *, count);
  for (uint32_t i = 0; i < count; i++)
    values[i] = register_get(b, first + i);
  return values;
}

/* Finishes an instruction with `quick` where that worked, and on the other path with a call. */
static void produce_or_call(Builder *b, Value *quick, Value *result, PrimitiveId slow,
                            Value *const *operands, size_t count) {
  Join join = {0};
  b->state = produce_if_succeeded(b, &join, quick, result);
  Value *called = emit_primitive(b, &PRIMITIVES[slow], operands, count);
  called->type = result->type;
  called->is_proved = result->is_proved;
  produce(b, called);
  join_add(b, &join);
  join_finish(b, &join);
}

/* Strings */

static void build_string_concat(Builder *b, Value *string, Value *piece) {
  const Virtual *start = virtual_of(b, string, VIRTUAL_STRING);
  const Virtual *literal = virtual_of(b, piece, VIRTUAL_STRING);
  if (start) {
    remark(b, NOTE_ALLOCATED, "String", NULL);
    string = proved(PRIM(b, STRING_BUFFER, constant_of(b, CONST_TEXT, start->text),
                         constant_int(b, (int64_t)start->text->length)),
                    b->types->string);
    descend(b, start->node, string);
  }
  string = guard_class(b, string, b->world->string);
  if (literal && !literal->text->length) {
    produce(b, string);
  } else if (literal) {
    CHECKED(b, APPEND_LITERAL, string, constant_of(b, CONST_TEXT, literal->text),
            constant_int(b, (int64_t)literal->text->length));
    produce(b, string);
  } else if (piece->rep == REP_INT) {
    CHECKED(b, APPEND_INT, string, piece);
    produce(b, string);
  } else {
    produce_or_call(b, PRIM(b, APPEND, string, piece), string, P_CONCAT_STRING,
                    OPERANDS(string, current(b, piece)));
  }
}

/* Arrays */

Value *array_new(Builder *b, Value *const *elements, uint32_t count) {
  Value *array =
      virtual_new(b, (Virtual){.kind = VIRTUAL_ARRAY, .count = count, .cells = (Value **)elements},
                  site_type(b, b->world->array, 0));
  return count > MOST_VIRTUAL_CELLS ? allocate(b, array) : array;
}

Value *virtual_array_get(Builder *b, Value *array, Value *index) {
  const Virtual *contents = virtual_of(b, array, VIRTUAL_ARRAY);
  if (!contents) return NULL;
  if (is_constant(index, CONST_INT)) {
    int64_t at = index->number < 0 ? index->number + contents->count : index->number;
    return at >= 0 && at < contents->count ? contents->cells[at] : constant_nil(b);
  }
  if (!contents->count || contents->count > MOST_SELECTED) return NULL;
  Value *operands[MOST_SELECTED + 1] = {index};
  const Type *type = b->frame->irep->is_core ? b->types->none : b->types->nil;
  for (uint32_t i = 0; i < contents->count; i++) {
    operands[i + 1] = contents->cells[i];
    type = type_union(b->types, type, contents->cells[i]->type);
  }
  return predicted(emit_primitive(b, &PRIMITIVES[P_SELECT], operands, contents->count + 1), type);
}

static bool is_not_array(const Class *class, const void *unused) {
  (void)unused;
  return class->instances != INSTANCE_ARRAY;
}

static const Type *non_arrays(Builder *b, const Type *type) {
  return type_filter(b->types, type, false, is_not_array, NULL);
}

Value *destructure(Builder *b, Value *value, uint32_t index) {
  Value *position = constant_int(b, index), *element = virtual_array_get(b, value, position);
  if (element) return element;
  const Type *others = non_arrays(b, value->type);
  if (value->is_proved && others == value->type) return index ? constant_nil(b) : value;
  const Type *type = element_at(b, allocate(b, value)->type, index);
  if (others->count) type = type_union(b->types, type, index ? b->types->nil : others);
  return predicted(PRIM(b, DESTRUCTURE, value, position), type);
}

/* A new Array with the elements that splatting `value` gives. */
static const Type *splat_type(Builder *b, const Value *value) {
  const Type *made = site_type(b, b->world->array, 1);
  const Type *others = type_without(b->types, non_arrays(b, value->type), b->world->nil);
  teach_contents(b, made, PART_ELEMENTS, contents_of(b, value->type, PART_ELEMENTS));
  teach_contents(b, made, PART_ELEMENTS, others);
  return made;
}

Value *rest_of_array(Builder *b, Value *value, uint32_t before, uint32_t after) {
  value = allocate(b, value);
  const Type *made = splat_type(b, value);
  teach_contents(b, made, PART_ELEMENTS, non_arrays(b, value->type));
  return proved(PRIM(b, ARRAY_REST, value, constant_int(b, before), constant_int(b, after)), made);
}

Value *unpack_if_expected(Builder *b, Value *value) {
  Class *class = type_sole_class(value->type);
  if (value->op == OP_VIRTUAL) return value;
  if (class == b->world->hash && type_is_empty(contents_of(b, value->type, PART_ELEMENTS))) {
    guard(b, PRIM(b, NO_KEYWORDS, guard_class(b, value, class)));
    return hash_new(b, NULL, 0);
  }
  int length = class == b->world->array ? expected_length(b, value->type) : -1;
  if (length < 0) return value;
  value = guard_class(b, value, class);
  guard(b, PRIM(b, INT_EQ, PRIM(b, ARRAY_LENGTH, value), constant_int(b, length)));
  Value **elements = NEW_ARRAY(b->arena, Value *, length);
  for (int i = 0; i < length; i++)
    elements[i] = destructure(b, value, (uint32_t)i);
  return array_new(b, elements, (uint32_t)length);
}

static void build_splat(Builder *b, Value *value) {
  value = unpack_if_expected(b, value);
  const Virtual *contents = virtual_of(b, value, VIRTUAL_ARRAY);
  if (contents) {
    produce(b, array_new(b, contents->cells, contents->count));
    return;
  }
  value = allocate(b, value);
  Value *quick = predicted(PRIM(b, ARRAY_SPLAT, value), splat_type(b, value));
  produce_or_call(b, quick, quick, P_SPLAT, OPERANDS(value));
}

static void append_all(Builder *b, Value *array, Value *const *added, uint32_t count) {
  const Virtual *contents = virtual_of(b, array, VIRTUAL_ARRAY);
  if (contents && contents->count + count <= MOST_VIRTUAL_CELLS) {
    ValueList all = {0};
    for (uint32_t i = 0; i < contents->count + count; i++)
      VEC_PUSH(b->arena, all,
               i < contents->count ? contents->cells[i] : added[i - contents->count]);
    Virtual *edited = virtual_edit(b, array);
    edited->cells = all.items;
    edited->count = all.count;
  } else {
    array = guard_class(b, array, b->world->array);
    for (uint32_t i = 0; i < count; i++)
      teach_contents(b, array->type, PART_ELEMENTS, added[i]->type);
    if (count == 1)
      CHECKED(b, ARRAY_PUSH, array, added[0]);
    else
      CHECKED(b, ARRAY_CONCAT, array, array_new(b, added, count));
  }
  produce(b, array);
}

static void build_array_concat(Builder *b, Value *array, Value *added) {
  added = unpack_if_expected(b, added);
  const Virtual *contents = virtual_of(b, added, VIRTUAL_ARRAY);
  if (is_constant(array, CONST_NIL)) {
    build_splat(b, added);
  } else if (contents) {
    append_all(b, array, contents->cells, contents->count);
  } else {
    array = guard_class(b, array, b->world->array);
    const Type *gained = contents_of(b, splat_type(b, allocate(b, added)), PART_ELEMENTS);
    teach_contents(b, array->type, PART_ELEMENTS, gained);
    produce(b, proved(PRIM(b, CONCAT_ARRAY, array, added), array->type));
  }
}

static void build_array_rest(Builder *b, const Instruction *instruction) {
  Value *value = register_get(b, instruction->a);
  uint32_t before = instruction->b, after = instruction->c;
  const Virtual *contents = virtual_of(b, value, VIRTUAL_ARRAY);
  Value **results = NEW_ARRAY(b->arena, Value *, after + 1);
  if (contents && contents->count >= before + after) {
    for (uint32_t i = 0; i < after; i++)
      results[i + 1] = contents->cells[contents->count - after + i];
    results[0] = array_new(b, contents->cells + before, contents->count - before - after);
  } else {
    results[0] = rest_of_array(b, value, before, after);
    const Type *element =
        type_union(b->types, contents_of(b, results[0]->type, PART_ELEMENTS), b->types->nil);
    Value *pre = constant_int(b, before), *post = constant_int(b, after);
    for (uint32_t i = 0; i < after; i++)
      results[i + 1] =
          predicted(PRIM(b, ARRAY_POST, value, pre, post, constant_int(b, i)), element);
  }
  for (uint32_t i = 0; i <= after; i++)
    register_set(b, instruction->a + i, results[i]);
}

/* Before 3.2 the instruction copies an Array and wraps anything else. */
static void build_array_splat(Builder *b, Value *value) {
  enum { FIRST_RELEASE_THAT_SPLATS = 30200 };
  if (b->world->target->release >= FIRST_RELEASE_THAT_SPLATS || virtual_of(b, value, VIRTUAL_ARRAY))
    build_splat(b, value);
  else
    produce(b, rest_of_array(b, value, 0, 0));
}

/* Hashes */

int hash_find(const Virtual *hash, const Symbol *key) {
  for (uint32_t i = 0; i < hash->count; i += 2)
    if (hash->cells[i]->symbol == key) return (int)i;
  return -1;
}

Value *hash_new(Builder *b, Value *const *pairs, uint32_t count) {
  if (count > MOST_VIRTUAL_CELLS) return NULL;
  Virtual hash = {.kind = VIRTUAL_HASH, .cells = (Value **)pairs};
  for (; hash.count < count; hash.count += 2)
    if (!is_constant(pairs[hash.count], CONST_SYMBOL) ||
        hash_find(&hash, pairs[hash.count]->symbol) >= 0)
      return NULL;
  const Type *type = site_type(b, b->world->hash, 0);
  teach_contents(b, type, PART_DEFAULTS, b->types->nil);
  return virtual_new(b, hash, type);
}

/* Adds pairs to a Hash that only this instruction's register holds. */
static void add_pairs(Builder *b, Value *hash, Value *const *pairs, uint32_t count) {
  const Virtual *contents = virtual_of(b, hash, VIRTUAL_HASH);
  ValueList all = {0};
  for (uint32_t i = 0; contents && i < contents->count; i++)
    VEC_PUSH(b->arena, all, contents->cells[i]);
  for (uint32_t i = 0; i < count; i++)
    VEC_PUSH(b->arena, all, pairs[i]);
  Value *joined = contents ? hash_new(b, all.items, all.count) : NULL;
  if (joined) {
    Virtual *edited = virtual_edit(b, hash);
    edited->cells = virtual_in(b->state, joined)->cells;
    edited->count = all.count;
    produce(b, hash);
    return;
  }
  ValueList operands = {0};
  VEC_PUSH(b->arena, operands, guard_class(b, hash, b->world->hash));
  for (uint32_t i = 0; i < count; i++) {
    if (i % 2) teach_entry(b, hash->type, pairs[i - 1], pairs[i]->type);
    VEC_PUSH(b->arena, operands, pairs[i]);
  }
  produce(b, proved(emit_primitive(b, &PRIMITIVES[P_FILL_HASH], operands.items, operands.count),
                    operands.items[0]->type));
}

static void build_hash_merge(Builder *b, Value *hash, Value *added) {
  added = unpack_if_expected(b, added);
  const Virtual *contents = virtual_of(b, added, VIRTUAL_HASH);
  if (contents) {
    add_pairs(b, hash, contents->cells, contents->count);
    return;
  }
  added = allocate(b, added);
  teach_contents(b, hash->type, PART_KEYS, contents_of(b, added->type, PART_KEYS));
  teach_contents(b, hash->type, PART_ELEMENTS, contents_of(b, added->type, PART_ELEMENTS));
  produce(b, predicted(PRIM(b, MERGE_HASH, hash, added), hash->type));
}

static void take_virtual_keyword(Builder *b, Value *keywords, uint32_t at) {
  Virtual *hash = virtual_edit(b, keywords);
  Value *value = hash->cells[at + 1];
  hash->count -= 2;
  for (uint32_t i = at; i < hash->count; i++)
    hash->cells[i] = hash->cells[i + 2];
  produce(b, value);
}

void build_keyword(Builder *b, const Instruction *instruction) {
  Value *keywords = register_get(b, 1 + parameters_positional(&b->frame->irep->parameters));
  const Virtual *hash = virtual_of(b, keywords, VIRTUAL_HASH);
  if (instruction->op == BC_END_KEYWORDS) {
    if (!hash) guard(b, PRIM(b, NO_KEYWORDS, keywords));
    if (hash && hash->count) leave(b);
    return;
  }
  Value *key = constant_symbol(b, instruction->name);
  int at = hash ? hash_find(hash, instruction->name) : -1;
  if (instruction->op == BC_HAS_KEYWORD)
    produce(b, hash ? constant_bool(b, at >= 0) : PRIM(b, HAS_KEYWORD, keywords, key));
  else if (!hash)
    produce_loaded(b, CHECKED(b, TAKE_KEYWORD, keywords, key), entry_at(b, keywords->type, key));
  else if (at >= 0)
    take_virtual_keyword(b, keywords, (uint32_t)at);
  else
    leave(b);
}

/* Ranges */

static bool is_likely_integer(Builder *b, const Value *value) {
  return type_without(b->types, value->type, b->world->nil) == b->types->integer;
}

static void build_range(Builder *b, Value *first, Value *last, bool excludes_end) {
  const Type *type = site_type(b, b->world->range, 0);
  Value *ends[] = {first, last};
  bool is_of_integers = is_likely_integer(b, first) && is_likely_integer(b, last);
  for (size_t i = 0; i < COUNT_OF(ends); i++) {
    if (is_of_integers) ends[i] = guard_class(b, ends[i], b->world->integer);
    teach_contents(b, type, PART_ELEMENTS, ends[i]->type);
  }
  Virtual range = {.kind = VIRTUAL_RANGE, .flag = excludes_end, .count = 2, .cells = ends};
  produce(b, is_of_integers
                 ? virtual_new(b, range, type)
                 : proved(PRIM(b, MAKE_RANGE, first, last, constant_bool(b, excludes_end)), type));
}

static void build_from_two(Builder *b, const Instruction *instruction) {
  Value *first = register_get(b, instruction->a), *second = register_get(b, instruction->a + 1U);
  switch (instruction->op) {
  case BC_STRING_CONCAT: build_string_concat(b, first, second); break;
  case BC_ARRAY_CONCAT: build_array_concat(b, first, second); break;
  case BC_HASH_MERGE: build_hash_merge(b, first, second); break;
  default: build_range(b, first, second, instruction->b); break;
  }
}

static Class *core_class_named(Builder *b, const char *name) {
  const Constant *constant =
      world_find_scoped(b->world, b->world->object, symbol_of(b->world->symbols, name));
  return constant && constant->is_settled ? constant->class : NULL;
}

/* mrblib walks the other Array with a fiber, through these methods. */
static bool rely_on_enumerators(Builder *b) {
  static const char *const NAMES[] = {"each",
                                      "map",
                                      "to_enum",
                                      "respond_to?",
                                      "next",
                                      "next_values",
                                      "enumerator_block_call",
                                      "length",
                                      "size",
                                      "push",
                                      "__svalue",
                                      "ary2sv",
                                      "__send__",
                                      "initialize",
                                      "new",
                                      "allocate",
                                      "nil?",
                                      "call",
                                      "resume",
                                      "alive?",
                                      "yield",
                                      "current",
                                      "result="};
  Class *enumerator = core_class_named(b, "Enumerator"), *fiber = core_class_named(b, "Fiber");
  Class *stop = core_class_named(b, "StopIteration");
  if (!enumerator || !fiber || !stop) return false;
  Class *classes[] = {b->world->array, b->world->proc,   enumerator, enumerator->singleton,
                      fiber,           fiber->singleton, stop,       stop->singleton};
  for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
    const Symbol *name = symbol_of(b->world->symbols, NAMES[i]);
    for (size_t k = 0; k < COUNT_OF(classes); k++) {
      bool exists = world_find_method(b->world, classes[k], name).method != NULL;
      if (exists && !rely_on_booted(b, classes[k], NAMES[i])) return false;
    }
  }
  return true;
}

bool build_zip(Builder *b, Call *call) {
  Value *array = call->operands.items[0];
  if (argument_count(call) != 1 || call->has_splat || call->keywords ||
      !is_constant(call->block, CONST_NIL) || proved_class(array) != b->world->array)
    return false;
  Value *other = call->operands.items[1];
  if (type_sole_class(type_closed(b->types, type_without(b->types, other->type, b->world->nil))) !=
          b->world->array ||
      !rely_on_enumerators(b))
    return false;
  other = allocate(b, guard_class(b, other, b->world->array));
  array = allocate(b, array);
  Value parts[] = {
      {.type = contents_of(b, array->type, PART_ELEMENTS)},
      {.type = type_union(b->types, contents_of(b, other->type, PART_ELEMENTS), b->types->nil)}};
  const Type *pair = site_type(b, b->world->array, 1), *pairs = site_type(b, b->world->array, 0);
  teach_positions(b, pair, OPERANDS(&parts[0], &parts[1]));
  teach_contents(b, pairs, PART_ELEMENTS, pair);
  remark(b, NOTE_INLINED, call->name->text, NULL);
  produce(b, proved(PRIM(b, ARRAY_ZIP, array, other), pairs));
  return true;
}

void build_collection(Builder *b, const Instruction *instruction) {
  uint32_t a = instruction->a, count = instruction->b;
  Value *value;
  switch (instruction->op) {
  case BC_STRING:
    produce(b, virtual_new(b, (Virtual){.kind = VIRTUAL_STRING, .text = &instruction->text},
                           b->types->string));
    break;
  case BC_INTERN:
    value = guard_class(b, register_get(b, a), b->world->string);
    produce(b, proved(CHECKED(b, STRING_INTERN, value), b->types->symbol));
    break;
  case BC_ARRAY:
    produce(b, array_new(b, registers_from(b, instruction->b, instruction->c), instruction->c));
    break;
  case BC_ARRAY_PUSH:
    append_all(b, register_get(b, a), registers_from(b, a + 1, count), count);
    break;
  case BC_ARRAY_SPLAT: build_array_splat(b, register_get(b, a)); break;
  case BC_ARRAY_GET:
    value = destructure(b, register_get(b, instruction->b), instruction->c);
    if (type_is_empty(value->type))
      leave(b);
    else
      produce(b, value);
    break;
  case BC_ARRAY_SET: leave(b); break; /* mruby's compiler does not generate it */
  case BC_ARRAY_REST: build_array_rest(b, instruction); break;
  case BC_HASH:
    add_pairs(b, hash_new(b, NULL, 0), registers_from(b, a, 2 * count), 2 * count);
    break;
  case BC_HASH_ADD:
    add_pairs(b, register_get(b, a), registers_from(b, a + 1, 2 * count), 2 * count);
    break;
  default: build_from_two(b, instruction); break;
  }
}
