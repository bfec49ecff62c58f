/* The layout of a RITE image: its header, its sections and its irep records. */
#include "bytecode/reading.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { POOL_STRING = 0, POOL_INT32 = 1, POOL_INT64 = 3, POOL_FLOAT = 5, POOL_BIGINT = 7 };

enum {
  HANDLER_SIZE = 13,
  SMALLEST_RECORD_SIZE = 21,
  MOST_LOCALS = 256,
  MOST_IDLE_REGISTERS = 1024, /* beyond one for each byte of code */
  SNIFFED_SIZE = 64
};

void reading_fail(Reading *reading, const uint8_t *at, const char *format, ...) {
  char cause[128];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  diagnostic_fail(reading->reader->arena, reading->error, reading->path,
                  "damaged bytecode at offset %td: %s", at - reading->start, cause);
  longjmp(reading->on_fault, 1);
}

static Bytes read_terminated(Cursor *cursor, size_t length) {
  Bytes text = cursor_bytes(cursor, length);
  if (cursor_number(cursor, 1))
    reading_fail(cursor->reading, cursor->at - 1, "a string has no end");
  return text;
}

static int64_t read_int64(Cursor *cursor) {
  uint64_t high = cursor_number(cursor, 4);
  return (int64_t)(high << 32 | cursor_number(cursor, 4));
}

/* The one little-endian number of the format. */
static double read_double(Cursor *cursor) {
  uint64_t bits = __builtin_bswap64((uint64_t)read_int64(cursor));
  double real;
  memcpy(&real, &bits, sizeof real);
  return real;
}

/* mruby 4 writes every literal beyond 32 bits as digits, and its VM makes a plain Integer of one
 * that fits. A negative base gives the sign. */
static Literal read_digits(Cursor *body, bool is_padded) {
  char digits[UINT8_MAX + 1] = "";
  size_t count = cursor_number(body, 1);
  int base = (int)cursor_number(body, 1);
  bool is_negative = base > INT8_MAX;
  memcpy(digits, cursor_take(body, count + is_padded), count);

  char *end = digits;
  uint64_t magnitude = strtoull(digits, &end, is_negative ? UINT8_MAX + 1 - base : base);
  if (body->reading->image->version == RITE_0300 || *end || magnitude > INT64_MAX)
    return (Literal){LITERAL_BIGINT};
  return (Literal){LITERAL_INT, .integer = is_negative ? -(int64_t)magnitude : (int64_t)magnitude};
}

static Literal read_literal(Cursor *body, bool pads_bigints) {
  uint32_t type = cursor_number(body, 1);
  switch (type) {
  case POOL_STRING:
    return (Literal){LITERAL_TEXT, .text = read_terminated(body, cursor_number(body, 2))};
  case POOL_INT32: return (Literal){LITERAL_INT, .integer = (int32_t)cursor_number(body, 4)};
  case POOL_INT64: return (Literal){LITERAL_INT, .integer = read_int64(body)};
  case POOL_FLOAT: return (Literal){LITERAL_FLOAT, .real = read_double(body)};
  case POOL_BIGINT: return read_digits(body, pads_bigints);
  default: reading_fail(body->reading, body->at - 1, "unknown literal type %u", type);
  }
}

static void read_pool(Cursor *body, RiteRecord *record, bool pads_bigints) {
  Reading *reading = body->reading;
  const uint8_t *begin = body->at;
  reading->pool.count = 0;
  for (uint32_t count = cursor_number(body, 2); count > 0; count--)
    VEC_PUSH(&reading->scratch, reading->pool, read_literal(body, pads_bigints));
  record->pool = (Bytes){(const char *)begin, (size_t)(body->at - begin)};
}

static const Symbol *read_symbol(Cursor *body) {
  uint32_t length = cursor_number(body, 2);
  if (length == RITE_NO_NAME) return NULL;
  return symbol_intern(body->reading->reader->symbols, read_terminated(body, length).data, length);
}

static void read_tables(Cursor body, RiteRecord *record, bool pads_bigints) {
  read_pool(&body, record, pads_bigints);
  record->symbols.count = 0;
  for (uint32_t count = cursor_number(&body, 2); count > 0; count--)
    VEC_PUSH(body.reading->reader->arena, record->symbols, read_symbol(&body));
  cursor_expect_end(&body);
}

