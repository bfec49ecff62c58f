# frozen_string_literal: true

require_relative 'generator'
require_relative 'scan_suite'

# Loads files in the real VM. The scan must have predicted each change to a method table.
class SoundnessTest < ScanSuite
  CHANGES = File.join(__dir__, 'vm/changes.rb')
  STRUCT_CLASS_METHODS = %w[new [] members].freeze

  (0...200).each_slice(25) do |seeds|
    test "generated from seed #{seeds.first}" do
      checked = seeds.sum do |seed|
        write "#{seed}.rb", Generator.new(seed).file
        assert_predicted("#{seed}.rb")
      end
      assert_operator checked, :>, 3 * seeds.size, 'too few changes were put to the test'
    end
  end

  test 'mrblib' do
    assert_operator mrblib.sum { |file| assert_predicted(file) }, :>, 300
  end

  # The exception is `o.instance_eval(&pre)`, which the rule for evals must refuse.
  test 'mrblib does not refuse every name' do
    report = scan(*mrblib)
    refusals = report['refusals'].map { |refusal| [File.basename(refusal['path']), refusal['reason']] }
    assert_empty refusals - [%w[socket.rb block_eval]]
    assert_includes report['owners']['each_index'], 'Array'
  end

  private

  def mrblib = Dir.glob(File.join(mruby_source, '{,mrbgems/*/}mrblib/*.rb'))

  # Returns how many changes had to be predicted one by one.
  def assert_predicted(file)
    report = scan(file)
    changes = assert_success(mruby(CHANGES, file)).stdout.lines.map(&:split)
    return 0 if report['refusals'].any?

    missed = changes.reject { |change| predicted?(report, *change) }
    assert_empty missed, "in #{file}:\n#{File.read(File.expand_path(file, working_folder))[0, 2000]}"
    changes.size
  end

  def predicted?(report, kind, owner, name)
    return among?(report['mixins'], name) if kind == 'mixin'
    return true if among?(report['wild'], owner)
    return report['changed'].include?(name) if kind == 'removal'

    report['refused_names'].key?(name) || among?(report['owners'].fetch(name, []), owner) ||
      (owner == '(singleton)' && STRUCT_CLASS_METHODS.include?(name))
  end

  # mruby gives no name to a class inside a singleton class.
  def among?(paths, path) = paths.any? { |each| [each.split('::').last, '(anonymous)'].include?(path.split('::').last) }
end
