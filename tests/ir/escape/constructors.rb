# An object is removed through super, keywords, and storage in another.
# ir has: int_mul
# ir lacks: object_new
# ir lacks: array_new
class Shape
  def initialize(sides) = @sides = sides
  def perimeter = @sides[0] * 2 + @sides[1] * 2
end

class Square < Shape
  def initialize(side, scale: 1) = super([side * scale, side * scale])
end

100.times { |i| $result = Square.new(i, scale: 2).perimeter }
