# Foreign code removes methods, which uncovers an ancestor's and method_missing.
class Item; end

class Base
  def take(item) = $taken = item
  def method_missing(_name, item) = $missed = item
end

class Sink < Base
  def take(item) = item.nil?
  def drop(item) = item.nil?
end

def pour(sink)
  sink.take(Item.new) # object Item: leaks, send_argument, because 5
  sink.drop(Item.new) # object Item: leaks, send_argument, because 6
  nil
end

2.times { pour(Sink.new) }
Sink.uncover
2.times { pour(Sink.new) }
p $taken.class, $missed.class
