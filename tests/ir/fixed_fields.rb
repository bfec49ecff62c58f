# Instance variables have fixed offsets, and a call on two classes tests for each.
# ir has: field_get
# ir has: is_instance
# ir lacks: ivar_get
# ir lacks: send :area

class Square
  def initialize(side)
    @side = side
  end

  def area
    @side * @side
  end
end

class Strip < Square
  def area
    @side
  end
end

shapes = [Square.new(2), Strip.new(3)]
100.times { shapes.each { |shape| $result = shape.area } }
