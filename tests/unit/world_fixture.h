/* Builds worlds from Ruby for the tests of src/world, and checks them against the real VM.
 *
 * The target is the system's mruby, or the build folder that BC2C_TEST_MRUBY names. */
#ifndef BC2C_TESTS_WORLD_FIXTURE_H
#define BC2C_TESTS_WORLD_FIXTURE_H

#include "support/process.h"
#include "target/loader.h"
#include "world/world.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

static Arena arena;
static Symbols symbols = {.arena = &arena};
static Target *target;
static const TargetDescription *description;
static World *world;

static inline int open_target(void **state) {
  (void)state;
  Diagnostic error = {0};
  const char *folder = getenv("BC2C_TEST_MRUBY");
  target = target_open(&arena, folder && *folder ? folder : NULL, NULL, &error);
  description = target ? target_describe(target, &symbols, &error) : NULL;
  if (!description) diagnostic_print(&error, stderr);
  return description ? 0 : -1;
}

static inline int close_target(void **state) {
  (void)state;
  if (target) target_close(target);
  arena_free(&arena);
  return 0;
}

static inline bool is_mruby_4(void) {
  return description->release >= 40000;
}

static inline const Symbol *name(const char *text) {
  return symbol_of(&symbols, text);
}

static inline const char *write_ruby(const char *file_name, const char *source) {
  const char *path = file_scratch_path(&arena, file_name);
  assert_true(file_write(path, source, strlen(source), FILE_PLAIN));
  return path;
}

static inline const Program *load_program(const ProgramInput *inputs, uint32_t count) {
  Diagnostic error = {0};
  const Program *program = program_load(target, description, &symbols, inputs, count, &error);
  if (!program) fail_msg("%s:%u: %s", error.path, error.line, error.message);
  return program;
}

static inline void build_file(const char *path, const struct HiddenDefinitions *hidden) {
  const Program *program = load_program(&(ProgramInput){path, false}, 1);
  world = world_build(&arena, &symbols, description, program, hidden);
}

static inline void build(const char *source) {
  build_file(write_ruby("main.rb", source), NULL);
}

static inline Class *find_class(const char *path) {
  VEC_EACH (class, world->classes)
    if (strcmp((*class)->path, path) == 0) return *class;
  return NULL;
}

static inline Class *class_at(const char *path) {
  Class *class = find_class(path);
  if (!class) fail_msg("%s is not in the world", path);
  return class;
}

/* `call` is "Shape#area" or "Shape.build". */
static inline Lookup look_up(const char *call) {
  int length = (int)strcspn(call, "#.");
  const Class *class = class_at(arena_printf(&arena, "%.*s", length, call));
  return world_find_method(world, call[length] == '.' ? class->singleton : class,
                           name(call + length + 1));
}

/* The owner if it is found, "missing", or "?" and the owner of any candidate. */
static inline const char *describe(Lookup lookup) {
  if (lookup.status == LOOKUP_MISSING) return "missing";
  return arena_printf(&arena, "%s%s", lookup.status == LOOKUP_UNKNOWN ? "?" : "",
                      lookup.method ? lookup.method->owner->path : "");
}

#define assert_lookup(call, expected) assert_string_equal(describe(look_up(call)), expected)

static inline const char *ruby_for(const Class *class) {
  if (class == world->main) return "singleton_class";
  if (class->attached) return arena_printf(&arena, "%s.singleton_class", ruby_for(class->attached));
  if (class->heir) return arena_printf(&arena, "%s.superclass", ruby_for(class->heir));
  return arena_printf(&arena, "::%s", class->path);
}

static inline void write_ancestry_claim(FILE *out, const Class *class) {
  (void)fprintf(out, "__ancestors('%s') { [%s, [", class->path, ruby_for(class));
  VEC_EACH (ancestor, class->ancestors)
    (void)fprintf(out, "%s, ", ruby_for(*ancestor));
  (void)fputs("]] }\n", out);
}

/* One for each name that the program defines anywhere. */
static inline void write_method_claims(FILE *out, const Class *class) {
  static const char *const VISIBILITIES[] = {"public", "protected", "private"};
  VEC_EACH (each, world->methods) {
    const Symbol *called = (*each)->name;
    MethodList namesakes = world_methods_named(world, called);
    if ((*each)->boot == *each || namesakes.items[namesakes.count - 1] != *each) continue;
    Lookup lookup = world_find_method(world, class, called);
    if (lookup.status == LOOKUP_UNKNOWN) continue;
    (void)fprintf(out, "__method('%s', :'%s', :%s) { [%s, %s] }\n", class->path, called->text,
                  lookup.method ? VISIBILITIES[lookup.method->visibility] : "none", ruby_for(class),
                  lookup.method ? ruby_for(lookup.method->owner) : "nil");
  }
}

static inline void write_constant_claims(FILE *out) {
  VEC_EACH (each, world->constants) {
    const Constant *constant = *each;
    if (constant->is_settled && constant->kind == CONSTANT_CLASS && !constant->class->is_core)
      (void)fprintf(out, "__same('%s') { [%s::%s, %s] }\n", constant->name->text,
                    ruby_for(constant->owner), constant->name->text, ruby_for(constant->class));
  }
}

/* Runs the program, and then asks the VM about each answer of the world that is not UNKNOWN.
 * Returns a line for each that is wrong, or NULL if the program does not reach its end. */
static inline const char *disagreements_with_vm(const char *source) {
  char *text = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&text, &length);
  (void)fprintf(out, "%s\n%s", source,
                file_read(&arena, BC2C_SOURCE_DIR "/tests/unit/world_claims.rb", NULL));
  VEC_EACH (class, world->classes) {
    if ((*class)->is_core && *class != world->main && *class != world->array) continue;
    (void)fputs("lambda do\n", out);
    write_ancestry_claim(out, *class);
    write_method_claims(out, *class);
    (void)fputs("end.call\n", out);
  }
  write_constant_claims(out);
  (void)fputs("__report\n", out);
  (void)fclose(out);

  Process process = {0};
  process_add(&arena, &process, target_build(target)->interpreter);
  process_add(&arena, &process, write_ruby("claims.rb", text));
  free(text);
  process_run(&arena, &process);
  static const char HEADING[] = "\nwrong claims:\n";
  const char *report = memmem(process.output.data, process.output.length, HEADING, strlen(HEADING));
  return report ? report + strlen(HEADING) : NULL;
}

/* Builds the world of a program, and asserts that the VM agrees with all of it. */
static inline void build_checked(const char *source) {
  build(source);
  const char *wrong = disagreements_with_vm(source);
  if (!wrong || *wrong) fail_msg("%s\n%s", source, wrong ? wrong : "does not run to its end");
}

#endif
