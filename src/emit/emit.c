/* The program as a whole: its functions, dealt out over several C files, and its tables. */
#include "emit/output.h"

#include <stdlib.h>

/* In bytes of C. Below the first a file is not worth a compiler of its own; the second bounds the
 * memory that one needs. */
enum { SMALLEST_PIECE = 12000, LARGEST_PIECE = 400000 };

static const char PREAMBLE[] = "#include \"bc2c_runtime.h\"\n\n";

Output *emit_begin(Arena *arena, Analysis *analysis, bool line_directives) {
  Output *output = NEW(arena, Output);
  *output = (Output){.arena = arena,
                     .analysis = analysis,
                     .world = analysis->world,
                     .line_directives = line_directives,
                     .has_entry = NEW_ARRAY(arena, bool, analysis->world->ireps.count)};
  VEC_EACH (unit, analysis->units)
    if ((*unit)->is_emitted) table_number(output, &output->units, *unit);
  plan_entries(output);
  return output;
}

void emit_function(Output *output, Function *function) {
  EmittedUnit emitted = {.unit = function->unit};
  VEC_EACH (link, function->links)
    VEC_PUSH(output->arena, emitted.links, table_number(output, &output->links, *link));
  Text text;
  text_open(&text);
  print_function(output, text.out, function);
  emitted.text = text_close(&text, output->arena);
  VEC_PUSH(output->arena, output->emitted, emitted);
}

static int compare_by_size(const void *left, const void *right) {
  const EmittedUnit *a = *(const EmittedUnit *const *)left, *b = *(const EmittedUnit *const *)right;
  if (a->text.length != b->text.length) return a->text.length > b->text.length ? -1 : 1;
  return a->unit->id < b->unit->id ? -1 : 1;
}

static uint32_t count_pieces(const Output *output, uint32_t jobs) {
  size_t total = 0;
  VEC_EACH (emitted, output->emitted)
    total += emitted->text.length;
  size_t wanted = (total / LARGEST_PIECE / jobs + 1) * jobs, most = total / SMALLEST_PIECE + 1;
  return (uint32_t)(wanted < most ? wanted : most);
}

/* Largest function first, each to the piece that has least. */
static void deal_functions(Output *output, Text *pieces, uint32_t count) {
  VEC(const EmittedUnit *) order = {0};
  VEC_EACH (emitted, output->emitted)
    VEC_PUSH(output->arena, order, emitted);
  if (order.count) qsort((void *)order.items, order.count, sizeof(EmittedUnit *), compare_by_size);
  VEC_EACH (emitted, order) {
    FILE *least = pieces[0].out;
    for (uint32_t i = 1; i < count; i++)
      if (ftell(pieces[i].out) < ftell(least)) least = pieces[i].out;
    fwrite((*emitted)->text.data, 1, (*emitted)->text.length, least);
  }
}

void emit_end(Output *output, uint32_t jobs, Compilation *compilation) {
  uint32_t count = count_pieces(output, jobs ? jobs : 1);
  Text *pieces = NEW_ARRAY(output->arena, Text, count);
  for (uint32_t i = 0; i < count; i++) {
    text_open(&pieces[i]);
    fputs(PREAMBLE, pieces[i].out);
  }
  FILE *first = pieces[0].out;
  VEC_EACH (irep, output->world->ireps)
    if (*irep && output->has_entry[(*irep)->id]) print_entry(output, first, *irep);
  deal_functions(output, pieces, count);
  if (output->line_directives) fputs("#line 1 \"bc2c tables\"\n", first);
  print_tables(output, first);
  for (uint32_t i = 0; i < count; i++)
    VEC_PUSH(output->arena, compilation->sources, text_close(&pieces[i], output->arena));
}
