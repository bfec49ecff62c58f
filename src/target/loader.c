/* Files are compiled in the order in which they will load, each required file straight after the
 * first file that requires it, because that order decides the ids of their symbols. */
#include "target/loader.h"

#include "bytecode/flow.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct Loader {
  Target *target;
  Arena *arena;
  RiteReader reader;
  Program *program;
  Symbols real_paths;
  Map by_real_path; /* from an id in `real_paths` to the first ProgramFile there */
  bool has_compiled;
  Diagnostic *error;
} Loader;

/* A pipe has no real path, and goes by the one it was given. */
static uint32_t real_path_id(Loader *loader, const char *path) {
  char real[PATH_MAX];
  return symbol_of(&loader->real_paths, realpath(path, real) ? real : path)->id;
}

static ProgramFile *find_file(Loader *loader, const char *path) {
  return map_get(&loader->by_real_path, real_path_id(loader, path));
}

/* Returns NULL, with errno set, if the file cannot be read. */
static ProgramFile *add_file(Loader *loader, const char *path, bool is_foreign) {
  Program *program = loader->program;
  ProgramFile *file = NEW(loader->arena, ProgramFile);
  *file = (ProgramFile){.index = program->files.count, .path = path, .is_foreign = is_foreign};
  file->contents.data = file_read(loader->arena, path, &file->contents.length);
  if (!file->contents.data) return NULL;
  digest_add(&file->digest, file->contents.data, file->contents.length);
  VEC_PUSH(loader->arena, program->files, file);
  if (!find_file(loader, path))
    map_put(loader->arena, &loader->by_real_path, real_path_id(loader, path), file);
  return file;
}

static bool fail_to_read(Loader *loader, const char *path) {
  return diagnostic_fail(loader->arena, loader->error, path, "cannot read: %s", strerror(errno));
}

static bool is_ruby_path(const char *path) {
  return path_has_suffix(path, ".rb") || path_has_suffix(path, ".mrb");
}

static bool is_named(const char *path, const ProgramInput *inputs, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (file_is_same(path, inputs[i].path)) return true;
  return false;
}

/* A file that the command line also names by itself loads at that place instead. */
static bool add_folder(Loader *loader, const char *folder, const ProgramInput *inputs,
                       uint32_t count) {
  StringList paths = {0};
  const char *unreadable = file_walk(loader->arena, folder, "rb", &paths);
  if (unreadable) return fail_to_read(loader, unreadable);
  VEC_EACH (path, paths) {
    if (!is_ruby_path(*path) || is_named(*path, inputs, count)) continue;
    if (!add_file(loader, *path, true)) return fail_to_read(loader, *path);
  }
  return true;
}

static bool add_inputs(Loader *loader, const ProgramInput *inputs, uint32_t count) {
  for (const ProgramInput *input = inputs; input < inputs + count; input++) {
    if (input->is_foreign && file_is_folder(input->path)) {
      if (!add_folder(loader, input->path, inputs, count)) return false;
    } else if (!add_file(loader, input->path, input->is_foreign)) {
      return fail_to_read(loader, input->path);
    }
    if (!input->is_foreign) loader->program->script_name = input->path;
  }
  return true;
}

static bool is_bytecode(const ProgramFile *file) {
  return path_has_suffix(file->path, ".mrb") || rite_is_image(file->contents);
}

static bool compile_source(Loader *loader, ProgramFile *file, Bytes *image) {
  CompiledSource compiled;
  if (target_compile_in_program(loader->target, !loader->has_compiled, loader->arena, file->path,
                                file->contents, &compiled, loader->error) != COMPILE_DONE)
    return false;
  loader->has_compiled = true;
  VEC_EACH (warning, compiled.warnings)
    VEC_PUSH(loader->arena, loader->program->warnings, *warning);
  VEC_EACH (name, compiled.new_symbols)
    VEC_PUSH(loader->arena, file->parsed_symbols,
             symbol_intern(loader->reader.symbols, name->data, name->length));
  *image = compiled.image;
  return true;
}

static bool read_bytecode(Loader *loader, ProgramFile *file) {
  Bytes image = file->contents;
  if (!is_bytecode(file) && !compile_source(loader, file, &image)) return false;
  file->irep = rite_read(&loader->reader, file->path, image, loader->error);
  return file->irep &&
         target_can_load(loader->target, loader->arena, file->path, file->irep, loader->error);
}

