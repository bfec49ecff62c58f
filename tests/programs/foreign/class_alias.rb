# Foreign code reopens a compiled class under another name, and its method keeps the receiver.
class Point
  attr_reader :x

  def initialize(x) = @x = x
  def length = @x.abs
end

def lengths(count) = (1..count).map { |i| Point.new(-i).length }

p lengths(3)
REOPEN.call
p lengths(3)
p $kept.map(&:x)
