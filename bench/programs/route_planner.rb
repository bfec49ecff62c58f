# Shortest routes, reachability and a cheapest cable plan on a generated road map.

class MinHeap
  def initialize
    @items = []
  end

  def empty?
    @items.empty?
  end

  def push(priority, value)
    @items << [priority, value]
    child = @items.size - 1
    while child > 0
      parent = (child - 1) / 2
      break if @items[parent][0] <= @items[child][0]

      swap(parent, child)
      child = parent
    end
  end

  def pop
    swap(0, @items.size - 1)
    top = @items.pop
    parent = 0
    loop do
      child = parent * 2 + 1
      break if child >= @items.size

      child += 1 if child + 1 < @items.size && @items[child + 1][0] < @items[child][0]
      break if @items[parent][0] <= @items[child][0]

      swap(parent, child)
      parent = child
    end
    top
  end

  private

  def swap(i, j)
    @items[i], @items[j] = @items[j], @items[i]
  end
end

class Road
  attr_reader :to, :minutes

  def initialize(to, minutes)
    @to = to
    @minutes = minutes
  end
end

class RoadMap
  def initialize
    @roads = Hash.new { |hash, town| hash[town] = [] }
  end

  def connect(a, b, minutes)
    @roads[a] << Road.new(b, minutes)
    @roads[b] << Road.new(a, minutes)
  end

  # Returns the travel time and the towns passed, or nil if there is no route.
  def fastest(start, goal)
    best = { start => 0 }
    came_from = {}
    frontier = MinHeap.new
    frontier.push(0, start)
    until frontier.empty?
      time, town = frontier.pop
      return [time, trace(came_from, goal)] if town == goal
      next if time > best[town]

      @roads[town].each do |road|
        arrival = time + road.minutes
        next if best.key?(road.to) && best[road.to] <= arrival

        best[road.to] = arrival
        came_from[road.to] = town
        frontier.push(arrival, road.to)
      end
    end
    nil
  end

  def within_hops(start, limit)
    hops = { start => 0 }
    queue = [start]
    while (town = queue.shift)
      next if hops[town] == limit

      @roads[town].each do |road|
        unless hops.include?(road.to)
          hops[road.to] = hops[town] + 1
          queue.push(road.to)
        end
      end
    end
    hops.keys
  end

  def cable_length(start)
    wired = {}
    frontier = MinHeap.new
    frontier.push(0, start)
    total = 0
    until frontier.empty?
      length, town = frontier.pop
      next if wired[town]

      wired[town] = true
      total += length
      @roads[town].each { |road| frontier.push(road.minutes, road.to) unless wired[road.to] }
    end
    total
  end

  private

  def trace(came_from, town)
    path = [town]
    path.unshift(town) while (town = came_from[town])
    path
  end
end

SIDE = 60
ROUNDS = 410

seed = 4242
random = lambda do |limit|
  seed = seed * 48_271 % 2_147_483_647
  seed % limit
end

map = RoadMap.new
SIDE.times do |row|
  SIDE.times do |column|
    town = row * SIDE + column
    map.connect(town, town + 1, 3 + random.call(20)) if column + 1 < SIDE && random.call(10) > 0
    map.connect(town, town + SIDE, 3 + random.call(20)) if row + 1 < SIDE && random.call(10) > 0
  end
end
25.times { map.connect(random.call(SIDE * SIDE), random.call(SIDE * SIDE), 45) }

minutes = stops = nearby = 0
ROUNDS.times do
  start = random.call(SIDE * SIDE)
  time, path = map.fastest(start, random.call(SIDE * SIDE))
  next unless time

  minutes += time
  stops += path.length
  nearby += map.within_hops(start, 15).size
end

puts "minutes: #{minutes}, stops: #{stops}"
puts "nearby towns: #{nearby}"
puts "cable: #{map.cable_length(SIDE + 1)}"
