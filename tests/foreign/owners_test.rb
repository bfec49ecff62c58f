# frozen_string_literal: true

require_relative 'scan_suite'

# Where a `def` lands.
class OwnersTest < ScanSuite
  rule 'nothing', "x = 1\nputs Foo.new(x).bar { |y| y } # def no"
  rule 'top level', 'def f; end', owners: { f: %w[Object] }
  rule 'class body', in_class('def f; end'), owners: { f: %w[A] }
  rule 'under a condition', in_class("if x\n def f; end\n else\n def g; end\n end"), owners: { f: %w[A], g: %w[A] }
  rule 'operators and setters', in_class('def +(x) end; def []=(x, y) end; def -@; end; def x=(y) end'),
       owners: { '+': %w[A], '[]=': %w[A], '-@': %w[A], 'x=': %w[A] }
  rule 'several owners', 'class B; def f; end; end; class A; def f; end; def f; end; end', owners: { f: %w[A B] }
  rule 'nested', 'module M; class A < Base; class B; def f; end; end; def g; end; end; end',
       owners: { f: %w[M::A::B], g: %w[M::A] }
  rule 'compact path', 'module M; class A::B::C; def f; end; end; end', owners: { f: %w[M::A::B::C] }
  rule 'rooted path', 'module M; class ::A; def f; end; end; class ::A::B; def g; end; end; end',
       owners: { f: %w[A], g: %w[A::B] }
  rule 'branching superclass', 'class A < (x ? B : C); def f; end; end', owners: { f: %w[A] }
  rule 'computed outer class', 'class x::A; def f; end; end', refused: { f: :unknown_class }

  rule 'in a block', in_class('each { def f; end }; -> { def g; end }'), refused: all(:def_in_block, :f, :g)
  rule 'in a for loop', 'for x in y do def f; end end', refused: { f: :def_in_block }
  rule 'in a module', 'module M; def f; end; end', refused: { f: :def_in_module }
  rule 'in a singleton class', in_class('class << self; def f; end; end'), refused: { f: :singleton_def }
  rule 'in a def', in_class('def f; def g; end; end'), owners: { f: %w[A] }, refused: { g: :def_in_method }
  rule 'with a receiver', in_class('def self.f; end; def x.g; end'), refused: all(:singleton_def, :f, :g)
  rule 'one refusal is enough', 'class A; def f; end; end; module M; def f; end; end', refused: { f: :def_in_module }

  rule 'reopened under another name', 'B = A; class B; def f; end; end', refused: { f: :aliased_class }
  rule 'reopened after const_set', 'Object.const_set(:B, A); class B; def f; end; end', refused: { f: :aliased_class }
  rule 'reopened after a computed const_set', 'Object.const_set(x, A); class B; def f; end; end; def g; end',
       refused: { f: :aliased_class }, owners: { g: %w[Object] }
  rule 'reopened under the same name', 'A = M::A; class A; def f; end; end', owners: { f: %w[A] }
  rule 'a new class is no alias', 'B = Class.new(A); class B; def f; end; end', owners: { f: %w[B] }
  rule 'a number is no alias', 'Object.const_set(x, 1); class B; def f; end; end', owners: { f: %w[B] }
  rule 'wild under another name', "B = A\nclass B; attr_reader x; end", refusals: [[2, :computed_definer]]

  rule 'removals', in_class("undef f, g; remove_method :h; undef_method 'i'; send(:remove_method, :j)"),
       changed: %w[f g h i j]
  rule 'visibility', in_class('private; private def f; end; protected :g; private attr_reader(:h)'),
       owners: { f: %w[A] }, refused: { h: :accessor }, changed: %w[f g]
  rule 'computed removal', in_class('remove_method x'), wild: %w[A]
  rule 'computed removal elsewhere', 'A.undef_method x', refusals: [[1, :computed_definer]]
end