/* mruby 3.1 pads a big integer with a byte, and a later 3.x dropped that without a new version.
 * Only one of the two layouts fills the record exactly. */
static bool try_padded_tables(Cursor body, RiteRecord *record) {
  Reading *reading = body.reading;
  jmp_buf outer;
  memcpy(outer, reading->on_fault, sizeof outer);
  volatile bool fits = false;
  if (!setjmp(reading->on_fault)) {
    read_tables(body, record, true);
    fits = true;
  }
  memcpy(reading->on_fault, outer, sizeof outer);
  return fits;
}

static void read_register_counts(Cursor *body, Irep *irep) {
  uint32_t locals = cursor_number(body, 2);
  uint32_t registers = cursor_number(body, 2);
  if (irep->is_core && locals == 0) locals = 1; /* Proc#call does not count self */
  if (locals == 0 || locals > MOST_LOCALS || locals > registers ||
      registers > MOST_IDLE_REGISTERS + (size_t)(body->end - body->at))
    reading_fail(body->reading, body->at - 4, "an irep cannot have %u locals and %u registers",
                 locals, registers);
  irep->local_count = (uint16_t)locals;
  irep->register_count = (uint16_t)registers;
}

/* The children's records come later, but the code already refers to them. */
static void declare_children(Cursor *body, Irep *irep) {
  Reading *reading = body->reading;
  uint32_t count = cursor_number(body, 2);
  if (count > reading->irep_budget)
    reading_fail(reading, body->at - 2, "there is no room for %u more ireps", count);
  reading->irep_budget -= count;
  for (uint32_t i = 0; i < count; i++) {
    Irep *child = NEW(reading->reader->arena, Irep);
    *child = (Irep){.kind = IREP_FILE, .is_core = irep->is_core, .parent = irep};
    VEC_PUSH(reading->reader->arena, irep->children, child);
  }
}

static void read_record(Reading *reading, Irep *irep) {
  Cursor body = cursor_sized_part(&reading->ireps, "an irep", reading->ireps.at);
  read_register_counts(&body, irep);
  declare_children(&body, irep);
  size_t handler_count = cursor_number(&body, 2);
  irep->byte_length = cursor_number(&body, 4);
  Cursor code = cursor_split(&body, "an instruction", irep->byte_length);
  Cursor handlers = cursor_split(&body, "a handler", handler_count * HANDLER_SIZE);

  RiteRecord *record = NEW(reading->reader->arena, RiteRecord);
  *record = (RiteRecord){reading->image, code.at};
  irep->record = record;
  if (reading->image->version != RITE_0300 || !try_padded_tables(body, record))
    read_tables(body, record, false);

  decode_code(irep, code, handlers);
  check_code(reading, irep);
  read_debug_info(reading, irep, record);
}

static void read_tree(Reading *reading, Irep *irep, uint32_t depth) {
  if (depth > RITE_DEEPEST_NESTING)
    reading_fail(reading, reading->ireps.at, "ireps nest more than %d deep", RITE_DEEPEST_NESTING);
  irep->index = reading->irep_count++;
  irep->id = reading->reader->irep_count + irep->index;
  read_record(reading, irep);
  VEC_EACH (child, irep->children)
    read_tree(reading, *child, depth + 1);
}

static bool is_tag(const uint8_t *bytes, const char *tag) {
  return memcmp(bytes, tag, RITE_TAG_SIZE) == 0;
}

static RiteVersion read_version(Cursor *cursor) {
  Reading *reading = cursor->reading;
  const uint8_t *digits = cursor_take(cursor, RITE_TAG_SIZE);
  if (is_tag(digits, "0300")) return RITE_0300;
  if (is_tag(digits, "0400")) return RITE_0400;
  for (int i = 0; i < RITE_TAG_SIZE; i++)
    if (digits[i] < '0' || digits[i] > '9') reading_fail(reading, digits, "there is no version");
  diagnostic_fail(reading->reader->arena, reading->error, reading->path,
                  "bytecode version RITE %.4s is not supported, only 0300 and 0400 are",
                  (const char *)digits);
  longjmp(reading->on_fault, 1);
}

