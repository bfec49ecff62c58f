#include "driver/toolchain.h"

#include <stdlib.h>
#include <string.h>

/* For the runtime and for generated code alike. The user's CFLAGS come later, and so win. */
static const char *const COMPILE_FLAGS[] = {
    "-std=gnu11",
    "-O2",
    "-pipe",
    /* What the code relies on. */
    "-fno-strict-aliasing",
    "-fwrapv",
    "-ffp-contract=off",
    "-fno-math-errno",
    /* Defaults of some distributions that slow every call. */
    "-fno-stack-protector",
    "-U_FORTIFY_SOURCE",
    "-fcf-protection=none",
    "-fno-pie",
};

static const char *const LINK_FLAGS[] = {"-no-pie"};

/* What else a C compiler takes from its environment. */
static const char *const SEARCH_VARIABLES[] = {"CPATH", "C_INCLUDE_PATH", "LIBRARY_PATH",
                                               "COMPILER_PATH", "GCC_EXEC_PREFIX"};

#define LIST_OF_ARRAY(array) ((StringList){(const char **)(array), COUNT_OF(array)})
#define LIST_OF_VEC(vec) ((StringList){(vec).items, (vec).count})

static Digest identify(const Toolchain *toolchain) {
  Workspace *workspace = toolchain->workspace;
  Digest digest = {0};
  /* Any word may be a program, as in "ccache gcc". */
  VEC_EACH (word, toolchain->compiler) {
    const char *path = process_find_program(workspace->arena, *word);
    if (path) digest_add_stamp(&digest, path);
  }
  digest_add_list(&digest, toolchain->compiler);
  digest_add_list(&digest, toolchain->c_flags);
  digest_add_list(&digest, toolchain->link_flags);
  digest_add_list(&digest, LIST_OF_ARRAY(COMPILE_FLAGS));
  digest_add_list(&digest, LIST_OF_ARRAY(LINK_FLAGS));
  for (size_t i = 0; i < COUNT_OF(SEARCH_VARIABLES); i++)
    digest_add_text(&digest, getenv(SEARCH_VARIABLES[i]));
  digest_add_text(&digest, target_digest(workspace->target));
  return digest;
}

bool toolchain_open(Workspace *workspace, Toolchain *toolchain) {
  Arena *arena = workspace->arena;
  *toolchain = (Toolchain){.workspace = workspace};
  process_split_words(arena, getenv("CC"), &toolchain->compiler);
  if (toolchain->compiler.count == 0) VEC_PUSH(arena, toolchain->compiler, "cc");
  if (workspace->settings->debug_information) VEC_PUSH(arena, toolchain->c_flags, "-g");
  process_split_words(arena, getenv("CFLAGS"), &toolchain->c_flags);
  process_split_words(arena, getenv("LDFLAGS"), &toolchain->link_flags);

  const char *program = toolchain->compiler.items[0];
  if (!process_find_program(arena, program))
    return diagnostic_fail(arena, workspace->error, NULL,
                           "no C compiler: '%s' was not found; install gcc or clang, or set CC",
                           program);
  toolchain->digest = identify(toolchain);
  return true;
}

Process toolchain_compile_command(const Toolchain *toolchain, CompileStep step) {
  Arena *arena = toolchain->workspace->arena;
  const TargetBuild *target = target_build(toolchain->workspace->target);
  Process command = {0};
  process_add_all(arena, &command, toolchain->compiler);
  process_add(arena, &command, arena_printf(arena, "-I%s", step.include_folder));
  process_add_all(arena, &command, LIST_OF_VEC(target->c_flags));
  process_add_all(arena, &command, LIST_OF_ARRAY(COMPILE_FLAGS));
  if (!step.optimize) process_add(arena, &command, "-O0");
  /* The scratch folder's random name stays out of __FILE__ and the debug information. */
  process_add(arena, &command,
              arena_printf(arena, "-ffile-prefix-map=%s=", file_scratch_path(arena, "")));
  process_add_all(arena, &command, toolchain->c_flags);
  const char *files[] = {"-c", step.source, "-o", step.object};
  process_add_all(arena, &command, LIST_OF_ARRAY(files));
  return command;
}

static bool wants_debug_information(const Toolchain *toolchain) {
  VEC_EACH (flag, toolchain->c_flags)
    if (strncmp(*flag, "-g", 2) == 0) return true;
  return false;
}

Process toolchain_link_command(const Toolchain *toolchain, StringList objects, StringList wrapped,
                               const char *executable) {
  Arena *arena = toolchain->workspace->arena;
  const TargetBuild *target = target_build(toolchain->workspace->target);
  Process command = {0};
  process_add_all(arena, &command, toolchain->compiler);
  process_add_all(arena, &command, LIST_OF_ARRAY(LINK_FLAGS));
  /* Copying libmruby's own debug information would take most of the time. */
  if (!wants_debug_information(toolchain)) process_add(arena, &command, "-Wl,--strip-debug");
  VEC_EACH (name, wrapped)
    process_add(arena, &command, arena_printf(arena, "-Wl,--wrap=%s", *name));
  process_add_all(arena, &command, toolchain->c_flags);
  process_add_all(arena, &command, objects);
  process_add(arena, &command, target->library);
  process_add_all(arena, &command, toolchain->link_flags);
  process_add_all(arena, &command, LIST_OF_VEC(target->link_flags));
  const char *rest[] = {"-lm", "-o", executable};
  process_add_all(arena, &command, LIST_OF_ARRAY(rest));
  return command;
}

static const char *describe_end(Arena *arena, const Process *command) {
  if (command->start_error)
    return arena_printf(arena, "could not be run: %s", strerror(command->start_error));
  if (command->signal) return arena_printf(arena, "was killed: %s", strsignal(command->signal));
  return arena_printf(arena, "exited with status %d", command->status);
}

bool toolchain_fail(const Toolchain *toolchain, const Process *command, const char *action) {
  Arena *arena = toolchain->workspace->arena;
  const char *printed = arena_printf(arena, "\n%s%s", command->output.data, command->errors.data);
  int length = (int)strlen(printed) - path_has_suffix(printed, "\n");
  return diagnostic_fail(
      arena, toolchain->workspace->error, NULL, "cannot %s: the C compiler '%s' %s%.*s", action,
      command->arguments.items[0], describe_end(arena, command), length, printed);
}
