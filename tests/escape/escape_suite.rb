# frozen_string_literal: true

# The base of the tests of escape analysis.
class EscapeSuite < Suite
  private

  # The arguments that load a program of the repository, after its NAME.foreign.rb if it has one.
  def inputs_of(source)
    foreign = source.sub(/\.rb\z/, '.foreign.rb')
    [*(['--foreign', foreign] if File.exist?(File.join(Setting::ROOT, foreign))), source]
  end

  def sites(*words) = JSON.parse(assert_success(bc2c('escape', '--format', 'json', *words)).stdout)['sites']

  # The audit is linked with the system's mruby, whatever the tests target.
  def audit(*words) = execute(File.join(SETTING.build, 'escape_audit'), *words, time_limit: 60)
end
