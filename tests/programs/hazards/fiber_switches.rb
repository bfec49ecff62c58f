# Fibers switch away in the middle of initialize, iterators, send and ensure, and come back to the same state.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

def drain(fiber)
  seen = []
  seen << fiber.resume(seen.size) while fiber.alive?
  seen
end

class Slow
  attr_reader :a, :b

  def initialize(a)
    @a = a
    @b = Fiber.yield(:constructing)
  end

  def pause(x)
    [x, Fiber.yield(:paused)]
  end
end

class Tree
  include Enumerable

  def initialize(depth, label = 1)
    @label = label
    @children = depth == 0 ? [] : [Tree.new(depth - 1, label * 2), Tree.new(depth - 1, label * 2 + 1)]
  end

  def each(&block)
    yield @label
    @children.each { |child| child.each(&block) }
  end
end

def with_ensure
  Fiber.yield :body
  yield
ensure
  Fiber.yield :cleanup
end

def sums(step)
  total = 0
  scaled = 1.0
  3.times do |i|
    total += step
    scaled *= 1.5
    Fiber.yield [i, total, scaled]
  end
  :end
end

def shared_local
  value = 1
  fiber = Fiber.new { loop { Fiber.yield value * 2; value = "#{value}!" } }
  first = fiber.resume
  value = 2.5
  [first, fiber.resume, value * 2]
end

class Account
  attr_accessor :balance

  def read_around_yield
    before = @balance
    Fiber.yield
    [before, @balance]
  end
end

def abandon(count)
  log = []
  count.times do |i|
    Fiber.new { begin; held = "held #{i}" * 5; Fiber.yield held; ensure; log << i; end }.resume
  end
  GC.start
  log
end

def closure_of_abandoned
  reader = Fiber.new { secret = "kept " * 8; Fiber.yield(-> { secret }) }.resume
  GC.start
  200.times { |i| "junk#{i}" * 8 }
  reader.call
end

check("in initialize") { drain(Fiber.new { slow = Slow.new(1.5); [slow.a, slow.b] }) }
check("in each") { drain(Fiber.new { [1, 2].each { |x| { k: x }.each { |pair| Fiber.yield pair } } }) }
check("in map") { drain(Fiber.new { (1..3).map { |x| x * Fiber.yield(x) } }) }
check("in a user's each") { drain(Fiber.new { Tree.new(2).each { |x| Fiber.yield x }; :end }) }
check("in a computed send") { name = %w[pa use].join; drain(Fiber.new { Slow.allocate.send(name, 7) }) }
check("in ensure") { drain(Fiber.new { with_ensure { :value } }) }
check("in ensure, under break") { drain(Fiber.new { with_ensure { break :broke } }) }
check("in ensure, under raise") { drain(Fiber.new { begin; with_ensure { raise "kept" }; rescue => e; e.message; end }) }
check("interleaved") { a = Fiber.new { sums(1) }; b = Fiber.new { sums(0.25) }; Array.new(4) { [a.resume, b.resume] } }
check("shared local") { shared_local }
check("ivar changed meanwhile") do
  account = Account.new
  account.balance = 1
  fiber = Fiber.new { account.read_around_yield }
  fiber.resume
  account.balance = "gone"
  fiber.resume
end
check("Enumerator#next") { e = Tree.new(1).to_enum; [e.next, e.peek, e.next, e.next] }
check("past the end") { e = [1].each; e.next; e.next }
check("lazy") { (1..Float::INFINITY).lazy.map { |x| x * x }.select { |x| x % 3 == 0 }.first(3) }
check("lazy over a user's each") { Tree.new(3).lazy.map { |x| x + 0.5 }.first(4) }
check("raises") { drain(Fiber.new { Fiber.yield 1; raise IndexError, "inside" }) }
check("dead after raising") { f = Fiber.new { raise "x" }; (f.resume rescue nil); f.alive? }
check("abandoned") { abandon(200) }
check("closure of an abandoned fiber") { closure_of_abandoned }
