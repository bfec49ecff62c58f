/* One unit as a C function.
 *
 * A unit with handlers is two. The outer one owns the frame and calls setjmp; the inner one does
 * the work, and is called again after a longjmp to carry on at a landing. The C compiler can then
 * optimise the inner one as it would any other. */
#include "emit/output.h"

#include <string.h>

typedef struct Printer {
  Output *output;
  FILE *out;
  Function *function;
  Map exits;             /* by snapshot: its label + 1 */
  ValueList first_exits; /* by label: the first guard that uses it */
  ValueList caught;      /* by landing - 1: the call */
  const Irep *source;
  uint32_t line;
} Printer;

const char *c_type(Rep rep) {
  return rep == REP_INT     ? "mrb_int"
         : rep == REP_FLOAT ? "double"
         : rep == REP_BOOL  ? "bool"
                            : "mrb_value";
}

static void print_parameters(Output *output, FILE *out, const Unit *unit, bool with_types) {
  if (unit->key.irep->kind == IREP_BLOCK) fprintf(out, ", %sproc", with_types ? "mrb_value " : "");
  for (uint32_t i = 0; unit->key.kind != UNIT_SEGMENT && i < unit->key.parameters.count; i++) {
    Rep rep = rep_of_class(output->world, unit->key.parameters.items[i].class);
    fprintf(out, ", %s%sa%u", with_types ? c_type(rep) : "", with_types ? " " : "", i);
  }
}

void print_prototype(Output *output, FILE *out, const Unit *unit) {
  fprintf(out, "%s unit_%u(RtFrame *caller", c_type(rep_of_result(output->analysis, unit)),
          table_number(output, &output->units, unit));
  print_parameters(output, out, unit, true);
  fputc(')', out);
}

static void operand(const Printer *p, const Value *value, Rep rep) {
  print_operand(p->output, p->out, p->function, value, rep);
}

static void print_arguments(const Printer *p, const Value *value, const char *separator) {
  const char *letters = value->op == OP_PRIMITIVE ? value->primitive->parameters : "";
  bool has_array = strchr(letters, '*');
  uint32_t count = value->operands.count, named = has_array ? (uint32_t)strlen(letters) - 1 : count;
  for (uint32_t i = 0; i <= count; i++, separator = ", ") {
    if (has_array && i == named) {
      fprintf(p->out, "%s%u, %s", separator, count - named, i < count ? "(mrb_value[]){" : "NULL");
      separator = "";
    }
    if (i == count) break;
    fputs(separator, p->out);
    operand(p, value->operands.items[i], ir_operand_rep(p->function, value, i));
  }
  if (named < count) fputc('}', p->out);
}

static void print_store(const Printer *p, const Value *value) {
  fprintf(p->out, "  SLOT(%d).%c = v%u;\n", value->slot, value->rep, value->id);
}

static void print_site(Printer *p, const Value *point, uint32_t landing) {
  VEC_EACH (value, point->saved)
    if (!(*value)->is_stored) print_store(p, *value);
  fprintf(p->out, "  FRAME->site = %u;\n", site_add(p->output, p->function, point, landing, NULL));
}

static void print_call(Printer *p, Value *call, bool is_caught) {
  if (is_caught) VEC_PUSH(p->function->arena, p->caught, call);
  print_site(p, call, is_caught ? p->caught.count : 0);
  if (call->op == OP_CALL)
    fprintf(p->out, "  v%u = unit_%u(FRAME", call->id,
            table_number(p->output, &p->output->units, call->callee));
  else
    fprintf(p->out, "  v%u = %s(FRAME", call->id, call->primitive->function);
  print_arguments(p, call, ", ");
  fprintf(p->out, ");\n  RT_AFTER_CALL(%c, v%u);\n", call->rep, call->id);
}

static void print_primitive(const Printer *p, const Value *value) {
  bool is_fallible = value->primitive->form == PRIMITIVE_FALLIBLE;
  fputs("  ", p->out);
  if (value->rep != REP_NONE) fprintf(p->out, "%c%u = ", is_fallible ? 'k' : 'v', value->id);
  fprintf(p->out, "%s(", value->primitive->function);
  print_arguments(p, value, "");
  if (is_fallible) fprintf(p->out, ", &v%u", value->id);
  fputs(");\n", p->out);
}

