# Simulates a build farm under three queueing policies and reports waiting times.

class Lcg
  def initialize(state)
    @state = state
  end

  def between(low, high)
    @state = (@state * 1_103_515_245 + 12_345) & 0x7fffffff
    low + (@state >> 8) % (high - low + 1)
  end
end

class Job
  attr_reader :id, :team, :submitted_at, :remaining, :state

  def initialize(id, team, submitted_at, work)
    @id = id
    @team = team
    @submitted_at = submitted_at
    @remaining = work
    @state = :queued
  end

  def advance(units)
    @remaining -= units
    @state = @remaining > 0 ? :running : :done
  end

  def done?
    state == :done
  end

  def follow_up(_now); end
end

class CompileJob < Job
  def follow_up(now)
    TestJob.new(id, team, now, 4 + id % 9)
  end
end

class TestJob < Job
  # Tests do not get faster on a bigger machine.
  def advance(_units)
    super(1)
  end

  def follow_up(now)
    Job.new(id, team, now, 3) if id % 5 == 0
  end
end

class FirstCome
  def initialize
    @jobs = []
  end

  def push(job)
    @jobs.push(job)
  end

  def pop
    @jobs.shift
  end
end

class ShortestFirst < FirstCome
  def push(job)
    position = @jobs.index { |other| other.remaining > job.remaining }
    @jobs.insert(position || @jobs.length, job)
  end
end

class FairShare
  def initialize
    @queues = Hash.new { |hash, team| hash[team] = [] }
    @usage = Hash.new(0)
  end

  def push(job)
    @queues[job.team] << job
  end

  def pop
    waiting = @queues.keys.reject { |team| @queues[team].empty? }
    team = waiting.min_by { |name| @usage[name] }
    return unless team

    job = @queues[team].shift
    @usage[team] += job.remaining
    job
  end
end

class Worker
  TIME_SLICE = 6

  attr_reader :busy_ticks

  def initialize(farm, speed)
    @farm = farm
    @speed = speed
    @job = nil
    @slice = 0
    @busy_ticks = 0
  end

  def step
    @job ||= @farm.queue.pop
    return unless @job

    @busy_ticks += 1
    @slice += 1
    @job.advance(@speed)
    release if @job.done? || @slice == TIME_SLICE
  end

  private

  def release
    @job.done? ? @farm.finish(@job) : @farm.queue.push(@job)
    @job = nil
    @slice = 0
  end
end

class Farm
  TEAMS = %i[web mobile data infra].freeze

  attr_reader :queue

  def initialize(queue)
    @queue = queue
    @random = Lcg.new(77)
    @workers = [1, 1, 1, 2, 2, 2, 3, 4].map { |speed| Worker.new(self, speed) }
    @now = @submitted = @finished = @total_wait = @longest_wait = 0
  end

  def run(ticks)
    ticks.times do
      @now += 1
      @random.between(1, 5).times { submit } if @random.between(1, 100) <= 12
      @workers.each(&:step)
    end
    self
  end

  def finish(job)
    wait = @now - job.submitted_at
    @finished += 1
    @total_wait += wait
    @longest_wait = wait if wait > @longest_wait
    successor = job.follow_up(@now)
    queue.push(successor) if successor
  end

  def summary
    load = @workers.map(&:busy_ticks).inject(:+) * 100 / (@now * @workers.size)
    "#{@finished} jobs, total wait #{@total_wait}, longest #{@longest_wait}, load #{load}%"
  end

  private

  def submit
    @submitted += 1
    queue.push(CompileJob.new(@submitted, TEAMS[@random.between(0, 3)], @now, @random.between(4, 32)))
  end
end

ROUNDS = 150_000

[FirstCome, ShortestFirst, FairShare].each do |policy|
  puts "#{policy}: #{Farm.new(policy.new).run(ROUNDS).summary}"
end
