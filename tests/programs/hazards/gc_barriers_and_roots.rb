# Young values stored into old objects, locals of mixed type, and values live across rescue and Fiber.yield.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

# Allocates enough for minor collections to run. A full one would hide a missing write barrier.
def churn
  3000.times { |i| "junk#{i}" }
  nil
end

def young(i)
  "young #{i} " * 4
end

class Holder
  attr_accessor :slot

  def initialize
    @slot = 0
  end

  def fill(i)
    @slot = young(i)
    nil
  end

  def self.keep(i)
    @kept = young(i)
    @@shared = young(i + 1)
    nil
  end

  def self.kept
    [@kept, @@shared]
  end
end

Cell = Struct.new(:value)

def make_closure
  captured = nil
  [->(i) { captured = young(i); nil }, -> { captured }]
end

def store_into_old(round)
  holder, other, array, hash, cell = Holder.new, Holder.new, [0, 0], { a: 0 }, Cell.new(0)
  write, read = make_closure
  GC.start
  GC.start
  holder.fill(round)
  other.slot = young(round + 1)
  array[0] = young(round + 2)
  array << young(round + 3)
  hash[:a] = young(round + 4)
  hash[young(round + 5)] = 1
  cell.value = young(round + 6)
  write.call(round + 7)
  Holder.keep(round + 8)
  5.times { churn }
  [holder.slot, other.slot, array, hash.to_a, cell.value, read.call, Holder.kept]
end

def mixed_local
  seen = []
  value = 1
  6.times do |i|
    GC.start
    churn
    seen << value.inspect
    value = case i
            when 0 then young(i)
            when 1 then 2.5
            when 2 then [young(i)]
            when 3 then nil
            else 1 << 62
            end
  end
  seen
end

def across_rescue_and_yield
  before = young(1)
  begin
    inside = young(2)
    raise young(3)
  rescue => error
    handler = young(4)
    Fiber.yield
  end
  Fiber.yield
  [before, inside, handler, error.message]
end

def run_with_collections(fiber)
  result = nil
  while fiber.alive?
    result = fiber.resume
    GC.start
    churn
  end
  result
end

def resumer_is_rooted
  mine = young(9)
  Fiber.new { GC.start; churn }.resume
  mine
end

check("generational") { store_into_old(0) }
GC.generational_mode = false
check("incremental") { store_into_old(10) }
GC.generational_mode = true
check("mixed local") { mixed_local }
check("rescue, then yield") { run_with_collections(Fiber.new { across_rescue_and_yield }) }
check("frame of the resumer") { resumer_is_rooted }
