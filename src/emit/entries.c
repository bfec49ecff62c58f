/* Entries: for each irep, the function through which the interpreter and dynamic calls reach its
 * units. It picks the first unit whose links hold and whose parameters fit, or declines. */
#include "emit/output.h"

/* The interpreter hands over after the default arguments. What they did must be in the parameters,
 * and no handler may be in force yet. */
static bool can_hook_body(const Outline *outline) {
  const Irep *irep = outline->irep;
  uint32_t block = parameters_block_register(&irep->parameters);
  for (uint32_t i = irep->has_enter; i < outline->body; i++) {
    const Instruction *instruction = &irep->code.items[i];
    RegisterRange writes = flow_registers(irep, instruction).writes;
    if (instruction->op == BC_BLOCK ||
        (writes.count && writes.first > block && writes.first < irep->local_count))
      return false;
  }
  VEC_EACH (handler, irep->handlers)
    if (handler->begin < outline->body && outline->body < handler->end) return false;
  return true;
}

static void hook_body(Output *output, const Irep *irep) {
  const Outline *outline = outline_of(&output->analysis->outlines, irep);
  if (irep->is_core || !hooks_fit(irep, 1) || !can_hook_body(outline)) return;
  hooks_add(output->arena, &output->hooks, irep, outline->body);
  irep_number(output, irep);
}

/* The runtime learns the lexical scope of a block from the hooks of what is around it. */
static void hook_surroundings(Output *output, const Irep *irep) {
  for (; irep->kind == IREP_BLOCK && irep->parent; irep = irep->parent)
    if (irep->parent->kind != IREP_METHOD) hook_body(output, irep->parent);
}

void plan_entries(Output *output) {
  VEC_EACH (each, output->analysis->units) {
    const Unit *unit = *each;
    const Irep *irep = unit->key.irep;
    if (!unit->is_emitted || (irep->is_core && !unit_is_enterable(unit))) continue;
    hook_surroundings(output, irep);
    if (unit->key.kind == UNIT_SEGMENT) {
      hooks_add(output->arena, &output->hooks, irep, unit->key.start);
      irep_number(output, irep);
    } else if (unit_is_enterable(unit)) {
      hook_body(output, irep);
    } else {
      continue;
    }
    output->has_entry[irep->id] = true;
  }
}

static void print_condition(Output *output, FILE *out, const Unit *unit) {
  const UnitKey *key = &unit->key;
  fputs("  if (", out);
  if (key->kind == UNIT_SEGMENT)
    fprintf(out, "origin->pc == %u && ", hooks_pc_before(&output->hooks, key->irep, key->start));
  VEC_EACH (parameter, key->parameters) {
    if (!parameter->class) continue;
    print_class_test(output, out, arena_printf(output->arena, "registers[%u]", parameter->reg),
                     parameter->class);
    fputs(" && ", out);
  }
  fprintf(out, "rt_unit_is_open(%u)", table_number(output, &output->units, unit));
  if (key->link)
    fprintf(out, " && rt_came_by(origin, &rt_links[%u])",
            table_number(output, &output->links, key->link));
  fputs(")\n", out);
}

static void print_attempt(Output *output, FILE *out, const Unit *unit) {
  const UnitKey *key = &unit->key;
  fputs("  ", out);
  print_prototype(output, out, unit);
  fputs(";\n", out);
  print_condition(output, out, unit);
  fprintf(out, "    return RT_ENTERED(%c, unit_%u(&origin->frame",
          rep_of_result(output->analysis, unit), table_number(output, &output->units, unit));
  if (key->irep->kind == IREP_BLOCK) fputs(", rt_box_object(origin->method.proc)", out);
  for (uint32_t i = 0; key->kind != UNIT_SEGMENT && i < key->parameters.count; i++) {
    const Parameter *parameter = &key->parameters.items[i];
    Rep rep = rep_of_class(output->world, parameter->class);
    fprintf(out, ", %s(registers[%u])",
            rep == REP_INT     ? "rt_int"
            : rep == REP_FLOAT ? "rt_float"
                               : "",
            parameter->reg);
  }
  fputs("));\n", out);
}

/* A unit that takes an argument of any class was built for the ones that its callers pass, and
 * would soon leave on others. So the entry unit, which expects anything, comes before it. */
static int rank_of(const Unit *unit) {
  if (unit->key.kind != UNIT_DIRECT) return 1;
  VEC_EACH (parameter, unit->key.parameters)
    if (!parameter->class) return 2;
  return 0;
}

void print_entry(Output *output, FILE *out, const Irep *irep) {
  fprintf(out, "static mrb_value entry_%u(RtOrigin *origin, const mrb_value *registers) {\n",
          irep_number(output, irep));
  for (int rank = 0; rank < 3; rank++) {
    VEC_EACH (each, output->analysis->units_of[irep->id]) {
      const Unit *unit = *each;
      if (unit->is_emitted && rank_of(unit) == rank &&
          (unit->key.kind == UNIT_SEGMENT || unit_is_enterable(unit)))
        print_attempt(output, out, unit);
    }
  }
  fputs("  return RT_DECLINED;\n}\n\n", out);
}