static uint32_t exit_label(Printer *p, Value *point) {
  uintptr_t label = (uintptr_t)map_get(&p->exits, (uintptr_t)point->snapshot);
  if (label) return (uint32_t)label - 1;
  VEC_PUSH(p->function->arena, p->first_exits, point);
  label = p->first_exits.count;
  map_put(p->function->arena, &p->exits, (uintptr_t)point->snapshot, (void *)label);
  return (uint32_t)label - 1;
}

/* Whether the guard tests that a write was done. Its snapshot is then right only if it fails. */
static bool follows_write(const Value *guard) {
  const Value *test = guard->operands.items[0];
  return ir_effects(test->op == OP_SUCCEEDED ? test->operands.items[0] : test) & EFFECTS_WRITES;
}

static void print_jump(const Printer *p, const Block *block) {
  const Block *target = block->successors.items[0];
  for (uint32_t i = 0; i < target->predecessors.count; i++) {
    if (target->predecessors.items[i] != block) continue;
    VEC_EACH (phi, target->phis) {
      fprintf(p->out, "  p%u = ", (*phi)->id);
      operand(p, (*phi)->operands.items[i], (*phi)->rep);
      fputs(";\n", p->out);
    }
  }
  fprintf(p->out, "  goto b%u;\n", target->id);
}

static void print_branch(const Printer *p, const Value *branch) {
  const Block *yes = branch->block->successors.items[0], *no = branch->block->successors.items[1];
  fprintf(p->out, "  if (%s(",
          yes->is_cold == no->is_cold ? ""
          : yes->is_cold              ? "RT_UNLIKELY"
                                      : "RT_LIKELY");
  operand(p, branch->operands.items[0], REP_BOOL);
  fprintf(p->out, ")) goto b%u; else goto b%u;\n", yes->id, no->id);
}

static void print_line(Printer *p, const Value *value) {
  if (!p->output->line_directives) return;
  if (value->source && value->source->path && value->line) {
    p->source = value->source;
    p->line = value->line;
  }
  if (!p->source) return;
  fprintf(p->out, "#line %u ", p->line);
  print_c_string(p->out, p->source->path, strlen(p->source->path));
  fputc('\n', p->out);
}

static void print_instruction(Printer *p, Value *const *position) {
  Value *value = *position;
  FILE *out = p->out;
  print_line(p, value);
  switch (ir_is_call(value) ? OP_CALL : value->op) {
  case OP_PARAMETER:
    if (value->number < 0)
      fprintf(out, "  v%u = proc;\n", value->id);
    else
      fprintf(out, "  v%u = a%u;\n", value->id, (unsigned)value->number);
    break;
  case OP_PRIMITIVE: print_primitive(p, value); break;
  case OP_SUCCEEDED: fprintf(out, "  v%u = k%u;\n", value->id, value->operands.items[0]->id); break;
  case OP_CALL: print_call(p, value, position[1]->op == OP_CATCH); break;
  case OP_GUARD:
    fputs(follows_write(value) ? "  if (RT_UNLIKELY(!" : "  if (RT_FAILS(", out);
    operand(p, value->operands.items[0], REP_BOOL);
    fprintf(out, ")) goto x%u;\n", exit_label(p, value));
    break;
  case OP_POLL:
    fputs("  if (rt_collection_due()) {\n", out);
    print_site(p, value, 0);
    fputs("  rt_poll(FRAME);\n  }\n", out);
    break;
  case OP_JUMP:
  case OP_CATCH: print_jump(p, value->block); break;
  case OP_BRANCH: print_branch(p, value); break;
  case OP_RETURN:
    fputs("  return ", out);
    operand(p, value->operands.items[0], p->function->result);
    fputs(";\n", out);
    break;
  case OP_LEAVE: fprintf(out, "  goto x%u;\n", exit_label(p, value)); break;
  default: fputs("  __builtin_trap();\n", out); break;
  }
  if (value->is_stored) print_store(p, value);
}

static void print_block(Printer *p, const Block *block) {
  fprintf(p->out, "b%u:\n", block->id);
  VEC_EACH (phi, block->phis) {
    fprintf(p->out, "  v%u = p%u;\n", (*phi)->id, (*phi)->id);
    if ((*phi)->is_stored) print_store(p, *phi);
  }
  VEC_EACH (value, block->code)
    print_instruction(p, value);
}

