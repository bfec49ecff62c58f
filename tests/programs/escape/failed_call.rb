# A call that fails keeps its arguments in the NoMethodError.
class Item; end

class Sink
  def take(item) = item.nil?
end

def pour(sink)
  Sink.new.take(Item.new) # object Item: confined
  sink.take(Item.new) # object Item: leaks, send_argument
rescue NoMethodError => e
  $kept = e.args
  nil
end

[Sink.new, Sink.new, nil].each { |sink| pour(sink) }
p $kept.map(&:class)
