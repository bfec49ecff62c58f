/* One test for each rule of docs/world.md. build_checked also asks the real VM. */
#include "world_fixture.h"

#include <time.h>

static const Irep *body_of(const char *call) {
  return look_up(call).method->irep;
}

static const char *constant_in(const char *call, const char *constant_name) {
  const Constant *constant = world_find_constant(world, body_of(call), name(constant_name));
  return constant ? constant->owner->path : "none";
}

static const Constant *top_constant(const char *constant_name) {
  return world_find_scoped(world, world->object, name(constant_name));
}

/* The initialized fields, a bar, and the rest. */
static const char *layout(const char *path) {
  const Class *class = class_at(path);
  const char *text = "";
  for (uint32_t i = 0; i <= class->fields.count; i++)
    text = arena_printf(&arena, "%s%s%s", text, i == class->initialized_fields ? "|" : "",
                        i < class->fields.count ? class->fields.items[i]->text : "");
  return text;
}

TEST(the_booted_vm_is_there) {
  build_checked("");
  assert_lookup("Array#push", "Array");
  assert_lookup("Array#inject", "Enumerable");
  assert_lookup("NilClass#push", "missing");
  assert_lookup("Integer.new", "missing");
  assert_ptr_equal(look_up("Array#push").method->boot, look_up("Array#push").method);
  assert_string_equal(world_irep_name(world, body_of("Array#inject")), "Enumerable#inject");
  assert_string_equal(constant_in("Array#inject", "Array"), "Object");
  assert_int_equal(world_find_scoped(world, class_at("Math"), name("PI"))->kind, CONSTANT_FLOAT);
  VEC_EACH (each, world->classes) {
    const Class *class = *each;
    assert_ptr_equal(world->classes.items[class->id], class);
    assert_true((class->kind == CLASS_SINGLETON) == !class->singleton);
    assert_true(!class->outer || class->outer->id < class->id);
  }
  for (uint32_t id = 0; id < world->ireps.count; id++)
    assert_int_equal(world->ireps.items[id]->id, id);
}

TEST(classes_nest_inherit_and_reopen) {
  build_checked("module Geo; class Shape; def area; end; end; end\n"
                "class Geo::Disc < Geo::Shape; def radius; end; end\n"
                "module Geo; class Shape; def name; end; end; class ::Top; end; end\n"
                "Alias = Geo::Disc; class Alias; def more; end; end");
  assert_lookup("Geo::Disc#area", "Geo::Shape");
  assert_lookup("Geo::Disc#name", "Geo::Shape");
  assert_lookup("Geo::Disc#more", "Geo::Disc");
  assert_lookup("Geo::Shape#radius", "missing");
  assert_ptr_equal(class_at("Top")->outer, world->object);
  assert_ptr_equal(top_constant("Alias")->class, class_at("Geo::Disc"));
  assert_ptr_equal(class_at("Geo::Shape")->subclasses.items[0], class_at("Geo::Disc"));
}

TEST(every_form_of_def_lands) {
  build_checked("def top; end; def self.mine; end\n"
                "class A; def self.a; end; class << self; def b; end; attr_reader :c; end; end\n"
                "def A.d; end; class B < A; end\n"
                "A.class_eval { def e; end }; A.instance_eval { def f; end }");
  assert_lookup("B#top", "Object");
  assert_lookup("main#mine", "main");
  assert_lookup("B.a", "#<Class:A>");
  assert_lookup("B.b", "#<Class:A>");
  assert_lookup("B.c", "#<Class:A>");
  assert_lookup("B.d", "#<Class:A>");
  assert_lookup("B#e", "A");
  assert_lookup("B.f", "#<Class:A>");
}

