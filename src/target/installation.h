/* Finds an mruby's files, and the flags that C must be built with to agree with its library. */
#ifndef BC2C_TARGET_INSTALLATION_H
#define BC2C_TARGET_INSTALLATION_H

#include "target/target.h"

/* The mruby that bc2c was linked with. */
TargetBuild installation_of_system(Arena *arena);

/* `directory` is a build folder or an install prefix. */
bool installation_in(Arena *arena, const char *directory, TargetBuild *build, Diagnostic *error);

#endif
