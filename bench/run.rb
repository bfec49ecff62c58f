#!/usr/bin/env ruby
# frozen_string_literal: true

# Measures each program in bench/programs compiled by bc2c, interpreted by mruby and run by
# CRuby with YJIT. Exits 1 if a run fails or the outputs differ, 2 on bad usage.

require 'digest'
require 'fileutils'
require 'json'
require 'open3'
require 'optparse'
require 'tmpdir'

# Results go to standard output; progress and errors go to standard error.
module Bench
  ROOT = File.expand_path('..', __dir__)
  BUILD = File.join(ROOT, 'build')
  PROGRAMS = File.join(__dir__, 'programs')

  # A failure that its message explains, so it is shown without a backtrace.
  class Error < StandardError; end

  # `cpu` is user plus system seconds; `memory` is the peak resident size in KiB.
  Sample = Struct.new(:output, :cpu, :memory, keyword_init: true)

  # One program's samples. A speed-up is better above 1, a memory ratio below 1.
  Result = Struct.new(:name, :mruby, :compiled, :yjit, keyword_init: true) do
    def samples = [mruby, compiled, yjit]
    def vs_mruby = mruby.cpu / compiled.cpu
    def vs_yjit = yjit.cpu / compiled.cpu
    def memory_ratio = compiled.memory.fdiv(mruby.memory)
  end

  # The command line.
  class Options
    USAGE = 'Usage: bench/run.rb [options] [NAME...]'

    def initialize(argv)
      @values = { runs: 1 }
      names = parser.parse(argv, into: @values)
      raise OptionParser::InvalidArgument, "--runs #{self[:runs]}" unless self[:runs].positive?

      @values[:programs] = names.empty? ? all_programs : names.map { |name| program(name) }
    end

    def [](key) = @values[key]

    private

    def parser
      OptionParser.new(USAGE) do |opts|
        opts.on('--mruby DIR', "mruby build folder or install prefix (default: the system's)")
        opts.on('--ruby PATH', 'CRuby with YJIT (default: $YJIT_RUBY, ruby 4.x on PATH, build/yjit)')
        opts.on('--runs N', Integer, 'report the best of N runs (default: 1)')
        opts.on('--markdown', 'print Markdown')
        opts.on('--reuse-peers', 'keep the mruby and YJIT results in build/bench and reuse them')
      end
    end

    def all_programs = Dir.glob('*.rb', base: PROGRAMS).map { |file| File.join(PROGRAMS, file) }

    # Takes a path too, so that shell completion works.
    def program(name)
      [File.join(PROGRAMS, "#{name}.rb"), File.expand_path(name)].find { |path| File.file?(path) } ||
        raise(OptionParser::InvalidArgument, "#{name} (no such program in bench/programs)")
    end
  end

  # Finds the programs that the benchmarks need. Paths are absolute.
  module Tools
    YJIT_PREFIX = File.join(BUILD, 'yjit')
    YJIT_RUBY = File.join(YJIT_PREFIX, 'bin', 'ruby')

    class << self
      def bc2c = which(File.join(BUILD, 'bc2c')) || raise(Error, 'build/bc2c is missing: run make first')

      def time = which('/usr/bin/time') || raise(Error, '/usr/bin/time is missing: install GNU time')

      def mruby(dir)
        name = dir ? File.join(dir, 'bin', 'mruby') : 'mruby'
        which(name) || raise(Error, "#{name} is missing: install mruby or name a build with --mruby DIR")
      end

      # A Ruby that the user names may be of any version, but must have YJIT.
      def ruby(choice)
        choice ||= ENV.fetch('YJIT_RUBY', '')
        return default_ruby if choice.empty?

        path = which(choice)
        yjit_version(path) ? path : raise(Error, "#{choice} is not a Ruby with YJIT")
      end

      private

      def which(name)
        folders = name.include?('/') ? ['.'] : ENV.fetch('PATH', '').split(File::PATH_SEPARATOR)
        folders.map { |dir| File.expand_path(name, dir) }.find { |path| File.file?(path) && File.executable?(path) }
      end

      def default_ruby
        [which('ruby'), which(YJIT_RUBY)].find { |path| yjit_version(path)&.start_with?('4.') } || install_ruby
      end

      # Nil without YJIT. Such a Ruby only warns about --yjit, so it has to be asked.
      def yjit_version(path)
        return unless path

        output, _, status = Open3.capture3(path, '--yjit', '-e', 'print RUBY_VERSION if RubyVM::YJIT.enabled?')
        output if status.success? && output.match?(/\A\d+\.\d+/)
      end

      def install_ruby
        micromamba = which('micromamba') or
          raise Error, 'no Ruby 4 with YJIT, and no micromamba to install one: pass --ruby PATH or set YJIT_RUBY'
        warn 'No Ruby 4 with YJIT found; installing one in build/yjit with micromamba.'
        system(micromamba, 'create', '-y', '-p', YJIT_PREFIX, '-c', 'conda-forge', 'ruby=4.0', out: :err)
        return YJIT_RUBY if yjit_version(which(YJIT_RUBY))

        raise Error, 'micromamba did not install a Ruby with YJIT: pass --ruby PATH or set YJIT_RUBY'
      end
    end
  end

  # Runs commands, one at a time so that they do not disturb each other, and measures them.
  class Meter
    START_UP_RUNS = 201

    attr_reader :runs

    def initialize(runs, scratch)
      @runs = runs
      @time = Tools.time
      @memory_file = File.join(scratch, 'memory')
    end

    # The sample with the least CPU time. Every run must succeed and print the same.
    def best(command)
      samples = Array.new(runs) { sample(command) }
      raise Error, "#{command.join(' ')} prints something else on each run" unless samples.uniq(&:output).one?

      samples.min_by(&:cpu)
    end

    # Median wall-clock seconds of each command. They take turns, so a busy spell hits all alike.
    def start_up(*commands)
      rounds = Array.new(START_UP_RUNS) { commands.map { |command| elapsed(command) } }
      rounds.transpose.map { |times| times.sort[START_UP_RUNS / 2] }
    end

    private

    # time(1) rounds CPU time to 10 ms, too coarse for a fast program, so it only gives the memory.
    def sample(command)
      before = children_cpu
      output, errors, status = Open3.capture3(@time, '-f', '%M', '-o', @memory_file, *command)
      cpu = children_cpu - before
      raise Error, "#{command.join(' ')} failed with status #{status.exitstatus}\n#{errors}" unless status.success?

      Sample.new(output:, cpu:, memory: Integer(File.read(@memory_file)))
    end

    def children_cpu = Process.times.then { |times| times.cutime + times.cstime }

    # The [path, argv0] form keeps a lone path with spaces away from the shell.
    def elapsed(command)
      path, *arguments = command
      start = Process.clock_gettime(Process::CLOCK_MONOTONIC)
      system([path, path], *arguments) or raise Error, "#{command.join(' ')} failed"
      Process.clock_gettime(Process::CLOCK_MONOTONIC) - start
    end
  end

  # An implementation that compiled code is compared with.
  class Peer
    def initialize(command, meter, reuse:)
      @command = command
      @meter = meter
      @reuse = reuse
    end

    def command(program) = [*@command, program]

    def version = Open3.capture2(*@command, '--version').first.lines.first&.chomp

    def measure(program)
      return @meter.best(command(program)) unless @reuse

      path = cache_path(program)
      recall(path) || @meter.best(command(program)).tap { |sample| store(path, sample) }
    end

    private

    # The key covers the executable, so that a rebuilt peer is measured again, and the number of
    # runs, so that a best of one never stands in for a best of five.
    def cache_path(program)
      digests = [program, @command.first].map { |file| Digest::SHA256.file(file).hexdigest }
      key = Digest::SHA256.hexdigest([*digests, *@command, @meter.runs].join("\0"))
      File.join(BUILD, 'bench', "#{File.basename(program, '.rb')}-#{File.basename(@command.first)}-#{key[0, 16]}.json")
    end

    # An entry that an interrupt cut short counts as missing.
    def recall(path)
      Sample.new(**JSON.parse(File.read(path), symbolize_names: true))
    rescue Errno::ENOENT, JSON::ParserError
      nil
    end

    def store(path, sample)
      FileUtils.mkdir_p(File.dirname(path))
      File.write(path, JSON.generate(sample.to_h))
    end
  end

  # Builds and measures programs, keeping the executables in `scratch`.
  class Suite
    def initialize(options, scratch)
      @scratch = scratch
      @bc2c = Tools.bc2c
      @target = options[:mruby] ? ['--mruby', options[:mruby]] : []
      @meter = Meter.new(options[:runs], scratch)
      reuse = options[:'reuse-peers']
      @mruby = Peer.new([Tools.mruby(options[:mruby])], @meter, reuse:)
      @yjit = Peer.new([Tools.ruby(options[:ruby]), '--yjit'], @meter, reuse:)
    end

    def versions = [@mruby, @yjit].map(&:version)

    # Raises unless all three print the same: the speed of a wrong answer means nothing.
    def measure(program)
      name = File.basename(program, '.rb')
      warn "measuring #{name}"
      executable = build(program)
      result = Result.new(name:, mruby: @mruby.measure(program), compiled: @meter.best([executable]),
                          yjit: @yjit.measure(program))
      result.samples.uniq(&:output).one? ? result : raise(Error, disagreement(result))
    end

    # Seconds that an empty program takes, compiled and interpreted.
    def start_up
      program = File.join(@scratch, 'empty.rb')
      File.write(program, '')
      @meter.start_up([build(program)], @mruby.command(program))
    end

    private

    def build(program)
      executable = File.join(@scratch, "#{File.basename(program, '.rb')}.out")
      log, status = Open3.capture2e(@bc2c, 'build', program, '-o', executable, *@target)
      status.success? ? executable : raise(Error, "bc2c could not build #{program}\n#{log}")
    end

    def disagreement(result)
      outputs = %w[mruby bc2c YJIT].zip(result.samples).map { |label, sample| "--- #{label}\n#{sample.output.chomp}" }
      ["the outputs of #{result.name} differ", *outputs].join("\n")
    end
  end

  # Rows of strings, the first of them the header. The first column is text, the others numbers.
  class Table
    def initialize(rows)
      @rows = rows
      @widths = rows.transpose.map { |column| column.map(&:size).max }
    end

    def text = @rows.map { |row| pad(row).join('  ') }.join("\n")

    def markdown
      header, *body = @rows.map { |row| pad(row) }
      rule = ['-' * @widths.first, *@widths.drop(1).map { |width| ':'.rjust(width, '-') }]
      [header, rule, *body].map { |row| "| #{row.join(' | ')} |" }.join("\n")
    end

    private

    def pad(row) = row.map.with_index { |cell, i| i.zero? ? cell.ljust(@widths[i]) : cell.rjust(@widths[i]) }
  end

  # The table of results and the summary below it.
  class Report
    HEADER = ['program', 'mruby s', 'bc2c s', 'YJIT s', 'mruby MiB', 'bc2c MiB', 'YJIT MiB',
              'vs mruby', 'vs YJIT', 'memory'].freeze

    # Each ratio's label, and how to pick its worst case.
    RATIOS = {
      vs_mruby: ['Speed vs mruby', :min_by],
      vs_yjit: ['Speed vs YJIT', :min_by],
      memory_ratio: ['Memory vs mruby', :max_by]
    }.freeze

    def initialize(results, start_up, versions)
      @results = results
      @start_up = start_up
      @versions = versions
    end

    def text = [table.text, '', *summary].join("\n")

    def markdown = [table.markdown, '', *summary.map { |line| "- #{line}" }].join("\n")

    private

    def table = Table.new([HEADER, *@results.map { |result| row(result) }])

    def row(result)
      [result.name,
       *result.samples.map { |sample| format('%.3f', sample.cpu) },
       *result.samples.map { |sample| format('%.1f', sample.memory / 1024.0) },
       *RATIOS.keys.map { |ratio| factor(result.public_send(ratio)) }]
    end

    def summary = [*RATIOS.keys.map { |ratio| ratio_line(ratio) }, start_up_line, "Peers: #{@versions.join('; ')}"]

    def ratio_line(ratio)
      label, pick_worst = RATIOS.fetch(ratio)
      worst = @results.public_send(pick_worst, &ratio)
      mean = geometric_mean(@results.map(&ratio))
      "#{label}: geometric mean #{factor(mean)}, worst #{factor(worst.public_send(ratio))} (#{worst.name})"
    end

    def start_up_line
      compiled, interpreted = @start_up.map { |seconds| format('%.2f ms', seconds * 1000) }
      "Start-up: #{compiled} compiled, #{interpreted} interpreted (median of #{Meter::START_UP_RUNS} runs)"
    end

    def geometric_mean(values) = Math.exp(values.sum { |value| Math.log(value) } / values.size)

    def factor(value) = format('%.2fx', value)
  end

  def self.report(options)
    Dir.mktmpdir('bc2c-bench') do |scratch|
      suite = Suite.new(options, scratch)
      Report.new(options[:programs].map { |program| suite.measure(program) }, suite.start_up, suite.versions)
    end
  end

  def self.main(argv)
    options = Options.new(argv)
    puts report(options).public_send(options[:markdown] ? :markdown : :text)
  rescue OptionParser::ParseError => e
    warn "error: #{e.message}", Options::USAGE
    exit 2
  rescue Error, SystemCallError => e
    abort "error: #{e.message}"
  rescue Interrupt
    exit 130
  end
end

Bench.main(ARGV) if $PROGRAM_NAME == __FILE__
