# frozen_string_literal: true

require_relative '../harness/stress'
require_relative 'programs_test'

# The programs again: without bc2c's optimisations, collecting at every chance, and leaving for the
# interpreter at random. And programs that strain memory or the compiler.
class StressTest < ProgramsTest
  # These count objects, are slow when collecting, or meet a missing write barrier in mruby 4.0.
  UNSTRESSED = %r{/(gc_barriers|gc_long_loops|collector_modes|stack_overflow|integer_overflow)}
  MEMORY = 200 << 20

  NAMES.each { |name| test("unoptimised/#{name}") { compare name, [{}], '-O0' } }
  NAMES.grep_v(UNSTRESSED).each { |name| test(name) { compare name, Stress::RUNS } }

  { 'Array' => ['[]', 'all << 1'], 'String' => ['"a"', 'all << all'], 'Hash' => ['{}', 'all[all.size] = 1'] }
    .each do |kind, (start, growth)|
    test "a growing #{kind} runs out of room as it does interpreted" do
      write 'grow.rb', <<~RUBY
        def grow(all) = loop { #{growth} }
        begin; grow(#{start}); rescue Exception => e; p e.class; end
      RUBY
      assert_success bc2c('build', path('grow.rb'), '-o', path('program'))
      assert_same_behaviour mruby(path('grow.rb'), rlimit_as: MEMORY), execute(path('program'), rlimit_as: MEMORY)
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

  def compare(name, environments, *options)
    expected = mruby(*inputs(name, '-r'))
    assert_success bc2c('build', '--verify-ir', *options, *inputs(name, '--foreign'), '-o', path('program'))
    environments.each { |env| assert_same_behaviour expected, execute(path('program'), env:, time_limit: 60) }
  end
end
