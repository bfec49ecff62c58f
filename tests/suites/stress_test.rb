# frozen_string_literal: true

require_relative '../harness/stress'
require_relative 'programs_test'

# The programs again: without bc2c's optimisations, collecting at every chance, and leaving for the
# interpreter at random. And programs that strain memory or the compiler.
class StressTest < ProgramsTest
  # These count objects, are slow when collecting, or meet a missing write barrier in mruby 4.0.
  UNSTRESSED = %r{/(gc_barriers|gc_long_loops|collector_modes|stack_overflow|integer_overflow)}
  MEMORY = 200 << 20

  NAMES.each do |name|
    test "unoptimised/#{name}" do
      expected = mruby(*inputs(name, '-r'))
      run_compiled('-O0', *inputs(name, '--foreign')) { |actual| assert_same_behaviour expected, actual }
    end
  end

  NAMES.grep_v(UNSTRESSED).each do |name|
    test name do
      expected = mruby(*inputs(name, '-r'))
      assert_success bc2c('build', *inputs(name, '--foreign'), '-o', path('program'))
      Stress::RUNS.each { |env| assert_same_behaviour expected, execute(path('program'), env:, time_limit: 60) }
    end
  end

  { 'Array' => ['[]', 'all << 1'], 'String' => ['"a"', 'all << all'], 'Hash' => ['{}', 'all[all.size] = 1'] }
    .each do |kind, (start, growth)|
    test "a growing #{kind} raises NoMemoryError" do
      write 'grow.rb', "def grow(all) = loop { #{growth} }\nbegin; grow(#{start}); rescue NoMemoryError; p :full; end"
      assert_success bc2c('build', path('grow.rb'), '-o', path('program'))
      assert_equal ":full\n", assert_success(execute(path('program'), rlimit_as: MEMORY)).stdout
    end
  end

  test 'a long chain of objects that need not be allocated compiles quickly' do
    write 'chain.rb', <<~RUBY
      class Link; def initialize(before) = @before = before; end
      def chain(x); #{'x = Link.new(x); ' * 3000} x.nil?; end
      2.times { p chain(nil) }
    RUBY
    assert_success bc2c('explain', path('chain.rb'), time_limit: 20)
  end

  private

  def environment = Stress::BUILD
end
