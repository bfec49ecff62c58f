/* Prints decoded bytecode, for tests and for debugging. */
#ifndef BC2C_BYTECODE_DISASSEMBLE_H
#define BC2C_BYTECODE_DISASSEMBLE_H

#include "bytecode/irep.h"

#include <stdio.h>

/* The operation, then those of a, b and c up to the last that is not 0, then the other operands. */
void disassemble_instruction(const Instruction *instruction, FILE *out);
/* `irep` and all below it, in preorder. */
void disassemble(const Irep *irep, FILE *out);

#endif
