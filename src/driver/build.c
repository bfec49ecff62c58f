#include "driver/build.h"

#include "driver/translate.h"

#include <errno.h>
#include <unistd.h>

static bool is_input(const Workspace *workspace, const Program *program, const char *path) {
  VEC_EACH (file, program->files)
    if (file_is_same((*file)->path, path)) return true;
  VEC_EACH (native, workspace->settings->native_paths)
    if (file_is_same(*native, path)) return true;
  return false;
}

static bool check_output(Workspace *workspace, const Program *program, const char *output) {
  if (is_input(workspace, program, output))
    return diagnostic_fail(workspace->arena, workspace->error, output,
                           "the output would overwrite an input; choose another with -o");
  if (file_is_folder(output))
    errno = EISDIR;
  else if (file_exists(output) || access(path_folder(workspace->arena, output), W_OK) == 0)
    return true;
  return workspace_fail_errno(workspace, output, "write");
}

bool build_program(Workspace *workspace, const char *output, Build *build) {
  Translation translation;
  if (!translate(workspace, &translation)) return false;
  build->program = translation.program;
  if (output && !check_output(workspace, translation.program, output)) return false;
  const char *c_folder = workspace->settings->c_folder;
  if (c_folder && !executable_write_sources(workspace, translation.compilation, c_folder))
    return false;
  Toolchain toolchain;
  return toolchain_open(workspace, &toolchain) &&
         executable_build(&toolchain, translation.compilation, &build->executable);
}