static bool is_jumped_to(const Irep *irep, uint32_t index) {
  VEC_EACH (jump, irep->code)
    if (flow_is_jump(jump) && jump->target == index) return true;
  return false;
}

/* In `require_relative(test ? "a" : "b")` a literal comes just before the call too. */
static bool is_literal_require(const Irep *irep, uint32_t index) {
  const Instruction *send = &irep->code.items[index], *name = send - 1;
  return send->op == BC_SEND && send->call.to_self && send->call.arguments == 1 &&
         !send->call.keywords && name->op == BC_STRING && name->a == send->a + 1 &&
         symbol_is(send->name, "require_relative") &&
         !memchr(name->text.data, 0, name->text.length) && !is_jumped_to(irep, index);
}

static void find_requires(Loader *loader, const Irep *irep) {
  for (uint32_t i = 1; i < irep->code.count; i++)
    if (is_literal_require(irep, i))
      VEC_PUSH(loader->arena, loader->program->requires, (Require){irep, i});
  VEC_EACH (child, irep->children)
    find_requires(loader, *child);
}

/* As in Ruby, a link's requires are relative to the file that it leads to. */
static const char *path_beside(Arena *arena, const char *requirer, const char *name) {
  char real[PATH_MAX];
  struct stat status;
  if (name[0] == '/') return name;
  if (lstat(requirer, &status) == 0 && S_ISLNK(status.st_mode) && realpath(requirer, real))
    requirer = real;
  while (strncmp(name, "./", 2) == 0)
    name += 1 + strspn(name + 1, "/");
  return arena_printf(arena, "%.*s%s", (int)(path_name(requirer) - requirer), requirer, name);
}

static const char *with_extension(Arena *arena, const char *path) {
  if (is_ruby_path(path)) return path;
  const char *source = arena_printf(arena, "%s.rb", path);
  const char *bytecode = arena_printf(arena, "%s.mrb", path);
  return !file_exists(source) && file_exists(bytecode) ? bytecode : source;
}

static void fail_to_require(Loader *loader, const ProgramFile *requirer, const Instruction *send,
                            const char *path) {
  diagnostic_fail(loader->arena, loader->error, requirer->path, "cannot load %s: %s", path,
                  strerror(errno));
  Bytes source = is_bytecode(requirer) ? (Bytes){"", 0} : requirer->contents;
  diagnostic_locate(loader->arena, loader->error, send->line, 0, source.data, source.length);
}

/* A file that foreign code is the first to require is foreign too. */
static ProgramFile *resolve(Loader *loader, const ProgramFile *requirer, const Require *require) {
  const Instruction *send = &require->irep->code.items[require->index];
  const char *name = send[-1].text.data;
  const char *path =
      with_extension(loader->arena, path_beside(loader->arena, requirer->path, name));
  ProgramFile *file = find_file(loader, path);
  if (file) return file;
  file = add_file(loader, path, requirer->is_foreign);
  if (file)
    file->is_required = true;
  else
    fail_to_require(loader, requirer, send, path);
  return file;
}

static bool load_file(Loader *loader, ProgramFile *file) {
  if (file->irep) return true;
  if (!read_bytecode(loader, file)) return false;
  Program *program = loader->program;
  uint32_t first = program->requires.count;
  find_requires(loader, file->irep);
  for (uint32_t i = first, end = program->requires.count; i < end; i++) {
    ProgramFile *required = resolve(loader, file, &program->requires.items[i]);
    program->requires.items[i].file = required;
    if (!required || !load_file(loader, required)) return false;
  }
  return true;
}

Program *program_load(Target *target, const TargetDescription *description, Symbols *symbols,
                      const ProgramInput *inputs, uint32_t count, Diagnostic *error) {
  Arena *arena = symbols->arena;
  Program *program = NEW(arena, Program);
  Loader loader = {target,
                   arena,
                   {arena, symbols, description->irep_count},
                   program,
                   .real_paths = {arena},
                   .error = error};
  if (!add_inputs(&loader, inputs, count)) return NULL;
  for (uint32_t i = 0; i < program->files.count; i++)
    if (!load_file(&loader, program->files.items[i])) return NULL;
  program->irep_count = loader.reader.irep_count;
  return program;
}
