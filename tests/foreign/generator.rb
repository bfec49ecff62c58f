# frozen_string_literal: true

# Writes Ruby files that define methods in many ways and places. Each statement rescues its own
# errors, so that those after it still run.
class Generator
  PLACES = ['class @class; @body; end', 'class ::@class; @body; end', 'module @module; @body; end',
            'class << self; @body; end', 'class << ::String; @body; end', '1.times { @body }',
            '::@class.class_eval { @body }', '::@class.instance_eval { @body }', 'Class.new { @body }',
            'if $yes then @body else @body end', 'while $once; $once = false; @body; end'].freeze

  PLAIN = ['def @name; end', 'def @name; end', 'def self.@name; end', 'def @name; def @name; end; end',
           'alias @name to_s', 'alias_method @literal, :to_s', 'attr @literal', 'attr_reader @literal, @literal',
           'attr_writer(*[@literal])', '::@class.attr_accessor @literal', 'define_method(@literal) {}',
           'define_singleton_method(@literal) {}', 'Struct.new(:@name, :@name) { def @name; end }',
           'include ::@module', 'prepend ::@module', 'extend ::@module', 'class ::@class; attr_reader(@computed); end',
           'class ::@class; define_method(@computed) {}; end', 'class ::Array; undef sample; end',
           '::String.remove_method :center', 'module ::@module; def @name; end; module_function :to_s; end',
           'Object.const_set(:Twin, ::@class); class ::Twin; def @name; end; end'].freeze

  OPAQUE = ['define_method(@computed) {}', 'define_singleton_method(@computed) {}', '::@class.attr_reader(@computed)',
            'eval "def @name; end"', '::@class.class_eval(&$block)', '::@class.send("attr_reader", @computed)',
            'include [::@module].first', 'send($yes ? :attr_reader : :p, @computed)', 'Struct.new(@computed.to_sym)',
            '::@class.method(:attr_reader).call(@computed)', '[[::@class, @computed]].each { |a, b| a.attr(b) }'].freeze

  CHOICES = { 'class' => %w[Box Crate String Array], 'module' => %w[Helper Comparable],
              'literal' => [':@name', '"@name"'],
              'computed' => ['($yes ? :@name : :@name)', '($no || :@name)', "\"@name\#{1}\"", '"@name".upcase',
                             '(local = :@name; local)', '(begin; :@name; rescue; :@name; end)'] }.freeze

  PRELUDE = "$yes = $once = true; $block = proc { def from_block; end }\n" \
            "class Box; end; class Crate < Box; end; module Helper; end\n"

  def initialize(seed) = @random = Random.new(seed)

  # A third of the files hold a statement that may refuse every name.
  def file
    statements = Array.new(8) { statement(PLAIN) }
    statements << statement(OPAQUE) if @random.rand(3).zero?
    PRELUDE + statements.shuffle(random: @random).join("\n")
  end

  private

  def pick(choices) = choices.sample(random: @random)

  def statement(forms, depth = @random.rand(3))
    text = depth.zero? ? fill(pick(forms)) : fill(pick(PLACES)).gsub('@body') { statement(forms, depth - 1) }
    "begin; #{text}; rescue; end"
  end

  def fill(template)
    template.gsub(/@(name|class|module|literal|computed)/) do |hole|
      hole == '@name' ? "m#{@random.rand(40)}" : fill(pick(CHOICES.fetch(hole[1..])))
    end
  end
end
