/* mruby 3 lists ivars and methods in an order that follows their symbols' ids, so an executable
 * interns names in the order in which the interpreter would have. */
#include "emit/output.h"

#include "bytecode/flow.h"

static void add_accessors(const Output *output, MethodList methods, SymbolList *names) {
  for (uint32_t first = 0, end; first < methods.count; first = end + 1) {
    /* One attr_accessor makes all of its readers before its writers. */
    for (end = first; end < methods.count && methods.items[end]->ivar; end++)
      VEC_PUSH(output->arena, *names, methods.items[end]->ivar);
    for (uint32_t i = first; i <= end && i < methods.count; i++)
      if (methods.items[i]->kind == METHOD_WRITER || methods.items[i]->kind == METHOD_MEMBER_WRITER)
        VEC_PUSH(output->arena, *names, methods.items[i]->name);
  }
}

static void add_arguments(const Output *output, const Irep *irep, const Instruction *call,
                          const char *prefix, const char *suffix, SymbolList *names) {
  for (uint32_t i = 1; call->call.arguments != CALL_PACKED && i <= call->call.arguments; i++) {
    const Instruction *load = flow_nearest_write(irep, call, call->a + i);
    if (!load || load->op != BC_LOAD_SYMBOL) continue;
    const char *text = arena_printf(output->arena, "%s%s%s", prefix, load->name->text, suffix);
    VEC_PUSH(output->arena, *names, symbol_of(output->world->symbols, text));
  }
}

/* The world has no methods of foreign files, so their class bodies are read here. */
static void add_foreign_accessors(const Output *output, const Irep *body, SymbolList *names) {
  VEC_EACH (instruction, body->code) {
    if (instruction->op == BC_EXEC) add_foreign_accessors(output, instruction->child, names);
    if (instruction->op != BC_SEND) continue;
    const Symbol *name = instruction->name;
    const Instruction *receiver = flow_nearest_write(body, instruction, instruction->a);
    bool writes = symbol_is(name, "attr_accessor") || symbol_is(name, "attr_writer");
    if (writes || symbol_is(name, "attr_reader") || symbol_is(name, "attr"))
      add_arguments(output, body, instruction, "@", "", names);
    if (writes || (symbol_is(name, "new") && receiver && receiver->op == BC_GET_CONST &&
                   symbol_is(receiver->name, "Struct")))
      add_arguments(output, body, instruction, "", "=", names);
  }
}

SymbolList names_interned_by(const Output *output, const ProgramFile *file) {
  SymbolList names = {0};
  VEC_EACH (symbol, file->parsed_symbols)
    VEC_PUSH(output->arena, names, *symbol);
  if (file->is_foreign)
    add_foreign_accessors(output, file->irep, &names);
  else
    add_accessors(output, output->world->methods_by_file[file->index], &names);
  return names;
}
