/* Tests of a value's class, and what each outcome proves. */
#include "build/builder.h"

Class *proved_class(const Value *value) {
  return value->is_proved ? type_sole_class(value->type) : NULL;
}

/* After these the receiver may have a singleton class. */
static const char *const SINGLETON_MAKERS[] = {"instance_eval", "instance_exec", "extend",
                                               "singleton_class", "define_singleton_method"};

/* NULL stands for all of the program's classes. */
static Fact *singletons_of(Builder *b, const Class *class) {
  return analysis_fact(b->analysis, FACT_SINGLETONS, class ? class->id : UINT32_MAX, 0, 0);
}

void teach_singletons(Builder *b, const Type *type) {
  VEC_EACH (class, type->classes)
    teach(b, singletons_of(b, *class), b->types->any);
}

void expect_singletons(Builder *b, const Call *call, const Symbol *name) {
  const Type *receiver = call->operands.items[0]->type;
  for (size_t i = 0; i < COUNT_OF(SINGLETON_MAKERS); i++) {
    if (!symbol_is(name, SINGLETON_MAKERS[i])) continue;
    teach_singletons(b, receiver);
    if (receiver->is_open && b->frame->irep->kind != IREP_CLASS_BODY)
      teach(b, singletons_of(b, NULL), b->types->any);
  }
}

bool may_gain_singleton(Builder *b, const Type *type) {
  VEC_EACH (class, type->classes) {
    if (class_is_immediate(b->world, *class) || (*class)->kind == CLASS_SINGLETON) continue;
    if (!type_is_empty(fact_read(b->analysis, singletons_of(b, *class), b->unit)) ||
        (!(*class)->is_core &&
         !type_is_empty(fact_read(b->analysis, singletons_of(b, NULL), b->unit))))
      return true;
  }
  return false;
}

Class *expected_class(Builder *b, const Value *value) {
  Class *class = type_sole_class(value->type);
  return class && (value->is_proved || !may_gain_singleton(b, value->type)) ? class : NULL;
}

/* The constant that is a class's only instance, or NULL. */
static Value *only_instance(Builder *b, Class *class) {
  if (class == b->world->nil) return constant_nil(b);
  if (class == b->world->true_class) return constant_bool(b, true);
  if (class == b->world->false_class) return constant_bool(b, false);
  return class->kind == CLASS_SINGLETON ? constant_object(b, class) : NULL;
}

static bool have_a_class_in_common(const Type *left, const Type *right) {
  VEC_EACH (class, left->classes)
    if (type_has(right, *class)) return true;
  return false;
}

Value *test_same(Builder *b, Value *left, Value *right) {
  left = current(b, left);
  right = current(b, right);
  if (left->origin == right->origin) return constant_bool(b, true);
  bool both_literal = left->op == OP_CONSTANT && right->op == OP_CONSTANT &&
                      left->form < CONST_LINKED && right->form < CONST_LINKED;
  if (both_literal || left->op == OP_VIRTUAL || right->op == OP_VIRTUAL ||
      (left->is_proved && right->is_proved && !have_a_class_in_common(left->type, right->type)))
    return constant_bool(b, false);
  if (left->rep == REP_BOOL && is_constant(right, CONST_BOOL))
    return right->number ? left : negate(b, left);
  return PRIM(b, IS_SAME, left, right);
}

Value *test_class(Builder *b, Value *value, Class *class) {
  value = current(b, value);
  if (value->is_proved && !type_has(value->type, class)) return constant_bool(b, false);
  if (proved_class(value) == class) return constant_bool(b, true);
  Value *instance = only_instance(b, class);
  if (instance) return test_same(b, value, instance);
  if (class == b->world->integer) return PRIM(b, IS_INT, value);
  if (class == b->world->float_class) return PRIM(b, IS_FLOAT, value);
  if (class == b->world->symbol) return PRIM(b, IS_SYMBOL, value);
  return PRIM(b, IS_INSTANCE, value, constant_of(b, CONST_CLASS, class));
}

static bool is_falsy_class(const Class *class, const void *world) {
  return class == ((const World *)world)->nil || class == ((const World *)world)->false_class;
}

static bool is_truthy_class(const Class *class, const void *world) {
  return !is_falsy_class(class, world);
}

Value *test_truth(Builder *b, Value *value) {
  value = current(b, value);
  if (value->rep == REP_BOOL) return value;
  if (value->is_proved) {
    const Type *falsy = type_filter(b->types, value->type, false, is_falsy_class, b->world);
    if (!falsy->count || falsy == value->type) return constant_bool(b, !falsy->count);
  }
  return PRIM(b, IS_TRUTHY, value);
}

/* The class or module that a value is known to be, or NULL. */
static Class *module_in(const Value *value) {
  const Class *singleton = proved_class(value);
  return singleton && singleton->kind == CLASS_SINGLETON ? singleton->attached : NULL;
}

Value *test_kind(Builder *b, Value *value, Value *module) {
  Class *ancestor = module_in(module), *class = proved_class(value);
  if (!ancestor || !class) return PRIM(b, IS_KIND_OF, value, module);
  bool inherits = class_inherits(class, ancestor);
  rely_on(b, (Link){.kind = LINK_ANCESTOR, .class = class, .other = ancestor, .number = inherits});
  return constant_bool(b, inherits);
}

