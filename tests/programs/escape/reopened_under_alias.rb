# Foreign code reopens a class under another name, and hides the method that it inherits.
class Item; end

module Surface
  def put(item) = item.nil?
  def weigh(item) = item.nil?
end

class Shelf
  include Surface
end

def stock
  Shelf.new.weigh(Item.new) # object Item: confined
  Shelf.new.put(Item.new) # object Item: leaks, send_argument, because 4
  nil
end

3.times { stock }
p $kept.class
