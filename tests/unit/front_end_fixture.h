/* What the tests of the reader, the writer, the target and the loader share: an arena and a target
 * for each test. The target is the system's mruby, or the build folder that BC2C_TEST_MRUBY names.
 */
#ifndef BC2C_TESTS_FRONT_END_FIXTURE_H
#define BC2C_TESTS_FRONT_END_FIXTURE_H

#include "bytecode/disassemble.h"
#include "support/cache.h"
#include "target/target.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static Arena arena;
static Symbols symbols;
static Target *target;
static Diagnostic error;

static inline int open_fixture(void **state) {
  (void)state;
  const char *folder = getenv("BC2C_TEST_MRUBY");
  symbols = (Symbols){&arena};
  target =
      target_open(&arena, folder && *folder ? folder : NULL, cache_default_folder(&arena), &error);
  if (!target) diagnostic_print(&error, stderr);
  return !target;
}

static inline int close_fixture(void **state) {
  (void)state;
  target_close(target);
  arena_free(&arena);
  return 0;
}

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define WITH_FIXTURE(name) cmocka_unit_test_setup_teardown(name, open_fixture, close_fixture)

#define assert_contains(text, part)                                                                \
  do {                                                                                             \
    if (!strstr(text, part)) fail_msg("\"%s\" is not in:\n%s", part, text);                        \
  } while (0)

static inline Bytes bytes_of(const char *text) {
  return (Bytes){text, strlen(text)};
}

static inline Bytes image_of(const char *source) {
  CompiledSource compiled;
  if (target_compile(target, &arena, "test.rb", bytes_of(source), &compiled, &error) !=
      COMPILE_DONE)
    fail_msg("%s", error.message);
  return compiled.image;
}

static inline Irep *try_read(Bytes image) {
  return rite_read(&(RiteReader){&arena, &symbols}, "test.mrb", image, &error);
}

static inline Irep *read_image(Bytes image) {
  Irep *irep = try_read(image);
  if (!irep) fail_msg("%s", error.message);
  return irep;
}

static inline Irep *irep_of(const char *source) {
  return read_image(image_of(source));
}

static inline const char *listing_of(const Irep *irep) {
  char *text = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&text, &length);
  disassemble(irep, out);
  assert_int_equal(fclose(out), 0);
  const char *listing = arena_copy(&arena, text, length + 1);
  free(text);
  return listing;
}

static inline const char *repeated(const char *text, size_t count) {
  size_t length = strlen(text);
  char *result = arena_alloc(&arena, length * count + 1);
  for (size_t i = 0; i < length * count; i++)
    result[i] = text[i % length];
  return result;
}

/* Lines from a `format` that may use the line's number, as %1$u, any number of times. */
#define NUMBERED_LINES(format, count)                                                              \
  ({                                                                                               \
    const char *lines = "";                                                                        \
    for (uint32_t number = 0; number < (count); number++)                                          \
      lines = arena_printf(&arena, "%2$s" format "\n", number, lines);                             \
    lines;                                                                                         \
  })

/* A program with most kinds of control flow. */
static const char VARIED_SOURCE[] = "class Box\n"
                                    "  def fill(a, b = 2, *c, d: 4, &e)\n"
                                    "    i = 0\n"
                                    "    while i < 4\n"
                                    "      begin\n"
                                    "        break if (i += 1) == 4\n"
                                    "        raise 'three' if i == 3\n"
                                    "        yield [a, b, c, d, 1.5, 1 << 40]\n"
                                    "      rescue => problem\n"
                                    "        p problem.backtrace\n"
                                    "      ensure\n"
                                    "        p i\n"
                                    "      end\n"
                                    "    end\n"
                                    "  end\n"
                                    "end\n"
                                    "seen = 0\n"
                                    "Box.new.fill(1) { |all| p all, seen += 1 }\n"
                                    "Box.new.fill(1, 5, 6, d: 7) { |all| break p(all) }\n"
                                    "fill = Box.instance_method(:fill)\n"
                                    "p fill.arity, fill.parameters, local_variables\n";

#endif
