#include "cli/commands.h"
#include "driver/progress.h"
#include "driver/translate.h"
#include "report/explain.h"

#include <stdlib.h>

int explain_command(Workspace *workspace, const Options *options) {
  Translation translation;
  if (!translate(workspace, &translation)) return EXIT_FAILURE;
  progress_clear();
  Explanation explanation =
      explain_gather(workspace->arena, translation.program, translation.compilation);
  if (options->format == FORMAT_JSON)
    explain_print_json(&explanation, stdout);
  else
    explain_print_text(&explanation, stdout);
  return EXIT_SUCCESS;
}
