# A String that is evaluated reads a local variable.
class Item; end

def peek(source)
  item = Item.new # object Item: leaks, reflection
  eval(source)
  nil
end

2.times { peek("$kept = item") }
p $kept.class
