/* The VM's instructions that may run Ruby, for operands that compiled code did not expect. */
#include "internal.h"

#include <mruby/opcode.h>

/* Roots the operands in the arena for the length of the call. */
static int begin(RtFrame *frame, mrb_int count, const mrb_value *operands) {
  rt_stack.top = frame;
  int arena = rt_vm->gc.arena_idx;
  for (mrb_int i = 0; i < count; i++)
    mrb_gc_protect(rt_vm, operands[i]);
  return arena;
}

#define BEGIN(...)                                                                                 \
  begin(frame, sizeof((mrb_value[]){__VA_ARGS__}) / sizeof(mrb_value), (mrb_value[]){__VA_ARGS__})

static mrb_value end(int arena, mrb_value result) {
  rt_vm->gc.arena_idx = arena;
  return result;
}

static mrb_value run_in_vm(RtFrame *frame, uint8_t opcode, mrb_int count,
                           const mrb_value *operands) {
  rt_stack.top = frame;
  return rt_run_instruction((const uint8_t[]){opcode, 1, OP_NOP, OP_NOP}, 0, count, operands);
}

static uint8_t opcode_of(mrb_sym name) {
  static const struct {
    const char *name;
    uint8_t opcode;
  } OPERATORS[] = {{"==", OP_EQ}, {"+", OP_ADD}, {"-", OP_SUB}, {"*", OP_MUL}, {"/", OP_DIV},
                   {"<", OP_LT},  {"<=", OP_LE}, {">", OP_GT},  {">=", OP_GE}};
  static mrb_sym names[sizeof OPERATORS / sizeof *OPERATORS];
  size_t i = 0;
  for (; names[i] != name; i++) {
    if (!names[i]) names[i] = mrb_intern_cstr(rt_vm, OPERATORS[i].name);
    if (names[i] == name) break;
  }
  return OPERATORS[i].opcode;
}

static bool is_number(mrb_value value) {
  return rt_is_int(value) || rt_is_float(value);
}

static double as_float(mrb_value number) {
  return rt_is_float(number) ? rt_float(number) : (double)rt_int(number);
}

#define COMPARISONS(x, y)                                                                          \
  case OP_EQ: return rt_box_bool((x) == (y));                                                      \
  case OP_LT: return rt_box_bool((x) < (y));                                                       \
  case OP_LE: return rt_box_bool((x) <= (y));                                                      \
  case OP_GT: return rt_box_bool((x) > (y));                                                       \
  case OP_GE: return rt_box_bool((x) >= (y))

static mrb_value on_integers(uint8_t opcode, mrb_int x, mrb_int y) {
  mrb_int result;
  switch (opcode) {
    COMPARISONS(x, y);
  case OP_ADD: return rt_int_add(x, y, &result) ? rt_box_int(result) : RT_DECLINED;
  case OP_SUB: return rt_int_sub(x, y, &result) ? rt_box_int(result) : RT_DECLINED;
  case OP_MUL: return rt_int_mul(x, y, &result) ? rt_box_int(result) : RT_DECLINED;
  default: return rt_int_div(x, y, &result) ? rt_box_int(result) : RT_DECLINED;
  }
}

static mrb_value on_floats(uint8_t opcode, double x, double y) {
  switch (opcode) {
    COMPARISONS(x, y);
  case OP_ADD: return rt_box_float(x + y);
  case OP_SUB: return rt_box_float(x - y);
  case OP_MUL: return rt_box_float(x * y);
  default: return rt_box_float(rt_float_div(x, y));
  }
}

mrb_value rt_operate(RtFrame *frame, RtMessage message, mrb_value left, mrb_value right) {
  uint8_t opcode = opcode_of(message.name);
  mrb_value operands[] = {left, right, RT_NIL};
  if (opcode == OP_EQ && (rt_same(left, right) || (RT_MRUBY_4 && mrb_symbol_p(left))))
    return rt_box_bool(rt_same(left, right));
  if (opcode == OP_EQ && mrb_symbol_p(left)) {
    mrb_value equal = rt_try_equals(left, right, &(struct RClass *){NULL});
    if (!mrb_undef_p(equal)) return equal;
  }
  if (is_number(left) && is_number(right)) {
    mrb_value result = rt_is_int(left) && rt_is_int(right)
                           ? on_integers(opcode, rt_int(left), rt_int(right))
                           : on_floats(opcode, as_float(left), as_float(right));
    return mrb_undef_p(result) ? run_in_vm(frame, opcode, 2, operands) : result;
  }
  if (opcode == OP_ADD && mrb_string_p(left) && mrb_string_p(right))
    return rt_string_plus(left, right);
  return rt_send(frame, message, 3, operands);
}

