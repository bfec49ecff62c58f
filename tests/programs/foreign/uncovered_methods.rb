# Foreign removals uncover an ancestor's method and method_missing, which keep their receivers.
KEPT = []

class Shape
  attr_reader :size

  def initialize(size) = @size = size

  def area
    KEPT << self
    0.5
  end

  def method_missing(name, *)
    KEPT << self
    "no #{name}"
  end
end

class Square < Shape
  def area = @size * @size
  def sides = 4
end

def describe(size) = [Square.new(size).area, Square.new(size + 1).sides]

p describe(2)
uncover_parent
p describe(4)
UNCOVER_MISSING.call
p describe(6)
p KEPT.map(&:size)
