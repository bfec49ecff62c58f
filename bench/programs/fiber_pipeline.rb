# Processes sensor readings with cooperative tasks, bounded channels and Enumerators.

class Reactor
  attr_reader :switches

  def initialize
    @ready = []
    @switches = 0
  end

  def spawn(&body)
    @ready << Fiber.new(&body)
  end

  def run
    while (@current = @ready.shift)
      @switches += 1
      @current.resume
    end
  end

  def wait_on(list)
    list << @current
    Fiber.yield
  end

  def wake(list)
    @ready << list.shift unless list.empty?
  end
end

class Channel
  def initialize(reactor, capacity)
    @reactor = reactor
    @capacity = capacity
    @buffer = []
    @readers = []
    @writers = []
    @closed = false
  end

  def <<(item)
    @reactor.wait_on(@writers) while @buffer.size >= @capacity
    @buffer << item
    @reactor.wake(@readers)
    self
  end

  def receive
    @reactor.wait_on(@readers) while @buffer.empty? && !@closed
    @reactor.wake(@writers)
    @buffer.shift
  end

  def each
    while (item = receive)
      yield item
    end
  end

  def close
    @closed = true
    @reactor.wake(@readers) until @readers.empty?
  end
end

class Reading
  attr_reader :sensor, :time, :level

  def initialize(sensor, time, level)
    @sensor = sensor
    @time = time
    @level = level
  end
end

def sensor(id, count)
  Enumerator.new do |out|
    state = 1000 + id
    time = 0
    count.times do
      state = state * 48_271 % 2_147_483_647
      time += 1 + state % 9
      out << Reading.new(id, time, state / 16 % 1000)
    end
  end
end

def merge_by_time(streams)
  Enumerator.new do |out|
    open = streams.dup
    until open.empty?
      earliest = open.min_by { |stream| stream.peek.time }
      out << earliest.next
      begin
        earliest.peek
      rescue StopIteration
        open.delete(earliest)
      end
    end
  end
end

# A coroutine: resume it with a level and it answers with the mean of the last few.
def moving_average(width)
  Fiber.new do |level|
    window = []
    loop do
      window << level
      window.shift if window.size > width
      level = Fiber.yield(window.inject(:+) / window.size)
    end
  end
end

SENSORS = 4
ROUNDS = 150_000

reactor = Reactor.new
raw = Channel.new(reactor, 4)
smooth = Channel.new(reactor, 2)
alerts = Array.new(SENSORS, 0)
checksum = 0

reactor.spawn do
  merge_by_time(Array.new(SENSORS) { |id| sensor(id, ROUNDS) }).each { |reading| raw << reading }
  raw.close
end

reactor.spawn do
  averages = Array.new(SENSORS) { moving_average(4) }
  raw.each do |reading|
    next if reading.level < 20

    smooth << Reading.new(reading.sensor, reading.time, averages[reading.sensor].resume(reading.level))
  end
  smooth.close
end

reactor.spawn do
  smooth.each do |reading|
    alerts[reading.sensor] += 1 if reading.level > 750
    checksum = (checksum * 17 + reading.level + reading.time) % 1_000_003
  end
end

reactor.run
spikes = sensor(9, ROUNDS).each_with_index.select { |reading, i| reading.level > 990 && i % 2 == 0 }

puts "alerts: #{alerts.join(' ')}"
puts "checksum: #{checksum}"
puts "switches: #{reactor.switches}, spikes: #{spikes.size}"