mrb_value rt_index(RtFrame *frame, RtMessage message, mrb_value receiver, mrb_value index) {
  mrb_value operands[] = {receiver, index, RT_NIL}, found;
  if (rt_is_instance(receiver, rt_vm->hash_class)) {
    if (rt_hash_get(receiver, index, &found)) return found;
    int arena = BEGIN(receiver, index);
    return end(arena, mrb_hash_get(rt_vm, receiver, index));
  }
  if (rt_is_instance(receiver, rt_vm->array_class) && mrb_fixnum_p(index))
    return rt_array_get(receiver, mrb_fixnum(index));
  if (rt_is_instance(receiver, rt_vm->string_class) && mrb_fixnum_p(index) &&
      rt_string_get(receiver, mrb_fixnum(index), &found))
    return found;
  if (mrb_hash_p(receiver) || mrb_array_p(receiver) || mrb_string_p(receiver))
    return run_in_vm(frame, OP_GETIDX, 2, operands);
  return rt_send(frame, message, 3, operands);
}

mrb_value rt_set_index(RtFrame *frame, RtMessage message, mrb_value receiver, mrb_value index,
                       mrb_value value) {
  mrb_value operands[] = {receiver, index, value, RT_NIL};
  if (RT_MRUBY_4 && (mrb_hash_p(receiver) || mrb_array_p(receiver)))
    return run_in_vm(frame, OP_SETIDX, 3, operands);
  return rt_send(frame, message, 4, operands);
}

/* The VM looks from the Proc of the top callinfo. Without a pc, that one is in no backtrace. */
mrb_value rt_find_constant(RtFrame *frame, mrb_value proc, mrb_sym name) {
  mrb_state *mrb = rt_vm;
  int arena = BEGIN(proc);
  const struct RProc *scope = mrb_proc_ptr(proc);
  mrb_callinfo *ci = rt_push_callinfo(mrb_ci_nregs(mrb->c->ci), scope->body.irep->nregs + 2,
                                      (RtMethod){scope, mrb->object_class, 0});
  ci->cci = RT_CALLED_FROM_C;
  mrb_value value = mrb_vm_const_get(mrb, name);
  mrb->c->ci--;
  return end(arena, value);
}

mrb_value rt_find_scoped(RtFrame *frame, mrb_value scope, mrb_sym name) {
  int arena = BEGIN(scope);
  return end(arena, mrb_const_get(rt_vm, scope, name));
}

mrb_value rt_concat_string(RtFrame *frame, mrb_value string, mrb_value piece) {
  int arena = BEGIN(string, piece);
  mrb_str_concat(rt_vm, string, piece);
  return end(arena, string);
}

mrb_value rt_concat_array(RtFrame *frame, mrb_value array, mrb_value added) {
  if (rt_is_instance(added, rt_vm->array_class) && rt_array_concat(array, added)) return array;
  int arena = BEGIN(array, added);
  mrb_ary_concat(rt_vm, array, mrb_ary_splat(rt_vm, added));
  return end(arena, array);
}

mrb_value rt_splat(RtFrame *frame, mrb_value value) {
  int arena = BEGIN(value);
  return end(arena, mrb_ary_splat(rt_vm, value));
}

mrb_value rt_fill_hash(RtFrame *frame, mrb_value hash, mrb_int count, const mrb_value *pairs) {
  mrb_int done = 0;
  while (done < count && rt_hash_set(hash, pairs[done], pairs[done + 1]))
    done += 2;
  if (done == count) return hash;
  int arena = begin(frame, count, pairs);
  mrb_gc_protect(rt_vm, hash);
  for (; done < count; done += 2)
    mrb_hash_set(rt_vm, hash, pairs[done], pairs[done + 1]);
  return end(arena, hash);
}

mrb_value rt_merge_hash(RtFrame *frame, mrb_value hash, mrb_value added) {
  int arena = BEGIN(hash, added);
  mrb_hash_merge(rt_vm, mrb_ensure_hash_type(rt_vm, hash), added);
  return end(arena, hash);
}

mrb_value rt_make_range(RtFrame *frame, mrb_value first, mrb_value last, bool excludes_end) {
  int arena = BEGIN(first, last);
  return end(arena, mrb_range_new(rt_vm, first, last, excludes_end));
}

mrb_value rt_reraise(RtFrame *frame, mrb_value exception) {
  rt_stack.top = frame;
  rt_throw(mrb_obj_ptr(exception));
}
