# A smart home wired together with stored callbacks: emitters, observed values and timers.

module Emitter
  def on(event, &handler)
    listeners[event] << handler
    -> { listeners[event] = listeners[event].reject { |other| other.equal?(handler) } }
  end

  def once(event, &handler)
    cancel = on(event) do |*args|
      cancel.call
      handler.call(*args)
    end
  end

  def emit(event, *args)
    listeners[event].each { |handler| handler.call(*args) }
  end

  private

  def listeners
    @listeners ||= Hash.new { |hash, event| hash[event] = [] }
  end
end

class Cell
  include Emitter

  attr_reader :value

  def self.derived(*sources, &formula)
    cell = new(formula.call(*sources.map(&:value)))
    sources.each do |source|
      source.on(:change) { cell.value = formula.call(*sources.map(&:value)) }
    end
    cell
  end

  def initialize(value)
    @value = value
  end

  def value=(fresh)
    return if fresh == @value

    stale = @value
    @value = fresh
    emit(:change, fresh, stale)
  end
end

class Timers
  def initialize
    @now = 0
    @due = {}
  end

  def after(ticks, &action)
    (@due[@now + ticks] ||= []) << action
  end

  def every(ticks, &action)
    after(ticks) do
      action.call
      every(ticks, &action)
    end
  end

  def tick
    @now += 1
    @due.delete(@now)&.each(&:call)
  end
end

class Room
  include Emitter

  attr_reader :temperature, :occupied, :heating

  def initialize(timers)
    @temperature = Cell.new(190)
    @occupied = Cell.new(false)
    @heating = Cell.derived(temperature, occupied) { |degrees, busy| degrees < (busy ? 210 : 170) }
    @motions = 0
    on(:drift) { |amount| temperature.value += amount + (heating.value ? 4 : -1) }
    on(:motion) do
      occupied.value = true
      mine = (@motions += 1)
      timers.after(40) { occupied.value = false if mine == @motions }
    end
  end
end

class Hub
  def initialize(rooms)
    @rooms = rooms
    @middleware = []
  end

  def use(&step)
    @middleware << step
    @chain = nil
  end

  def dispatch(message)
    @chain ||= @middleware.reverse.inject(method(:deliver)) do |inner, step|
      ->(msg) { step.call(msg, inner) }
    end
    @chain.call(message)
  end

  private

  def deliver(message)
    @rooms[message[:room]].emit(message[:type], message[:amount])
  end
end

ROUNDS = 860_000

counts = Hash.new(0)
timers = Timers.new
rooms = Array.new(8) { Room.new(timers) }
burners = Cell.derived(*rooms.map(&:heating)) { |*states| states.count(true) }

burners.on(:change) { |now, before| counts[:boiler_starts] += 1 if before == 0 && now > 0 }
timers.every(10) { counts[:energy] += burners.value }
rooms.each do |room|
  warmest = 0
  room.temperature.on(:change) do |degrees|
    counts[:records] += 1 if degrees > warmest
    warmest = [warmest, degrees].max
  end
  room.occupied.on(:change) do |busy|
    room.heating.once(:change) { counts[:reactions] += 1 } if busy
  end
end

hub = Hub.new(rooms)
hub.use do |message, rest|
  counts[message[:type]] += 1
  rest.call(message)
end
hub.use { |message, rest| message[:amount].abs > 5 ? counts[:rejected] += 1 : rest.call(message) }

noise = 55
ROUNDS.times do
  noise = noise * 48_271 % 2_147_483_647
  hub.dispatch({ room: noise % 8, type: noise / 8 % 7 == 0 ? :motion : :drift, amount: noise / 64 % 13 - 6 })
  timers.tick
end

puts counts.keys.sort.map { |key| "#{key}=#{counts[key]}" }.join(" ")
puts rooms.map { |room| room.temperature.value }.join(" ")
