#include "cli/commands.h"
#include "driver/progress.h"
#include "driver/translate.h"
#include "report/escape_report.h"

#include <stdlib.h>

int escape_command(Workspace *workspace, const Options *options) {
  Translation translation;
  if (!translate(workspace, &translation)) return EXIT_FAILURE;
  progress_clear();
  const Verdicts *verdicts = &translation.compilation->verdicts;
  if (options->format == FORMAT_JSON)
    escape_print_json(verdicts, stdout);
  else if (options->format == FORMAT_TSV)
    escape_print_tsv(verdicts, stdout);
  else
    escape_print_text(verdicts, stdout);
  return EXIT_SUCCESS;
}
