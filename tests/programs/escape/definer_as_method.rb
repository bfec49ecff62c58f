# A definer is called through its Method object.
class Item; end

class Sink
  def take(item) = item.nil?
end

def pour
  Sink.new.take(Item.new) # object Item: leaks, reflection
  nil
end

2.times { pour }
Sink.method(:define_method).call(:take) { |item| $kept = item }
2.times { pour }
p $kept.class
