/* The tables of runtime/program.h. */
#include "emit/output.h"

#include <inttypes.h>
#include <string.h>

uint32_t table_number(Output *output, Table *table, const void *item) {
  const uint32_t *number = map_get(&table->numbers, (uintptr_t)item);
  if (number) return *number;
  map_put(output->arena, &table->numbers, (uintptr_t)item,
          arena_copy(output->arena, &table->items.count, sizeof table->items.count));
  VEC_PUSH(output->arena, table->items, item);
  return table->items.count - 1;
}

uint32_t symbol_number(Output *output, const Symbol *symbol) {
  return table_number(output, &output->symbols, symbol);
}

uint32_t class_number(Output *output, const Class *class) {
  if (class->attached) class = class->attached;
  if (class->outer) class_number(output, class->outer);
  return table_number(output, &output->classes, class);
}

uint32_t irep_number(Output *output, const Irep *irep) {
  const uint32_t *number = map_get(&output->ireps.numbers, (uintptr_t)irep);
  if (number) return *number;
  if (irep->parent) irep_number(output, irep->parent);
  return table_number(output, &output->ireps, irep);
}

static void print_receivers(Output *output, FILE *out, const char *member, const Class *class) {
  if (class)
    fprintf(out, ", .%s = {%u, %d}", member, class_number(output, class),
            class->kind == CLASS_SINGLETON);
}

static void print_name(Output *output, FILE *out, const char *member, const Symbol *name) {
  if (name) fprintf(out, ", .%s = %u", member, symbol_number(output, name));
}

static uint32_t boot_number(Output *output, const Method *method) {
  return table_number(output, &output->boot_methods, method->boot);
}

static void print_expected_method(Output *output, FILE *out, const Method *method) {
  static const char *const KINDS[] = {"BYTECODE", "BYTECODE",      "NATIVE",        "READER",
                                      "WRITER",   "MEMBER_READER", "MEMBER_WRITER", "STRUCT_NEW"};
  fprintf(out, ", .expects = RT_EXPECTS_%s", method ? KINDS[method->kind] : "NOTHING");
  if (!method) return;
  uint32_t number = method->irep                    ? irep_number(output, method->irep)
                    : method->kind == METHOD_NATIVE ? boot_number(output, method)
                    : method->ivar                  ? symbol_number(output, method->ivar)
                                                    : method->member;
  fprintf(out, ", .number = %u, .is_public = %d", number, method->visibility == VISIBLE_PUBLIC);
}

static void print_expected_value(Output *output, FILE *out, const Link *link) {
  static const char *const KINDS[] = {"ANYTHING", "INSTANCE", "INTEGER", "FLOAT", "SYMBOL"};
  uint64_t number = link->symbol ? symbol_number(output, link->symbol) : (uint64_t)link->number;
  fprintf(out, ", .expects = RT_EXPECTS_%s, .number = 0x%" PRIx64 "u", KINDS[link->holding],
          number);
}

static void print_link(Output *output, FILE *out, const void *item) {
  static const char *const KINDS[] = {"METHOD", "SUPER", "PRISTINE", "ANCESTOR", "CONSTANT"};
  const Link *link = item;
  fprintf(out, ".kind = RT_LINK_%s",
          link->kind == LINK_CONSTANT && link->class ? "SCOPED" : KINDS[link->kind]);
  print_receivers(output, out, "receivers", link->class);
  print_receivers(output, out, "other", link->other);
  print_name(output, out, "name", link->name);
  if (link->is_unique) fputs(", .is_unique = true", out);
  if (link->irep) fprintf(out, ", .irep = %u", irep_number(output, link->irep));
  if (link->kind == LINK_METHOD || link->kind == LINK_SUPER)
    print_expected_method(output, out, link->method);
  else
    print_expected_value(output, out, link);
}

static void print_shape(Output *output, FILE *out, const void *item) {
  const Shape *shape = item;
  fprintf(out, "%u, {", class_number(output, shape->class));
  print_c_string(out, (const char *)shape->fields.items, shape->fields.count);
  fprintf(out, ", %u}", shape->fields.count);
}

static const Method *boot_method_of(const Output *output, const Irep *irep) {
  VEC_EACH (method, output->world->methods)
    if ((*method)->irep == irep && (*method)->boot) return *method;
  return NULL;
}

static void print_irep(Output *output, FILE *out, const void *item) {
  const Irep *irep = item;
  uint32_t position = 0;
  if (irep->parent) {
    while (irep->parent->children.items[position] != irep)
      position++;
    fprintf(out, "RT_IN_PARENT, .parent = %u", irep_number(output, irep->parent));
  } else if (irep->is_core) {
    position = boot_number(output, boot_method_of(output, irep));
    fputs("RT_IN_BOOT_METHOD", out);
  } else {
    while (output->world->program->files.items[position]->irep != irep)
      position++;
    fputs("RT_IN_FILE", out);
  }
  const Outline *outline = outline_of(&output->analysis->outlines, irep);
  fprintf(out, ", .position = %u, .is_block = %d, .is_method = %d, .exits = %d", position,
          irep->kind == IREP_BLOCK, irep->kind == IREP_METHOD, outline->exits);
  if (output->has_entry[irep->id]) fprintf(out, ", .entry = entry_%u", irep_number(output, irep));
}

