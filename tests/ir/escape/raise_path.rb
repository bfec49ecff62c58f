# An object that only an error needs is built on the way there.
# ir has only when cold: object_new
class Order
  attr_reader :count

  def initialize(count) = @count = count
end

def price(count)
  order = Order.new(count)
  raise ArgumentError, "bad order: #{order}" if order.count < 0
  order.count * 3
end

100.times { |i| $result = price(i) }
