/* The operator and index instructions. The VM has cases of its own for core classes, which it takes
 * whatever the program defines, and sends a message otherwise. */
#include "build/builder.h"

#include <string.h>

typedef struct Operator {
  const char *name;
  PrimitiveId on_integers, on_floats;
} Operator;

static const Operator OPERATORS[] = {
    {"+", P_INT_ADD, P_FLOAT_ADD}, {"-", P_INT_SUB, P_FLOAT_SUB}, {"*", P_INT_MUL, P_FLOAT_MUL},
    {"/", P_INT_DIV, P_FLOAT_DIV}, {"<", P_INT_LT, P_FLOAT_LT},   {"<=", P_INT_LE, P_FLOAT_LE},
    {">", P_INT_GT, P_FLOAT_GT},   {">=", P_INT_GE, P_FLOAT_GE},  {"==", P_INT_EQ, P_FLOAT_EQ}};

static const Operator *operator_named(const char *name) {
  const Operator *each = OPERATORS;
  while (strcmp(each->name, name) != 0)
    each++;
  return each;
}

static bool is_number(const Builder *b, const Class *class) {
  return class == b->world->integer || class == b->world->float_class;
}

static bool contains(ClassList classes, const Class *class) {
  VEC_EACH (each, classes)
    if (*each == class) return true;
  return false;
}

/* Numbers */

static Value *fold_integers(Builder *b, PrimitiveId operation, int64_t x, int64_t y) {
  int64_t result;
  switch (operation) {
  case P_INT_ADD: return __builtin_add_overflow(x, y, &result) ? NULL : constant_int(b, result);
  case P_INT_SUB: return __builtin_sub_overflow(x, y, &result) ? NULL : constant_int(b, result);
  case P_INT_MUL: return __builtin_mul_overflow(x, y, &result) ? NULL : constant_int(b, result);
  case P_INT_DIV: return x >= 0 && y > 0 ? constant_int(b, x / y) : NULL;
  case P_INT_LT: return constant_bool(b, x < y);
  case P_INT_LE: return constant_bool(b, x <= y);
  case P_INT_GT: return constant_bool(b, x > y);
  case P_INT_GE: return constant_bool(b, x >= y);
  default: return constant_bool(b, x == y);
  }
}

static Value *unboxed(Builder *b, Value *number) {
  if (number->rep != REP_BOXED) return number;
  return number->type == b->types->integer ? PRIM(b, UNBOX_INT, number)
                                           : PRIM(b, UNBOX_FLOAT, number);
}

Value *as_float(Builder *b, Value *number) {
  number = unboxed(b, number);
  return number->rep == REP_FLOAT ? number : PRIM(b, INT_TO_FLOAT, number);
}

static Value *calculate(Builder *b, const Operator *operator, Value * left, Value *right) {
  left = unboxed(b, left);
  right = unboxed(b, right);
  if (left->rep == REP_FLOAT || right->rep == REP_FLOAT)
    return emit_primitive(b, &PRIMITIVES[operator->on_floats],
                          OPERANDS(as_float(b, left), as_float(b, right)));
  Value *folded = is_constant(left, CONST_INT) && is_constant(right, CONST_INT)
                      ? fold_integers(b, operator->on_integers, left->number, right->number)
                      : NULL;
  if (folded) return folded;
  const Primitive *primitive = &PRIMITIVES[operator->on_integers];
  return primitive->form == PRIMITIVE_TOTAL ? emit_primitive(b, primitive, OPERANDS(left, right))
                                            : emit_checked(b, primitive, OPERANDS(left, right));
}

static void with_right_number(Builder *b, Call *call, Class *class) {
  if (class)
    produce(b, calculate(b, operator_named(call->name->text), call->operands.items[0],
                         call->operands.items[1]));
  else
    send_dynamically(b, call, "an operand is not known to be a number");
}

/* Splits on the numbers that the right operand may be. Other classes are expected to raise, except
 * those that have arithmetic of their own. */