TEST(class_new_is_named_by_its_constant) {
  build_checked("class P; def p1; end; end; X = Class.new(P) { def x; end }\n"
                "M = Module.new { def m; end }; X.include(M)\n"
                "Class.new(P) { def anonymous; end }\n"
                "def pick; P; end; class Y < pick; def y; end; end");
  assert_lookup("X#p1", "P");
  assert_lookup("X#m", "M");
  assert_lookup("P#anonymous", "missing");
  assert_ptr_equal(world_body_class(world, body_of("X#x")->parent), class_at("X"));
  assert_int_equal(world_methods_named(world, name("anonymous")).count, 0);
  assert_null(find_class("Y"));
  assert_int_equal(top_constant("Y")->kind, CONSTANT_COMPUTED);
}

TEST(structs_have_members) {
  build_checked("S = Struct.new(:a, :b) { def a; end }; class P < Struct.new(:x); end");
  assert_int_equal(look_up("S#a").method->kind, METHOD_BYTECODE);
  assert_lookup("S#a", "S");
  assert_int_equal(look_up("S#b=").method->kind, METHOD_MEMBER_WRITER);
  assert_int_equal(look_up("S#b").method->member, 1);
  assert_int_equal(look_up("P.new").method->kind, METHOD_STRUCT_NEW);
  assert_ptr_equal(class_at("P")->superclass->heir, class_at("P"));
  assert_int_equal(class_at("P")->members.count, 1);
  assert_int_equal(class_at("P")->instances, INSTANCE_STRUCT);
}

TEST(other_structs_inherit_nothing_known) {
  build("K = Struct.new(:size, keyword_init: true) { def own; end }; C = Struct.new(*ARGV)");
  assert_lookup("K#own", "K");
  assert_lookup("K#size", "?");
  assert_lookup("K.new", "?");
  assert_lookup("C#each", "?");
}

TEST(attributes_and_aliases_are_methods_of_their_own) {
  build_checked("class A; attr_accessor :x, 'y'; attr_writer :w; def f; end; alias g f; end\n"
                "class B < A; alias_method :h, :g; end; class Array; alias add push; end");
  assert_int_equal(look_up("A#y").method->kind, METHOD_READER);
  assert_ptr_equal(look_up("A#x=").method->ivar, name("@x"));
  assert_lookup("A#w", "missing");
  assert_lookup("B#h", "B");
  assert_ptr_equal(look_up("B#h").method->original_name, name("f"));
  assert_ptr_equal(world_method_of(world, body_of("B#h")), look_up("A#f").method);
  assert_ptr_equal(look_up("Array#add").method->boot, look_up("Array#push").method);
}

TEST(literal_names_reach_define_method) {
  build_checked("class A; define_method(:one) { 1 }; NAMES = %w[a b].freeze\n"
                "  NAMES.each { |n| define_method(\"#{n}?\") { n } }; attr_reader(*NAMES)\n"
                "  [[:k, 1], [:l, 2]].each { |n, v| define_method(n) { v } }\n"
                "  define_singleton_method(:s) { }\n"
                "end; A.send(:define_method, :sent) { }");
  assert_int_equal(look_up("A#one").method->kind, METHOD_CLOSURE);
  assert_lookup("A#b?", "A");
  assert_lookup("A#b", "A");
  assert_lookup("A#l", "A");
  assert_lookup("A.s", "#<Class:A>");
  assert_lookup("A#sent", "A");
  assert_lookup("A#other", "missing");
}

TEST(a_name_that_depends_on_a_branch_is_computed) {
  build_checked(
      "class A; define_method(ARGV[0] ? :x : :y) { }; end\n"
      "class B; n = :x; [1].map { n = :y }; attr_reader n; end\n"
      "class C; n = :x; i = 0; begin; attr_reader n; n = :y; end while (i += 1) < 2; end\n"
      "class D; n = :x; puts if ARGV[0]; attr_reader n; end\n"
      "class E; list = [:x]; list << :y; attr_reader(*list); end");
  assert_lookup("A#x", "?");
  assert_lookup("A#y", "?");
  assert_lookup("B#x", "?");
  assert_lookup("C#y", "?");
  assert_lookup("D#x", "D");
  assert_lookup("E#y", "?");
}

