# Taking apart what is no Array passes it straight through.
class Item; end

def unpack
  first, _second = Item.new # object Item: leaks, stored_global
  $first = first
  *rest = Item.new # object Item: leaks, stored_array
  $rest = rest
  _first, second = Item.new # object Item: confined
  $second = second
end

3.times { unpack }
p $first.class, $rest.map(&:class), $second