static void with_left_number(Builder *b, Call *call, Class *left) {
  const Type *right = call->operands.items[1]->type;
  ClassList numbers = {0};
  bool has_rest = right->is_open;
  VEC_EACH (class, right->classes) {
    if (is_number(b, *class))
      VEC_PUSH(b->arena, numbers, *class);
    else
      has_rest |= !class_is_immediate(b->world, *class) && (*class)->instances != INSTANCE_STRING &&
                  (*class)->instances != INSTANCE_ARRAY && (*class)->instances != INSTANCE_HASH;
  }
  if (right->is_open && !numbers.count) VEC_PUSH(b->arena, numbers, left);
  if (numbers.count > 1 || has_rest)
    remark(b, NOTE_BOXED, call->name->text, "an operand has more than one class");
  split(b, call, 1, numbers, has_rest, with_right_number);
}

/* Equality */

static Value *equals_text(Builder *b, Value *value, const Bytes *text) {
  return PRIM(b, STRING_IS, value, constant_of(b, CONST_TEXT, text),
              constant_int(b, (int64_t)text->length));
}

/* Whether the class's instances are equal only to themselves. */
static bool equals_by_identity(Builder *b, Class *class) {
  const Method *method = rely_on_booted(b, class, "==");
  if (!method) return false;
  if (is_boot_method(method, "BasicObject", "==")) return true;
  /* Before 4.0 a Symbol's is Comparable's, which compares the result of <=> with 0. */
  return class == b->world->symbol &&
         (method->kind == METHOD_NATIVE ||
          (rely_on_native(b, class, "<=>") && equals_by_identity(b, b->world->nil)));
}

Value *plain_equality(Builder *b, Value *left, Value *right) {
  Class *class = proved_class(left);
  if (is_number(b, class) && is_number(b, proved_class(right)))
    return calculate(b, operator_named("=="), left, right);
  if (equals_by_identity(b, class)) return test_same(b, left, right);
  const Method *method = rely_on_native(b, class, "==");
  if (!method) return NULL;
  if (is_number(b, class)) {
    if (right->is_proved && right->type == b->types->nil) return constant_bool(b, false);
    return class == b->world->integer ? CHECKED(b, INT_IS, unboxed(b, left), right)
                                      : CHECKED(b, FLOAT_IS, unboxed(b, left), right);
  }
  if (class != b->world->string || method->boot->owner != class) return NULL;
  const Virtual *literal = virtual_of(b, left, VIRTUAL_STRING);
  if (literal) return equals_text(b, right, literal->text);
  literal = virtual_of(b, right, VIRTUAL_STRING);
  return literal ? equals_text(b, left, literal->text) : PRIM(b, STRINGS_EQUAL, left, right);
}

static void compare_by_class(Builder *b, Call *call, Class *class) {
  Value *left = call->operands.items[0], *right = call->operands.items[1];
  Value *equal = class ? plain_equality(b, left, right) : NULL;
  if (equal) {
    produce(b, equal);
    return;
  }
  if (!class) {
    send_dynamically(b, call, "the class of the receiver is not known");
    return;
  }
  /* The VM does not ask an object whether it equals itself. */
  State *different = branch(b, test_same(b, left, right));
  Join join = {0};
  if (b->state) produce(b, constant_bool(b, true));
  join_add(b, &join);
  b->state = different;
  if (different) send_to_class(b, call, class);
  join_add(b, &join);
  join_finish(b, &join);
}

/* Whether the value is expected to be one of the immediates that are equal only to themselves. */
static bool is_compared_by_identity(Builder *b, const Value *value) {
  if (value->type->is_open || value->type->classes.count < 2) return false;
  VEC_EACH (class, value->type->classes)
    if (!class_is_immediate(b->world, *class) || is_number(b, *class)) return false;
  Class *classes[] = {b->world->nil, b->world->true_class, b->world->false_class, b->world->symbol};
  for (size_t i = 0; i < COUNT_OF(classes); i++)
    if (!equals_by_identity(b, classes[i])) return false;
  return true;
}

/* Operators */

