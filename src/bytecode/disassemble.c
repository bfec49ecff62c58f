#include "bytecode/disassemble.h"

#include "bytecode/flow.h"

#include <ctype.h>
#include <inttypes.h>

#define PRINT(...) (void)fprintf(out, __VA_ARGS__)

static void print_text(Bytes text, FILE *out) {
  PRINT(" \"");
  for (size_t i = 0; i < text.length; i++) {
    unsigned char byte = (unsigned char)text.data[i];
    if (isprint(byte) && byte != '"' && byte != '\\')
      PRINT("%c", byte);
    else
      PRINT("\\x%02X", byte);
  }
  PRINT("\"");
}

static void print_call(CallShape call, FILE *out) {
  PRINT(" arguments=%u", call.arguments);
  if (call.keywords) PRINT(" keywords=%u", call.keywords);
  PRINT("%s%s", call.has_block ? " block" : "", call.to_self ? " self" : "");
}

static void print_frame(FrameShape frame, FILE *out) {
  PRINT(" leading=%u trailing=%u level=%u%s%s", frame.leading, frame.trailing, frame.level,
        frame.rest ? " rest" : "", frame.keywords ? " keywords" : "");
}

static void print_payload(const Instruction *instruction, FILE *out) {
  if (flow_is_jump(instruction)) PRINT(" -> %u", instruction->target);
  if (instruction_has_child(instruction)) PRINT(" irep %u", instruction->child->index);
  switch (instruction->op) {
  case BC_LOAD_INT:
  case BC_OPERATE_INT: PRINT(" #%" PRId64, instruction->integer); break;
  case BC_LOAD_FLOAT: PRINT(" #%.17g", instruction->real); break;
  case BC_STRING:
  case BC_JUMP_ERROR: print_text(instruction->text, out); break;
  case BC_SEND:
  case BC_SUPER:
  case BC_CALL_BLOCK: print_call(instruction->call, out); break;
  case BC_SUPER_ARGS:
  case BC_GET_BLOCK: print_frame(instruction->frame, out); break;
  case BC_ALIAS: PRINT(" :%s", instruction->old_name->text); break;
  default: break;
  }
}

void disassemble_instruction(const Instruction *instruction, FILE *out) {
  PRINT("%s", opcode_name(instruction->op));
  if (instruction->a || instruction->b || instruction->c) PRINT(" %u", instruction->a);
  if (instruction->b || instruction->c) PRINT(" %u", instruction->b);
  if (instruction->c) PRINT(" %u", instruction->c);
  if (instruction->name) PRINT(" :%s", instruction->name->text);
  print_payload(instruction, out);
}

static void print_parameters(const Parameters *parameters, FILE *out) {
  PRINT("  required=%u optional=%u post=%u keywords=%u%s%s%s%s\n", parameters->required,
        parameters->optional, parameters->post, parameters->keywords, parameters->rest ? " *" : "",
        parameters->keyword_rest ? " **" : "", parameters->block ? " &" : "",
        parameters->refuses_block ? " &nil" : "");
}

static void print_heading(const Irep *irep, FILE *out) {
  static const char *const KINDS[] = {[IREP_FILE] = "file",
                                      [IREP_CLASS_BODY] = "class body",
                                      [IREP_METHOD] = "method",
                                      [IREP_BLOCK] = "block"};
  PRINT("irep %u: %s at %s:%u, %u registers\n", irep->index, KINDS[irep->kind],
        irep->path ? irep->path : "?", irep->line, irep->register_count);
  if (irep->has_enter) print_parameters(&irep->parameters, out);
  for (uint32_t local = 1; local < irep->local_count; local++)
    if (irep->local_names[local])
      PRINT("  local %u is %s\n", local, irep->local_names[local]->text);
  VEC_EACH (handler, irep->handlers)
    PRINT("  %s %u...%u -> %u\n", handler->is_ensure ? "ensure" : "rescue", handler->begin,
          handler->end, handler->target);
}

void disassemble(const Irep *irep, FILE *out) {
  print_heading(irep, out);
  for (uint32_t i = 0; i < irep->code.count; i++) {
    PRINT("  %4u  line %-4u ", i, irep->code.items[i].line);
    disassemble_instruction(&irep->code.items[i], out);
    PRINT("\n");
  }
  VEC_EACH (child, irep->children)
    disassemble(*child, out);
}
