/* The world against the real VM, on whole programs and on generated ones. */
#include "world_fixture.h"

/* A class body is expected to run to its end, and one in definition_order.rb raises. */
static const char KNOWN_TO_BE_WRONG[] = "Broken#skipped is owned by nil\n";

static void check_folder(const char *folder) {
  StringList paths = {0};
  assert_null(file_walk(&arena, folder, ".rb", &paths));
  uint32_t checked = 0, wrong = 0;
  VEC_EACH (path, paths) {
    build_file(*path, NULL);
    const char *report = disagreements_with_vm(file_read(&arena, *path, NULL));
    checked += report != NULL;
    if (!report || !*report || strcmp(report, KNOWN_TO_BE_WRONG) == 0) continue;
    print_error("%s\n%s", *path, report);
    wrong++;
  }
  assert_int_equal(wrong, 0);
  /* A few end in an uncaught exception on purpose. */
  assert_true(checked > paths.count * 3 / 4);
}

TEST(the_test_programs_agree) {
  check_folder(BC2C_SOURCE_DIR "/tests/programs");
}

static uint32_t random_below(uint64_t *seed, uint32_t limit) {
  *seed = map_mix(*seed, 1);
  return (uint32_t)(*seed % limit);
}

enum { MODULES = 5, CLASSES = 3, STEPS = 10, PROGRAMS = 150 };

/* A module only takes those with lower numbers, so there is no cycle. What a late include does
 * depends on the addresses of the hosts, so a module that has one only prepends. */
static const char *random_step(uint64_t *seed, bool *has_host) {
  const char *verb = random_below(seed, 3) ? "include" : "prepend";
  bool is_module = random_below(seed, 2);
  uint32_t host = is_module ? 1 + random_below(seed, MODULES - 1) : random_below(seed, CLASSES);
  uint32_t module = random_below(seed, is_module ? host : MODULES);
  if (is_module && has_host[host]) verb = "prepend";
  if (!is_module && host == 0 && random_below(seed, 3) == 0) verb = "extend";
  has_host[module] = true;
  return arena_printf(&arena, "%c%u.%s M%u", is_module ? 'M' : 'C', host, verb, module);
}

static const char *random_program(uint64_t seed) {
  const char *source = "module M0; def f; end; end; module M1; def f; end; end; module M2; end\n"
                       "module M3; def f; end; end; module M4; end\n"
                       "class C0; end; class C1 < C0; def f; end; end; class C2 < C1; end";
  bool has_host[MODULES] = {0};
  for (int i = 0; i < STEPS; i++)
    source = arena_printf(&arena, "%s\n%s", source, random_step(&seed, has_host));
  return source;
}

TEST(generated_ancestries_agree) {
  for (uint64_t seed = 0; seed < PROGRAMS; seed++)
    build_checked(random_program(seed));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_test_programs_agree),
      cmocka_unit_test(generated_ancestries_agree),
  };
  return cmocka_run_group_tests(tests, open_target, close_target);
}