static void operate_by_class(Builder *b, Call *call, Class *class) {
  Value *right = call->operands.items[1];
  if (is_number(b, class)) {
    with_left_number(b, call, class);
  } else if (class == b->world->string && symbol_is(call->name, "+") &&
             type_without(b->types, right->type, b->world->nil) == b->types->string) {
    right = guard_class(b, right, b->world->string);
    produce(b, proved(PRIM(b, STRING_PLUS, call->operands.items[0], right), b->types->string));
  } else if (class && (class->instances == INSTANCE_STRING && symbol_is(call->name, "+"))) {
    send_dynamically(b, call, "an operand is not known to be a String");
  } else {
    send_to_class(b, call, call->opcode->op == BC_OPERATE_INT && call->opcode->b ? NULL : class);
  }
}

/* The classes that the VM handles itself come first, whatever methods they have. */
static bool plan_operand(Builder *b, const Call *call, Class *const *own, size_t count,
                         ClassList *classes) {
  const Type *type = call->operands.items[0]->type;
  for (size_t i = 0; i < count; i++)
    if (type_has(type, own[i]) || (i == 0 && type->is_open && !type->count))
      VEC_PUSH(b->arena, *classes, own[i]);
  ClassList others = {0};
  bool has_rest = plan_cases(b, call, &others);
  VEC_EACH (class, others)
    if (!contains(*classes, *class)) VEC_PUSH(b->arena, *classes, *class);
  return has_rest;
}

void build_operator(Builder *b, const Instruction *instruction) {
  Value *left = register_get(b, instruction->a);
  Value *right = instruction->op == BC_OPERATE ? register_get(b, instruction->a + 1U)
                                               : constant_int(b, instruction->integer);
  Call call = call_new(b, instruction->name, OPERANDS(left, right));
  call.opcode = instruction;
  call.to_self = true;
  bool is_equality = symbol_is(call.name, "==");
  if (is_equality && is_compared_by_identity(b, left)) {
    if (!left->is_proved) guard(b, PRIM(b, IS_SPECIAL, left));
    produce(b, test_same(b, left, right));
    return;
  }
  Class *numbers[] = {right->type == b->types->real ? b->world->float_class : b->world->integer,
                      b->world->integer, b->world->float_class};
  if (is_equality && type_sole_class(right->type) == b->world->symbol)
    numbers[0] = b->world->symbol;
  if (is_equality && right->type == b->types->string) numbers[0] = b->world->string;
  ClassList classes = {0};
  bool is_unknown = left->type->is_open && !left->type->count;
  bool has_rest = is_unknown ? plan_operand(b, &call, numbers, 1, &classes)
                             : plan_operand(b, &call, numbers + 1, 2, &classes);
  call.case_count = classes.count;
  split(b, &call, 0, classes, has_rest, is_equality ? compare_by_class : operate_by_class);
}

/* Indexing */

static bool is_likely(Builder *b, const Value *value, const Type *type) {
  return type_without(b->types, value->type, b->world->nil) == type;
}

/* mrblib indexes within bounds, and its nil would otherwise reach every block. */
static const Type *element_type(Builder *b, const Value *array, const Value *index) {
  if (is_constant(index, CONST_INT)) return element_at(b, array->type, index->number);
  const Type *type = contents_of(b, array->type, PART_ELEMENTS);
  return b->frame->irep->is_core ? type : type_union(b->types, type, b->types->nil);
}

static void try_then_call(Builder *b, Call *call, Value *quick, Value *result) {
  Join join = {0};
  b->state = produce_if_succeeded(b, &join, quick, result);
  produce(b, predicted(send_opcode(b, call), result->type));
  join_add(b, &join);
  join_finish(b, &join);
}

