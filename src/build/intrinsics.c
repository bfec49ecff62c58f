/* The C methods that the builder evaluates itself: those that ask about classes and frames, and
 * those that would otherwise force a virtual object to be allocated. */
#include "build/builder.h"

#include "world/lookups.h"

#include <string.h>

/* Returns the result, or NULL to leave the call to the table of core methods. */
typedef Value *Evaluator(Builder *b, Call *call);

static Value *self_of(const Call *call) {
  return call->operands.items[0];
}

static Value *argument_of(const Call *call) {
  return call->operands.items[1];
}

/* Objects */

static Value *is_nil(Builder *b, Call *call) {
  return test_same(b, self_of(call), constant_nil(b));
}

static Value *is_falsy(Builder *b, Call *call) {
  return negate(b, test_truth(b, self_of(call)));
}

static Value *is_same(Builder *b, Call *call) {
  return test_same(b, self_of(call), argument_of(call));
}

static Value *matches_case(Builder *b, Call *call) {
  return proved_class(self_of(call)) ? plain_equality(b, self_of(call), argument_of(call)) : NULL;
}

static Value *differs(Builder *b, Call *call) {
  Value *equal = matches_case(b, call);
  return equal ? negate(b, equal) : NULL;
}

static Value *is_kind_of(Builder *b, Call *call) {
  const Class *singleton = proved_class(argument_of(call));
  if (!singleton || !singleton->attached) guard(b, PRIM(b, IS_MODULE, argument_of(call)));
  return test_kind(b, self_of(call), argument_of(call));
}

static Value *has_instance(Builder *b, Call *call) {
  return test_kind(b, argument_of(call), self_of(call));
}

static Value *class_of(Builder *b, Call *call) {
  const Class *class = proved_class(self_of(call));
  return class && class->singleton ? constant_object(b, class->singleton)
                                   : PRIM(b, CLASS_OF, self_of(call));
}

static Value *is_instance_of(Builder *b, Call *call) {
  const Class *singleton = proved_class(argument_of(call));
  return singleton && singleton->attached ? test_same(b, class_of(b, call), argument_of(call))
                                          : NULL;
}

static Value *responds_to(Builder *b, Call *call) {
  Class *class = proved_class(self_of(call));
  if (!class || !is_constant(argument_of(call), CONST_SYMBOL)) return NULL;
  const Symbol *name = argument_of(call)->symbol;
  Lookup lookup = world_find_method(b->world, class, name);
  if (lookup.status == LOOKUP_UNKNOWN ||
      (lookup.method
           ? lookup.method->visibility != VISIBLE_PUBLIC
           : world_find_method(b->world, class, symbol_of(b->world->symbols, "respond_to_missing?"))
                     .status == LOOKUP_UNKNOWN))
    return NULL;
  if (!lookup.method && !rely_on_native(b, class, "respond_to_missing?")) {
    const Symbol *hook = symbol_of(b->world->symbols, "respond_to_missing?");
    if (world_find_method(b->world, class, hook).status != LOOKUP_MISSING) return NULL;
    rely_on(b, (Link){.kind = LINK_METHOD, .class = class, .name = hook});
  }
  rely_on(b, (Link){.kind = LINK_METHOD, .class = class, .name = name, .method = lookup.method});
  return constant_bool(b, lookup.method != NULL);
}

static Value *new_instance(Builder *b, Call *call) {
  const Class *singleton = proved_class(self_of(call));
  Class *class = singleton ? singleton->attached : NULL;
  if (class == b->world->array) return array_new(b, NULL, 0);
  if (class == b->world->hash)
    return virtual_new(b, (Virtual){.kind = VIRTUAL_HASH}, site_type(b, class, 0));
  if (!class || !class_has_layout(class)) return NULL;
  return virtual_new(b,
                     (Virtual){.kind = VIRTUAL_OBJECT,
                               .count = class->fields.count,
                               .cells = NEW_ARRAY(b->arena, Value *, class->fields.count),
                               .shape = shape_empty(b, class)},
                     class->is_core ? site_type(b, class, 0) : type_of_class(b->types, class));
}

