/* The second half of a build: from C text to an executable. */
#ifndef BC2C_DRIVER_EXECUTABLE_H
#define BC2C_DRIVER_EXECUTABLE_H

#include "compile.h"
#include "driver/toolchain.h"

typedef struct Executable {
  const char *path; /* in the scratch folder */
  Bytes image;
} Executable;

/* Compiles the generated C and the runtime, but for what the cache holds, and links them. */
bool executable_build(const Toolchain *toolchain, const Compilation *compilation,
                      Executable *executable);

/* Writes the generated C, and the runtime that it includes, into `folder`. */
bool executable_write_sources(Workspace *workspace, const Compilation *compilation,
                              const char *folder);

#endif