TEST(hooks_and_class_macros_run) {
  build_checked("module M; def self.included(base); base.extend(ClassMethods); end\n"
                "  module ClassMethods; def field(*names); names.each { |n| one(n) }; end\n"
                "    def one(n); define_method(n) { }; end; end\n"
                "end\n"
                "class A; include M; field :x, :y; def self.inherited(k); k.field :z; end; end\n"
                "class B < A; end; class C; end");
  assert_lookup("A.field", "M::ClassMethods");
  assert_lookup("A#y", "A");
  assert_lookup("B#z", "B");
  assert_lookup("A#z", "missing");
  assert_lookup("C.field", "missing");
}

TEST(mixins_take_their_places) {
  build_checked("module M; def f; end; end; module N; def f; end; end; module L; def g; end; end\n"
                "class A; include M, N; end; class B < A; include M; prepend N; def f; end; end\n"
                "module M; include L; end; module L; extend self; end");
  assert_lookup("A#f", "M");
  assert_lookup("B#f", "N");
  assert_lookup("B#g", "L");
  assert_lookup("L.g", "L");
  const Class *b = class_at("B");
  assert_true(class_inherits(b, class_at("L")));
  assert_string_equal(describe(world_find_super(world, b, look_up("B#f").method)), "?B");
  assert_string_equal(describe(world_find_super(world, class_at("A"), look_up("A#f").method)), "N");
}

TEST(super_from_an_alias_seeks_the_original_name) {
  build_checked("class A; def f; end; end; class B < A; def f; super; end; alias g f; end");
  assert_string_equal(describe(world_find_super(world, class_at("B"), look_up("B#g").method)), "A");
  assert_string_equal(describe(world_find_super(world, class_at("B"), look_up("A#f").method)),
                      "missing");
}

TEST(visibility_is_the_targets) {
  build_checked("def top; end\n"
                "class A; def initialize; end; def a; end; private; def b; end; attr_reader :c\n"
                "  alias d b; protected; def e; end; public; private def f; end; def g; end; end\n"
                "class B < A; private :a; end\n"
                "module M; def m; end; module_function :m; module_function; def n; end; end");
  Visibility hidden = is_mruby_4() ? VISIBLE_PRIVATE : VISIBLE_PUBLIC;
  assert_int_equal(look_up("A#top").method->visibility, hidden);
  assert_int_equal(look_up("A#initialize").method->visibility, hidden);
  assert_int_equal(look_up("A#d").method->visibility, hidden);
  assert_int_equal(look_up("A#f").method->visibility, hidden);
  assert_int_equal(look_up("A#c").method->visibility, VISIBLE_PUBLIC);
  assert_lookup("B#a", is_mruby_4() ? "B" : "A");
  assert_lookup("M.m", "#<Class:M>");
  assert_lookup("M.n", "missing");
}

TEST(undef_stops_the_search_and_removal_unsettles_it) {
  build_checked("class A; def f; end; def g; end; def h; end; end\n"
                "class B < A; undef f; def g; end; remove_method :g; undef h if ARGV[0]; end");
  assert_lookup("B#f", "missing");
  assert_lookup("B#g", "?A");
  assert_lookup("B#h", "?A");
  assert_lookup("A#g", "A");
}

TEST(a_second_definition_competes_with_the_first) {
  build_checked("class A; def f; 1; end; attr_accessor :x; def x=(v); end; end\n"
                "class A; def f(again); end; end; class Array; def take_while; end; end\n"
                "def top; end; def top; end");
  assert_lookup("A#f", "?A");
  assert_int_equal(body_of("A#f")->parameters.required, 1);
  assert_int_equal(world_methods_named(world, name("f")).count, 2);
  assert_lookup("A#x=", "A");
  assert_lookup("Array#take_while", "Array");
  assert_lookup("A#top", "?Object");
}