static Value *does_nothing(Builder *b, Call *call) {
  (void)call;
  return constant_nil(b);
}

static Value *freeze(Builder *b, Call *call) {
  if (!virtual_of(b, self_of(call), VIRTUAL_OBJECT)) return NULL;
  virtual_edit(b, self_of(call))->flag = true;
  return self_of(call);
}

static Value *set_named_ivar(Builder *b, Call *call) {
  if (!is_constant(argument_of(call), CONST_SYMBOL))
    teach_all_fields(b, self_of(call)->type, call->operands.items[2]->type);
  return NULL;
}

static Value *to_integer(Builder *b, Call *call) {
  return proved_class(self_of(call)) == b->world->integer ? self_of(call) : NULL;
}

/* Blocks */

static Value *is_block_given(Builder *b, Call *call) {
  (void)call;
  Value *block = block_of_method(b);
  return block ? negate(b, test_same(b, block, constant_nil(b))) : constant_bool(b, false);
}

static Value *make_proc(Builder *b, Call *call) {
  return virtual_of(b, call->block, VIRTUAL_CLOSURE) ? call->block : NULL;
}

static Value *make_lambda(Builder *b, Call *call) {
  const Virtual *closure = virtual_of(b, call->block, VIRTUAL_CLOSURE);
  if (!closure || closure->flag) return closure ? call->block : NULL;
  Virtual lambda = *closure;
  lambda.flag = true;
  lambda.cells =
      (Value *[CLOSURE_CELLS]){closure->cells[CLOSURE_ENV], closure->cells[CLOSURE_UPPER]};
  const Type *type = closure_type(b, closure->irep, closure->context, true);
  return descend(b, closure->node, virtual_new(b, lambda, type));
}

static Value *new_proc(Builder *b, Call *call) {
  return proved_class(self_of(call)) == b->world->proc->singleton &&
                 rely_on_native(b, b->world->proc, "initialize")
             ? make_proc(b, call)
             : NULL;
}

/* Virtual collections */

static const Virtual *array_of(const Builder *b, const Call *call) {
  return virtual_of(b, self_of(call), VIRTUAL_ARRAY);
}

static Value *array_size(Builder *b, Call *call) {
  return array_of(b, call) ? constant_int(b, array_of(b, call)->count) : NULL;
}

static Value *array_is_empty(Builder *b, Call *call) {
  return array_of(b, call) ? constant_bool(b, !array_of(b, call)->count) : NULL;
}

static Value *array_end(Builder *b, Call *call, int64_t index) {
  return virtual_array_get(b, self_of(call), constant_int(b, index));
}

static Value *array_first(Builder *b, Call *call) {
  return array_end(b, call, 0);
}

static Value *array_last(Builder *b, Call *call) {
  return array_end(b, call, -1);
}

static Value *array_at(Builder *b, Call *call) {
  return argument_of(call)->rep == REP_INT ? virtual_array_get(b, self_of(call), argument_of(call))
                                           : NULL;
}

static Value *array_pop(Builder *b, Call *call) {
  Value *last = array_last(b, call);
  if (last && array_of(b, call)->count) virtual_edit(b, self_of(call))->count--;
  return last;
}

static Value *array_single_value(Builder *b, Call *call) {
  if (!array_of(b, call) && proved_class(self_of(call)) == b->world->array &&
      expected_length(b, self_of(call)->type) == 1)
    call->operands.items[0] = unpack_if_expected(b, self_of(call));
  return array_of(b, call) && array_of(b, call)->count > 1 ? self_of(call) : array_first(b, call);
}

static Value *hash_is_empty(Builder *b, Call *call) {
  const Virtual *hash = virtual_of(b, self_of(call), VIRTUAL_HASH);
  return hash ? constant_bool(b, !hash->count) : NULL;
}

