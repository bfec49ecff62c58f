/* Whole executables in the cache, so that an unchanged program starts without being compiled. */
#ifndef BC2C_DRIVER_REUSE_H
#define BC2C_DRIVER_REUSE_H

#include "driver/workspace.h"

/* Returns the path of the program's executable, which is built unless the cache has it. */
const char *reuse_or_build(Workspace *workspace);

#endif
