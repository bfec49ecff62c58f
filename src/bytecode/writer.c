/* Writes ireps back as a RITE image, with their hooks. Instructions, literals and local names are
 * copied as they were read, and whatever holds a pc is written anew. */
#include "bytecode/flow.h"
#include "bytecode/hooks.h"
#include "bytecode/opcodes.h"
#include "bytecode/record.h"

#include <assert.h>

enum { HOOK_REGISTERS = 2 /* the receiver of its call, and the block */, RETURN_SIZE = 2 };

typedef struct Writer {
  Arena scratch;
  const Hooks *hooks;
  VEC(uint8_t) bytes;
} Writer;

static void put_bytes(Writer *writer, const void *bytes, size_t length) {
  for (size_t i = 0; i < length; i++)
    VEC_PUSH(&writer->scratch, writer->bytes, ((const uint8_t *)bytes)[i]);
}

static void patch_number(Writer *writer, uint32_t at, uint32_t size, uint32_t number) {
  for (; size > 0; size--, number >>= 8)
    writer->bytes.items[at + size - 1] = (uint8_t)number;
}

/* Returns where it is, for patching. */
static uint32_t put_number(Writer *writer, uint32_t size, uint32_t number) {
  uint32_t at = writer->bytes.count;
  put_bytes(writer, &number, size);
  patch_number(writer, at, size, number);
  return at;
}

/* Fills in a size field with the number of bytes written since `begin`. */
static void patch_size(Writer *writer, uint32_t field, uint32_t begin) {
  patch_number(writer, field, 4, writer->bytes.count - begin);
}

/* Where instruction `index` begins, counting its hook as part of it. */
static uint32_t pc_with_hook(const Writer *writer, const Irep *irep, uint32_t index) {
  return index ? hooks_pc_after(writer->hooks, irep, index - 1) : 0;
}

static void put_hook(Writer *writer, const Irep *irep) {
  RiteVersion version = rite_version(irep);
  assert(irep->register_count <= UINT8_MAX && hooks_symbol_index(irep) <= UINT8_MAX);
  uint8_t entry = (uint8_t)irep->register_count;
  uint8_t name = (uint8_t)hooks_symbol_index(irep);
  // clang-format off
  const uint8_t hook[HOOK_SIZE] = {
      opcode_to_write(version, WRITE_GETSV), entry, name,
      opcode_to_write(version, WRITE_SEND), entry, name, 0,
      opcode_to_write(version, WRITE_JMP), 0, RETURN_SIZE,
      opcode_to_write(version, WRITE_RETURN), entry};
  // clang-format on
  put_bytes(writer, hook, sizeof hook);
}

static void put_instruction(Writer *writer, const Irep *irep, uint32_t index) {
  const Instruction *instruction = &irep->code.items[index];
  uint32_t begin = hooks_pc_before(writer->hooks, irep, index);
  uint32_t end = hooks_pc_after(writer->hooks, irep, index);
  if (pc_with_hook(writer, irep, index) != begin) put_hook(writer, irep);
  put_bytes(writer, irep->record->code + instruction->pc, end - begin);
  if (!flow_is_jump(instruction)) return;

  uint32_t target = instruction->target > index
                        ? pc_with_hook(writer, irep, instruction->target)
                        : hooks_pc_before(writer->hooks, irep, instruction->target);
  assert((int16_t)(target - end) == (int32_t)(target - end));
  patch_number(writer, writer->bytes.count - 2, 2, target - end);
}

/* The target is after any hook, which must not run while an exception is pending. */
static void put_handler(Writer *writer, const Irep *irep, const Handler *handler) {
  uint32_t end = pc_with_hook(writer, irep, handler->end);
  bool is_empty = handler->begin == handler->end;
  put_number(writer, 1, handler->is_ensure);
  put_number(writer, 4, is_empty ? end : hooks_pc_before(writer->hooks, irep, handler->begin));
  put_number(writer, 4, end);
  put_number(writer, 4, hooks_pc_before(writer->hooks, irep, handler->target));
}

static void put_symbol(Writer *writer, const Symbol *symbol) {
  put_number(writer, 2, symbol ? symbol->length : RITE_NO_NAME);
  if (symbol) put_bytes(writer, symbol->text, symbol->length + 1);
}

