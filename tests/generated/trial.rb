# frozen_string_literal: true

require_relative '../harness/command'
require_relative '../harness/stress'

# One program, run by the interpreter and then compiled. A line `# file: compiled` or
# `# file: foreign` in its text starts a file of that kind.
class Trial
  # Where the interpreter meets one of its own limits or bugs, compiled code may do better.
  LIMITS = /SystemStackError|NoMemoryError|FiberError|self has wrong type to call super/
  MEMORY = 1 << 30

  # `kind` tells one fault from another while a program is shrunk.
  Fault = Struct.new(:kind, :details) do
    def to_s = "#{kind}\n#{details}"
  end

  def initialize(text, folder, stresses: Stress::RUNS)
    @folder = folder
    @stresses = stresses
    @files = text.split(/^(?=# file: )/).each_with_index.map do |source, index|
      "part#{index}#{'.foreign' if source.start_with?('# file: foreign')}.rb".tap do |name|
        File.write(File.join(folder, name), source)
      end
    end
  end

  # Whether the interpreter gets through the program, and so says what it must do.
  def valid? = !@files.empty? && expected.status.eql?(0) && !expected.stdout.scrub.match?(LIMITS)

  def fault
    build = bc2c('build', '--verify-ir', '-o', 'program')
    return Fault.new('the build fails', build.stderr.lines.last(5).join) unless build.status.eql?(0)

    @stresses.lazy.filter_map { |stress| difference(stress) }.first
  end

  # The counts that BC2C_STATS gives for a run without stress, once there is a program.
  def statistics
    Command.run('./program', env: { 'BC2C_STATS' => 'stats' }, chdir: @folder)
    File.read(File.join(@folder, 'stats')).scan(/(\w+) (\d+)/).to_h.transform_values(&:to_i)
  end

  def bc2c(command, *words)
    inputs = @files.flat_map { |file| file.include?('foreign') ? ['--foreign', file] : file }
    env = { 'XDG_CACHE_HOME' => SETTING.kept('cache'), **Stress::BUILD }
    Command.run(SETTING.bc2c, command, *SETTING.target_options, *inputs, *words, env:, chdir: @folder, time_limit: 120)
  end

  private

  def expected
    @expected ||= Command.run(SETTING.mruby_tool('mruby'), *@files[..-2].flat_map { |file| ['-r', file] }, @files.last,
                              chdir: @folder, time_limit: 2, rlimit_as: MEMORY, rlimit_core: 0)
  end

  def lines_without_addresses(result) = result.stdout.scrub.gsub(/0x\h+/, '0x').lines

  def difference(stress)
    actual = Command.run('./program', env: stress, chdir: @folder, time_limit: 60)
    return Fault.new("status #{actual.status}", "with #{stress}: #{actual.stderr}") unless actual.status.eql?(0)

    wanted, got = [expected, actual].map { |result| lines_without_addresses(result) }
    line = (0..wanted.size).find { |index| wanted[index] != got[index] }
    line && Fault.new('the output differs', "with #{stress}, line #{line + 1}:\n-#{wanted[line]}+#{got[line]}")
  end
end
