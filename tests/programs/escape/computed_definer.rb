# A computed send turns out to be a definer.
class Item; end

class Sink
  def take(item) = item.nil?
end

def pour
  Sink.new.take(Item.new) # object Item: leaks, reflection
  nil
end

2.times { pour }
Sink.send(%w[define method].join("_"), :take) { |item| $kept = item }
2.times { pour }
p $kept.class
