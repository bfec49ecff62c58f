# A Hash calls the program's `hash` and `eql?` back from C.

class Key
  attr_reader :number

  def initialize(number)
    @number = number
  end

  def hash
    raise ArgumentError, "no hash" if number == 13
    number % 7
  end

  def eql?(other)
    $table.clear if number == 99
    "#{number}" == other.number.to_s
  end
end

def attempt
  p yield
rescue => e
  p e.class, e.message, e.backtrace.reject { |entry| entry.include?("mrblib") }
end

$table = {}
40.times { |number| $table[Key.new(number)] = number unless number == 13 }
[5, 39, 40, 13, 99, 5].each do |number|
  attempt { $table[Key.new(number)] }
  attempt { $table.key?(Key.new(number)) }
end
