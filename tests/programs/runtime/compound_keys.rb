# Arrays, Structs and Ranges as Hash keys, which compiled code hashes by itself where it can.

Point = Struct.new(:x, :y)
Other = Struct.new(:x, :y)
Odd = Struct.new(:x, :y) do
  def hash
    x
  end

  def eql?(other)
    other.is_a?(Odd) && x == other.x
  end
end

def fill(table)
  12.times { |x| 9.times { |y| table[[x, y]] = x * y } }
  table[[:name, 1]] = :symbol
  table[["text", 2]] = :string
  table[[1.5, nil, [3]]] = :nested
  table[[]] = :empty
  table[[nil, Point, [1, [:deep]], 1...3]] = :mixed
  table[Point.new(1, 2)] = :struct
  table[Odd.new(1, 2)] = :odd
  table[1..2] = :range
  table
end

def probe(table, keys)
  keys.map { |key| [table[key], table.key?(key)] }
end

KEYS = [[3, 4], [4, 3], [12, 0], [:name, 1], ["text", 2], ["text", 2.0], [1.5, nil, [3]], [], [3],
        [nil, Point, [1, [:deep]], 1...3], [nil, Point, [1, [:deep]], 1..3], 1..2, 1...2,
        Point.new(1, 2), Other.new(1, 2), Odd.new(1, 5)].freeze

table = fill({})
p probe(table, KEYS), table.size
# `values_at` and `rehash` are libmruby's own, and must agree on where each key lies.
p table.values_at(*KEYS)
p probe(table.rehash, KEYS)
p table.delete([3, 4]), table.delete([3, 4]), probe(table, KEYS)

lost = [100, 200]
table[lost] = :moved
lost[0] = 7
p probe(table, [[100, 200], [7, 200]])

class Integer
  def eql?(other)
    abs == other.abs
  end
end
p probe({ [1, 2] => :small }, [[-1, 2], [1, 3]])
