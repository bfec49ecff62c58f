# `send` with one of a few known names, and `&:name`, call their targets directly.
# ir lacks: send :send
# ir lacks: proc_new

class Counter
  def initialize
    @count = 0
  end

  def up
    @count += 1
  end

  def down
    @count -= 1
  end
end

counters = [Counter.new, Counter.new]
100.times do |turn|
  counters[0].send(turn % 3 == 0 ? :down : :up)
  counters.each(&:up)
end
