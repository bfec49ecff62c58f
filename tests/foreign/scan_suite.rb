# frozen_string_literal: true

# The base of the suites that run `bc2c scan`.
class ScanSuite < CliSuite
  NOTHING = { 'names' => [], 'owners' => {}, 'wild' => [], 'mixins' => [], 'refusals' => [], 'changed' => [] }.freeze

  # A test that Ruby source, and the bytecode that mrbc makes of it, both give a report.
  def self.rule(name, source, **expected)
    test name, file: caller_locations(1, 1).first.path do
      write 'a.rb', source
      assert_success execute(SETTING.mruby_tool('mrbc'), '-g', '-o', 'a.mrb', 'a.rb')
      %w[a.rb a.mrb].each { |file| assert_report scan(file), file, **expected }
    end
  end

  def self.all(reason, *names) = names.to_h { |name| [name, reason] }
  def self.in_class(body) = "class A\n  #{body}\nend"

  private

  def scan(*words) = JSON.parse(assert_success(bc2c('scan', '--format', 'json', *words)).stdout)

  # `owners` and `refused` together are the names, and what is not given must be empty. `refused`
  # has the reason for each name, and `refusals` a line and a reason for each.
  def assert_report(report, path, owners: {}, refused: {}, refusals: [], **lists)
    expected = { names: (owners.keys + refused.keys).map(&:to_s).sort, owners:, **lists,
                 refusals: refusals.map { |line, reason| { path:, line:, reason: } } }
    assert_equal NOTHING.merge(JSON.parse(expected.to_json)), report.slice(*NOTHING.keys)
    assert_equal(refused.to_h { |name, reason| [name.to_s, reason.to_s] },
                 report['refused_names'].transform_values { |places| places.first['reason'] })
  end
end
