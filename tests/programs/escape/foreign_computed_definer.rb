# A computed send in foreign code turns out to be a definer.
class Item; end

class Sink
  def take(item) = item.nil?
end

def pour
  sink = Sink.new
  sink.take(Item.new) # object: leaks, initialize_unknown, because 2
  nil
end

2.times { pour }
patch(Sink)
2.times { pour }
p $kept.class
