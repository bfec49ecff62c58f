/* Makes sure that decoded code keeps the promises of irep.h. Where mruby's own compiler breaks
 * one and the VM defines the outcome, the instruction is replaced by that outcome. */
#include "bytecode/flow.h"
#include "bytecode/reading.h"

/* mruby's compiler does not always count the last registers of a call or of ENTER. */
enum { MOST_UNCOUNTED_REGISTERS = 3, JUMP_SIZE = 3 };

static const uint8_t *address_of(const Irep *irep, const Instruction *instruction) {
  return irep->record->code + instruction->pc;
}

static uint32_t extend_over(uint32_t end, RegisterRange range) {
  return range.count && range.first + range.count > end ? range.first + range.count : end;
}

static void check_registers(Reading *reading, Irep *irep) {
  uint32_t needed = irep->register_count;
  VEC_EACH (instruction, irep->code) {
    RegisterUse use = flow_registers(irep, instruction);
    needed = extend_over(extend_over(extend_over(needed, use.reads[0]), use.reads[1]), use.writes);
    if (needed > irep->register_count + (uint32_t)MOST_UNCOUNTED_REGISTERS || needed > UINT16_MAX)
      reading_fail(reading, address_of(irep, instruction), "register %u does not exist",
                   needed - 1);
  }
  irep->register_count = (uint16_t)needed;
}

/* Whether the irep `levels` blocks further out has a local in `slot`. */
static bool reaches_local(const Irep *irep, uint32_t levels, uint32_t slot) {
  for (; levels > 0; levels--, irep = irep->parent)
    if (irep->kind != IREP_BLOCK) return false;
  return slot < irep->local_count;
}

static bool reaches_frame(const Irep *irep, FrameShape frame) {
  return !frame.level || reaches_local(irep, frame.level, frame_block_register(frame));
}

static void replace(Instruction *instruction, Instruction outcome) {
  outcome.pc = instruction->pc;
  *instruction = outcome;
}

/* `super` and `yield` in a class body look for a method's locals all the same, and `super` in a
 * block looks one level too far out for the method's block. */
static void check_outer_access(Reading *reading, const Irep *irep, Instruction *access) {
  static const char NO_BLOCK[] = "unexpected yield";
  switch (access->op) {
  case BC_GET_UPVAR:
    if (!reaches_local(irep, access->c + 1U, access->b))
      replace(access, (Instruction){BC_LOAD_NIL, .a = access->a});
    break;
  case BC_SET_UPVAR:
    if (!reaches_local(irep, access->c + 1U, access->b)) replace(access, (Instruction){BC_NOP});
    break;
  case BC_GET_BLOCK:
    if (!reaches_frame(irep, access->frame))
      replace(access, (Instruction){BC_JUMP_ERROR, .text = {NO_BLOCK, sizeof NO_BLOCK - 1}});
    break;
  case BC_SUPER_ARGS: /* the SUPER that follows raises the same error */
    if (!reaches_frame(irep, access->frame))
      replace(access, (Instruction){BC_ARRAY, .a = access->a, .b = access->a});
    break;
  case BC_CALL_SELF:
    if (!irep->is_core) reading_fail(reading, address_of(irep, access), "CALL is not in Proc#call");
    break;
  default: break;
  }
}

static void check_last_instruction(Reading *reading, const Irep *irep) {
  if (irep->code.count == 0 || flow_falls_through(&irep->code.items[irep->code.count - 1]))
    reading_fail(reading, irep->record->code + irep->byte_length, "control runs off the end");
}

/* ENTER skips one jump for each optional argument that was given. */
static void check_optional_jumps(Reading *reading, const Irep *irep) {
  for (uint32_t i = 1; i <= irep->parameters.optional; i++) {
    const Instruction *jump = &irep->code.items[i];
    if (i + 1 >= irep->code.count || jump->op != BC_JUMP || jump[1].pc - jump->pc != JUMP_SIZE)
      reading_fail(reading, address_of(irep, jump), "an optional parameter has no jump");
  }
}

void check_code(Reading *reading, Irep *irep) {
  check_last_instruction(reading, irep);
  check_optional_jumps(reading, irep);
  check_registers(reading, irep);
  VEC_EACH (instruction, irep->code)
    check_outer_access(reading, irep, instruction);
}
