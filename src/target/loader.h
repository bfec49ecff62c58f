/* Turns the files named on a command line into a Program. */
#ifndef BC2C_TARGET_LOADER_H
#define BC2C_TARGET_LOADER_H

#include "target/program.h"
#include "target/target.h"

typedef struct ProgramInput {
  const char *path;
  bool is_foreign; /* may then be a folder, which stands for the .rb and .mrb files below it */
} ProgramInput;

/* Reads and compiles the inputs and all that they require. `description` is the target's, made
 * with the same `symbols`, in whose arena the Program and any error live. */
Program *program_load(Target *target, const TargetDescription *description, Symbols *symbols,
                      const ProgramInput *inputs, uint32_t count, Diagnostic *error);

#endif
