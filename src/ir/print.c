/* The IR as text. */
#include "ir/ir.h"

#include <inttypes.h>
#include <string.h>

static const char *const OP_NAMES[] = {
#define X(name, text) text,
    IR_OPS(X)
#undef X
};

static const char *const VIRTUAL_NAMES[] = {"object", "struct", "array",   "hash",
                                            "range",  "string", "closure", "env"};

static void print_constant(FILE *out, Function *function, const Value *value) {
  World *world = function->analysis->world;
  switch (value->form) {
  case CONST_NIL: fputs("nil", out); break;
  case CONST_BOOL: fputs(value->number ? "true" : "false", out); break;
  case CONST_INT: fprintf(out, "%" PRId64, value->number); break;
  case CONST_FLOAT: fprintf(out, "%#g", value->real); break;
  case CONST_SYMBOL:
  case CONST_NAME: fprintf(out, ":%s", value->symbol->text); break;
  case CONST_OBJECT:
    fputs(value->class->attached ? value->class->attached->path : "main", out);
    break;
  case CONST_CLASS: fputs(value->class->path, out); break;
  case CONST_LINKED:
  case CONST_LINK:
  case CONST_IDENTITY: fprintf(out, "<%s>", value->link ? value->link->name->text : "entry"); break;
  case CONST_TEXT: fprintf(out, "<%zu bytes>", value->text->length); break;
  case CONST_IREP: fprintf(out, "<%s>", world_irep_name(world, value->irep)); break;
  case CONST_SEND_SITE:
    fprintf(out, ":%s", value->send->name ? value->send->name->text : "yield");
    break;
  case CONST_SHAPE: fputs("<shape>", out); break;
  case CONST_FRAME: fputs("<frame>", out); break;
  case CONST_UNIT: fputs("<unit>", out); break;
  case CONST_IVAR_CACHE: fputs("<cache>", out); break;
  }
}

static void print_operand(FILE *out, Function *function, const Value *value) {
  if (!value)
    fputc('_', out);
  else if (value->op == OP_CONSTANT)
    print_constant(out, function, value);
  else
    fprintf(out, "%c%u", value->op == OP_VIRTUAL ? 'o' : 'v', value->id);
}

static void print_list(FILE *out, Function *function, Value *const *values, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    fputs(i ? ", " : "", out);
    print_operand(out, function, values[i]);
  }
}

static void print_snapshot(FILE *out, Function *function, const Snapshot *snapshot) {
  fputs("  ;", out);
  VEC_EACH (frame, snapshot->frames) {
    fprintf(out, " %s@%u{", world_irep_name(function->analysis->world, frame->irep), frame->index);
    const char *separator = "";
    for (uint32_t reg = 0; reg < frame->irep->register_count; reg++) {
      if (!frame->cells[FRAME_REGISTERS + reg]) continue;
      fprintf(out, "%sr%u=", separator, reg);
      print_operand(out, function, frame->cells[FRAME_REGISTERS + reg]);
      separator = " ";
    }
    fputc('}', out);
  }
  VEC_EACH (object, snapshot->objects) {
    fprintf(out, " o%u=%s(", object->node->id, VIRTUAL_NAMES[object->kind]);
    print_list(out, function, object->cells, object->count);
    fputc(')', out);
  }
}

static void print_value(FILE *out, Function *function, const Value *value) {
  fputs("  ", out);
  if (value->rep != REP_NONE) fprintf(out, "v%u:%c = ", value->id, value->rep);
  const char *name = value->op == OP_PRIMITIVE ? value->primitive->function : OP_NAMES[value->op];
  fprintf(out, "%s ", value->op == OP_PRIMITIVE ? name + strlen("rt_") : name);
  if (value->op == OP_CALL)
    fprintf(out, "%s/%u ", world_irep_name(function->analysis->world, value->callee->key.irep),
            value->callee->id);
  print_list(out, function, value->operands.items, value->operands.count);
  if (value->op >= OP_JUMP) {
    VEC_EACH (successor, value->block->successors)
      fprintf(out, " b%u", (*successor)->id);
  }
  if (value->rep == REP_BOXED)
    fprintf(out, " %s %s", value->is_proved ? "is" : "expect",
            type_text(function->arena, value->type));
  if (value->slot >= 0) fprintf(out, " in slot %d", value->slot);
  if (value->snapshot) print_snapshot(out, function, value->snapshot);
  fputc('\n', out);
}

void ir_print(FILE *out, Function *function, const char *after_pass) {
  const Unit *unit = function->unit;
  static const char *const KINDS[] = {"direct", "entry", "segment"};
  fprintf(out, "%s %s/%u -> %s, after %s\n", unit->is_idle ? "idle" : KINDS[unit->key.kind],
          world_irep_name(function->analysis->world, unit->key.irep), unit->id,
          unit->result.type ? type_text(function->arena, unit->result.type) : "!", after_pass);
  VEC_EACH (each, function->blocks) {
    const Block *block = *each;
    fprintf(out, "b%u:%s", block->id, block->is_cold ? " cold" : "");
    VEC_EACH (predecessor, block->predecessors)
      fprintf(out, " <b%u", (*predecessor)->id);
    fputc('\n', out);
    VEC_EACH (phi, block->phis)
      print_value(out, function, *phi);
    VEC_EACH (value, block->code)
      print_value(out, function, *value);
  }
  fputc('\n', out);
}