static void put_symbols(Writer *writer, const Irep *irep, bool has_hooks) {
  const RiteRecord *record = irep->record;
  bool gains_one = has_hooks && hooks_symbol_index(irep) == record->symbols.count;
  put_number(writer, 2, record->symbols.count + gains_one);
  VEC_EACH (symbol, record->symbols)
    put_symbol(writer, *symbol);
  if (gains_one)
    put_symbol(writer, &(Symbol){.length = sizeof HOOK_SYMBOL - 1, .text = HOOK_SYMBOL});
}

static void put_ireps(Writer *writer, const Irep *irep) {
  uint32_t length = pc_with_hook(writer, irep, irep->code.count);
  bool has_hooks = length != irep->byte_length;
  uint32_t size_field = put_number(writer, 4, 0);
  put_number(writer, 2, irep->local_count);
  put_number(writer, 2, irep->register_count + (has_hooks ? HOOK_REGISTERS : 0));
  put_number(writer, 2, irep->children.count);
  put_number(writer, 2, irep->handlers.count);
  put_number(writer, 4, length);
  for (uint32_t i = 0; i < irep->code.count; i++)
    put_instruction(writer, irep, i);
  VEC_EACH (handler, irep->handlers)
    put_handler(writer, irep, handler);
  put_bytes(writer, irep->record->pool.data, irep->record->pool.length);
  put_symbols(writer, irep, has_hooks);
  patch_size(writer, size_field, size_field);

  VEC_EACH (child, irep->children)
    put_ireps(writer, *child);
}

static void put_varint(Writer *writer, uint32_t number) {
  for (; number >= 0x80; number >>= 7)
    put_number(writer, 1, number | 0x80);
  put_number(writer, 1, number);
}

/* A hook is on the line of its instruction. */
static void put_file_span(Writer *writer, const Irep *irep, FileSpan span, uint32_t end) {
  put_number(writer, 4, pc_with_hook(writer, irep, span.begin));
  put_number(writer, 2, span.file);
  uint32_t size_field = put_number(writer, 4, 0);
  uint32_t steps = put_number(writer, 1, LINES_PACKED) + 1;
  for (uint32_t i = span.begin, last_pc = 0, last_line = 0; i < end; i++) {
    uint32_t line = irep->code.items[i].line;
    if (line == last_line && i > span.begin) continue;
    uint32_t pc = pc_with_hook(writer, irep, i);
    put_varint(writer, pc - last_pc);
    put_varint(writer, line - last_line);
    last_pc = pc;
    last_line = line;
  }
  patch_size(writer, size_field, steps);
}

static void put_lines(Writer *writer, const Irep *irep) {
  const FileSpan *spans = irep->record->spans.items;
  uint32_t count = irep->record->spans.count;
  uint32_t size_field = put_number(writer, 4, 0);
  put_number(writer, 2, count);
  for (uint32_t i = 0; i < count; i++)
    put_file_span(writer, irep, spans[i], i + 1 < count ? spans[i + 1].begin : irep->code.count);
  patch_size(writer, size_field, size_field);

  VEC_EACH (child, irep->children)
    put_lines(writer, *child);
}

typedef void PutTree(Writer *writer, const Irep *root);

/* The body is `opening`, and then what `put_tree` writes unless that is NULL. */
static void put_section(Writer *writer, const char *tag, Bytes opening, PutTree *put_tree,
                        const Irep *root) {
  put_bytes(writer, tag, RITE_TAG_SIZE);
  uint32_t size_field = put_number(writer, 4, 0);
  put_bytes(writer, opening.data, opening.length);
  if (put_tree) put_tree(writer, root);
  patch_size(writer, size_field, size_field - RITE_TAG_SIZE);
}

Bytes hooks_write(Arena *arena, const Hooks *hooks, const Irep *file) {
  const RiteImage *image = file->record->image;
  Bytes version = {image->header.data + RITE_TAG_SIZE, RITE_TAG_SIZE};
  Writer writer = {.hooks = hooks};
  put_bytes(&writer, image->header.data, RITE_HEADER_SIZE);
  put_section(&writer, RITE_TAG_IREPS, version, put_ireps, file);
  if (image->file_table.length)
    put_section(&writer, RITE_TAG_LINES, image->file_table, put_lines, file);
  if (image->locals.length) put_section(&writer, RITE_TAG_LOCALS, image->locals, NULL, file);
  put_section(&writer, RITE_TAG_END, (Bytes){0}, NULL, file);
  patch_size(&writer, RITE_SIZE_OFFSET, 0);

  Bytes written = {arena_copy(arena, writer.bytes.items, writer.bytes.count), writer.bytes.count};
  arena_free(&writer.scratch);
  return written;
}
