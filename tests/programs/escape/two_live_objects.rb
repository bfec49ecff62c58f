# One site has two objects in use at once: this iteration's and the last.
class Cell
  attr_accessor :value

  def initialize(value) = @value = value
end

def differences(count)
  last = Cell.new(0) # object Cell: confined
  total = index = 0
  while (index += 1) <= count
    cell = Cell.new(index * index) # object Cell: loop_carried
    last.value += 1
    total += cell.value - last.value
    total += 1000 if cell.equal?(last)
    last = cell
  end
  total
end

def differences_by_block(count)
  last = nil
  total = 0
  count.times do |index|
    cell = Cell.new(index * index) # object Cell: loop_carried
    total += cell.value - last.value if last
    last = cell
  end
  total
end

def running_sum(count)
  sum = Cell.new(0)
  count.times { |index| sum = Cell.new(sum.value + index) } # object Cell: confined
  sum.value
end

3.times { |extra| p differences(5 + extra), differences_by_block(5 + extra), running_sum(5 + extra) }
