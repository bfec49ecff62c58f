# A loop starts from an object that is on the heap, and replaces it by a new one or by itself.
# ir has: float_mul
# ir lacks: object_new
class Speed
  attr_reader :value

  def initialize(value) = @value = value
  def faster = Speed.new(value + 1.0)
  def at_most(limit) = value > limit ? Speed.new(value * 0.5) : self
end

START = Speed.new(0.0)

def accelerate(steps)
  speed = START
  index = 0
  while true
    speed = speed.faster.at_most(9.0)
    return speed.value if (index += 1) > steps
  end
end

100.times { |i| $result = accelerate(i) }
