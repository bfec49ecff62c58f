/* From IR to C. The passes have made every decision; this only prints. */
#ifndef BC2C_EMIT_EMIT_H
#define BC2C_EMIT_EMIT_H

#include "compile.h"
#include "ir/ir.h"

typedef struct Output Output;

Output *emit_begin(Arena *arena, Analysis *analysis, bool line_directives);
void emit_function(Output *output, Function *function);
/* Adds the program's C files to `compilation`, sized so that `jobs` compilers share them well. */
void emit_end(Output *output, uint32_t jobs, Compilation *compilation);

#endif
