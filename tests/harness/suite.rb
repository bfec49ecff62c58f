# frozen_string_literal: true

require 'fileutils'
require 'json'
require 'minitest'
require 'tmpdir'
require_relative 'command'

# The base of every suite. Each test runs in an instance of its own, with a folder of its own and
# Minitest's assertions.
class Suite
  include Minitest::Assertions

  Test = Struct.new(:name, :suite, :body)
  ALL = [] # rubocop:disable Style/MutableConstant
  FETCH = Mutex.new
  WARM_UP = Mutex.new
  WARMED = {} # rubocop:disable Style/MutableConstant

  # The name of a test begins with that of its file: `cli/cache/` for cli/cache_test.rb.
  def self.test(name, file: caller_locations(1, 1).first.path, &body)
    prefix = file.delete_prefix("#{Setting::ROOT}/tests/").delete_prefix('suites/').delete_suffix('_test.rb')
    ALL << Test.new("#{prefix}/#{name.tr(' ', '_')}", self, body)
  end

  def self.select(words) = ALL.select { |test| words.empty? || words.any? { |word| test.name.include?(word) } }

  # The files that match `pattern` in a folder of the repository, as names without their suffix.
  def self.names_in(folder, pattern)
    Dir.glob(pattern, base: File.join(Setting::ROOT, folder)).map { |path| path.delete_suffix(File.extname(path)) }
  end

  attr_accessor :assertions

  def initialize(folder)
    @folder = folder
    @assertions = 0
  end

  private

  def path(name) = File.join(@folder, name)

  def write(name, contents)
    FileUtils.mkdir_p(File.dirname(path(name)))
    File.binwrite(path(name), contents)
  end

  # A suite may override these two: where its commands run, and with what variables.
  def working_folder = Setting::ROOT
  def environment = {}

  def execute(*words, env: {}, **options, &block)
    env = { 'XDG_CACHE_HOME' => SETTING.kept('cache'), **environment, **env }
    Command.run(*words, env:, chdir: working_folder, **options, &block)
  end

  def mruby(*words, **options) = execute(SETTING.mruby_tool('mruby'), *words, **options)

  def bc2c(command, *words, **options, &block)
    warm_up if %w[build run compare].include?(command)
    execute(SETTING.bc2c, command, *SETTING.target_options, *words, **options, &block)
  end

  # Compiles the runtime once, where tests that start together would each do it.
  def warm_up
    WARM_UP.synchronize do
      WARMED[environment.slice('CC', 'CFLAGS')] ||=
        execute(SETTING.bc2c, 'build', *SETTING.target_options, File::NULL, '-o', SETTING.kept('empty'))
    end
  end

  # The folder of the distribution's mruby source. CI must have it. Elsewhere there may be no apt,
  # or no network.
  def mruby_source
    folder = SETTING.kept('mruby-source')
    result = FETCH.synchronize { execute(File.join(Setting::ROOT, 'scripts/fetch-mruby-source'), folder) }
    skip "cannot fetch mruby's source package: #{result}" unless result.status.eql?(0) || ENV.key?('CI')
    assert_success result
    folder
  end

  def assert_success(result)
    assert result.status.eql?(0), result.to_s
    result
  end

  def assert_same_behaviour(expected, actual, parts = %i[status stdout stderr])
    parts.each { |part| assert_equal expected[part], actual[part], "#{part} differs; compiled, it gave #{actual}" }
  end

  # Builds and runs a program, and checks that it did run compiled code.
  def run_compiled(*inputs)
    assert_success bc2c('build', '--verify-ir', *inputs, '-o', path('program'))
    result = execute(path('program'), env: { 'BC2C_STATS' => path('stats') }, time_limit: 60)
    yield result
    assert_path_exists path('stats')
    assert_operator File.read(path('stats'))[/^entries (\d+)$/, 1].to_i, :>, 0, 'compiled code never ran'
  end
end