TEST(conditions_unsettle_only_their_own_names) {
  build("class A; def f; end if ARGV[0]; def g; end; def later; def h; end; end\n"
        "  1.times { def i; end }; begin; def j; end; rescue; end; def k; end; end\n"
        "if ARGV.empty?; class B; def f; end; def g; end if ARGV[1]; end; end\n"
        "module M; def f; end; def m; end; end; class C; def f; end; include M if ARGV[0]; end\n"
        "return if ARGV[0]; def after; end");
  assert_lookup("A#f", "?A");
  assert_lookup("A#g", "A");
  assert_lookup("A#h", "?A");
  assert_lookup("A#i", "?A");
  assert_lookup("A#j", "?A");
  assert_lookup("A#k", "A");
  assert_lookup("B#f", "B");
  assert_lookup("B#g", "?B");
  assert_lookup("B#h", "missing");
  assert_false(top_constant("B")->is_settled);
  assert_lookup("C#f", "C");
  assert_lookup("C#m", "?");
  assert_int_equal(world_find_super(world, class_at("C"), look_up("C#f").method).status,
                   LOOKUP_UNKNOWN);
  assert_lookup("C#after", "?Object");
}

TEST(a_shim_runs_only_if_the_core_lacks_its_method) {
  build_checked("class Array; def push; end unless method_defined?(:push); end\n"
                "unless 0.respond_to?(:novel) && 0.novel; class Integer; def novel; end; end; end\n"
                "if !''.respond_to?(:size); def no; end; else; def yes; end; end\n"
                "def no; end unless Module.const_defined?(:Array)\n"
                "def later; def late; end unless 0.respond_to?(:novel); end");
  assert_lookup("Array#push", "Array");
  assert_non_null(look_up("Array#push").method->boot);
  assert_lookup("Integer#novel", "Integer");
  assert_lookup("Object#no", "missing");
  assert_lookup("Object#yes", "Object");
  assert_lookup("Object#late", "?Object");
}

TEST(singleton_methods_of_objects_unsettle_their_classes) {
  build_checked("class A; def f; end; def g; end; end; class B; def f; end; def g; end; end\n"
                "a = A.new; def a.f; end\n"
                "module M; def g; end; def size; end; end; def dress(x); x.extend(M); end");
  assert_lookup("A#f", "?A");
  assert_lookup("B#f", "B");
  assert_lookup("B#g", "?B");
  assert_lookup("Array#size", "Array");
}

TEST(computed_definers_only_turn_missing_into_unknown) {
  build_checked("class A; def f; end; def self.add(n); define_method(n) { }; end; end\n"
                "class B < A; end; class C; class_eval \"def #{:x.succ}; end\" if ARGV[0]; end\n"
                "class D; def sum; instance_eval '1 + 1'; end; end");
  assert_lookup("B#f", "A");
  assert_lookup("B#other", "?");
  assert_lookup("C#other", "?");
  assert_lookup("D#other", "missing");
  assert_lookup("NilClass#other", "missing");
}

TEST(required_files_load_in_place) {
  write_ruby("base.rb", "require_relative 'main'; class Base; def f; end; end");
  write_ruby("lazy.rb", "class Base; def g; end; end");
  build("require_relative 'base'; class A < Base; end; require_relative 'base'\n"
        "def later; require_relative 'lazy'; end");
  assert_lookup("A#f", "Base");
  assert_lookup("A#g", "?Base");
}

TEST(constants_are_found_in_the_targets_order) {
  build_checked("TOP = 1; module M; IN = 1; end\n"
                "class P; TOP = 2; UP = 1; OWN = 0; end\n"
                "module Outer; LEX = 1; class A < P; include M; OWN = 1; def f; end\n"
                "  def self.s; end; class << self; META = 1; end; end; end\n"
                "class Outer::A; def flat; end; end; class Q < Outer::A; def self.q; end; end\n"
                "X = Class.new(P) { LEAK = 1; def x; end }");
  assert_string_equal(constant_in("Outer::A#f", "OWN"), "Outer::A");
  assert_string_equal(constant_in("Outer::A#f", "LEX"), "Outer");
  assert_string_equal(constant_in("Outer::A#f", "TOP"), "Object");
  assert_string_equal(constant_in("Outer::A#f", "IN"), "M");
  assert_string_equal(constant_in("Outer::A#flat", "LEX"), "none");
  assert_string_equal(constant_in("Outer::A.s", "UP"), "P");
  assert_string_equal(constant_in("Outer::A.s", "META"), "#<Class:Outer::A>");
  assert_string_equal(constant_in("Q.q", "META"), is_mruby_4() ? "#<Class:Outer::A>" : "none");
  assert_string_equal(constant_in("X#x", "UP"), "P");
  assert_string_equal(constant_in("X#x", "LEAK"), "Object");
  assert_true(!world_find_scoped(world, class_at("P"), name("String")) == is_mruby_4());
  assert_ptr_equal(world_scope_of(world, body_of("Outer::A.s")), class_at("Outer::A"));
}

