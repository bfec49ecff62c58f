#!/usr/bin/env ruby
# frozen_string_literal: true

# Measures the foreign scan beside the same jobs in CRuby with Prism. Every figure is CPU time, the
# best of many runs, with the peers taking turns. Exits 1 if two that should agree do not.

require 'open3'
require 'optparse'
require 'tmpdir'

ROOT = File.expand_path('../..', __dir__)
ROUNDS = 8

# A time in milliseconds, and what the job found.
Sample = Struct.new(:time, :result)

def output_of(*command)
  output, status = Open3.capture2(*command)
  status.success? ? output : abort("failed: #{command.first(3).join(' ')}")
end

def in_process(*command)
  time, result = output_of(*command).split("\n", 2)
  Sample.new(Float(time), result)
end

def children_milliseconds = Process.times.then { |times| (times.cutime + times.cstime) * 1000 }

def whole_process(runs, *command)
  times = Array.new(runs) do
    start = children_milliseconds
    system(*command, out: File::NULL, exception: true)
    children_milliseconds - start
  end
  Sample.new(times.min)
end

def best_of(jobs)
  Array.new(ROUNDS) { jobs.map(&:call) }.transpose.map { |samples| samples.min_by(&:time) }
end

def print_row(label, sample, peer = nil)
  comparison = peer && format(' %<peer>9.2f ms %<ratio>7.1fx', peer: peer.time, ratio: peer.time / sample.time)
  puts format('%<label>-52s %<time>8.2f ms%<comparison>s', label:, time: sample.time, comparison:)
end

# The jobs, over one list of files.
class ScanBench
  def initialize(options, files)
    @build, @ruby = options.values_at(:build, :ruby)
    @files = files
  end

  def queries
    world, no_memo, process, prism =
      best_of([ours('world', 40), ours('no_memo', 1), command(20, *definers_options), peer('world', 15)])
    abort 'the results differ' unless [no_memo, prism].map(&:result).all?(world.result)
    print_row 'fresh world, 300 names, library', world, prism
    print_row 'the same, whole bc2c scan --no-cache process', process, prism
    print_row 'the same, library without the per-world memo', no_memo
  end

  def visitors
    %w[names owners].each do |job|
      print_row "20 passes of the #{job} visitor", *best_of([ours(job, 40), peer(job, 3)])
    end
  end

  def cold(label)
    lines = @files.sum { |file| File.foreach(file).count }
    print_row "cold process, #{lines} #{label} lines, files: #{@files.size}", *best_of([command(2)])
  end

  private

  def definers_options = ours('world', 1).call.result.scan(/^\S+/).uniq.flat_map { |name| ['--definers', name] }
  def ours(job, runs) = -> { in_process(File.join(@build, 'scan_bench'), job, runs.to_s, *@files) }
  def peer(job, runs) = -> { in_process(@ruby, File.join(__dir__, 'prism_peer.rb'), job, runs.to_s, *@files) }

  def command(runs, *options)
    -> { whole_process(runs, File.join(@build, 'bc2c'), 'scan', '--no-cache', '--format', 'json', *options, *@files) }
  end
end

# Twenty lines with no comment, and with names that no other class has.
def generated_class(number) = <<~RUBY
  class Account#{number} < Ledger::Entry
    include Comparable
    attr_reader :balance_#{number}, :owner

    def initialize(owner, balance = 0)
      @owner = owner
      @balance_#{number} = balance
    end

    def deposit_#{number}(amount)
      raise ArgumentError, "bad amount: \#{amount}" unless amount > 0
      @balance_#{number} += amount
    end

    def report_#{number}(rows)
      rows.select { |row| row.owner == owner }.map(&:to_s).join(", ")
    end
    alias summary_#{number} report_#{number}
  end

RUBY

def generate(folder, lines:, files:)
  (0...(lines / 20)).each_slice(lines / 20 / files).map do |numbers|
    File.join(folder, "#{numbers.first}.rb").tap do |path|
      File.write(path, numbers.map { |number| generated_class(number) }.join)
    end
  end
end

ruby = ENV.fetch('YJIT_RUBY') { Dir.glob('build/yjit/bin/ruby', base: ROOT).map { |path| File.join(ROOT, path) }.first }
options = { build: File.join(ROOT, 'build'), ruby: ruby || 'ruby' }
applications = OptionParser.new('Usage: bench/scan/run.rb [options] [FOLDER...]') do |parser|
  parser.separator 'Each FOLDER holds more Ruby, to be scanned cold with the others.'
  parser.on('--build DIR', 'the folder that holds bc2c and scan_bench (default: build)')
  parser.on('--ruby PATH', 'CRuby 4.0 (default: $YJIT_RUBY, the one that `make bench` installs, or ruby)')
  parser.on('--source DIR', "mruby's source tree (default: the distribution's, which is fetched)")
end.parse(ARGV, into: options)

unless system(options[:ruby], '-rprism', '-e', '', err: File::NULL)
  abort "#{options[:ruby]} has no Prism: name a CRuby 4.0 with YJIT_RUBY or --ruby"
end
source = options[:source] || File.join(options[:build], 'tests/mruby-source')
output_of(File.join(ROOT, 'scripts/fetch-mruby-source'), source) unless options[:source]
mrblib = Dir.glob('{,mrbgems/*/}mrblib/*.rb', base: source).map { |file| File.join(source, file) }

puts "#{"mruby's #{mrblib.size} mrblib files".ljust(52)}        bc2c        Prism    ratio"
ScanBench.new(options, mrblib).tap(&:queries).visitors
[[50_000, 1], [50_000, 50], [500_000, 500]].each do |lines, files|
  Dir.mktmpdir { |folder| ScanBench.new(options, generate(folder, lines:, files:)).cold('generated') }
end
files = applications.flat_map { |folder| Dir.glob(File.join(folder, '**/*.rb')) }
ScanBench.new(options, files).cold('real') if files.any?
