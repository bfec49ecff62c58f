# frozen_string_literal: true

require 'open3'

# Runs a program to its end, or until a time limit.
module Command
  TIME_LIMIT = 600

  # `status` is the exit status, or the name of the signal that killed it.
  Result = Struct.new(:stdout, :stderr, :status) do
    def to_s = "status #{status}\n#{stdout.lines.last(30).join}#{stderr.lines.first(30).join}".scrub
  end

  # A block is given the process id while the program runs.
  def self.run(*words, env: {}, input: '', time_limit: TIME_LIMIT, **options)
    Open3.popen3(env, [words.first] * 2, *words.drop(1), **options) do |stdin, *streams, process|
      readers = streams.map { |stream| Thread.new { stream.read.force_encoding('UTF-8') } }
      feed(stdin, input)
      yield process.pid if block_given?
      status = wait(process, time_limit)
      Result.new(*readers.map(&:value), status)
    end
  end

  def self.feed(stdin, input)
    stdin.write(input)
    stdin.close
  rescue Errno::EPIPE
    nil
  end

  def self.wait(process, time_limit)
    return process.value.exitstatus || "SIG#{Signal.signame(process.value.termsig)}" if process.join(time_limit)

    Process.kill('KILL', process.pid)
    "still running after #{time_limit} s"
  end

  private_class_method :feed, :wait
end
