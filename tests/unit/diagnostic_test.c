#include "front_end_fixture.h"

static const char *printed(const char *source, uint32_t line, uint32_t column) {
  static char text[1024];
  diagnostic_fail(&arena, &error, "a.rb", "bad %d", 7);
  diagnostic_locate(&arena, &error, line, column, source, strlen(source));
  FILE *out = fmemopen(text, sizeof text, "w");
  diagnostic_print(&error, out);
  assert_int_equal(fclose(out), 0);
  return text;
}

TEST(points_at_the_column) {
  assert_string_equal(printed("a\r\nb c\r\n", 2, 3), "a.rb:2:3: error: bad 7\nb c\n  ^\n");
  assert_string_equal(printed("\t\xC3\xA9 x", 1, 5),
                      "a.rb:1:5: error: bad 7\n\t\xC3\xA9 x\n\t  ^\n");
  assert_string_equal(printed("  x", 1, 0), "a.rb:1:3: error: bad 7\n  x\n  ^\n");
}

TEST(leaves_out_what_is_unknown) {
  assert_string_equal(printed("a\n", 0, 0), "a.rb: error: bad 7\n");
  assert_string_equal(printed("a\n", 2, 0), "a.rb:2: error: bad 7\n");
}

TEST(keeps_the_terminal_tidy) {
  assert_contains(printed("a\x1B[2J", 1, 1), "a?[2J\n");
  assert_in_range(strlen(printed(repeated("a", 5000), 1, 4000)), 100, 400);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WITH_FIXTURE(points_at_the_column),
      WITH_FIXTURE(leaves_out_what_is_unknown),
      WITH_FIXTURE(keeps_the_terminal_tidy),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