/* Returns the sections. */
static Cursor read_header(Reading *reading, size_t length) {
  Cursor file = {reading, "the header", reading->start, reading->start + length};
  if (!is_tag(cursor_take(&file, RITE_TAG_SIZE), "RITE"))
    reading_fail(reading, reading->start, "it does not begin with RITE");
  reading->image->version = read_version(&file);
  uint32_t size = cursor_number(&file, 4);
  cursor_take(&file, RITE_HEADER_SIZE - (size_t)(file.at - reading->start));
  if (size > length)
    reading_fail(reading, file.end, "the file is cut short, and should have %u bytes", size);
  if (size < RITE_HEADER_SIZE)
    reading_fail(reading, reading->start + RITE_SIZE_OFFSET, "the size %u is impossible", size);
  reading->image->header = (Bytes){(const char *)reading->start, RITE_HEADER_SIZE};
  return cursor_split(&file, "the list of sections", size - RITE_HEADER_SIZE);
}

static void keep_section(Cursor *kept, Cursor section, const char *part) {
  if (kept->at) reading_fail(section.reading, section.at, "%s comes twice", part);
  *kept = section;
  kept->part = part;
}

/* Unknown sections are skipped, as mruby skips them. */
static void find_sections(Reading *reading, Cursor sections) {
  for (;;) {
    const uint8_t *tag = cursor_take(&sections, RITE_TAG_SIZE);
    Cursor section = cursor_sized_part(&sections, "a section", tag);
    if (is_tag(tag, RITE_TAG_END)) break;
    if (is_tag(tag, RITE_TAG_IREPS)) keep_section(&reading->ireps, section, "the IREP section");
    if (is_tag(tag, RITE_TAG_LINES)) keep_section(&reading->lines, section, "the DBG section");
    if (is_tag(tag, RITE_TAG_LOCALS)) keep_section(&reading->locals, section, "the LVAR section");
  }
  if (!reading->ireps.at) reading_fail(reading, sections.at, "there is no IREP section");
}

static Irep *read_image(Reading *reading, size_t length) {
  RiteReader *reader = reading->reader;
  reading->image = NEW(reader->arena, RiteImage);
  find_sections(reading, read_header(reading, length));
  if (read_version(&reading->ireps) != reading->image->version)
    reading_fail(reading, reading->ireps.at - RITE_TAG_SIZE, "the two versions disagree");
  reading->irep_budget = (size_t)(reading->ireps.end - reading->ireps.at) / SMALLEST_RECORD_SIZE;
  read_debug_tables(reading);

  Irep *root = NEW(reader->arena, Irep);
  *root =
      (Irep){.kind = reader->reads_core ? IREP_METHOD : IREP_FILE, .is_core = reader->reads_core};
  read_tree(reading, root, 1);
  cursor_expect_end(&reading->ireps);
  cursor_expect_end(&reading->lines);
  cursor_expect_end(&reading->locals);
  reader->irep_count += reading->irep_count;
  return root;
}

static Irep *try_image(Reading *reading, size_t length) {
  if (setjmp(reading->on_fault)) return NULL;
  return read_image(reading, length);
}

Irep *rite_read(RiteReader *reader, const char *path, Bytes image, Diagnostic *error) {
  Diagnostic fault;
  Reading reading = {reader, .path = path, .start = (const uint8_t *)image.data, .error = &fault};
  Irep *root = try_image(&reading, image.length);
  arena_free(&reading.scratch);
  if (!root) *error = fault;
  return root;
}

/* Ruby may begin with the constant RITE too, but has no NUL after it. */
bool rite_is_image(Bytes bytes) {
  return bytes.length >= RITE_TAG_SIZE && is_tag((const uint8_t *)bytes.data, "RITE") &&
         memchr(bytes.data, 0, bytes.length < SNIFFED_SIZE ? bytes.length : SNIFFED_SIZE);
}

RiteVersion rite_version(const Irep *irep) {
  return irep->record->image->version;
}
