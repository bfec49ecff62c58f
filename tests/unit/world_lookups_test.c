/* defs_for and defs_named, on the real scan of foreign Ruby. */
#include "foreign/merge.h"
#include "world/lookups.h"
#include "world_fixture.h"

static const char PROGRAM[] = "module Geo; class Shape; def area; end; end; end\n"
                              "class Disc < Geo::Shape; def area; end; def radius; end; end\n"
                              "class Square < Geo::Shape; end; Box = Square\n"
                              "class Other; def area; end; def log; end; def deep; end; end\n"
                              "module Deep; def deep; end; end\n"
                              "module Logging; include Deep; def log; end; end; LIMIT = 1";

static void build_with_foreign(const char *source, const char *foreign) {
  Diagnostic error = {0};
  ClosedWorld *closed = closed_world_new((Scanner){
      .arena = &arena, .target = target, .cache = cache_open(&arena, NULL), .finds_uses = true});
  assert_true(closed_world_add(closed, write_ruby("foreign.rb", foreign), LANGUAGE_RUBY, &error));
  const HiddenDefinitions *hidden = hidden_merge(closed, &error);
  assert_non_null(hidden);
  build_file(write_ruby("main.rb", source), hidden);
}

static Definitions defs_on(const char *path, const char *method, bool exact) {
  Class *class = class_at(path);
  return defs_for(world, name(method), (ClassList){&class, 1, 1}, exact);
}

TEST(a_receiver_set_reaches_each_override_once) {
  build(PROGRAM);
  assert_int_equal(defs_on("Geo::Shape", "area", true).methods.count, 1);
  assert_int_equal(defs_on("Geo::Shape", "area", false).methods.count, 2);
  assert_false(defs_on("Geo::Shape", "area", false).may_be_missing);
  assert_true(defs_on("Geo::Shape", "radius", false).may_be_missing);
  Class *classes[] = {class_at("Square"), class_at("Geo::Shape"), class_at("Other")};
  assert_int_equal(defs_for(world, name("area"), (ClassList){classes, 3, 3}, true).methods.count,
                   2);
  assert_int_equal(defs_for(world, name("area"), (ClassList){classes, 3, 3}, false).methods.count,
                   3);
  assert_int_equal(defs_named(world, name("area")).methods.count, 3);
  assert_false(defs_named(world, name("area")).is_unknown);
}

TEST(an_anonymous_subclass_unsettles_a_receiver_set) {
  build("class A; def f; end; end; Class.new(A) { def f; end }");
  assert_false(defs_on("A", "f", true).is_unsettled);
  assert_true(defs_on("A", "f", false).is_unsettled);
  assert_true(defs_named(world, name("f")).is_unsettled);
}

TEST(a_hidden_owner_counts_only_in_an_ancestry) {
  build_with_foreign(PROGRAM, "module Geo; class Shape; def area; end; end; end");
  assert_lookup("Disc#area", "?Disc");
  assert_lookup("Disc#radius", "Disc");
  assert_lookup("Other#area", "Other");
  assert_false(defs_on("Other", "area", false).is_unknown);
  assert_true(defs_named(world, name("area")).is_unknown);
  assert_false(defs_named(world, name("radius")).is_unknown);
}

TEST(owners_are_compared_by_any_name_of_a_class) {
  build_with_foreign(
      PROGRAM, "class Box; def area; end; end; module X; class Other; def log; end; end; end");
  assert_lookup("Square#area", "?Geo::Shape");
  assert_lookup("Disc#area", "Disc");
  assert_lookup("Other#log", "?Other");
}

TEST(an_owner_that_the_program_computes_may_be_any_class) {
  build_with_foreign("class A; def f; end; end; B = [A].first", "class B; def f; end; end");
  assert_lookup("A#f", "?A");
}

TEST(a_refused_name_is_unknown_everywhere) {
  build_with_foreign(PROGRAM, "def ARGV.area; end");
  assert_lookup("Other#area", "?Other");
  assert_lookup("Disc#radius", "Disc");
  build_with_foreign(PROGRAM, "eval ARGV[0]");
  assert_lookup("Disc#radius", "?Disc");
}

TEST(a_wild_owner_hides_every_name_below_it) {
  build_with_foreign(PROGRAM, "class Disc; define_method(ARGV[0]) { }; end");
  assert_lookup("Disc#radius", "?Disc");
  assert_lookup("Square#area", "Geo::Shape");
  assert_true(defs_on("Geo::Shape", "area", false).is_unknown);
  assert_true(defs_named(world, name("log")).is_unknown);
}

TEST(a_hidden_mixin_refuses_the_names_of_its_modules) {
  build_with_foreign(PROGRAM, "class Anything; include Logging; end");
  assert_lookup("Other#log", "?Other");
  assert_lookup("Other#deep", "?Other");
  assert_lookup("Other#area", "Other");
}

TEST(a_hidden_subclass_counts_for_a_set_but_not_for_an_exact_receiver) {
  build_with_foreign(PROGRAM, "class Ring < Disc; def radius; end; end");
  assert_false(defs_on("Disc", "radius", true).is_unknown);
  assert_true(defs_on("Disc", "radius", false).is_unknown);
  assert_false(defs_on("Disc", "area", false).is_unknown);
}

TEST(a_reopened_hidden_class_has_unknown_ancestors) {
  build_with_foreign("class List; def own; end; end", "class List < Array; end");
  assert_lookup("List#own", "List");
  assert_lookup("List#push", "?");
  assert_int_equal(class_at("List")->instances, INSTANCE_OTHER);
}

TEST(hidden_code_calls_and_writes) {
  build_with_foreign(PROGRAM, "LIMIT = 2; def poke(x); @size = x.radius; end");
  assert_false(world_find_scoped(world, world->object, name("LIMIT"))->is_settled);
  assert_true(world_find_scoped(world, world->object, name("Disc"))->is_settled);
  assert_true(world_mentions(world, name("radius")));
  assert_true(world_may_be_set_unseen(world, name("@size")));
}

TEST(foreign_files_are_not_interpreted) {
  ProgramInput inputs[] = {{write_ruby("foreign.rb", "class Hidden; end"), true},
                           {write_ruby("main.rb", "class A < Hidden; end"), false}};
  world = world_build(&arena, &symbols, description, load_program(inputs, 2), NULL);
  assert_null(find_class("Hidden"));
  assert_null(find_class("A"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_receiver_set_reaches_each_override_once),
      cmocka_unit_test(an_anonymous_subclass_unsettles_a_receiver_set),
      cmocka_unit_test(a_hidden_owner_counts_only_in_an_ancestry),
      cmocka_unit_test(owners_are_compared_by_any_name_of_a_class),
      cmocka_unit_test(an_owner_that_the_program_computes_may_be_any_class),
      cmocka_unit_test(a_refused_name_is_unknown_everywhere),
      cmocka_unit_test(a_wild_owner_hides_every_name_below_it),
      cmocka_unit_test(a_hidden_mixin_refuses_the_names_of_its_modules),
      cmocka_unit_test(a_hidden_subclass_counts_for_a_set_but_not_for_an_exact_receiver),
      cmocka_unit_test(a_reopened_hidden_class_has_unknown_ancestors),
      cmocka_unit_test(hidden_code_calls_and_writes),
      cmocka_unit_test(foreign_files_are_not_interpreted),
  };
  return cmocka_run_group_tests(tests, open_target, close_target);
}