Value *refine(Builder *b, Value *value, const Type *type, bool is_proved) {
  value = current(b, value);
  bool is_open_to_doubt = ir_is_variable(value) || is_constant(value, CONST_LINKED);
  if (!is_open_to_doubt || (value->type == type && value->is_proved == is_proved)) return value;
  Class *class = is_proved ? type_sole_class(type) : NULL;
  Value *refined = class ? only_instance(b, class) : NULL;
  if (!refined) {
    Rep rep = value->rep == REP_BOXED ? rep_of_class(b->world, class) : value->rep;
    if (rep == value->rep)
      refined = emit(b, OP_REFINE, rep, OPERANDS(value));
    else
      refined = rep == REP_INT ? PRIM(b, UNBOX_INT, value) : PRIM(b, UNBOX_FLOAT, value);
    refined->type = type;
    refined->is_proved = is_proved;
    refined->origin = value->origin;
    state_replace(b->state, b->arena, value, refined);
  }
  return refined;
}

Value *assume_class(Builder *b, Value *value, Class *class) {
  if (proved_class(value) == class) return current(b, value);
  return refine(b, value, type_narrow(b->types, value->type, class), true);
}

Value *guard_class(Builder *b, Value *value, Class *class) {
  guard(b, test_class(b, value, class));
  return assume_class(b, value, class);
}

Value *speculate(Builder *b, Value *value) {
  if (value->rep != REP_BOXED || rep_of_class(b->world, type_sole_class(value->type)) == REP_BOXED)
    return value;
  guard(b, test_class(b, value, type_sole_class(value->type)));
  return refine(b, value, value->type, true);
}

/* Narrows a prediction. One that would be left with nothing was wrong, and is kept as it is. */
static void narrow(Builder *b, Value *value, const Type *type) {
  if (b->state && !type_is_empty(type)) refine(b, value, type, value->is_proved);
}

static bool inherits_from(const Class *class, const void *ancestor) {
  return class_inherits(class, ancestor);
}

static bool does_not_inherit_from(const Class *class, const void *ancestor) {
  return !class_inherits(class, ancestor);
}

static void narrow_by_kind(Builder *b, Value *value, Class *ancestor, bool holds) {
  const Type *type = value->type;
  type = type_filter(b->types, type, type->is_open, holds ? inherits_from : does_not_inherit_from,
                     ancestor);
  if (holds && type->is_open && ancestor->kind == CLASS_PLAIN)
    type = type_union(b->types, type, type_of_class(b->types, ancestor));
  if (holds && class_is_immediate(b->world, ancestor)) type = type_closed(b->types, type);
  /* What follows a test that is not expected to pass would only spread wrong types. */
  if (holds && type_is_empty(type) && !value->is_proved) type = type_of_class(b->types, ancestor);
  if (!type_is_empty(type) && !value->is_proved) refine(b, value, type, false);
}

static void learn_from_test(Builder *b, Value *test, bool holds) {
  if (!b->state || test->op != OP_PRIMITIVE || !test->operands.count) return;
  Value *subject = test->operands.items[0], *other = test->operands.items[test->operands.count - 1];
  if (ir_is(test, P_NOT)) {
    learn_from_test(b, subject, !holds);
  } else if (ir_is(test, P_IS_TRUTHY)) {
    narrow(b, subject,
           type_filter(b->types, subject->type, holds && subject->type->is_open,
                       holds ? is_truthy_class : is_falsy_class, b->world));
  } else if (ir_is(test, P_IS_SAME) && is_constant(other, CONST_NIL)) {
    if (holds) state_replace(b->state, b->arena, subject, other);
    if (!holds) narrow(b, subject, type_without(b->types, subject->type, b->world->nil));
  } else if (ir_is(test, P_IS_KIND_OF) && module_in(other) && subject->rep == REP_BOXED) {
    narrow_by_kind(b, subject, module_in(other), holds);
  }
}

static State *branch_on_test(Builder *b, Value *test) {
  State *failed = branch(b, test), *passed = b->state;
  b->state = failed;
  learn_from_test(b, test, false);
  b->state = passed;
  learn_from_test(b, test, true);
  return failed;
}

State *branch_on_truth(Builder *b, Value *value) {
  return branch_on_test(b, test_truth(b, value));
}

State *branch_on_nil(Builder *b, Value *value) {
  return branch_on_test(b, test_same(b, value, constant_nil(b)));
}

static void build_one_case(Builder *b, const Call *call, uint32_t operand, Class *class,
                           CaseBuilder *build_case) {
  Call copy = call_copy(b, call);
  if (class) {
    Value *subject = call->operands.items[operand], *refined = assume_class(b, subject, class);
    VEC_EACH (each, copy.operands)
      if (*each == subject) *each = refined;
  }
  build_case(b, &copy, class);
}

void split(Builder *b, const Call *call, uint32_t operand, ClassList classes, bool has_rest,
           CaseBuilder *build_case) {
  Value *subject = call->operands.items[operand];
  uint32_t excluded = 0;
  Join join = {0};
  for (uint32_t i = 0; i < classes.count && b->state; i++) {
    Class *class = classes.items[i];
    bool is_last = i + 1 == classes.count;
    State *other = NULL;
    /* Exclusion proves nothing among heap classes, but a proved type has at most one of those. */
    bool is_certain = subject->is_proved && type_has(subject->type, class) &&
                      excluded + 1 == subject->type->classes.count;
    if (!is_certain) {
      Value *test = test_class(b, subject, class);
      if (is_last && !has_rest && !is_constant(test, CONST_BOOL))
        guard(b, test);
      else
        other = is_last && subject->type->count ? branch_likely(b, test) : branch(b, test);
    }
    excluded += type_has(subject->type, class);
    if (b->state) build_one_case(b, call, operand, class, build_case);
    join_add(b, &join);
    b->state = other;
  }
  Call rest = *call;
  rest.is_fallback |=
      excluded &&
      excluded + type_has(subject->type, b->world->nil) >= subject->type->classes.count &&
      subject->type->is_open;
  if (b->state && has_rest)
    build_one_case(b, &rest, operand, NULL, build_case);
  else if (b->state)
    leave(b);
  join_add(b, &join);
  join_finish(b, &join);
}
