# frozen_string_literal: true

require_relative 'escape_suite'

# The flows of the table of core methods, tried on the system's mruby. Every method of a receiver is
# given objects that leak if anything is called on them, and the audit checks the verdicts.
class FlowsTest < EscapeSuite
  ANSWERS = { 'inspect' => '""', 'to_s' => '""', 'to_str' => '""', 'to_int' => 1, 'to_i' => 1, 'to_f' => 1.0,
              'to_a' => [], 'to_ary' => [], 'to_hash' => {}, 'hash' => 1, 'coerce(_)' => [1, 1],
              '==(_)' => false, 'eql?(_)' => false, '<=>(_)' => 0 }.freeze
  PRELUDE = <<~RUBY.freeze
    class Spy
      #{ANSWERS.map { |name, answer| "def #{name}; $kept << self; #{answer}; end" }.join("\n")}
    end
    Pair = Struct.new(:first, :second)
    $kept = []
  RUBY
  RECEIVERS = { 'Integer' => '1', 'Float' => '1.5', 'String' => '"ab"', 'Symbol' => ':a', 'Array' => '[1, 2]',
                'Hash' => '{ 1 => 2 }', 'Range' => '(1..3)', 'Struct' => 'Pair.new(1)', 'Time' => 'Time.at(0)',
                'Random' => 'Random.new(1)' }.freeze
  ARGUMENTS = ['Spy.new', '1, Spy.new', 'Spy.new, Spy.new'].freeze

  RECEIVERS.each do |owner, receiver|
    test owner do
      names = execute('mruby', '-e', "puts #{owner}.instance_methods(false)").stdout.split.grep_v(/\w=\z/)
      calls = names.product(ARGUMENTS).map { |name, arguments| "#{receiver}.#{name}(#{arguments})" }
      methods = calls.each_with_index.map { |call, i| "def try#{i}; (#{call}; nil) rescue nil; end; try#{i}\n" }
      write 'app.rb', PRELUDE + methods.join
      assert_match(/checked [1-9]/, assert_success(audit(path('app.rb'))).stderr)
    end
  end
end
