# frozen_string_literal: true

require_relative 'scan_suite'

# Aliases, and the calls that define methods.
class DefinersTest < ScanSuite
  { attr: %w[x y], attr_reader: %w[x y], attr_writer: %w[x= y=], attr_accessor: %w[x x= y y=] }.each do |call, names|
    rule call.to_s, in_class("#{call} :x, 'y'"), refused: all(:accessor, *names)
    rule "#{call} on a receiver", "A.#{call}(:x, 'y')", refused: all(:accessor, *names)
    rule "computed #{call}", in_class("#{call} :x, 'y', name"), refused: all(:accessor, *names), wild: %w[A]
  end

  [14, 15, 300].each do |count|
    names = Array.new(count) { |index| :"field_#{index}" }
    rule "#{count} names", in_class("attr_reader #{names.inspect[1..-2]}"), refused: all(:accessor, *names)
  end
  rule 'a literal splat', in_class('attr_reader :a, *%i[b c], *["d"]'), refused: all(:accessor, :a, :b, :c, :d)
  rule 'a computed splat', in_class('attr_reader :a, *NAMES, :b'), refused: all(:accessor, :a, :b), wild: %w[A]

  rule 'alias', in_class('alias f old; alias :g :old'), refused: all(:alias, :f, :g)
  rule 'alias_method', in_class("alias_method :f, :old; alias_method 'g', old"), refused: all(:alias, :f, :g)
  %w[define_method define_singleton_method].each do |call|
    rule call, in_class("#{call}(:f) {}; x.#{call}('g', body); #{call}(:'h i', &(a || b))"),
         refused: all(:literal_definer, :f, :g, :'h i')
  end
  rule 'module_function', 'module M; module_function; module_function :f; end', refused: { f: :literal_definer }

  rule 'Struct', "S = Struct.new('Name', :x, 'y', keyword_init: true)", refused: all(:member, :x, :x=, :y, :y=)
  rule 'Struct as superclass', 'class P < ::Struct.new(:x); def f; end; end',
       refused: all(:member, :x, :x=), owners: { f: %w[P] }
  rule 'Struct with a block', 'Struct.new(:x) { def f; end }', refused: { x: :member, 'x=': :member, f: :def_in_block }
  rule 'Data', 'D = Data.define(:x, :y)', refused: all(:member, :x, :y)
  rule 'computed members', 'Struct.new(*FIELDS)', refusals: [[1, :computed_definer]]
  rule 'Struct under another name', "S = Struct\ns = Struct\nclass T < Struct; end",
       refusals: [1, 2, 3].product([:aliased_definer])
  rule 'other uses of Struct and Data', 'x.is_a?(Struct); Struct === x; Data.new(y); class A < Data; end'

  { variable: 'name = :f; define_method(name) {}', interpolation: "define_method(\"f\#{x}\") {}",
    call: "define_method('f'.upcase) {}", explicit_self: 'self.define_method(x) {}', alias: 'alias_method x, :f',
    ternary: 'define_method(x ? :f : :g) {}', or: 'define_method(x || :f) {}', and: 'attr_reader(x && :f)',
    case: 'attr_reader(case x when 1 then :f else :g end)', rescue: 'attr_reader((x rescue :f))',
    mutation: "attr_reader(@name = 'f', @name << 'g')" }.each do |name, body|
    rule "wild by #{name}", in_class(body), wild: %w[A]
  end
  rule 'a literal beside a branch', in_class('attr_reader :f, (x ? :g : :h), :i'),
       refused: all(:accessor, :f, :i), wild: %w[A]

  { 'at top level' => 'define_method(x) {}', 'in a module' => 'module M; define_method(x) {}; end',
    'in a block' => 'class A; each { |x| define_method(x) {} }; end',
    'in a method' => 'class A; def self.f(x) attr_reader x end; end',
    'in a singleton class' => 'class A; class << self; attr_reader x; end; end',
    'on another receiver' => 'class A; B.define_method(x) {}; end',
    'on a receiver that branches' => 'class A; (y ? B : self).define_method(x) {}; end',
    'on the singleton' => 'class A; define_singleton_method(x) {}; end' }.each do |place, source|
    defined = source.include?('def self.f') ? { f: :singleton_def } : {}
    rule "computed #{place}", source, refused: defined, refusals: [[1, :computed_definer]]
  end

  rule 'forwarded names', 'class Module; def attr_accessor(*n) attr_reader(*n); attr_writer(*n) end; end',
       owners: { attr_accessor: %w[Module] }
  { 'as more' => 'attr_writer(*n)', 'to another class' => 'B.attr_reader(*n)', 'changed' => 'n << x; super',
    'in a block' => 'each { attr_reader(*n) }' }.each do |name, body|
    rule "names forwarded #{name}", "def attr_reader(*n) #{body} end",
         owners: { attr_reader: %w[Object] }, refusals: [[1, :computed_definer]]
  end
end