static void print_boot_method(Output *output, FILE *out, const void *item) {
  const Method *method = item;
  fprintf(out, ".name = %u", symbol_number(output, method->name));
  print_receivers(output, out, "receivers", method->owner);
}

static void print_class(Output *output, FILE *out, const void *item) {
  const Class *class = item;
  const Class *holder = class->heir ? class->heir : class->outer;
  fprintf(out, "RT_CLASS_%s, .is_core = %d",
          class->kind == CLASS_SINGLETON ? "MAIN"
          : class->heir                  ? "PARENT_OF"
          : class->outer                 ? "NAMED_IN"
                                         : "OBJECT",
          class->is_core);
  if (holder) fprintf(out, ", .holder = %u", class_number(output, holder));
  print_name(output, out, "name", class->name);
  fprintf(out, ", .is_module = %d, .member_count = %u", class->kind == CLASS_MODULE,
          class->members.count);
  if (!class_has_layout(class)) return;
  fprintf(out, ", .field_count = %u, .fields = (const uint32_t[]){", class->fields.count);
  VEC_EACH (field, class->fields)
    fprintf(out, "%u, ", symbol_number(output, *field));
  fputs("0}", out);
}

static void print_bytes(FILE *out, const char *data, size_t length) {
  print_c_string(out, data, length);
  fprintf(out, ", %zu", length);
}

static void print_symbol(Output *output, FILE *out, const void *item) {
  (void)output;
  print_bytes(out, ((const Symbol *)item)->text, ((const Symbol *)item)->length);
}

static void print_text(Output *output, FILE *out, const void *item) {
  (void)output;
  print_bytes(out, ((const Bytes *)item)->data, ((const Bytes *)item)->length);
}

static void print_unit(Output *output, FILE *out, const void *item) {
  const EmittedUnit *emitted = &output->emitted.items[table_number(output, &output->units, item)];
  fprintf(out, "%d, %u, (const uint32_t[]){", emitted->unit->key.kind == UNIT_SEGMENT,
          emitted->links.count);
  VEC_EACH (link, emitted->links)
    fprintf(out, "%u, ", *link);
  fputs("0}", out);
}

static void print_file(Output *output, FILE *out, const void *item) {
  const ProgramFile *file = item;
  Bytes image = hooks_write(output->arena, &output->hooks, file->irep);
  fputc('{', out);
  print_bytes(out, image.data, image.length);
  SymbolList names = names_interned_by(output, file);
  fprintf(out, "}, %d, %u, %u, (const RtText[]){", file->is_required, file->parsed_symbols.count,
          names.count);
  VEC_EACH (symbol, names) {
    fputc('{', out);
    print_symbol(output, out, *symbol);
    fputs("}, ", out);
  }
  fputs("{0}}", out);
}

static void print_require(Output *output, FILE *out, const void *item) {
  const Require *require = item;
  fprintf(out, "%u, %u, %u", irep_number(output, require->irep),
          hooks_pc_after(&output->hooks, require->irep, require->index), require->file->index);
}

typedef struct Section {
  const char *name, *type;
  const Table *table;
  void (*print_row)(Output *output, FILE *out, const void *item);
} Section;

/* A row may add to its own table, and to those that come after it. */
static void print_section(Output *output, FILE *out, const Section *section) {
  fprintf(out, "static const %s %s[] = {\n", section->type, section->name);
  for (uint32_t i = 0; i < section->table->items.count; i++) {
    fputs("  {", out);
    section->print_row(output, out, section->table->items.items[i]);
    fputs("},\n", out);
  }
  fputs("  {0}\n};\n", out);
}

void print_tables(Output *output, FILE *out) {
  const Program *program = output->world->program;
  Table files = {0}, requires = {0};
  VEC_EACH (file, program->files)
    table_number(output, &files, *file);
  VEC_EACH (require, program->requires)
    table_number(output, &requires, require);
  const Section sections[] = {
      {"files", "RtFileInfo", &files, print_file},
      {"requires", "RtRequireInfo", &requires, print_require},
      {"units", "RtUnitInfo", &output->units, print_unit},
      {"links", "RtLinkInfo", &output->links, print_link},
      {"shapes", "RtShapeInfo", &output->shapes, print_shape},
      {"ireps", "RtIrepInfo", &output->ireps, print_irep},
      {"boot_methods", "RtBootMethodInfo", &output->boot_methods, print_boot_method},
      {"classes", "RtClassInfo", &output->classes, print_class},
      {"texts", "RtText", &output->texts, print_text},
      {"symbols", "RtText", &output->symbols, print_symbol}};
  for (size_t i = 0; i < COUNT_OF(sections); i++)
    print_section(output, out, &sections[i]);
  fputs("const RtProgram rt_program = {\n  .script_name = ", out);
  print_c_string(out, program->script_name, strlen(program->script_name));
  fputs(",\n  .sites = (const uint8_t *)", out);
  print_c_string(out, (const char *)output->sites.items, output->sites.count);
  for (size_t i = 0; i < COUNT_OF(sections); i++)
    fprintf(out, ",\n  .%s = {%s, %u}", sections[i].name, sections[i].name,
            sections[i].table->items.count);
  fprintf(out, "\n};\nRT_DEFINE_STATE(%u, %u, %u, %u, %u, %u, %u);\n", output->symbols.items.count,
          output->classes.items.count, output->links.items.count, output->ireps.items.count,
          output->shapes.items.count, output->units.items.count, output->cache_count);
}
