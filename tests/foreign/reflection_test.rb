# frozen_string_literal: true

require_relative 'scan_suite'

# Evals, sends, and other ways to reach a definer without calling it by name.
class ReflectionTest < ScanSuite
  EVALS = %w[eval class_eval module_eval instance_eval].freeze
  EXECS = %w[class_exec module_exec instance_exec].freeze
  DEFINERS = %w[attr attr_reader attr_writer attr_accessor alias_method define_method define_singleton_method].freeze
  INSTALLERS = (DEFINERS + EVALS + EXECS + %w[include prepend extend]).freeze

  (EVALS + EXECS).each do |call|
    rule call, "x.#{call} { def f; end }\nx.#{call}('1')\n#{call}(code)\nx.#{call}(&block)\nx.#{call}",
         refused: { f: :def_in_block },
         refusals: [2, 3].product([:string_eval]) + [4, 5].product([:block_eval])
  end
  rule 'a string beside a block', 'x.instance_eval(code) {}', refusals: [[1, :string_eval]]
  rule 'arguments for a block', 'x.instance_exec(y) { |z| z }'
  rule 'a block that branches', 'x.instance_eval(&(y ? z : -> {}))', refusals: [[1, :block_eval]]

  %w[send __send__ public_send].product([':%<name>s', "'%<name>s'"]).each do |call, literal|
    rule "#{call} of a #{literal.start_with?(':') ? 'Symbol' : 'String'}",
         INSTALLERS.map { |name| "x.#{call}(#{format(literal, name:)}, y)\n" }.join,
         refusals: (1..INSTALLERS.size).to_a.product([:reflective_send])
  end
  rule 'send of an ordinary name', "x.send(:f, :include); x.send('g'); x.method(:h); request.method"
  rule 'send of a computed name', 'x.send(y, *z); x.method(y)'
  rule 'send keeps the name', 'A.send(:attr_reader, :x)', refused: { x: :accessor }, refusals: [[1, :reflective_send]]

  { send_of_send: "A.send(:send, 'define_method', x)", splat: 'A.send(:define_method, *x)',
    method: 'A.method(:define_method).call(x)', instance_method: 'Module.instance_method(:include)',
    block: 'x.each(&:class_eval)', to_proc: ':attr_reader.to_proc', inject: 'x.inject(:include)',
    enumerator: 'A.to_enum(:define_method, x)' }.each do |name, source|
    rule "reached by #{name}", source, refusals: [[1, :reflective_send]]
  end
  rule 'a target that branches', 'A.send(x ? :define_method : :f, y)', refusals: [[1, :named_definer]]
  rule 'a target in a variable', "name = 'include'\nA.send(name, y)", refusals: [[1, :named_definer]]
  rule 'a word that is only data', 'options = { include: 1, mode: :eval }'

  rule 'a definer under another name', in_class("alias field attr_reader\nalias_method :make, 'define_method'"),
       refused: all(:alias, :field, :make), refusals: [2, 3].product([:aliased_definer])
  rule 'a definer under a name that means as much', in_class('alias attr attr_reader'), refused: { attr: :alias }

  test 'computed sends are listed' do
    write 'a.rb', "x.send(:f)\nx.send(y)"
    assert_equal [{ 'path' => 'a.rb', 'line' => 2 }], scan('a.rb')['computed_sends']
  end
end
