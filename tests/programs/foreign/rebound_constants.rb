# Foreign code rebinds a class and a number, and uncovers an outer constant.
class Cell
  def initialize(value) = @value = value
  def double = @value * 2
end

module Limits
  STEP = 2

  module Inner
    STEP = 10

    def self.advance(x) = x + STEP
  end
end

def doubles = (1..3).map { |i| Cell.new(i).double }

p doubles, Limits::Inner.advance(1)
rebind_class
uncover_number
p doubles, Recorder::ALL, Limits::Inner.advance(1)
rebind_number
p Limits::Inner.advance(1)
