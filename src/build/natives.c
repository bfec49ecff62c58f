/* Calls of methods written in C: by the table of core methods, and the accessors that mruby makes.
 */
#include "build/builder.h"

#include <string.h>

/* C methods that call their block or fill a new container, in the language of the table. `R` is the
 * block's result, and `mS` a key that was looked up in the receiver. */
typedef struct BlockFlow {
  const char *owner, *name, *yields, *stores;
} BlockFlow;

static const BlockFlow BLOCK_FLOWS[] = {
    {"Array", "initialize", "i", "e=eA|B|R"},
    {"Hash", "initialize", "S,mS", "d=A|R"},
    {"Array", "sort!", "eS,eS", "e=eS"},
    {"Array", "index", "eS", ""},
    {"Array", "rindex", "eS", ""},
};

bool is_boot_method(const Method *method, const char *owner, const char *name) {
  return method->boot && symbol_is(method->boot->name, name) &&
         (!owner || !strcmp(method->boot->owner->path, owner));
}

/* Matching rows */

typedef enum Fit { FIT_NO, FIT_MAYBE, FIT_YES } Fit;

static Fit argument_fit(const Builder *b, const Call *call, uint32_t position, char letter) {
  const Value *argument = call->operands.items[position];
  if (core_letter_accepts(b->world, letter, proved_class(argument))) return FIT_YES;
  if (proved_class(argument) || call->tested >> position & 1) return FIT_NO;
  VEC_EACH (class, argument->type->classes)
    if (core_letter_accepts(b->world, letter, *class)) return FIT_MAYBE;
  return argument->type->is_open ? FIT_MAYBE : FIT_NO;
}

static Fit row_fit(const Builder *b, const Call *call, const CoreMethod *row) {
  const char *letters = row->parameters;
  uint32_t named = (uint32_t)strcspn(letters, "*&"), count = argument_count(call);
  if ((call->keywords || !is_constant(call->block, CONST_NIL)) && !strchr(letters, '&'))
    return FIT_NO;
  if (call->has_splat) return FIT_MAYBE;
  if (count < named || (count > named && letters[named] != '*')) return FIT_NO;
  Fit fit = FIT_YES;
  for (uint32_t i = 0; i < named; i++) {
    Fit argument = argument_fit(b, call, i + 1, letters[i]);
    if (argument < fit) fit = argument;
  }
  return fit;
}

static bool is_singleton_row(const CoreMethod *row) {
  return row->owner[strlen(row->owner) - 1] == '.';
}

static bool has_usable_form(const Call *call, const CoreMethod *row) {
  if (row->form == FORM_CALL || call->has_splat) return false;
  const Class *class = proved_class(call->operands.items[0]);
  return (class && class->is_core) || is_singleton_row(row) || !strcmp(row->owner, "Kernel") ||
         !strcmp(row->owner, "Struct") || !strcmp(row->owner, "BasicObject");
}

/* Inline forms */

static const Primitive *primitive_of(Builder *b, const CoreMethod *row) {
  Analysis *analysis = b->analysis;
  Primitive *primitive = map_get(&analysis->primitives, (uintptr_t)row);
  if (primitive) return primitive;
  const char *receiver = is_singleton_row(row)            ? ""
                         : !strcmp(row->owner, "Integer") ? "i"
                         : !strcmp(row->owner, "Float")   ? "f"
                                                          : "v";
  char *letters = arena_printf(analysis->arena, "%s%s", receiver, row->parameters);
  for (char *letter = letters; *letter; letter++)
    *letter = (char)(*letter == 'n' ? 'f' : strchr("if", *letter) ? *letter : 'v');
  bool is_unboxed = row->form != FORM_PARTIAL && !row->result[1] && strchr("ifb", row->result[0]);
  primitive = NEW(analysis->arena, Primitive);
  *primitive =
      (Primitive){row->function, letters, is_unboxed ? (Rep)row->result[0] : REP_BOXED,
                  row->form == FORM_TOTAL ? PRIMITIVE_TOTAL : PRIMITIVE_FALLIBLE, row->effects};
  map_put(analysis->arena, &analysis->primitives, (uintptr_t)row, primitive);
  return primitive;
}

static void allocate_operands(Builder *b, Call *call) {
  VEC_EACH (operand, call->operands)
    *operand = allocate(b, *operand);
  call->keywords = allocate(b, call->keywords);
}

static const Type *apply_row(Builder *b, const Call *call, const CoreMethod *row) {
  const char *result = row->result;
  evaluate_stores(b, call, row->stores, b->types->any);
  return evaluate_type(b, call, &result, b->types->any);
}

