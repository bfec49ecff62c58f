#include "driver/translate.h"

#include "driver/progress.h"
#include "foreign/merge.h"
#include "report/escape_report.h"

static const Program *load(Workspace *workspace, const TargetDescription *description) {
  const Settings *settings = workspace->settings;
  const Program *program =
      program_load(workspace->target, description, workspace->symbols, settings->inputs.items,
                   settings->inputs.count, workspace->error);
  if (!program) return NULL;
  VEC_EACH (warning, program->warnings)
    diagnostic_print(warning, stderr);
  return program;
}

static const HiddenDefinitions *scan_hidden_code(Workspace *workspace, const Program *program) {
  ClosedWorld *world = closed_world_new(
      (Scanner){workspace->arena, workspace->target, workspace->cache, .finds_uses = true});
  VEC_EACH (file, program->files)
    if ((*file)->is_foreign) closed_world_add_loaded(world, (*file)->path, (*file)->contents);
  VEC_EACH (path, workspace->settings->native_paths)
    if (!closed_world_add(world, *path, LANGUAGE_NATIVE, workspace->error)) return NULL;
  return hidden_merge(world, workspace->error);
}

static const Compilation *compile(const Settings *settings, World *world) {
  CompileOptions options = {.optimize = !settings->no_optimization,
                            .line_directives = settings->debug_information,
                            .verify = settings->verify_ir,
                            .print_after = settings->print_ir,
                            .print_to = stdout,
                            .judges_escapes = settings->judges_escapes || settings->escape_report,
                            .names_only = settings->names_only,
                            .jobs = settings->jobs};
  if (!settings->print_ir) progress_show("generating C");
  const Compilation *compilation = compile_program(world, &options);
  (void)fflush(stdout);
  return compilation;
}

bool translate(Workspace *workspace, Translation *translation) {
  const TargetDescription *description =
      target_describe(workspace->target, workspace->symbols, workspace->error);
  const Program *program = description ? load(workspace, description) : NULL;
  if (!program) return false;
  const HiddenDefinitions *hidden = scan_hidden_code(workspace, program);
  if (!hidden) return false;
  World *world = world_build(workspace->arena, workspace->symbols, description, program, hidden);
  *translation = (Translation){program, compile(workspace->settings, world), world};
  const char *report = workspace->settings->escape_report;
  return !report || escape_write_tsv(&translation->compilation->verdicts, report) ||
         workspace_fail_errno(workspace, report, "write");
}