TEST(a_constant_is_settled_by_one_sure_assignment) {
  build("ONE = 1; TWO = 1; TWO = 2; MAYBE = 1 if ARGV[0]; GONE = 1; class Old; end; Old = Array\n"
        "def drop; Object.send(:remove_const, :GONE); end; Object.const_set(:SET, 1)");
  assert_true(top_constant("ONE")->is_settled);
  assert_false(top_constant("TWO")->is_settled);
  assert_false(top_constant("MAYBE")->is_settled);
  assert_false(top_constant("GONE")->is_settled);
  assert_false(top_constant("SET")->is_settled);
  assert_int_equal(top_constant("Old")->kind, CONSTANT_COMPUTED);
}

TEST(fields_follow_the_order_of_assignment) {
  build_checked("def top; @main = 1; end; module M; def m; [1].each { @mixed }; end; end\n"
                "class A; attr_accessor :lazy, :w; def initialize; @a = 1; setup; end\n"
                "  def setup; self.w = 1 + 1; setup if false; end; end\n"
                "class B < A; include M; def initialize; super; @b = 1; end; end\n"
                "class C < A; def initialize; @c = 1; super(); end; def setup; end; end\n"
                "class E < StandardError; def initialize; @e = 1; end; end");
  assert_string_equal(layout("A"), "@a@w|@lazy");
  assert_string_equal(layout("B"), "@a@w@b|@lazy@mixed");
  assert_string_equal(layout("C"), "@c@a|@lazy@w");
  assert_string_equal(layout("E"), "|");
  assert_int_equal(class_field(class_at("B"), name("@b")), 2);
  assert_int_equal(class_field(class_at("A"), name("@b")), -1);
}

TEST(fields_are_limited) {
  const char *source = "class A; def initialize\n";
  for (int i = 0; i < 300; i++)
    source = arena_printf(&arena, "%s@v%d = 1\n", source, i);
  build(arena_printf(&arena, "%send; end", source));
  assert_int_equal(class_at("A")->fields.count, 250);
  assert_int_equal(class_at("A")->initialized_fields, 250);
}

TEST(ireps_have_the_names_that_users_know) {
  build("class Shape; def area; loop { loop { } }; end; def self.build; end; end");
  const Irep *area = body_of("Shape#area");
  assert_string_equal(world_irep_name(world, area), "Shape#area");
  assert_string_equal(world_irep_name(world, area->children.items[0]->children.items[0]),
                      "block in Shape#area");
  assert_string_equal(world_irep_name(world, body_of("Shape.build")), "Shape.build");
  assert_string_equal(world_irep_name(world, area->parent), "<class:Shape>");
  assert_string_equal(world_irep_name(world, area->parent->parent), "<main>");
}

static bool is_set_unseen(const char *source, const char *variable) {
  build(source);
  return world_may_be_set_unseen(world, name(variable));
}

TEST(reflection_is_noticed) {
  build("p :a, 'b'; c");
  assert_true(world_mentions(world, name("a")) && world_mentions(world, name("b")));
  assert_false(world_mentions(world, name("c")));
  assert_true(is_set_unseen("def f(o); o.instance_variable_set(:@x, o ? 1 : 2); end", "@x"));
  assert_false(world_may_be_set_unseen(world, name("@y")));
  assert_true(is_set_unseen("def f(o); o.instance_variable_set(o ? :@x : :@y, 1); end", "@x"));
  assert_false(world_may_be_set_unseen(world, name("$x")));
  assert_true(is_set_unseen("def f(o); o.send(:instance_variable_set, :@x, 1); end", "@x"));
  assert_true(is_set_unseen("def f(k); k.attr_writer :x; end", "@x"));
  assert_true(is_set_unseen("def f(text); eval(text); end", "$x"));
  assert_false(is_set_unseen("class N; def eval(env); @left.eval(env); end; end", "$x"));
}