static void build_inline_form(Builder *b, Call *call, const CoreMethod *row) {
  remark(b, NOTE_INLINED, call->name->text, NULL);
  const Primitive *primitive = primitive_of(b, row);
  Value *folded = fold_primitive(b, primitive, call->operands);
  if (folded) {
    produce(b, folded);
    return;
  }
  allocate_operands(b, call);
  const Type *type = apply_row(b, call, row);
  ValueList operands = {0};
  for (uint32_t i = is_singleton_row(row); i < call->operands.count; i++) {
    bool is_float = primitive->parameters[operands.count] == 'f';
    Value *operand = call->operands.items[i];
    VEC_PUSH(b->arena, operands, is_float ? as_float(b, operand) : operand);
  }
  if (type_is_empty(type)) {
    leave(b);
    return;
  }
  Value *value = (row->form == FORM_CHECKED ? emit_checked : emit_primitive)(
      b, primitive, operands.items, operands.count);
  Value *result = predicted(value, type);
  if (row->form != FORM_PARTIAL) {
    produce(b, result);
    return;
  }
  Join join = {0};
  b->state = produce_if_succeeded(b, &join, value, result);
  produce(b, predicted(send_linked(b, call, call->link), type));
  join_add(b, &join);
  join_finish(b, &join);
}

/* Calls */

static const Type *follow_block(Builder *b, Call *call) {
  for (size_t i = 0; i < COUNT_OF(BLOCK_FLOWS); i++) {
    const BlockFlow *flow = &BLOCK_FLOWS[i];
    if (!is_boot_method(call->method, flow->owner, flow->name)) continue;
    const Type *yielded[2];
    uint32_t count = 0;
    for (const char *text = flow->yields; *text; text += *text == ',')
      yielded[count++] = evaluate_type(b, call, &text, NULL);
    const Type *result = predict_yield(b, call->block, yielded, count);
    /* Without a value or a block, a new container is filled with nil. */
    uint32_t value_position = *flow->stores == 'd' ? 1 : 2;
    if (argument_count(call) + 1 == value_position && type_has(call->block->type, b->world->nil))
      result = type_union(b->types, result, b->types->nil);
    evaluate_stores(b, call, flow->stores, result);
    return call->operands.items[0]->type;
  }
  expose_block_of(b, call, call->method->boot->name);
  return NULL;
}

static const Type *result_of_rows(Builder *b, const Call *call, CoreMethodList rows) {
  const Type *result = NULL;
  VEC_EACH (row, rows) {
    Fit fit = row_fit(b, call, *row);
    if (fit == FIT_NO) continue;
    result = type_union(b->types, result ? result : b->types->none, apply_row(b, call, *row));
    if (!strcmp((*row)->result, "!")) return NULL;
    if (fit == FIT_YES) break;
  }
  if (result) return result;
  if (argument_count(call))
    teach_contents(b, call->operands.items[0]->type, PART_ELEMENTS, b->types->any);
  return b->types->any;
}

static const Type *instances_of(Builder *b, const Value *receiver) {
  const Class *singleton = proved_class(receiver);
  return singleton && singleton->attached ? type_of_class(b->types, singleton->attached)
                                          : b->types->any;
}

static void call_native(Builder *b, Call *call, CoreMethodList rows) {
  const Method *method = call->method;
  if (!is_interpreted(b) &&
      outline_reads_frame(&b->analysis->outlines, method->boot->name, argument_count(call))) {
    leave_for_call(b, call, "the method reads the caller's frame");
    return;
  }
  if (is_interpreted(b)) leaves_by_block(b, call);
  if (!symbol_is(call->name, "[]") || is_boot_method(method, "Method", "[]"))
    guard_method_objects(b, call);
  allocate_operands(b, call);
  expect_singletons(b, call, method->boot->name);
  for (uint32_t i = 1; !rows.count && i < call->operands.count; i++)
    expose_blocks(b, call->operands.items[i]);
  const Type *type = follow_block(b, call);
  if (!type && !rows.count &&
      (is_boot_method(method, NULL, "allocate") || is_boot_method(method, NULL, "new")))
    type = type_union(b->types, instances_of(b, call->operands.items[0]),
                      symbol_is(method->boot->name, "new") ? b->types->any : b->types->none);
  if (is_boot_method(method, "Method", "call") || is_boot_method(method, "Method", "[]"))
    type = call_method_objects(b, call);
  else if (!type || rows.count)
    type = result_of_rows(b, call, rows);
  if (is_boot_method(method, "Kernel", "method") && argument_count(call) == 1 &&
      is_constant(call->operands.items[1], CONST_SYMBOL) && type_sole_class(type))
    type = method_object_type(b, type_sole_class(type), call->operands.items[0],
                              call->operands.items[1]->symbol);
  remark(b, NOTE_DIRECT, call->name->text, NULL);
  Value *result = send_linked(b, call, call->link);
  if (type)
    finish_with_result(b, result, type);
  else
    terminate(b, OP_UNREACHABLE, NULL);
}

static void match_rows(Builder *b, Call *call, Class *class);

