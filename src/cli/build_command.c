#include "cli/commands.h"
#include "driver/build.h"
#include "report/json.h"

#include <stdlib.h>
#include <string.h>

/* "app" in the current folder, for "src/app.rb". */
static const char *default_output(Arena *arena, const Settings *settings) {
  const char *name = "";
  VEC_EACH (input, settings->inputs)
    if (!input->is_foreign) name = path_name(input->path);
  const char *dot = strrchr(name, '.');
  return dot && dot > name ? arena_printf(arena, "%.*s", (int)(dot - name), name) : "a.out";
}

int build_command(Workspace *workspace, const Options *options) {
  const char *output =
      options->output ? options->output : default_output(workspace->arena, &options->settings);
  Build build;
  if (!build_program(workspace, output, &build)) return EXIT_FAILURE;
  Bytes image = build.executable.image;
  if (!file_write(output, image.data, image.length, FILE_EXECUTABLE)) {
    workspace_fail_errno(workspace, output, "write");
    return EXIT_FAILURE;
  }
  if (options->format == FORMAT_JSON)
    report_json_print(json_pack("{so}", "output", report_json_text(output)), stdout);
  return EXIT_SUCCESS;
}
