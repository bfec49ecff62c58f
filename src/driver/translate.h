/* The first half of a build: from the user's files to C text. */
#ifndef BC2C_DRIVER_TRANSLATE_H
#define BC2C_DRIVER_TRANSLATE_H

#include "compile.h"
#include "driver/workspace.h"

typedef struct Translation {
  const Program *program;
  const Compilation *compilation;
  World *world;
} Translation;

/* Prints the parser's warnings to standard error, and any IR that was asked for to standard
 * output. */
bool translate(Workspace *workspace, Translation *translation);

#endif
