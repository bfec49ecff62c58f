/* How each version of RITE encodes its instructions. */
#ifndef BC2C_BYTECODE_OPCODES_H
#define BC2C_BYTECODE_OPCODES_H

#include "bytecode/reader.h"

/* What an operand means, and so which members of Instruction it fills. */
typedef enum Operand {
  OPERAND_UNUSED,
  OPERAND_A,
  OPERAND_B,
  OPERAND_C,
  OPERAND_A_AND_B,
  OPERAND_NAME,      /* an index into the symbols */
  OPERAND_OLD_NAME,  /* likewise */
  OPERAND_NUMBER,    /* an index into the pool */
  OPERAND_TEXT,      /* likewise */
  OPERAND_TEXT_NAME, /* likewise */
  OPERAND_CHILD,
  OPERAND_POSITIVE,
  OPERAND_NEGATIVE,
  OPERAND_SIGNED,
  OPERAND_OFFSET, /* of a jump, from the end of the instruction; always its last two bytes */
  OPERAND_CALL,
  OPERAND_FRAME,
  OPERAND_PARAMETERS
} Operand;

enum { MOST_OPERANDS = 3 };

typedef struct Encoding {
  uint8_t sizes[MOST_OPERANDS];    /* in bytes; 0 after the last operand */
  uint8_t operands[MOST_OPERANDS]; /* each an Operand */
  uint8_t widens;     /* of an EXT prefix: bit n gives operand n of what follows two bytes */
  const char *method; /* the name that an operator implies */
  Instruction implied;
} Encoding;

/* The instructions that the writer makes itself. */
typedef enum WrittenOp { WRITE_GETSV, WRITE_SEND, WRITE_JMP, WRITE_RETURN } WrittenOp;

/* NULL if `version` has no such opcode. */
const Encoding *opcode_encoding(RiteVersion version, uint8_t opcode);
uint8_t opcode_to_write(RiteVersion version, WrittenOp op);

#endif
