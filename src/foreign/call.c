#include "foreign/call.h"

#include "bytecode/flow.h"

/* Of splats and batches within one argument list. What lies deeper is computed. */
enum { DEEPEST_PACKING = 256 };

const Word *call_word(Body *body, const Instruction *instruction) {
  if (instruction->op == BC_SEND) return word_of(instruction->name);
  const Body *method = body_method(body);
  const Symbol *name = method ? body_method_name(method) : NULL;
  return name ? word_of(name) : NULL;
}

static void add_argument(Call *call, Origin value, bool is_splat) {
  VEC_PUSH(call->body->arena, call->arguments, (Argument){value, is_splat});
}

static void add_registers(Call *call, const Instruction *user, uint32_t first, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    add_argument(call, origin_of(call->body, user, first + i), false);
}

/* Long lists and splats arrive as one Array, which is taken apart as far as it is literal. */
static void add_elements(Call *call, const Instruction *user, uint32_t number, uint32_t depth) {
  Origin array = depth < DEEPEST_PACKING ? origin_of(call->body, user, number) : NULL;
  switch (array ? array->op : BC_NOP) {
  case BC_LOAD_NIL: break;
  case BC_ARRAY: add_registers(call, array, array->b, array->c); break;
  case BC_ARRAY_SPLAT: add_elements(call, array, array->a, depth + 1); break;
  case BC_ARRAY_PUSH:
    add_elements(call, array, array->a, depth + 1);
    add_registers(call, array, array->a + 1U, array->b);
    break;
  case BC_ARRAY_CONCAT:
    add_elements(call, array, array->a, depth + 1);
    add_elements(call, array, array->a + 1U, depth + 1);
    break;
  default: add_argument(call, array, true);
  }
}

/* Turns `send(:name, ...)` into `name(...)`, unless the target is computed. */
static bool see_through_send(Call *call) {
  Origin target = call_argument(call, 0);
  Bytes name = origin_name(target);
  if (!name.data) return false;
  if (call->word->traits & DEFERS) {
    call->arguments.items[0] = (Argument){.is_splat = true};
    call->arguments.count = 1;
  } else {
    call->arguments.items++;
    call->arguments.count--;
  }
  call->to_self &= !(call->word->traits & DEFERS);
  call->name = name;
  call->word = target->op == BC_STRING ? word_spelled(name) : word_of(target->name);
  call->is_reflective = true;
  return true;
}

Call call_decode(Body *body, const Instruction *instruction) {
  bool is_super = instruction->op == BC_SUPER;
  Call call = {body, instruction, .word = call_word(body, instruction)};
  call.name = is_super ? bytes_of(call.word->text) : symbol_bytes(instruction->name);
  call.to_self = is_super || instruction->call.to_self;
  if (!call.to_self) call.receiver = origin_of(body, instruction, instruction->a);
  call.to_self |= origin_is_self(call.receiver);
  if (instruction->call.arguments == CALL_PACKED)
    add_elements(&call, instruction, instruction->a + 1U, 0);
  else
    add_registers(&call, instruction, instruction->a + 1U, instruction->call.arguments);
  while (call.word && call.word->role == ROLE_SEND && see_through_send(&call)) {
  }
  /* `request.method` sends nothing, and `to_enum` only `each`. */
  if (call.word && call.word->role == ROLE_SEND && !call.arguments.count) call.word = NULL;
  return call;
}

Origin call_argument(const Call *call, uint32_t index) {
  if (index >= call->arguments.count) return NULL;
  for (uint32_t i = 0; i <= index; i++)
    if (call->arguments.items[i].is_splat) return NULL;
  return call->arguments.items[index].value;
}

uint32_t call_name_count(const Call *call) {
  return call->word->traits & NAMES_ALL || !call->arguments.count ? call->arguments.count : 1;
}

uint32_t call_block_register(const Instruction *instruction) {
  return instruction->a + call_register_count(instruction->call);
}

bool call_has_literal_block(const Call *call) {
  const Instruction *instruction = call->instruction;
  if (!instruction->call.has_block) return false;
  Origin block = origin_of(call->body, instruction, call_block_register(instruction));
  return block && block->op == BC_BLOCK;
}
