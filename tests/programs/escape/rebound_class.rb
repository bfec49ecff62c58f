# Foreign code makes a constant name another class.
class Item; end

def make
  Item.new # object: leaks, initialize_unknown, because 8
  [1, 2].size # array: confined
end

2.times { make }
Object.rebind
2.times { make }
p $kept.class
