/* The emitter's own declarations. */
#ifndef BC2C_EMIT_OUTPUT_H
#define BC2C_EMIT_OUTPUT_H

#include "bytecode/hooks.h"
#include "emit/emit.h"

/* Things of one kind that the C refers to, numbered in the order in which it first does. */
typedef struct Table {
  Map numbers;
  VEC(const void *) items;
} Table;

typedef struct EmittedUnit {
  const Unit *unit;
  VEC(uint32_t) links;
  Bytes text;
} EmittedUnit;

struct Output {
  Arena *arena;
  Analysis *analysis;
  World *world;
  bool line_directives;
  Hooks hooks;
  Table symbols, classes, links, ireps, boot_methods, shapes, texts, units;
  VEC(EmittedUnit) emitted;
  VEC(uint8_t) sites;
  uint32_t cache_count;
  bool *has_entry; /* by irep id */
};

/* text.c */

/* A stream into memory. */
typedef struct Text {
  FILE *out;
  char *data;
  size_t length;
} Text;

void text_open(Text *text);
Bytes text_close(Text *text, Arena *arena);
void print_c_string(FILE *out, const char *bytes, size_t length);

/* interning.c */

typedef VEC(const Symbol *) SymbolList;

/* What mruby interns for a file: as it parses, and then as the file's accessors are defined. */
SymbolList names_interned_by(const Output *output, const ProgramFile *file);

/* tables.c */

uint32_t table_number(Output *output, Table *table, const void *item);
uint32_t symbol_number(Output *output, const Symbol *symbol);
/* A singleton class has the number of the class or object that it belongs to. */
uint32_t class_number(Output *output, const Class *class);
uint32_t irep_number(Output *output, const Irep *irep);
void print_tables(Output *output, FILE *out);

/* sites.c */

/* Describes the frame at `point`, and returns the site's number. The values of a guard's snapshot
 * that are not in the frame are added to `arguments`, for rt_leave. */
uint32_t site_add(Output *output, Function *function, const Value *point, uint32_t landing,
                  ValueList *arguments);

/* function.c */

const char *c_type(Rep rep);
void print_prototype(Output *output, FILE *out, const Unit *unit);
void print_function(Output *output, FILE *out, Function *function);

/* operands.c */

void print_operand(Output *output, FILE *out, const Function *function, const Value *value,
                   Rep rep);
/* A C condition: whether the boxed `subject` is of exactly `class`. */
void print_class_test(Output *output, FILE *out, const char *subject, const Class *class);

/* entries.c */

/* Puts hooks into the bytecode wherever the interpreter can enter an emitted unit. */
void plan_entries(Output *output);
void print_entry(Output *output, FILE *out, const Irep *irep);

#endif