/* Splits on the first argument whose class decides between `row` and those after it. */
static void split_argument(Builder *b, Call *call, CoreMethodList rows, const CoreMethod *row) {
  uint32_t position = 1;
  while (argument_fit(b, call, position, row->parameters[position - 1]) != FIT_MAYBE)
    position++;
  const Type *type = call->operands.items[position]->type;
  ClassList classes = {0};
  bool has_rest = type->is_open;
  VEC_EACH (class, type->classes) {
    bool has_form = false, has_row = false;
    VEC_EACH (other, rows) {
      if (row_fit(b, call, *other) == FIT_NO) continue;
      size_t named = strcspn((*other)->parameters, "*&");
      char letter = (char)(position <= named ? (*other)->parameters[position - 1] : 'v');
      has_row |= core_letter_accepts(b->world, letter, *class);
      has_form |= letter != 'v' && core_letter_accepts(b->world, letter, *class) &&
                  (*other)->form != FORM_CALL;
    }
    if (has_form) VEC_PUSH(b->arena, classes, *class);
    has_rest |= !has_form && (has_row || *class != b->world->nil);
  }
  char wanted = row->parameters[position - 1];
  if (!classes.count)
    VEC_PUSH(b->arena, classes,
             wanted == 'n' ? b->world->float_class : core_letter_class(b->world, wanted));
  call->tested |= 1U << position;
  split(b, call, position, classes, has_rest, match_rows);
}

static void match_rows(Builder *b, Call *call, Class *class) {
  (void)class;
  CoreMethodList rows = core_methods_find(b->analysis->core, call->method);
  VEC_EACH (row, rows) {
    Fit fit = row_fit(b, call, *row);
    bool is_inline = fit != FIT_NO && has_usable_form(call, *row);
    if (fit == FIT_YES && !is_inline) break;
    if (!is_inline) continue;
    if (fit == FIT_YES)
      build_inline_form(b, call, *row);
    else
      split_argument(b, call, rows, *row);
    return;
  }
  call_native(b, call, rows);
}

void invoke_by_table(Builder *b, Call *call) {
  call->opcode = NULL;
  match_rows(b, call, NULL);
}

void invoke_native(Builder *b, Call *call, const Method *method, const Link *link) {
  call->method = method;
  call->link = link;
  call->tested = 0;
  if (!build_intrinsic(b, call)) invoke_by_table(b, call);
}

/* Accessors */

static Fact *member_fact(Builder *b, const Class *class, uint32_t member) {
  return analysis_fact(b->analysis, FACT_MEMBER, class->id, member, 0);
}

static void read_member(Builder *b, Value *instance, uint32_t member) {
  const Virtual *contents = virtual_of(b, instance, VIRTUAL_STRUCT);
  if (contents) {
    produce(b, contents->cells[member]);
    return;
  }
  Fact *fact = member_fact(b, proved_class(instance), member);
  fact_await(b->analysis, fact, b->unit);
  produce_loaded(b, CHECKED(b, STRUCT_GET, instance, constant_int(b, member)), consult(b, fact));
}

static void write_member(Builder *b, Value *instance, uint32_t member, Value *value) {
  teach(b, member_fact(b, proved_class(instance), member), value->type);
  if (virtual_of(b, instance, VIRTUAL_STRUCT))
    virtual_edit(b, instance)->cells[member] = current(b, value);
  else
    CHECKED(b, STRUCT_SET, instance, constant_int(b, member), value);
  produce(b, value);
}

static void construct_struct(Builder *b, Call *call, const Link *link) {
  Class *class = proved_class(call->operands.items[0])->attached;
  uint32_t given = argument_count(call), count = class->members.count;
  const Method *initialize = rely_on_native(b, class, "initialize");
  bool is_plain = initialize && initialize->owner->instances == INSTANCE_STRUCT && given <= count &&
                  !call->has_splat && !call->keywords;
  /* mruby 4 takes a lone Hash as keywords. */
  if (is_plain && given == 1) {
    const Value *lone = call->operands.items[1];
    is_plain = lone->is_proved && !type_has(lone->type, b->world->hash);
  }
  Value **members = NEW_ARRAY(b->arena, Value *, count);
  for (uint32_t i = 0; i < count; i++) {
    members[i] = is_plain && i < given ? call->operands.items[i + 1] : constant_nil(b);
    teach(b, member_fact(b, class, i), is_plain ? members[i]->type : b->types->any);
    if (!is_plain && i < given && !call->has_splat)
      teach(b, member_fact(b, class, i), call->operands.items[i + 1]->type);
  }
  const Type *type = type_of_class(b->types, class);
  produce(b, is_plain && count
                 ? virtual_new(
                       b, (Virtual){.kind = VIRTUAL_STRUCT, .count = count, .cells = members}, type)
                 : predicted(send_linked(b, call, link), type));
}

void invoke_accessor(Builder *b, Call *call, const Method *method, const Link *link) {
  Value *receiver = call->operands.items[0];
  bool is_writer = method->kind == METHOD_WRITER || method->kind == METHOD_MEMBER_WRITER;
  remark(b, NOTE_INLINED, call->name->text, NULL);
  if (method->kind == METHOD_STRUCT_NEW)
    construct_struct(b, call, link);
  else if (call->has_splat || call->keywords || argument_count(call) != is_writer)
    produce(b, send_linked(b, call, link));
  else if (method->kind == METHOD_READER)
    build_ivar_get(b, receiver, method->ivar);
  else if (method->kind == METHOD_WRITER)
    build_ivar_set(b, receiver, method->ivar, call->operands.items[1]);
  else if (is_writer)
    write_member(b, receiver, method->member, call->operands.items[1]);
  else
    read_member(b, receiver, method->member);
}
