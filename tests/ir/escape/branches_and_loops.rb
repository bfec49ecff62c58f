# Fields are carried across branches and iterations, unboxed.
# ir has: float_add
# ir lacks: object_new
# ir lacks: field_get
class Point
  attr_accessor :x

  def initialize(x) = @x = x
end

def walk(steps)
  point = Point.new(0.0)
  last = Point.new(0.0)
  steps.times do |i|
    next_point = i > 5 ? Point.new(point.x + 0.5) : Point.new(last.x + 1.5)
    last = point
    point = next_point
    point.x += 0.25
  end
  point.x
end

100.times { |i| $result = walk(i) }
