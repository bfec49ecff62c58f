/* The compiler's questions about hidden code, and the cost of the visitors that answer them. */
#include "foreign/merge.h"
#include "foreign/parse_cache.h"
#include "foreign/visitors.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static Arena arena;
static Symbols symbols = {&arena};
static Target *target;
static Diagnostic error;

static const HiddenDefinitions *scan_as(Language language, const char *source) {
  const char *path = file_scratch_path(&arena, "source");
  assert_true(file_write(path, source, strlen(source), FILE_PLAIN));
  ClosedWorld *world =
      closed_world_new((Scanner){&arena, target, cache_open(&arena, NULL), .finds_uses = true});
  assert_true(closed_world_add(world, path, language, &error));
  const HiddenDefinitions *hidden = hidden_merge(world, &error);
  assert_non_null(hidden);
  return hidden;
}

static const HiddenDefinitions *scan(const char *source) {
  return scan_as(LANGUAGE_RUBY, source);
}

typedef bool Query(const HiddenDefinitions *hidden, const Symbol *name);

static void assert_answers(const HiddenDefinitions *hidden, Query *query, const char *words,
                           bool expected) {
  char *rest = arena_printf(&arena, "%s", words);
  for (const char *word; (word = strsep(&rest, " "));)
    if (*word && query(hidden, symbol_of(&symbols, word)) != expected)
      fail_msg("wrong answer for %s", word);
}

/* `yes` and `no` are names, separated by spaces. */
static void check(const HiddenDefinitions *hidden, Query *query, const char *yes, const char *no) {
  assert_answers(hidden, query, yes, true);
  assert_answers(hidden, query, no, false);
}

static const char *class_paths(HiddenClassList classes) {
  const char *text = "";
  VEC_EACH (class, classes) {
    text = arena_printf(&arena, "%s%s%s", text, *text ? " " : "", (*class)->path->text);
    VEC_EACH (superclass, (*class)->superclasses)
      text = arena_printf(&arena, "%s<%s", text, (*superclass)->text);
    if ((*class)->has_computed_superclass) text = arena_printf(&arena, "%s<?", text);
  }
  return text;
}

static void null_hides_nothing(void **state) {
  (void)state;
  Query *queries[] = {hidden_refuses, hidden_may_call, hidden_may_read, hidden_may_write,
                      hidden_opens};
  for (size_t i = 0; i < COUNT_OF(queries); i++)
    check(NULL, queries[i], "", "initialize @x A");
  assert_false(hidden_refuses_every_name(NULL) || hidden_may_reflect(NULL));
  assert_int_equal(hidden_classes(NULL).count + hidden_mixins(NULL).count, 0);
}

static void removals_hide_as_definitions_do(void **state) {
  (void)state;
  const HiddenDefinitions *hidden =
      scan("class A; def f; end; undef g; private :h; end; class B; remove_method :f; end\n"
           "A.undef_method :i; module M; def j; end; extend self; end");
  check(hidden, hidden_refuses, "i j", "f g h absent");
  assert_string_equal(class_paths(hidden_owners(hidden, symbol_of(&symbols, "f"))), "A B");
  assert_string_equal(class_paths(hidden_owners(hidden, symbol_of(&symbols, "g"))), "A");
  assert_string_equal(class_paths(hidden_owners(hidden, symbol_of(&symbols, "h"))), "A");
  assert_string_equal(hidden_mixins(hidden).items[0]->text, "M");
}

static void classes_have_their_superclasses(void **state) {
  (void)state;
  const HiddenDefinitions *hidden =
      scan("class A; end; module M; class B < Outer::A; end; end; class C < pick; end\n"
           "D = Class.new(A); class E < Struct.new(:x); end; Base = A; class F < Base; end");
  assert_string_equal(class_paths(hidden_classes(hidden)), "A C<? D<A E<Struct F<? M::B<A");
  check(hidden, hidden_opens, "A B M", "Outer Base");
}

static void calls(void **state) {
  (void)state;
  const HiddenDefinitions *hidden =
      scan("a.b(c + 1, d[e], &:f); x.send('g'); alias y h; alias_method 'z', 'i'; X.new\n"
           "class A; def j; super; end; end; 'k'");
  check(hidden, hidden_may_call, "a b + [] f g h i j initialize", "k - absent");
  check(scan("x"), hidden_may_call, "x", "initialize");
}

static void variables(void **state) {
  (void)state;
  const HiddenDefinitions *hidden =
      scan("@a = @b; $a = $b; @@a = @@b; A = B; X::C = X::D; attr_reader :c; attr_writer :d\n"
           "x.instance_variable_set('@e', x.instance_variable_get(:@f))\n"
           "X.const_set(:E, X.const_get('X::F')); X.send(:remove_const, :G); class H; end");
  check(hidden, hidden_may_write, "@a $a @@a A C @d @e E G", "@b $b @@b B D @c @f F H");
  check(hidden, hidden_may_read, "@b $b @@b B D @c @f F G H", "@a $a @@a A C @d @e E");
  assert_false(hidden_may_reflect(hidden));
}

