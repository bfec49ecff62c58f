# Objects of every common type survive, old or young, under each setting of the collector.
class Cell
  attr_accessor :a, :x, :name, :b, :y
end
Pair = Struct.new(:first, :second)

def sample(number)
  text = "a string that is too long to be embedded, number #{number}"
  case number % 8
  when 0 then [text, text[2, 40], [number]]
  when 1 then { text => number.to_s }
  when 2 then Pair.new(text, 2**62 + number)
  when 3 then (text..text)
  when 4 then -> { text }
  when 5 then ArgumentError.new(text)
  when 6 then Array.new(40) { |index| index.to_s }[5, 30]
  else text.freeze.dup
  end
end

def describe(value)
  case value
  when Proc then value.call
  when Exception then value.message
  else value.inspect
  end
end

def churn(cells)
  1200.times do |number|
    cell = cells[number % cells.size]
    cell.y = cell.a
    cell.a = sample(number)
    cell.instance_variable_set(:@outside, sample(number + 1)) if number % 7 == 0
  end
  values = cells.flat_map { |cell| [cell.a, cell.y, cell.instance_variable_get(:@outside)] }
  p(values.map { |value| describe(value) }.join.bytes.inject { |sum, byte| (sum * 3 + byte) % 9973 })
end

cells = Array.new(21) { Cell.new }
churn cells
GC.start
churn cells
p GC.generational_mode
GC.generational_mode = false
churn cells
GC.start
p GC.generational_mode
GC.generational_mode = true
churn cells
p GC.disable
churn cells
p GC.enable
churn cells

seen = 0
ObjectSpace.each_object(Cell) { |cell| seen += 1 if cells.include?(cell) && cell.inspect }
p seen

begin
  'x' * (2**50)
rescue NoMemoryError, ArgumentError
  puts 'too large'
end
churn cells
