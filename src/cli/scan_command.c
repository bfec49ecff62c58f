#include "cli/commands.h"
#include "report/scan_report.h"

#include <stdlib.h>

static ClosedWorld *scan_operands(Workspace *workspace) {
  const Settings *settings = workspace->settings;
  ClosedWorld *world =
      closed_world_new((Scanner){workspace->arena, workspace->target, workspace->cache});
  VEC_EACH (input, settings->inputs)
    if (!closed_world_add(world, input->path, LANGUAGE_RUBY, workspace->error)) return NULL;
  VEC_EACH (path, settings->native_paths)
    if (!closed_world_add(world, *path, LANGUAGE_NATIVE, workspace->error)) return NULL;
  return closed_world_scan(world, workspace->error) ? world : NULL;
}

static const char *text_of(Arena *arena, Bytes text) {
  return text.data ? arena_printf(arena, "%.*s", (int)text.length, text.data) : NULL;
}

static void warn_of_refused_files(Arena *arena, const ClosedWorld *world) {
  VEC_EACH (file, world->distinct)
    VEC_EACH (finding, (*file)->findings.list)
      if (finding->reason == REASON_PARSE_ERROR)
        diagnostic_print(&(Diagnostic){.is_warning = true,
                                       .path = (*file)->path,
                                       .line = finding->line,
                                       .column = finding->column,
                                       .message = text_of(arena, finding->name),
                                       .source_line = text_of(arena, finding->subject)},
                         stderr);
}

/* The world has been scanned, so its queries cannot fail. */

static void print_definers(Workspace *workspace, ClosedWorld *world, const Options *options) {
  NameDefinersList answers = {0};
  VEC_EACH (name, options->definers) {
    const StringList *paths = closed_world_definers(world, bytes_of(*name), workspace->error);
    VEC_PUSH(workspace->arena, answers, (NameDefiners){*name, *paths});
  }
  if (options->format == FORMAT_JSON)
    definers_print_json(answers, stdout);
  else
    definers_print_text(answers, stdout);
}

static void print_summary(Workspace *workspace, ClosedWorld *world, const Options *options) {
  const HiddenDefinitions *hidden = hidden_merge(world, workspace->error);
  if (options->format == FORMAT_JSON)
    scan_print_json(hidden, stdout);
  else
    scan_print_text(hidden, world->distinct.count, stdout);
}

int scan_command(Workspace *workspace, const Options *options) {
  ClosedWorld *world = scan_operands(workspace);
  if (!world) return EXIT_FAILURE;
  warn_of_refused_files(workspace->arena, world);
  if (options->definers.count)
    print_definers(workspace, world, options);
  else
    print_summary(workspace, world, options);
  return EXIT_SUCCESS;
}