static Value *hash_has_key(Builder *b, Call *call) {
  const Virtual *hash = virtual_of(b, self_of(call), VIRTUAL_HASH);
  return hash && is_constant(argument_of(call), CONST_SYMBOL)
             ? constant_bool(b, hash_find(hash, argument_of(call)->symbol) >= 0)
             : NULL;
}

static const Virtual *range_of(const Builder *b, const Call *call) {
  return virtual_of(b, self_of(call), VIRTUAL_RANGE);
}

static Value *range_begin(Builder *b, Call *call) {
  return range_of(b, call) ? range_of(b, call)->cells[0] : NULL;
}

static Value *range_end(Builder *b, Call *call) {
  return range_of(b, call) ? range_of(b, call)->cells[1] : NULL;
}

static Value *range_excludes_end(Builder *b, Call *call) {
  return range_of(b, call) ? constant_bool(b, range_of(b, call)->flag) : NULL;
}

static void range_includes_class(Builder *b, Call *call, Class *class) {
  const Virtual *range = range_of(b, call);
  if (!class) {
    invoke_by_table(b, call);
    return;
  }
  Value *number = argument_of(call);
  Value *below_end = range->flag ? PRIM(b, INT_LT, number, range->cells[1])
                                 : PRIM(b, INT_LE, number, range->cells[1]);
  produce(b, PRIM(b, AND, PRIM(b, INT_LE, range->cells[0], number), below_end));
}

static bool range_includes(Builder *b, Call *call) {
  const Type *type = argument_of(call)->type;
  if (!range_of(b, call) || !(type_has(type, b->world->integer) || type->is_open)) return false;
  split(b, call, 1, (ClassList){&b->world->integer, 1, 1}, type != b->types->integer,
        range_includes_class);
  return true;
}

/* Sending */

static void send_named(Builder *b, const Call *call, const Symbol *name) {
  Call named = call_new(b, name, call->operands.items + 1, argument_count(call));
  named.operands.items[0] = self_of(call);
  named.keywords = call->keywords;
  named.block = call->block;
  named.to_self = true;
  named.sender = call->name;
  send_message(b, &named);
}

static bool may_respond(Builder *b, const Type *receiver, const Symbol *name) {
  VEC_EACH (class, receiver->classes)
    if (world_find_method(b->world, *class, name).status != LOOKUP_MISSING) return true;
  return !receiver->count;
}

/* A case for each name that is expected, as long as they are few. */
static bool send_by_name(Builder *b, Call *call) {
  enum { MOST_NAMES = 12 };
  bool has_name = argument_count(call) && !call->has_splat;
  const Type *names = has_name ? argument_of(call)->type : b->types->any;
  VEC(const Symbol *) expected = {0};
  bool has_rest = names->is_open;
  for (uint32_t i = 0; i < names->count; i++) {
    const Atom *atom = names->atoms[i];
    if (atom->symbol && atom->class == b->world->symbol &&
        may_respond(b, self_of(call)->type, atom->symbol))
      VEC_PUSH(b->arena, expected, atom->symbol);
    has_rest |= !atom->symbol && atom->class != b->world->nil;
  }
  if (has_name && is_constant(argument_of(call), CONST_SYMBOL)) {
    send_named(b, call, argument_of(call)->symbol);
    return true;
  }
  if (expected.count > MOST_NAMES || b->unit->is_idle) expected.count = 0;
  Join join = {0};
  VEC_EACH (name, expected) {
    State *other = branch(b, test_same(b, argument_of(call), constant_symbol(b, *name)));
    send_named(b, call, *name);
    join_add(b, &join);
    b->state = other;
  }
  if (has_rest || !expected.count)
    send_dynamically(b, call, "the name of the method is computed");
  else
    leave(b);
  join_add(b, &join);
  join_finish(b, &join);
  return true;
}

typedef struct Intrinsic {
  const char *owner; /* NULL for any */
  const char *name;
  int arguments;
  bool needs_class; /* it is worth a case for each class of the receiver */
  Evaluator *evaluate;
  bool (*build)(Builder *b, Call *call);
} Intrinsic;

