# An error that the VM raises under nested blocks goes uncaught: same trace, same exit status.

def each_cell(rows)
  y = 0
  while y < rows.size
    x = 0
    while x < rows[y].size
      yield rows[y][x], x, y
      x += 1
    end
    y += 1
  end
end

def weigh(cell, x, y)
  cell * (x + y)
end

def total(rows)
  sum = 0
  each_cell(rows) do |cell, x, y|
    sum += weigh(cell, x, y)
    puts "sum at #{x},#{y}: #{sum}"
  end
  sum
end

total([[1, 2], [3, 4.5]])
total([[1, 2], [nil, 4]])
puts "not reached"
