/* Turns one irep's bytes into Instructions and Handlers, led by the table in opcodes.c. */
#include "bytecode/flow.h"
#include "bytecode/opcodes.h"
#include "bytecode/reading.h"

typedef struct Decoder {
  Reading *reading;
  Irep *irep;
  Cursor code;
  const uint8_t *start; /* of the current instruction */
} Decoder;

/* An opcode, and the sizes that its prefix gives its operands. */
typedef struct Layout {
  const Encoding *encoding;
  uint8_t sizes[MOST_OPERANDS];
} Layout;

static const Encoding *read_opcode(Cursor *code) {
  uint8_t opcode = *cursor_take(code, 1);
  const Encoding *encoding = opcode_encoding(code->reading->image->version, opcode);
  if (!encoding) reading_fail(code->reading, code->at - 1, "unknown opcode %u", opcode);
  return encoding;
}

static Layout read_layout(Cursor *code) {
  const Encoding *encoding = read_opcode(code);
  uint8_t widens = encoding->widens;
  if (widens) encoding = read_opcode(code);
  Layout layout = {encoding, {encoding->sizes[0], encoding->sizes[1], encoding->sizes[2]}};
  if (!widens) return layout;

  if (encoding->widens) reading_fail(code->reading, code->at - 1, "one prefix follows another");
  if (widens == 3 && !layout.sizes[1]) return layout; /* the VM ignores EXT3 on a lone operand */
  for (int i = 0; i < 2; i++)
    if (widens >> i & 1 && layout.sizes[i] == 1) layout.sizes[i] = 2;
  return layout;
}

static uint32_t count_instructions(Cursor code) {
  uint32_t count = 0;
  for (; code.at < code.end; count++) {
    Layout layout = read_layout(&code);
    cursor_take(&code, (size_t)layout.sizes[0] + layout.sizes[1] + layout.sizes[2]);
  }
  return count;
}

static const Symbol *symbol_at(const Decoder *decoder, uint32_t index) {
  const RiteRecord *record = decoder->irep->record;
  if (index >= record->symbols.count || !record->symbols.items[index])
    reading_fail(decoder->reading, decoder->start, "symbol %u does not exist", index);
  return record->symbols.items[index];
}

static const Literal *literal_at(const Decoder *decoder, uint32_t index, bool is_text) {
  Reading *reading = decoder->reading;
  if (index >= reading->pool.count)
    reading_fail(reading, decoder->start, "literal %u does not exist", index);
  const Literal *literal = &reading->pool.items[index];
  if ((literal->kind == LITERAL_TEXT) != is_text)
    reading_fail(reading, decoder->start, "literal %u is no %s", index,
                 is_text ? "string" : "number");
  return literal;
}

static void load_number(Instruction *load, const Literal *number) {
  if (number->kind == LITERAL_INT) {
    load->integer = number->integer;
  } else if (number->kind == LITERAL_FLOAT) {
    load->op = BC_LOAD_FLOAT;
    load->real = number->real;
  } else {
    load->op = BC_LOAD_BIGINT;
  }
}

static const Symbol *intern_literal(const Decoder *decoder, uint32_t index) {
  Bytes text = literal_at(decoder, index, true)->text;
  return symbol_intern(decoder->reading->reader->symbols, text.data, text.length);
}

/* No child is a file, so IREP_FILE marks one whose kind is not known yet. */
static Irep *claim_child(const Decoder *decoder, uint32_t index, Opcode op) {
  if (index >= decoder->irep->children.count)
    reading_fail(decoder->reading, decoder->start, "child irep %u does not exist", index);
  Irep *child = decoder->irep->children.items[index];
  IrepKind kind = op == BC_BLOCK ? IREP_BLOCK : op == BC_EXEC ? IREP_CLASS_BODY : IREP_METHOD;
  if (child->kind != IREP_FILE && child->kind != kind)
    reading_fail(decoder->reading, decoder->start, "child irep %u is used in two ways", index);
  child->kind = kind;
  return child;
}

static uint8_t bit_field(uint32_t bits, int shift, int width) {
  return bits >> shift & ((1U << width) - 1);
}

static FrameShape unpack_frame(uint32_t bits) {
  return (FrameShape){.leading = bit_field(bits, 11, 5),
                      .rest = bit_field(bits, 10, 1),
                      .trailing = bit_field(bits, 5, 5),
                      .keywords = bit_field(bits, 4, 1),
                      .level = bit_field(bits, 0, 4)};
}

static void set_parameters(const Decoder *decoder, uint32_t bits) {
  Irep *irep = decoder->irep;
  if (decoder->start != irep->record->code)
    reading_fail(decoder->reading, decoder->start, "ENTER is not the first instruction");
  irep->has_enter = true;
  irep->parameters =
      (Parameters){.refuses_block = bit_field(bits, 23, 1) && rite_version(irep) >= RITE_0400,
                   .required = bit_field(bits, 18, 5),
                   .optional = bit_field(bits, 13, 5),
                   .rest = bit_field(bits, 12, 1),
                   .post = bit_field(bits, 7, 5),
                   .keywords = bit_field(bits, 2, 5),
                   .keyword_rest = bit_field(bits, 1, 1),
                   .block = bit_field(bits, 0, 1)};
}

