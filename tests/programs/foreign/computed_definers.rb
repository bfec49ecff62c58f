# A computed send in foreign code turns out to be a definer, whose name no file spells.
class Box
  attr_reader :size

  def initialize(size) = @size = size
  def width = @size + 1
  def height = @size + 2
end

def measure(size) = [Box.new(size).width, Box.new(size).height]

p measure(1)
by_computed_send(Box, "define", "method")
p measure(2), $kept.size
by_method_object(Box, "define", "method")
p measure(3), $kept.size
