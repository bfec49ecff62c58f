# A meeting-room calendar built from small value objects: Structs and Comparable.

class Clock
  include Comparable

  attr_reader :minutes

  def self.at(hour, minute = 0)
    new(hour * 60 + minute)
  end

  def initialize(minutes)
    @minutes = minutes
  end

  def <=>(other)
    minutes <=> other.minutes
  end

  def +(other)
    Clock.new(minutes + other)
  end

  def -(other)
    minutes - other.minutes
  end

  def to_s
    format("%02d:%02d", *minutes.divmod(60))
  end
end

Slot = Struct.new(:from, :to) do
  def length
    to - from
  end

  def overlaps?(other)
    from < other.to && other.from < to
  end

  def shift(minutes)
    Slot.new(from + minutes, to + minutes)
  end
end

Room = Struct.new(:name, :seats, :floor) do
  include Comparable

  def <=>(other)
    [seats, floor] <=> [other.seats, other.floor]
  end
end

Request = Struct.new(:id, :priority, :people, :slot) do
  include Comparable

  def <=>(other)
    return other.priority <=> priority unless priority == other.priority

    id <=> other.id
  end
end

Booking = Struct.new(:request, :room, :slot)

class Calendar
  OPENS = Clock.at(8)
  CLOSES = Clock.at(18)
  DELAYS = [0, 30, -30, 60].freeze

  def initialize(rooms)
    @rooms = rooms
    @by_room = rooms.map { |room| [room.name, []] }.to_h
  end

  def book(request)
    DELAYS.each do |delay|
      slot = request.slot.shift(delay)
      next unless slot.from.between?(OPENS, CLOSES) && slot.to <= CLOSES

      room = @rooms.select { |r| r.seats >= request.people && free?(r, slot) }.min
      next unless room

      booking = Booking.new(request, room, slot)
      @by_room[room.name] << booking
      return booking
    end
    nil
  end

  def bookings
    @by_room.values.inject(:+)
  end

  def longest_gap
    @by_room.values.map do |list|
      slots = list.map(&:slot).sort_by(&:from)
      slots.each_cons(2).map { |before, after| after.from - before.to }.max || 0
    end.max
  end

  private

  def free?(room, slot)
    @by_room[room.name].none? { |booking| booking.slot.overlaps?(slot) }
  end
end

ROOMS = [["Attic", 4, 3], ["Birch", 4, 1], ["Cedar", 6, 2], ["Dock", 8, 1], ["Elm", 8, 3], ["Forum", 14, 2]]
        .map { |fields| Room.new(*fields) }
ROUNDS = 2300

state = 2718
roll = proc do |sides|
  state = state * 16_807 % 2_147_483_647
  state % sides
end

booked = moved = minutes = gaps = 0
crowds = Hash.new(0)
latest = Calendar::OPENS
ROUNDS.times do
  requests = (1..60).map do |id|
    start = Clock.at(7 + roll.(11), 15 * roll.(4)).clamp(Calendar::OPENS, Calendar::CLOSES)
    Request.new(id, roll.(4), 2 + roll.(10), Slot.new(start, start + 15 * (1 + roll.(6))))
  end
  calendar = Calendar.new(ROOMS)
  requests.sort.each { |request| calendar.book(request) }
  calendar.bookings.each do |booking|
    request, room, slot = *booking
    booked += 1
    moved += 1 if slot != request.slot
    minutes += slot.length
    crowds[[room.floor, slot.from.minutes / 60]] += request.people
    latest = [latest, slot.from].max
  end
  gaps += calendar.longest_gap
end

puts "booked #{booked}, moved #{moved}, #{minutes} minutes, gaps #{gaps}"
puts "latest start #{latest}"
puts "#{crowds.size} places, fullest holds #{crowds.values.max}"
