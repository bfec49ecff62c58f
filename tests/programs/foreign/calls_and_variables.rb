# Foreign code passes other types than compiled code does, and reads and writes its variables.
$bonus = 1

class Counter
  @@step = 1

  def initialize
    @count = 0
    @history = []
  end

  def scale(value) = value * 2

  def tick
    @history << @count.to_s
    @count += @@step + $bonus
  end
end

def run
  counter = Counter.new
  p counter.scale(4), counter.tick, counter.tick
  p call_with_others(counter), peek(counter)
  poke(counter)
  p counter.tick, peek(counter)
end

run
