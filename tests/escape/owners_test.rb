# frozen_string_literal: true

require_relative 'escape_suite'

# Each rule on the owners of foreign definitions, with foreign code under which an Item stays
# confined, and nearly the same code under which it does not.
class EscapeOwnersTest < EscapeSuite
  CLASSES = <<~RUBY
    module Greedy; def accept(item) = $kept = item; end
    module Idle; def rest = nil; end
    class Item; end
    class Base; end
    class Sink < Base; def accept(item) = item.nil?; end
  RUBY
  # By what is known of the receiver.
  CALLS = { exact: 'def pour = Sink.new.accept(Item.new)',
            family: 'class Sink; def pour = accept(Item.new); end',
            unknown: 'def pour(sink) = sink.accept(Item.new)' }.freeze

  RULES = {
    'def in a class' => ['class Other; def accept(x) end end', 'class Sink; def accept(x) end end'],
    'def in an ancestor' => ['class Other; def accept(x) end end', 'class Base; def accept(x) end end'],
    'def at top level' => ['def give(x) end', 'def accept(x) end'],
    'last segment' => ['module M; class Other; def accept(x) end end end',
                       'module M; class Sink; def accept(x) end end end'],
    'initialize' => ['class Other; def initialize() end end', 'class Item; def initialize() end end'],
    'def in a block' => %w[give accept].map { "class Other; tap { def #{_1}(x) end } end" },
    'def in a module' => %w[give accept].map { "module Other; def #{_1}(x) end end" },
    'def in a singleton class' => %w[give accept].map { "class << Object.new; def #{_1}(x) end end" },
    'def in a def' => %w[give accept].map { "class Other; def a; def #{_1}(x) end end end" },
    'singleton def' => %w[give accept].map { "def self.#{_1}(x) end" },
    'alias' => %w[give accept].map { "class Other; alias #{_1} to_s; end" },
    'accessor' => %w[give accept].map { "class Other; attr_reader :#{_1}; end" },
    'alias_method' => %w[give accept].map { "class Other; alias_method :#{_1}, :to_s; end" },
    'define_method' => %w[give accept].map { "class Other; define_method(:#{_1}) {}; end" },
    'wild owner' => %w[Other Sink].map { "class #{_1}; define_method($name) {}; end" },
    'mixin' => %w[Idle Greedy].map { "class Other; prepend #{_1}; end" },
    'computed definer elsewhere' => [':give', 'name'].map { "class Other; def self.a(name) = attr(#{_1}); end" },
    'eval' => ['Object.class_eval { 1 }', 'Object.class_eval("1")'],
    'eval without a literal block' => ['instance_exec { 1 }', 'instance_exec(&$block)'],
    'send of a definer' => [':to_s', '"define_method"'].map { "Object.send(#{_1})" },
    'computed mixin' => ['Comparable', '$mixin'].map { "class Other; include #{_1}; end" },
    'forwarded mixin' => ['*modules', '$mixin'].map { "class Other; def self.include(*modules) = super(#{_1}); end" }
  }.freeze

  RULES.each do |name, (harmless, harmful)|
    test name do
      assert_confined item_under(harmless)
      assert_escapes item_under(harmful)
    end
  end

  test 'a hidden subclass counts for a family and not for an exact receiver' do
    foreign = 'class Drain < Sink; def accept(x) end end'
    assert_confined item_under(foreign, :exact)
    assert_confined item_under('class Drain < Sink; def give(x) end end', :family)
    assert_escapes item_under(foreign, :family)
  end

  test 'any owner counts for an unknown receiver' do
    classes = CLASSES.sub('$kept = item', 'nil')
    assert_confined item_under('class Other; def give(x) end end', :unknown, classes:)
    assert_escapes item_under('class Other; def accept(x) end end', :unknown, classes:)
  end

  test 'with names alone one hidden initialize hides every constructor' do
    foreign = 'class Other; def initialize() end end'
    assert_confined item_under(foreign)
    assert_equal 'initialize_unknown', item_under(foreign, :exact, '--names-only')['reason']
  end

  test 'a file that the parser refuses is an error' do
    write 'gem.rb', 'def ('
    write 'app.rb', CLASSES
    assert_equal 1, bc2c('escape', '--foreign', path('gem.rb'), path('app.rb')).status
  end

  private

  def item_under(foreign, receiver = :exact, *options, classes: CLASSES)
    write 'gem.rb', foreign
    write 'app.rb', classes + CALLS.fetch(receiver)
    sites(*options, path('app.rb'), '--foreign', path('gem.rb')).last
  end

  def assert_confined(site) = assert_equal(%w[Item confined], site.values_at('class', 'verdict'), site.to_s)

  def assert_escapes(site)
    assert_equal ['escapes', path('gem.rb'), 1],
                 [site['verdict'], site.dig('cause', 'path'), site.dig('cause', 'line')], site.to_s
  end
end
