#include "cli/commands.h"
#include "driver/build.h"
#include "report/comparison.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { INPUT_WAIT_MILLISECONDS = 100 };

static bool has_byte_order_mark(Bytes contents) {
  return contents.length >= 3 && memcmp(contents.data, "\xEF\xBB\xBF", 3) == 0;
}

/* Why the target's `mruby` would not run the same program, or NULL if it would. */
static const char *obstacle_to_mruby(const Program *program, const char *interpreter) {
  if (!interpreter) return "the target has no mruby program";
  if (program->requires.count) return "mruby has no require_relative";
  if (program->warnings.count) return "mruby would print the parser's warnings";
  VEC_EACH (file, program->files) {
    if (has_byte_order_mark((*file)->contents)) return "mruby does not skip a byte-order mark";
    if (!file_is_regular((*file)->path)) return "a pipe cannot be read twice";
  }
  const char *last = program->files.items[program->files.count - 1]->path;
  if (strcmp(last, program->script_name) != 0) return "mruby would take a foreign file for $0";
  return last[0] == '-' ? "mruby would take the last file for an option" : NULL;
}

static Process mruby_command(Arena *arena, const Program *program, const char *interpreter) {
  Process command = {0};
  process_add(arena, &command, interpreter);
  for (uint32_t i = 0; i < program->files.count; i++) {
    if (i + 1 < program->files.count) process_add(arena, &command, "-r");
    process_add(arena, &command, program->files.items[i]->path);
  }
  return command;
}

static Process executable_command(Arena *arena, const Build *build, bool interpret) {
  Process command = {0};
  process_add(arena, &command, build->executable.path);
  if (interpret) VEC_PUSH(arena, command.environment, "BC2C_INTERPRET=1");
  return command;
}

/* Both runs get the same input. A terminal or a silent pipe may never end, so those give none. */
static Captured read_input(Arena *arena) {
  struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
  Captured captured = {0};
  if (!isatty(STDIN_FILENO) && poll(&input, 1, INPUT_WAIT_MILLISECONDS) > 0)
    captured.data = file_read_descriptor(arena, STDIN_FILENO, &captured.length);
  return captured;
}

static bool run(Workspace *workspace, Process *command, StringList arguments, Captured input) {
  process_add_all(workspace->arena, command, arguments);
  command->input = input;
  process_run(workspace->arena, command);
  return command->start_error == 0 ||
         diagnostic_fail(workspace->arena, workspace->error, command->arguments.items[0],
                         "cannot run: %s", strerror(command->start_error));
}

int compare_command(Workspace *workspace, const Options *options) {
  Arena *arena = workspace->arena;
  Build build;
  if (!build_program(workspace, NULL, &build)) return EXIT_FAILURE;

  const char *interpreter = target_build(workspace->target)->interpreter;
  Comparison comparison = {.obstacle = obstacle_to_mruby(build.program, interpreter)};
  comparison.interpreted = comparison.obstacle ? executable_command(arena, &build, true)
                                               : mruby_command(arena, build.program, interpreter);
  comparison.compiled = executable_command(arena, &build, false);
  Captured input = read_input(arena);
  if (!run(workspace, &comparison.interpreted, options->program_arguments, input) ||
      !run(workspace, &comparison.compiled, options->program_arguments, input))
    return EXIT_FAILURE;

  if (options->format == FORMAT_JSON)
    comparison_print_json(&comparison, stdout);
  else
    comparison_print_text(&comparison, stdout);
  return comparison_agrees(&comparison) ? EXIT_SUCCESS : EXIT_FAILURE;
}
