# frozen_string_literal: true

require_relative 'scan_suite'

# The scan of C and C++.
class NativeTest < ScanSuite
  def self.native(name, body, before: '', **expected)
    test name do
      write 'gem.c', "#{before}void init(mrb_state *mrb, struct RClass *given) { #{body} }"
      assert_report scan('--native', 'gem.c'), 'gem.c', **expected
    end
  end

  CLASS = 'struct RClass *c = mrb_define_class(mrb, "A", mrb->object_class);'
  MODULE = 'struct RClass *m = mrb_define_module_id(mrb, MRB_SYM(M));'
  DEFINE = 'mrb_define_method(mrb, c, "f", f, 0);'

  native 'owned', "#{CLASS} #{DEFINE} if (x) { mrb_define_alias(mrb, c, \"g\", \"f\"); }",
         owners: { f: %w[A], g: %w[A] }
  native 'nested', "#{MODULE} RClass *c; c = mrb_define_class_under(mrb, m, \"A\", given); #{DEFINE}",
         owners: { f: %w[M::A] }
  native 'core classes', 'mrb_define_method(mrb, mrb->string_class, "f", f, 0);' \
                         'mrb_define_method(mrb, mrb_class_get(mrb, "Time"), "g", f, 0);',
         owners: { f: %w[String], g: %w[Time] }
  native 'on a module', "#{MODULE} mrb_define_method(mrb, m, \"f\", f, 0);", refused: { f: :def_in_module }
  %w[class_method singleton_method module_function].each do |kind|
    native kind, "#{CLASS} mrb_define_#{kind}(mrb, c, \"f\", f, 0);", refused: { f: :singleton_def }
  end

  { 'a parameter' => DEFINE, 'two assignments' => "#{CLASS} if (x) c = given; #{DEFINE}",
    'a condition' => "if (x) c = mrb_class_get(mrb, \"A\"); #{DEFINE}", 'an inner block' => "{ #{CLASS} } #{DEFINE}",
    'a loop' => "#{CLASS} while (x) { #{DEFINE} c = given; }", 'an address' => "#{CLASS} choose(&c); #{DEFINE}",
    'a macro' => "#{CLASS}\n#define F \\\n #{DEFINE}\n" }.each do |name, body|
    native "a class that depends on #{name}", body, refused: { f: :unknown_class }
  end

  { 'MRB_SYM(f)' => 'f', 'MRB_SYM_Q(f)' => 'f?', 'MRB_SYM_B(f)' => 'f!', 'MRB_SYM_E(f)' => 'f=',
    'MRB_OPSYM(aset)' => '[]=', 'MRB_SYM_2(mrb, f)' => 'f', 'mrb_intern_lit(mrb, "f")' => 'f' }.each do |macro, name|
    native macro, "#{CLASS} mrb_define_method_id(mrb, c, #{macro}, f, 0);", owners: { name => %w[A] }
  end

  TABLE = 'static const mrb_mt_entry rom[] = { MRB_MT_ENTRY(f, MRB_SYM(f), 0), MRB_MT_ENTRY(f, MRB_OPSYM(eq), 0) };'
  native 'a ROM table', "#{CLASS} MRB_MT_INIT_ROM(mrb, c, rom);", before: TABLE, owners: { f: %w[A], '==': %w[A] }
  native 'a ROM table that is passed on', "#{CLASS} MRB_MT_INIT_ROM(mrb, c, rom); install(given, rom);",
         before: TABLE, refused: all(:unknown_class, :f, :==)

  native 'a computed name', "#{CLASS} mrb_define_method(mrb, c, x ? \"f\" : \"g\", f, 0);", wild: %w[A]
  native 'a mixin', "#{MODULE} mrb_include_module(mrb, given, m);", mixins: %w[M]
  native 'a removal', "#{CLASS} mrb_undef_class_method(mrb, c, \"new\");", changed: %w[new]
  { computed_definer: 'mrb_define_method(mrb, given, names[i], f, 0);', string_eval: 'mrb_load_string(mrb, code);',
    computed_mixin: 'mrb_prepend_module(mrb, c, given);', reflective_send: 'mrb_funcall(mrb, x, "attr_reader", 1, y);',
    aliased_definer: 'auto define = mrb_define_method;' }.each do |reason, body|
    native reason.to_s, body, refusals: [[1, reason]]
  end

  native 'comments, strings and declarations', <<~C, before: "void mrb_define_method(mrb_state *mrb, ...);\n"
    /* #{DEFINE} */ // #{DEFINE} \\
    #{DEFINE}
    puts("\\" #{DEFINE.tr('"', "'")}"); puts(R"x(")" #{DEFINE})x");
    #if defined(mrb_define_method)
    #endif
  C
  native 'C++', "int n = 1'000; char q = '\"'; #{CLASS} mrb_define_method(mrb, c, \"f\", [] { g<1, 2>(); }, 0);",
         owners: { f: %w[A] }

  native 'line ends', "// one\r// two\r\nmrb_load_string(mrb, code);", refusals: [[3, :string_eval]]

  test 'a folder stands for its sources, and joins the Ruby' do
    write 'gem/src/a.cpp', DEFINE
    write 'gem/notes.txt', DEFINE.sub('"f"', '"g"')
    write 'a.rb', 'def f; end'
    assert_equal({ 'f' => %w[a.rb gem/src/a.cpp], 'g' => [] },
                 scan('--definers', 'f', '--definers', 'g', '--native', 'gem', 'a.rb')['definers'])
  end
end