enum { ANY_COUNT = -1 };

// clang-format off
static const Intrinsic INTRINSICS[] = {
    {NULL,          "nil?",         0, false, is_nil, NULL},
    {NULL,          "!",            0, false, is_falsy, NULL},
    {NULL,          "equal?",       1, false, is_same, NULL},
    {"BasicObject", "==",           1, false, is_same, NULL},
    {"BasicObject", "!=",           1, true,  differs, NULL},
    {"Kernel",      "===",          1, true,  matches_case, NULL},
    {"Module",      "===",          1, false, has_instance, NULL},
    {"Kernel",      "is_a?",        1, false, is_kind_of, NULL},
    {"Kernel",      "kind_of?",     1, false, is_kind_of, NULL},
    {"Kernel",      "instance_of?", 1, true,  is_instance_of, NULL},
    {"Kernel",      "class",        0, true,  class_of, NULL},
    {"Kernel",      "respond_to?",  1, true,  responds_to, NULL},
    {"Kernel",      "freeze",       0, false, freeze, NULL},
    {"Kernel",      "__to_int",     0, true,  to_integer, NULL},
    {"Kernel",      "instance_variable_set", 2, false, set_named_ivar, NULL},
    {"Class",       "allocate",     0, true,  new_instance, NULL},
    {"BasicObject", "initialize",   0, false, does_nothing, NULL},
    {NULL,          "block_given?", 0, false, is_block_given, NULL},
    {NULL,          "iterator?",    0, false, is_block_given, NULL},
    {NULL,          "proc",         0, false, make_proc, NULL},
    {NULL,          "lambda",       0, false, make_lambda, NULL},
    {"#<Class:Proc>", "new",        0, false, new_proc, NULL},
    {NULL,          "send",         ANY_COUNT, false, NULL, send_by_name},
    {NULL,          "__send__",     ANY_COUNT, false, NULL, send_by_name},
    {"Array",       "size",         0, false, array_size, NULL},
    {"Array",       "length",       0, false, array_size, NULL},
    {"Array",       "empty?",       0, false, array_is_empty, NULL},
    {"Array",       "first",        0, false, array_first, NULL},
    {"Array",       "last",         0, false, array_last, NULL},
    {"Array",       "[]",           1, false, array_at, NULL},
    {"Array",       "at",           1, false, array_at, NULL},
    {"Array",       "pop",          0, false, array_pop, NULL},
    {"Array",       "__svalue",     0, false, array_single_value, NULL},
    {"Hash",        "empty?",       0, false, hash_is_empty, NULL},
    {"Hash",        "key?",         1, false, hash_has_key, NULL},
    {"Range",       "begin",        0, false, range_begin, NULL},
    {"Range",       "first",        0, false, range_begin, NULL},
    {"Range",       "end",          0, false, range_end, NULL},
    {"Range",       "last",         0, false, range_end, NULL},
    {"Range",       "exclude_end?", 0, false, range_excludes_end, NULL},
    {"Range",       "===",          1, false, NULL, range_includes},
    {"Range",       "include?",     1, false, NULL, range_includes},
    {"Range",       "cover?",       1, false, NULL, range_includes},
};
// clang-format on

static const Intrinsic NOT_INTRINSIC;

static const Intrinsic *intrinsic_of(Builder *b, const Method *method) {
  Analysis *analysis = b->analysis;
  const Intrinsic *found = map_get(&analysis->primitives, (uintptr_t)method->boot);
  if (found) return found;
  found = &NOT_INTRINSIC;
  for (size_t i = 0; i < COUNT_OF(INTRINSICS); i++)
    if (is_boot_method(method, INTRINSICS[i].owner, INTRINSICS[i].name)) found = &INTRINSICS[i];
  map_put(analysis->arena, &analysis->primitives, (uintptr_t)method->boot, found);
  return found;
}