static uint32_t pc_at(const Decoder *decoder, const uint8_t *at) {
  return (uint32_t)(at - decoder->irep->record->code);
}

/* A jump's target is left as a pc, until all instructions are known. */
static void read_operand(Decoder *decoder, Instruction *into, Operand operand, size_t size) {
  uint32_t value = cursor_number(&decoder->code, size);
  switch (operand) {
  case OPERAND_UNUSED: break;
  case OPERAND_A: into->a = (uint16_t)value; break;
  case OPERAND_B: into->b = (uint16_t)value; break;
  case OPERAND_C: into->c = (uint16_t)value; break;
  case OPERAND_A_AND_B: into->a = into->b = (uint16_t)value; break;
  case OPERAND_NAME: into->name = symbol_at(decoder, value); break;
  case OPERAND_OLD_NAME: into->old_name = symbol_at(decoder, value); break;
  case OPERAND_NUMBER: load_number(into, literal_at(decoder, value, false)); break;
  case OPERAND_TEXT: into->text = literal_at(decoder, value, true)->text; break;
  case OPERAND_TEXT_NAME: into->name = intern_literal(decoder, value); break;
  case OPERAND_CHILD: into->child = claim_child(decoder, value, into->op); break;
  case OPERAND_POSITIVE: into->integer = value; break;
  case OPERAND_NEGATIVE: into->integer = -(int64_t)value; break;
  case OPERAND_SIGNED: into->integer = size == 2 ? (int16_t)value : (int32_t)value; break;
  case OPERAND_OFFSET: into->target = pc_at(decoder, decoder->code.at) + (int16_t)value; break;
  case OPERAND_FRAME: into->frame = unpack_frame(value); break;
  case OPERAND_PARAMETERS: set_parameters(decoder, value); break;
  case OPERAND_CALL:
    into->call.arguments = bit_field(value, 0, 4);
    into->call.keywords = bit_field(value, 4, 4);
    break;
  }
}

static void read_instruction(Decoder *decoder, Instruction *into) {
  decoder->start = decoder->code.at;
  Layout layout = read_layout(&decoder->code);
  const Encoding *encoding = layout.encoding;
  *into = encoding->implied;
  into->pc = pc_at(decoder, decoder->start);
  if (encoding->method) into->name = symbol_of(decoder->reading->reader->symbols, encoding->method);
  for (int i = 0; i < MOST_OPERANDS && layout.sizes[i]; i++)
    read_operand(decoder, into, encoding->operands[i], layout.sizes[i]);
}

/* The instruction that holds the byte at `pc`, or their count if that is past the end. */
static uint32_t index_holding(const Irep *irep, uint32_t pc) {
  if (pc >= irep->byte_length) return irep->code.count;
  uint32_t low = 0, high = irep->code.count;
  while (high - low > 1) {
    uint32_t middle = low + (high - low) / 2;
    *(irep->code.items[middle].pc <= pc ? &low : &high) = middle;
  }
  return low;
}

static uint32_t resolve_target(const Decoder *decoder, const uint8_t *from, uint32_t pc) {
  const Irep *irep = decoder->irep;
  uint32_t index = index_holding(irep, pc);
  if (index == irep->code.count || irep->code.items[index].pc != pc)
    reading_fail(decoder->reading, from, "the target %d is not an instruction", (int32_t)pc);
  return index;
}

/* mruby's peephole optimiser can leave a bound inside an instruction. The VM goes by where each
 * instruction ends, and so does this. */
static Handler read_handler(const Decoder *decoder, Cursor *handlers) {
  const Irep *irep = decoder->irep;
  const uint8_t *start = handlers->at;
  uint32_t type = cursor_number(handlers, 1);
  uint32_t begin = cursor_number(handlers, 4);
  uint32_t end = cursor_number(handlers, 4);
  uint32_t target = cursor_number(handlers, 4);
  if (type > 1) reading_fail(decoder->reading, start, "unknown handler type %u", type);
  if (begin > irep->byte_length || end > irep->byte_length)
    reading_fail(decoder->reading, start, "a handler reaches outside the code");
  return (Handler){type == 1, index_holding(irep, begin < end ? begin : end),
                   index_holding(irep, end), resolve_target(decoder, start, target)};
}

void decode_code(Irep *irep, Cursor code, Cursor handlers) {
  Decoder decoder = {code.reading, irep, code};
  Arena *arena = code.reading->reader->arena;
  irep->code.count = irep->code.capacity = count_instructions(code);
  irep->code.items = NEW_ARRAY(arena, Instruction, irep->code.count);
  VEC_EACH (instruction, irep->code)
    read_instruction(&decoder, instruction);
  VEC_EACH (jump, irep->code)
    if (flow_is_jump(jump))
      jump->target = resolve_target(&decoder, code.at + jump->pc, jump->target);
  while (handlers.at < handlers.end)
    VEC_PUSH(arena, irep->handlers, read_handler(&decoder, &handlers));

  /* A child that nothing refers to never runs. As a block it defines nothing by itself. */
  VEC_EACH (child, irep->children)
    if ((*child)->kind == IREP_FILE) (*child)->kind = IREP_BLOCK;
}
