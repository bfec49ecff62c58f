#include "driver/translate.h"

#include "driver/progress.h"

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

static const Compilation *compile(const Settings *settings, World *world) {
  CompileOptions options = {.optimize = !settings->no_optimization,
                            .line_directives = settings->debug_information,
                            .verify = settings->verify_ir,
                            .print_after = settings->print_ir,
                            .print_to = stdout,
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
  const struct HiddenDefinitions *hidden = NULL;
  World *world = world_build(workspace->arena, workspace->symbols, description, program, hidden);
  *translation = (Translation){program, compile(workspace->settings, world)};
  return true;
}