static void index_array(Builder *b, Call *call, Class *index_class) {
  Value *array = call->operands.items[0], *index = call->operands.items[1];
  if (!index_class && index->type->is_open) {
    send_dynamically(b, call, "the index is not known to be an Integer");
  } else if (!index_class) {
    send_to_class(b, call, b->world->array);
  } else if (argument_count(call) == 2) {
    Value *value = call->operands.items[2];
    teach_contents(b, array->type, PART_ELEMENTS, value->type);
    try_then_call(b, call, PRIM(b, ARRAY_SET, array, index, value), current(b, value));
  } else {
    Value *element = virtual_array_get(b, array, index);
    if (element) {
      produce(b, element);
      return;
    }
    element = PRIM(b, ARRAY_GET, array, index);
    produce_loaded(b, element, element_type(b, current(b, array), index));
  }
}

static void index_hash(Builder *b, Call *call) {
  Value *hash = call->operands.items[0], *key = call->operands.items[1];
  const Virtual *contents = virtual_of(b, hash, VIRTUAL_HASH);
  if (argument_count(call) == 2) {
    Value *value = call->operands.items[2];
    teach_entry(b, hash->type, key, value->type);
    try_then_call(b, call, PRIM(b, HASH_SET, hash, key, value), current(b, value));
    return;
  }
  int at = contents && is_constant(key, CONST_SYMBOL) ? hash_find(contents, key->symbol) : -1;
  if (at >= 0) {
    produce(b, contents->cells[at + 1]);
    return;
  }
  Value *found = PRIM(b, HASH_GET, hash, key);
  teach_contents(b, hash->type, PART_MISSES, key->type);
  const Type *type =
      type_union(b->types, entry_at(b, hash->type, key), contents_of(b, hash->type, PART_DEFAULTS));
  if (type_is_empty(type))
    leave(b);
  else
    try_then_call(b, call, found, predicted(found, type));
}

static void index_by_class(Builder *b, Call *call, Class *class) {
  enum { FIRST_RELEASE_THAT_SETS = 40000 };
  Value *index = call->operands.items[1];
  bool is_store = argument_count(call) == 2;
  bool is_own = class && (class == b->world->array || class == b->world->hash);
  if (is_own && is_store && b->world->target->release < FIRST_RELEASE_THAT_SETS)
    is_own = rely_on_native(b, class, "[]=");
  if (is_own && class == b->world->array) {
    ClassList integer = {&b->world->integer, 1, 1};
    integer.count = type_has(index->type, b->world->integer) || index->type->is_open;
    split(b, call, 1, integer, !is_likely(b, index, b->types->integer), index_array);
  } else if (is_own) {
    index_hash(b, call);
  } else if (is_store || !class) {
    send_to_class(b, call, class);
  } else if (class == b->world->string && is_likely(b, index, b->types->integer)) {
    Value *found =
        PRIM(b, STRING_GET, call->operands.items[0], guard_class(b, index, b->world->integer));
    try_then_call(b, call, found,
                  predicted(found, type_union(b->types, b->types->string, b->types->nil)));
  } else if (class == b->world->string && rely_on_native(b, class, "[]")) {
    send_to_class(b, call, class);
  } else {
    bool is_special = class->instances == INSTANCE_ARRAY || class->instances == INSTANCE_HASH ||
                      class->instances == INSTANCE_STRING;
    send_to_class(b, call, is_special ? NULL : class);
  }
}

void build_index(Builder *b, const Instruction *instruction) {
  uint32_t a = instruction->a;
  Value *operands[3] = {register_get(b, instruction->op == BC_GET_FIRST ? instruction->b : a)};
  operands[1] = instruction->op == BC_GET_FIRST ? constant_int(b, 0) : register_get(b, a + 1);
  if (instruction->op == BC_SET_INDEX) operands[2] = register_get(b, a + 2);
  Call call = call_new(b, instruction->name, operands, operands[2] ? 3 : 2);
  call.opcode = instruction;
  call.to_self = true;
  bool has_name_as_key = type_sole_class(operands[1]->type) == b->world->symbol ||
                         operands[1]->type == b->types->string;
  Class *own[] = {has_name_as_key ? b->world->hash : b->world->array,
                  has_name_as_key ? b->world->array : b->world->hash};
  ClassList classes = {0};
  bool has_rest = plan_operand(b, &call, own, COUNT_OF(own), &classes);
  split(b, &call, 0, classes, has_rest, index_by_class);
}