TEST(macros_that_multiply_are_cut_short) {
  const char *source = "class A; def self.m0(n); attr_reader n; end\n";
  for (int i = 1; i <= 11; i++)
    source = arena_printf(&arena, "%sdef self.m%d(n); %%i[a b c d e f].each { |x| m%d(x) }; end\n",
                          source, i, i - 1);
  build(arena_printf(&arena, "%sm11 :x; def self.again; again; m0 :y; end; again; end", source));
  assert_lookup("A#y", "?");
}

/* Each class takes ten lines. */
static double seconds_to_build(int classes) {
  char *text = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&text, &length);
  for (int i = 0; i < classes; i++) {
    if (i % 100 == 0) (void)fprintf(out, "%smodule M%d\n", i ? "end\n" : "", i);
    (void)fprintf(out,
                  "class C%d\n include Comparable\n attr_accessor :a\n K = 1\n def initialize\n"
                  "  @a = f%d\n end\n def f%d\n end\nend\n",
                  i, i, i);
  }
  (void)fputs("end\n", out);
  (void)fclose(out);
  const Program *program = load_program(&(ProgramInput){write_ruby("large.rb", text), false}, 1);
  free(text);
  clock_t start = clock();
  world = world_build(&arena, &symbols, description, program, NULL);
  return (double)(clock() - start) / CLOCKS_PER_SEC;
}

TEST(fifty_thousand_lines_take_under_a_second) {
  double seconds = seconds_to_build(5000);
  print_message("50,000 lines: %.0f ms\n", seconds * 1000);
  assert_lookup("M4900::C4999#<", "Comparable");
  assert_true(seconds < 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_booted_vm_is_there),
      cmocka_unit_test(classes_nest_inherit_and_reopen),
      cmocka_unit_test(every_form_of_def_lands),
      cmocka_unit_test(class_new_is_named_by_its_constant),
      cmocka_unit_test(structs_have_members),
      cmocka_unit_test(other_structs_inherit_nothing_known),
      cmocka_unit_test(attributes_and_aliases_are_methods_of_their_own),
      cmocka_unit_test(literal_names_reach_define_method),
      cmocka_unit_test(a_name_that_depends_on_a_branch_is_computed),
      cmocka_unit_test(hooks_and_class_macros_run),
      cmocka_unit_test(mixins_take_their_places),
      cmocka_unit_test(super_from_an_alias_seeks_the_original_name),
      cmocka_unit_test(visibility_is_the_targets),
      cmocka_unit_test(undef_stops_the_search_and_removal_unsettles_it),
      cmocka_unit_test(a_second_definition_competes_with_the_first),
      cmocka_unit_test(conditions_unsettle_only_their_own_names),
      cmocka_unit_test(a_shim_runs_only_if_the_core_lacks_its_method),
      cmocka_unit_test(singleton_methods_of_objects_unsettle_their_classes),
      cmocka_unit_test(computed_definers_only_turn_missing_into_unknown),
      cmocka_unit_test(required_files_load_in_place),
      cmocka_unit_test(constants_are_found_in_the_targets_order),
      cmocka_unit_test(a_constant_is_settled_by_one_sure_assignment),
      cmocka_unit_test(fields_follow_the_order_of_assignment),
      cmocka_unit_test(fields_are_limited),
      cmocka_unit_test(ireps_have_the_names_that_users_know),
      cmocka_unit_test(reflection_is_noticed),
      cmocka_unit_test(macros_that_multiply_are_cut_short),
      cmocka_unit_test(fifty_thousand_lines_take_under_a_second),
  };
  return cmocka_run_group_tests(tests, open_target, close_target);
}
