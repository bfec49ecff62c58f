/* Which rows a method gets. The rows themselves are tried by tests/runtime/core. */
#include "analysis/core_methods.h"
#include "world_fixture.h"

static CoreMethodList rows_of(const char *call) {
  const Method *method = look_up(call).method;
  assert_non_null(method);
  return core_methods_find(core_methods_for(world), method);
}

static const char *first_row(const char *call) {
  CoreMethodList rows = rows_of(call);
  if (!rows.count) return "none";
  return arena_printf(&arena, "%s %s", rows.items[0]->owner, rows.items[0]->name);
}

TEST(aliases_share_rows) {
  build("class List < Array; alias count_up size; end");
  assert_string_equal(first_row("Array#length"), "Array size");
  assert_string_equal(first_row("List#count_up"), "Array size");
}

TEST(rows_keep_their_order) {
  build("");
  CoreMethodList rows = rows_of("Array#<<");
  assert_int_equal(rows.count, 2);
  assert_string_equal(rows.items[0]->parameters, "v");
  assert_string_equal(rows.items[1]->parameters, "*");
}

TEST(a_function_on_two_owners_has_rows_for_each) {
  build("");
  assert_string_equal(first_row("Integer#<=>"), "Integer <=>");
  assert_string_equal(first_row("Float#<=>"), "Float <=>");
  assert_string_equal(first_row("Float#to_f"), "Float to_f");
  assert_string_equal(first_row("Object#equal?"), "none");
}

TEST(both_halves_of_a_module_function_have_rows) {
  build("class Shape; include Math; end");
  assert_string_equal(first_row("Math.sqrt"), "Math. sqrt");
  assert_string_equal(first_row("Shape#sqrt"), "Math. sqrt");
  assert_string_equal(first_row("Kernel.sprintf"), "Kernel format");
}

TEST(a_replaced_method_leaves_its_rows_to_an_alias) {
  build("class String; alias old_size size; def size = 0; end");
  assert_string_equal(first_row("String#size"), "none");
  assert_string_equal(first_row("String#old_size"), "String size");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(aliases_share_rows),
      cmocka_unit_test(rows_keep_their_order),
      cmocka_unit_test(a_function_on_two_owners_has_rows_for_each),
      cmocka_unit_test(both_halves_of_a_module_function_have_rows),
      cmocka_unit_test(a_replaced_method_leaves_its_rows_to_an_alias),
  };
  return cmocka_run_group_tests(tests, open_target, close_target);
}
