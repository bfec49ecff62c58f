/* The C compiler, and the command lines that we give it. */
#ifndef BC2C_DRIVER_TOOLCHAIN_H
#define BC2C_DRIVER_TOOLCHAIN_H

#include "driver/workspace.h"
#include "support/process.h"

typedef struct Toolchain {
  Workspace *workspace;
  StringList compiler, c_flags, link_flags; /* CC, CFLAGS and LDFLAGS */
  Digest digest; /* of the compiler, the target and every flag, but for the choice of -O0 */
} Toolchain;

/* Starts no process. Fails if there is no C compiler. */
bool toolchain_open(Workspace *workspace, Toolchain *toolchain);

typedef struct CompileStep {
  const char *source, *object, *include_folder;
  bool optimize;
} CompileStep;

Process toolchain_compile_command(const Toolchain *toolchain, CompileStep step);
/* `wrapped` names the functions of libmruby that the objects step in front of. */
Process toolchain_link_command(const Toolchain *toolchain, StringList objects, StringList wrapped,
                               const char *executable);

/* Fails with what became of a command, and what it printed. Returns false. */
bool toolchain_fail(const Toolchain *toolchain, const Process *command, const char *action);

#endif
