#include "cli/options.h"
#include "driver/interrupt.h"
#include "driver/progress.h"

#include <stdlib.h>

static int execute(Arena *arena, const Options *options) {
  Workspace workspace;
  int status = EXIT_FAILURE;
  if (workspace_open(&workspace, arena, &options->settings))
    status = options->command(&workspace, options);
  progress_clear();
  if (workspace.error->message) diagnostic_print(workspace.error, stderr);
  workspace_close(&workspace);
  return status;
}

static int dispatch(Arena *arena, int count, char **arguments) {
  Options options;
  Diagnostic error = {0};
  if (!options_parse(arena, count, arguments, &options, &error)) {
    diagnostic_print(&error, stderr);
    (void)fputs("Try 'bc2c --help'.\n", stderr);
    return EXIT_USAGE;
  }
  if (options.wants_help)
    options_print_help(options.command, stdout);
  else if (options.wants_version)
    puts("bc2c " BC2C_VERSION);
  else
    return execute(arena, &options);
  return EXIT_SUCCESS;
}

int main(int count, char **arguments) {
  interrupt_install();
  Arena arena = {0};
  int status = dispatch(&arena, count, arguments);
  arena_free(&arena);
  if (fflush(stdout) == 0 && !ferror(stdout)) return status;
  (void)fputs("bc2c: error: cannot write to standard output\n", stderr);
  return EXIT_FAILURE;
}
