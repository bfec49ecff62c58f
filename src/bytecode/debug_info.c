/* The optional sections of a RITE image: source lines, and the names of locals. */
#include "bytecode/reading.h"

#include <string.h>

void read_debug_tables(Reading *reading) {
  Cursor *lines = &reading->lines, *locals = &reading->locals;
  if (lines->at) {
    const uint8_t *begin = lines->at;
    for (uint32_t count = cursor_number(lines, 2); count > 0; count--) {
      Bytes name = cursor_bytes(lines, cursor_number(lines, 2));
      char *path = arena_alloc(reading->reader->arena, name.length + 1);
      VEC_PUSH(&reading->scratch, reading->files, memcpy(path, name.data, name.length));
    }
    reading->image->file_table = (Bytes){(const char *)begin, (size_t)(lines->at - begin)};
  }
  if (locals->at) {
    reading->image->locals = (Bytes){(const char *)locals->at, (size_t)(locals->end - locals->at)};
    for (uint32_t count = cursor_number(locals, 4); count > 0; count--) {
      Bytes name = cursor_bytes(locals, cursor_number(locals, 2));
      VEC_PUSH(&reading->scratch, reading->local_names,
               symbol_intern(reading->reader->symbols, name.data, name.length));
    }
  }
}

/* Hands out lines to instructions, from first to last. */
typedef struct LineWalk {
  Irep *irep;
  uint32_t next, line;
} LineWalk;

static void begin_line(LineWalk *walk, uint32_t pc, uint32_t line) {
  Instruction *code = walk->irep->code.items;
  for (; walk->next < walk->irep->code.count && code[walk->next].pc < pc; walk->next++)
    code[walk->next].line = walk->line;
  walk->line = line;
}

/* Seven bits to a byte, lowest first. */
static uint32_t read_varint(Cursor *cursor) {
  uint32_t number = 0;
  for (int shift = 0; shift < 32; shift += 7) {
    uint32_t byte = cursor_number(cursor, 1);
    number |= (byte & 0x7F) << shift;
    if (byte < 0x80) break;
  }
  return number;
}

static void read_packed_lines(LineWalk *walk, Cursor steps) {
  for (uint32_t pc = 0; steps.at < steps.end;) {
    pc += read_varint(&steps);
    begin_line(walk, pc, walk->line + read_varint(&steps));
  }
}

static void read_line_table(LineWalk *walk, Cursor *body, uint32_t first_pc) {
  uint32_t count = cursor_number(body, 4);
  uint32_t format = cursor_number(body, 1);
  if (format > LINES_PACKED)
    reading_fail(body->reading, body->at - 1, "unknown line format %u", format);
  if (format == LINES_PACKED) {
    read_packed_lines(walk, cursor_split(body, "a line table", count));
    return;
  }
  for (uint32_t i = 0; i < count; i++) {
    uint32_t pc = format == LINES_PAIRS ? cursor_number(body, 4) : first_pc + i;
    begin_line(walk, pc, cursor_number(body, 2));
  }
}

static void read_file_span(LineWalk *walk, Cursor *body, RiteRecord *record) {
  Reading *reading = body->reading;
  uint32_t first_pc = cursor_number(body, 4);
  uint32_t file = cursor_number(body, 2);
  if (file >= reading->files.count)
    reading_fail(reading, body->at - 2, "file name %u does not exist", file);
  begin_line(walk, first_pc, 0);
  VEC_PUSH(reading->reader->arena, record->spans, (FileSpan){walk->next, (uint16_t)file});
  read_line_table(walk, body, first_pc);
}

static void read_lines(Reading *reading, Irep *irep, RiteRecord *record) {
  const uint8_t *start = reading->lines.at;
  Cursor body = cursor_sized_part(&reading->lines, "an irep's debug record", start);
  LineWalk walk = {irep};
  for (uint32_t count = cursor_number(&body, 2); count > 0; count--)
    read_file_span(&walk, &body, record);
  begin_line(&walk, irep->byte_length, 0);
  cursor_expect_end(&body);
  if (record->spans.count == 0 || record->spans.items[0].begin != 0)
    reading_fail(reading, start, "an irep's first instruction has no file");
  irep->path = reading->files.items[record->spans.items[0].file];
}

static void lower_opening_line(Irep *irep, uint32_t line) {
  if (line && (!irep->line || line < irep->line)) irep->line = line;
}

/* The instruction that makes a child is mostly on its opening line, but sometimes on its last. */
static void find_opening_lines(Irep *irep) {
  if (irep->kind == IREP_FILE) irep->line = 1;
  VEC_EACH (instruction, irep->code) {
    lower_opening_line(irep, instruction->line);
    if (instruction_has_child(instruction))
      lower_opening_line(instruction->child, instruction->line);
  }
}

static void read_local_names(Reading *reading, Irep *irep) {
  for (uint32_t local = 1; local < irep->local_count; local++) {
    uint32_t index = cursor_number(&reading->locals, 2);
    if (index == RITE_NO_NAME) continue;
    if (index >= reading->local_names.count)
      reading_fail(reading, reading->locals.at - 2, "local name %u does not exist", index);
    irep->local_names[local] = reading->local_names.items[index];
  }
}

void read_debug_info(Reading *reading, Irep *irep, RiteRecord *record) {
  if (reading->lines.at) {
    read_lines(reading, irep, record);
    find_opening_lines(irep);
  }
  irep->local_names = NEW_ARRAY(reading->reader->arena, const Symbol *, irep->register_count);
  if (reading->locals.at) read_local_names(reading, irep);
}