static void a_computed_variable_is_any_of_its_kind(void **state) {
  (void)state;
  check(scan("x.instance_variable_set(y, 1)"), hidden_may_write, "@a", "@@a $a A");
  check(scan("class A; attr_writer y; end"), hidden_may_write, "@a", "@@a $a A");
  check(scan("x.class_variable_get(y)"), hidden_may_read, "@@a", "@a $a A");
  check(scan("x.const_set(y, 1)"), hidden_may_write, "A", "@a @@a $a");
}

static void a_computed_send_or_a_refusal_reaches_everything(void **state) {
  (void)state;
  const char *sources[] = {"x.send(y)", "x.method(y)", "alias call send", "eval(y)"};
  for (size_t i = 0; i < COUNT_OF(sources); i++) {
    const HiddenDefinitions *hidden = scan(sources[i]);
    check(hidden, hidden_may_call, "absent", "");
    check(hidden, hidden_may_write, "@a @@a $a A", "");
    assert_true(hidden_may_reflect(hidden));
  }
  check(scan("x.send(y)"), hidden_refuses, "", "absent");
  check(scan("eval(y)"), hidden_refuses, "absent", "");
  assert_true(hidden_may_reflect(scan("ObjectSpace")) && hidden_may_reflect(scan("x.binding")));
}

static void native_uses(void **state) {
  (void)state;
  const HiddenDefinitions *hidden = scan_as(
      LANGUAGE_NATIVE,
      "void f() { mrb_funcall(mrb, g(1, 2), \"a\", 0); mrb_funcall_id(mrb, x, MRB_SYM_Q(b), 0);"
      "mrb_sym id = mrb_intern_lit(mrb, \"@c\"); mrb_iv_set(mrb, x, id, y);"
      "mrb_iv_get(mrb, x, MRB_IVSYM(d)); mrb_gv_set(mrb, any, y); mrb_obj_new(mrb, c, 0, 0);"
      "mrb_define_const(mrb, c, \"E\", y); mrb_define_class(mrb, \"F\", mrb->array_class); }");
  check(hidden, hidden_may_call, "a b? initialize", "b g");
  check(hidden, hidden_may_write, "@c $any $other E", "@d F");
  check(hidden, hidden_may_read, "@d", "@c");
  assert_string_equal(class_paths(hidden_classes(hidden)), "F<Array");
  assert_true(hidden_sends_computed_names(scan_as(LANGUAGE_NATIVE, "mrb_funcall_argv(m, x, id)")));
}

static const Irep *parse(const char *source) {
  size_t parses = 0;
  const Parse *parsed = parse_cache_get(NEW(&arena, RubyParseCache), target, "a.rb",
                                        bytes_of(source), &parses, &error);
  assert_non_null(parsed->irep);
  return parsed->irep;
}

static void an_ordinary_call_allocates_nothing(void **state) {
  (void)state;
  const Irep *file = parse("a.b(c, 'include', d: :e) { |f| f ? G.new(*f) : H::I.new&.j(&:k) }");
  Arena unused = {0};
  foreign_def_names(file, &(Findings){&unused});
  hidden_ruby_owner_scan(file, &(Findings){&unused});
  assert_null(unused.chunks);
}

static void both_visitors_find_the_same_names(void **state) {
  (void)state;
  const Irep *file = parse("class A; def a; end; attr_accessor :b, x; alias c a; include M; end\n"
                           "Struct.new(:d) { def self.e; end }; A.send(:define_method, 'f')");
  Findings names = {&arena}, owners = {&arena};
  foreign_def_names(file, &names);
  hidden_ruby_owner_scan(file, &owners);
  HiddenNameList first = findings_names(&arena, &names), second = findings_names(&arena, &owners);
  assert_int_equal(names.list.count, 8);
  assert_int_equal(first.count, 8);
  assert_int_equal(second.count, 8);
  for (uint32_t i = 0; i < first.count; i++)
    assert_string_equal(first.items[i]->text, second.items[i]->text);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(null_hides_nothing),
      cmocka_unit_test(removals_hide_as_definitions_do),
      cmocka_unit_test(classes_have_their_superclasses),
      cmocka_unit_test(calls),
      cmocka_unit_test(variables),
      cmocka_unit_test(a_computed_variable_is_any_of_its_kind),
      cmocka_unit_test(a_computed_send_or_a_refusal_reaches_everything),
      cmocka_unit_test(native_uses),
      cmocka_unit_test(an_ordinary_call_allocates_nothing),
      cmocka_unit_test(both_visitors_find_the_same_names),
  };
  target = target_open(&arena, getenv("BC2C_TEST_MRUBY"), NULL, &error);
  if (!target) return EXIT_FAILURE;
  int failures = cmocka_run_group_tests(tests, NULL, NULL);
  target_close(target);
  return failures;
}
