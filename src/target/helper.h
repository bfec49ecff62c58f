/* The probe as a program of its own, for an mruby that bc2c was not linked with. */
#ifndef BC2C_TARGET_HELPER_H
#define BC2C_TARGET_HELPER_H

#include "target/answer.h"
#include "target/target.h"

#include <sys/types.h>

typedef struct Helper {
  const char *program;
  pid_t process; /* 0 while it is not running */
  int socket;
} Helper;

/* Returns the program's path, compiling it unless the cache has it. */
const char *helper_build(Arena *arena, const TargetBuild *build, const char *cache_directory,
                         Diagnostic *error);

/* Starts the helper if need be. The answer lives in `arena`. After a failure the helper has
 * stopped, and the next request starts another. */
bool helper_ask(Helper *helper, Arena *arena, const ProbeRequest *request, Answer *answer,
                Diagnostic *error);
/* Returns its wait status, or 0 if it was not running. */
int helper_stop(Helper *helper);

#endif
