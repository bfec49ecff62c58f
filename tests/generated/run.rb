#!/usr/bin/env ruby
# frozen_string_literal: true

# Tries generated programs by the thousand, or shrinks one that fails.

require 'json'
require 'optparse'
require 'tmpdir'
require_relative '../harness/setting'
require_relative 'program_generator'
require_relative 'shrinker'
require_relative 'trial'

options = { build: File.expand_path('../../build', __dir__) }
command_line = OptionParser.new('Usage: tests/generated/run.rb [options] SEED [LAST_SEED]') do |parser|
  parser.on('--build DIR', 'the folder that holds bc2c (default: build)')
  parser.on('--mruby DIR', "an mruby build folder or install prefix (default: the system's)")
  parser.on('--print', "print the seed's program")
  parser.on('--shrink', "print the least of the seed's program that still fails")
  parser.on('--measure', 'also count what is compiled, and how')
end
first, last = command_line.parse(ARGV, into: options).map { |word| Integer(word) }
abort 'a seed is needed; see --help' unless first
SETTING = Setting.new(**options.slice(:build, :mruby))
$stdout.sync = true

def with_trial(text, **options) = Dir.mktmpdir('bc2c-generated') { |folder| yield Trial.new(text, folder, **options) }
def fault_in(text) = with_trial(text) { |trial| trial.fault if trial.valid? }

def shrink(text)
  kind = fault_in(text)&.kind or abort 'the program does not fail'
  least = Shrinker.shrink(text) { |smaller| fault_in(smaller)&.kind == kind }
  puts least, fault_in(least).to_s.gsub(/^/, '# ')
end

def measure(trial, counts)
  trial.statistics.each { |name, count| counts["programs with #{name}"] += 1 if count.positive? }
  report = JSON.parse(trial.bc2c('explain', '--format', 'json').stdout)
  report['methods'].each { |method| counts["methods, #{method['reason'] || 'compiled'}"] += 1 }
  report['notes'].each { |note| counts["notes, #{note['kind']}"] += 1 }
end

def try(seed, trial, counts)
  fault = trial.fault
  puts "seed #{seed}: #{fault}" if fault
  counts[fault ? 'failed' : 'passed'] += 1
  !fault
end

if options[:print]
  puts ProgramGenerator.program(first)
elsif options[:shrink]
  shrink(ProgramGenerator.program(first))
else
  counts = Hash.new(0)
  (first..(last || first)).each do |seed|
    with_trial(ProgramGenerator.program(seed)) do |trial|
      next counts['not run by the interpreter'] += 1 unless trial.valid?

      measure(trial, counts) if try(seed, trial, counts) && options[:measure]
    end
  end
  counts.sort.each { |name, count| puts "#{name}: #{count}" }
  exit counts['failed'].zero?
end
