# frozen_string_literal: true

require_relative 'suite'

# Runs tests on a pool of threads. It prints failures as they happen, and a count at the end.
class Runner
  def initialize(jobs:, verbose: false)
    @jobs = jobs
    @verbose = verbose
    $stdout.sync = true
  end

  # Returns whether there were tests and none failed.
  def run(tests)
    FileUtils.mkdir_p(SETTING.kept(''))
    queue = Queue.new(tests).close
    counts = Array.new(@jobs) { Thread.new { drain(queue) } }.flat_map(&:value).tally
    counts.default = 0
    skipped = ", #{counts[:skipped]} skipped" if counts[:skipped].positive?
    puts "#{counts[:passed]} passed, #{counts[:failed]} failed#{skipped}"
    tests.any? && counts[:failed].zero?
  end

  private

  def drain(queue)
    outcomes = []
    while (test = queue.pop)
      started = Time.now
      outcome, details = attempt(test)
      report(test, outcome, details, Time.now - started) if details || @verbose
      outcomes << outcome
    end
    outcomes
  end

  def attempt(test)
    Dir.mktmpdir('bc2c-test') { |folder| test.suite.new(folder).instance_exec(&test.body) }
    :passed
  rescue Minitest::Skip => e
    [:skipped, e.message]
  rescue Minitest::Assertion, StandardError => e
    place = e.backtrace.find { |entry| entry.include?('_test.rb') }
    [:failed, "#{place&.delete_prefix("#{Setting::ROOT}/")}\n#{e.message}"]
  end

  def report(test, outcome, details, seconds)
    puts "#{outcome.upcase} #{test.name} (#{seconds.round(1)} s)\n#{details&.scrub&.gsub(/^/, '    ')}"
  end
end
