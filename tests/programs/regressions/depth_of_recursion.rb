# Recursion that the interpreter has room for must fit compiled too, although each passage between
# the two takes callinfos of its own.
class Nest
  def initialize(depth)
    @inner = depth.zero? ? '' : nil
    @depth = depth
  end

  def to_s
    "#{@inner || Nest.new(@depth - 1)}."
  end
end

def evaluated(depth)
  depth.zero? ? 0 : instance_eval { evaluated(depth - 1) } + 1
end

2.times do
  p Nest.new(400).to_s.size
  p Fiber.new { evaluated(248) }.resume
end
