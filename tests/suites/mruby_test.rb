# frozen_string_literal: true

# mruby's own tests must give the interpreter's results when compiled. They come from the
# distribution's source package. Each group of files is one program, to share the cost of a build.
class MrubyTest < Suite
  def self.core(*names) = names.map { |name| "test/t/#{name}.rb" }
  def self.gems(*names) = names.map { |name| "mrbgems/mruby-#{name}/test/*.rb" }

  GROUPS = {
    'language' => core(*%w[bs_* ensure iterations lang literals methods proc syntax]),
    'codegen' => core('codegen'),
    'objects' => core(*%w[*object class comparable exception *error false gc kernel module nil superclass true]),
    'collections' => core(*%w[array enumerable hash range]),
    'scalars' => core(*%w[float integer numeric string symbol unicode]),
    'collection_gems' => gems(*%w[array-ext enum-ext hash-ext range-ext struct]),
    'control_gems' => gems(*%w[enum-chain enum-lazy enumerator fiber]),
    'number_gems' => gems(*%w[complex math numeric-ext random rational]),
    'reflection_gems' => gems(*%w[class-ext eval kernel-ext metaprog method object-ext proc-ext toplevel-ext]),
    'string_gems' => gems(*%w[pack sprintf string-ext symbol-ext])
  }.freeze

  GROUPS.each do |name, patterns|
    test name do
      expected = interpret(*files(patterns))
      assert_match(/^passed: [1-9]/, expected.stdout)
      run_compiled(*files(patterns)) { |actual| assert_same_behaviour expected, actual, %i[status stdout] }
    end
  end

  private

  # This is much code that runs once, so optimising its C would take minutes and show little.
  def environment = { 'CFLAGS' => "-O0 #{ENV.fetch('CFLAGS', '')}" }

  def files(patterns)
    source = mruby_source
    tests = Dir.glob(['test/assert.rb', *patterns], base: source).map { |file| File.join(source, file) }
    ['tests/mruby/prelude.rb', *tests, 'tests/mruby/summary.rb']
  end

  # The tests were written for the distribution's mruby. Another may not get through them.
  def interpret(*libraries, last)
    result = mruby(*libraries.flat_map { |file| ['-r', file] }, last, time_limit: 20)
    skip "the interpreter fails: status #{result.status}" unless result.status.eql?(0) || SETTING.target_options.empty?
    assert_success result
  end
end
