#!/usr/bin/env ruby
# frozen_string_literal: true

# Runs the tests in parallel. A test's full name is like `programs/language/closures`, and each
# WORD selects the tests whose full names contain it.

require 'etc'
require 'optparse'

options = { build: File.expand_path('../build', __dir__), jobs: Etc.nprocessors }
words = OptionParser.new('Usage: tests/run.rb [options] [WORD...]') do |parser|
  parser.on('--build DIR', 'the folder that holds bc2c (default: build)')
  parser.on('--mruby DIR', "an mruby build folder or install prefix (default: the system's)")
  parser.on('--jobs N', Integer, 'run N tests at once')
  parser.on('--verbose', 'print each test with its time')
end.parse(ARGV, into: options)

require_relative 'harness/setting'
SETTING = Setting.new(**options.slice(:build, :mruby))

require_relative 'harness/runner'
require_relative 'harness/cli_suite'
Dir.glob('{suites,cli,foreign,escape}/*_test.rb', base: __dir__).each { |path| require_relative path }
exit Runner.new(**options.slice(:jobs, :verbose)).run(Suite.select(words))
