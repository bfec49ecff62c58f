/* A whole build, as `build`, `run` and `compare` make it. */
#ifndef BC2C_DRIVER_BUILD_H
#define BC2C_DRIVER_BUILD_H

#include "driver/executable.h"

typedef struct Build {
  const Program *program;
  Executable executable;
} Build;

/* `output` is where the caller will put the executable, or NULL. It is checked before the slow
 * steps: it must be a place for a file, and none of the inputs. */
bool build_program(Workspace *workspace, const char *output, Build *build);

#endif
