# More fibers than native stacks: suspended ones keep their values, and abandoned ones go away.
def descend(depth, label)
  held = "#{label} at #{depth}"
  below = depth == 0 ? Fiber.yield(label) : descend(depth - 1, label)
  held.size + below
end

fibers = Array.new(100) do |number|
  Fiber.new { 3.times.inject(0) { |sum, round| sum + descend(number % 9, "#{number}/#{round}") } }
end
4.times do |round|
  p fibers.map { |fiber| fiber.resume(round) }.last(5)
  GC.start
end
p fibers.any?(&:alive?)

def nest(depth)
  return 0 if depth == 0

  name = "level #{depth}"
  Fiber.new { Fiber.yield(nest(depth - 1) + name.size) }.resume
end
p nest(80)

readers = []
2000.times do |number|
  Fiber.new do
    local = "local #{number}"
    readers << -> { local } if number % 500 == 0
    Fiber.yield
  end.resume
end
GC.start
p readers.map(&:call)

# Enough of them that their stacks are stored compactly. Few collections keep stress runs short.
GC.disable
crowd = Array.new(2000) { |number| Fiber.new { descend(number % 3, number.to_s) } }
total = 0
2.times do
  crowd.each { |fiber| total += fiber.resume(1).to_i }
  GC.enable
  GC.start
  GC.disable
end
p total