static void print_exits(Printer *p) {
  for (uint32_t label = 0; label < p->first_exits.count; label++) {
    ValueList arguments = {0};
    uint32_t site = site_add(p->output, p->function, p->first_exits.items[label], 0, &arguments);
    fprintf(p->out, "x%u:\n  left = rt_leave(FRAME, %u", label, site);
    VEC_EACH (argument, arguments)
      fprintf(p->out, ", RT_BITS(%c, v%u)", (*argument)->rep, (*argument)->id);
    fputs(");\n  goto done;\n", p->out);
  }
  fprintf(p->out,
          "stale:\n  left = rt_leave_after_call(FRAME);\ndone:\n  return RT_RESULT(%c, left);\n",
          p->function->result);
}

static void print_landings(const Printer *p) {
  fputs("land:\n  switch (landing) {\n", p->out);
  for (uint32_t i = 0; i < p->caught.count; i++) {
    const Value *call = p->caught.items[i];
    fprintf(p->out, "  case %u:\n", i + 1);
    VEC_EACH (value, call->saved)
      fprintf(p->out, "    v%u = SLOT(%d).%c;\n", (*value)->id, (*value)->slot, (*value)->rep);
    fprintf(p->out, "    goto b%u;\n", call->block->successors.items[1]->id);
  }
  fputs("  }\n  __builtin_trap();\n", p->out);
}

static void print_variables(const Printer *p) {
  VEC_EACH (block, p->function->blocks) {
    VEC_EACH (phi, (*block)->phis)
      fprintf(p->out, "  %s v%u, p%u;\n", c_type((*phi)->rep), (*phi)->id, (*phi)->id);
    VEC_EACH (each, (*block)->code) {
      const Value *value = *each;
      if (value->rep != REP_NONE) fprintf(p->out, "  %s v%u;\n", c_type(value->rep), value->id);
      if (value->op == OP_PRIMITIVE && value->primitive->form == PRIMITIVE_FALLIBLE)
        fprintf(p->out, "  bool k%u;\n", value->id);
    }
  }
  fputs("  mrb_value left;\n", p->out);
}

/* Returns whether the function has handlers. */
static bool print_callee_prototypes(const Printer *p) {
  bool has_handlers = false;
  Map declared = {0};
  EACH_INSTRUCTION (value, p->function) {
    has_handlers |= (*value)->op == OP_CATCH;
    if ((*value)->op != OP_CALL || map_get(&declared, (*value)->callee->id)) continue;
    map_put(p->function->arena, &declared, (*value)->callee->id, *value);
    print_prototype(p->output, p->out, (*value)->callee);
    fputs(";\n", p->out);
  }
  return has_handlers;
}

static void print_catching_wrapper(const Printer *p, uint32_t number) {
  const Function *function = p->function;
  print_prototype(p->output, p->out, function->unit);
  fprintf(p->out,
          " {\n  RT_OWN_FRAME(%u);\n  RT_CATCH(landing);\n  %s result = body_%u(FRAME, landing",
          function->slot_count, c_type(function->result), number);
  print_parameters(p->output, p->out, function->unit, false);
  fputs(");\n  RT_END_CATCH();\n  return result;\n}\n", p->out);
}

void print_function(Output *output, FILE *out, Function *function) {
  Printer p = {.output = output, .out = out, .function = function};
  const Unit *unit = function->unit;
  uint32_t number = table_number(output, &output->units, unit);
  const char *name = world_irep_name(output->world, unit->key.irep);
  fputs("// ", out);
  print_c_string(out, name, strnlen(name, FILENAME_MAX));
  fputc('\n', out);
  bool has_handlers = print_callee_prototypes(&p);
  if (has_handlers) {
    fprintf(out, "RT_BODY %s body_%u(RtFrame *FRAME, uint32_t landing", c_type(function->result),
            number);
    print_parameters(output, out, unit, true);
    fputs(") {\n", out);
  } else {
    print_prototype(output, out, unit);
    fprintf(out, " {\n  RT_OWN_FRAME(%u);\n", function->slot_count);
  }
  print_variables(&p);
  if (has_handlers) fputs("  if (RT_UNLIKELY(landing)) goto land;\n", out);
  VEC_EACH (block, function->blocks)
    print_block(&p, *block);
  print_exits(&p);
  if (has_handlers) print_landings(&p);
  fputs("}\n", out);
  if (has_handlers) print_catching_wrapper(&p, number);
  fputc('\n', out);
}
