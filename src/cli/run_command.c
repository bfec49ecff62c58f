#include "cli/commands.h"
#include "driver/reuse.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* The program replaces us, so its signals, streams and exit status need no passing on. */
int run_command(Workspace *workspace, const Options *options) {
  const char *path = reuse_or_build(workspace);
  if (!path) return EXIT_FAILURE;

  StringList arguments = {0};
  VEC_PUSH(workspace->arena, arguments, path);
  VEC_EACH (argument, options->program_arguments)
    VEC_PUSH(workspace->arena, arguments, *argument);
  VEC_PUSH(workspace->arena, arguments, NULL);

  /* Without a cache it is a scratch file, which must be removed first. */
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  workspace_close(workspace);
  file_remove_scratch();
  if (descriptor >= 0) fexecve(descriptor, (char **)arguments.items, environ);
  workspace_fail_errno(workspace, path, "run");
  return EXIT_FAILURE;
}