bool build_intrinsic(Builder *b, Call *call) {
  const Intrinsic *intrinsic = intrinsic_of(b, call->method);
  if (!intrinsic->name ||
      (intrinsic->arguments != ANY_COUNT &&
       (call->has_splat || call->keywords || (int)argument_count(call) != intrinsic->arguments)))
    return false;
  if (intrinsic->build) return intrinsic->build(b, call);
  Value *result = intrinsic->evaluate(b, call);
  if (!result) return false;
  remark(b, NOTE_INLINED, call->name->text, NULL);
  produce(b, result);
  return true;
}

static bool is_undefined_somewhere(const Builder *b, const Symbol *name) {
  VEC_EACH (class, b->world->target->classes)
    VEC_EACH (method, (*class)->methods)
      if (method->name == name && method->is_undefined) return true;
  return false;
}

static const Method *find_universal_method(Builder *b, const Symbol *name) {
  World *world = b->world;
  Definitions definitions = defs_named(world, name);
  Lookup lookup = world_find_method(world, world->object, name);
  if (definitions.is_unknown || lookup.status != LOOKUP_FOUND || !lookup.method->boot) return NULL;
  VEC_EACH (method, definitions.methods) {
    /* Kernel's module functions, and NilClass#nil?, do what the common method does. */
    bool is_twin = (*method)->boot &&
                   (symbol_is(name, "nil?") || (*method)->owner->attached == lookup.method->owner);
    if (*method != lookup.method && !is_twin) return NULL;
  }
  VEC_EACH (class, world->classes)
    if (!(*class)->is_core && (*class)->kind == CLASS_PLAIN &&
        !class_inherits(*class, world->object))
      return NULL;
  return is_undefined_somewhere(b, name) ? NULL : lookup.method;
}

static const Method *universal_method(Builder *b, const Symbol *name) {
  static const Method NONE;
  const Method *method = map_get(&b->analysis->primitives, (uintptr_t)name);
  if (!method) {
    method = find_universal_method(b, name);
    map_put(b->analysis->arena, &b->analysis->primitives, (uintptr_t)name, method ? method : &NONE);
  }
  return method == &NONE ? NULL : method;
}

/* A method that every object has, and that nothing overrides, needs no test of the receiver. */
bool build_universal(Builder *b, Call *call) {
  const Value *receiver = self_of(call);
  if (proved_class(receiver)) return false;
  const Method *method = universal_method(b, call->name);
  if (!method || (method->visibility != VISIBLE_PUBLIC && !call->to_self)) return false;
  if (method->kind == METHOD_NATIVE && intrinsic_of(b, method)->needs_class &&
      receiver->type->count && receiver->type->classes.count <= 2 && !receiver->type->is_open)
    return false;
  rely_on(b, (Link){.kind = LINK_PRISTINE, .name = call->name});
  const Link *link = rely_on(
      b,
      (Link){.kind = LINK_METHOD, .class = b->world->object, .name = call->name, .method = method});
  if (method->kind == METHOD_NATIVE)
    invoke_native(b, call, method, link);
  else
    invoke_method(b, call, method, link);
  return true;
}

Value *fold_primitive(Builder *b, const Primitive *primitive, ValueList operands) {
  if (operands.count != 2 || !is_constant(operands.items[0], CONST_INT) ||
      !is_constant(operands.items[1], CONST_INT))
    return NULL;
  int64_t x = operands.items[0]->number, y = operands.items[1]->number;
  const char *function = primitive->function;
  if (!strcmp(function, "rt_int_and")) return constant_int(b, x & y);
  if (!strcmp(function, "rt_int_or")) return constant_int(b, x | y);
  if (x < 0 || y < 0 || y > 61) return NULL;
  if (!strcmp(function, "rt_int_shift_right")) return constant_int(b, x >> y);
  if (!strcmp(function, "rt_int_shift_left") && x < (int64_t)1 << (62 - y))
    return constant_int(b, x << y);
  return NULL;
}
