# Captured variables are shared, at any depth, whoever writes them and whenever.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

def run; yield; end
def run_twice; [yield, yield]; end

def three_levels
  a = 1
  run do
    b = 10
    run do
      c = 100
      run { a += 0.5; b += a; c += b }
      a = [a, b, c]
    end
  end
  a
end

def written_after_capture
  x = 1
  read = -> { x }
  seen = [read.call]
  x = "two"
  seen << read.call
  x = nil
  seen << read.call
end

def written_by_callee
  x = 1
  $hook = -> { x *= 2.5 }
  seen = []
  3.times { seen << x + 1; fire }
  seen
end

def fire; $hook.call; end

def loop_bound_changes
  limit = 10
  shorten = -> { limit -= 2 }
  i = 0
  while i < limit
    shorten.call
    i += 1
  end
  [i, limit]
end

def shadowing
  x = :outer
  y = :outer
  [1].each { |x; y| x = y = :inner }
  [x, y]
end

def adder(n)
  ->(m) { n += m }
end

def per_frame(n, found = [])
  found << -> { n }
  per_frame(n - 1, found) if n > 0
  n *= 10
  found
end

def grid_of_closures
  found = []
  2.times do |row|
    shared = 0
    2.times { |column| found << -> { [row, column, shared += 1] } }
  end
  found.map { |f| f.call }
end

def sometimes_escapes(keep)
  total = 0
  kept = nil
  3.times { |i| total += i; kept = -> { total += 100 } if i == keep }
  kept.call if kept
  total
end

def escapes_by_raise
  state = "before"
  $hook = -> { state }
  state = "at the raise"
  raise "leave"
end

def remember(&block)
  $hook = block
end

class Owner
  def initialize(name); @name = name; end
  def renamer; ->(name) { old, @name = @name, name; old }; end
  def given?; -> { block_given? }; end
end

check("three levels") { three_levels }
check("written after capture") { written_after_capture }
check("written by a callee") { written_by_callee }
check("loop bound changes") { loop_bound_changes }
check("shadowing") { shadowing }
check("parameters are captured") { a, b = adder(1), adder("s"); [a.call(1), b.call("t"), a.call(0.5), b.call("u")] }
check("one frame each") { per_frame(2).map { |f| f.call } }
check("nested iterations") { grid_of_closures }
check("sometimes escapes") { [sometimes_escapes(1), sometimes_escapes(9)] }
check("frame left by a raise") { (escapes_by_raise rescue nil); fire }
check("stored block") { n = 0; remember { n += 1 }; fire; fire; n }
check("run twice") { n = 1; run_twice { n = n.is_a?(Integer) ? n.to_s : n * 2 } }
check("recursive") { fib = ->(n) { n < 2 ? n : fib.call(n - 1) + fib.call(n - 2) }; [fib.call(12), fib.call(6.0)] }
check("variable rebound") { f = -> { :first }; g = -> { f.call }; f = -> { :second }; g.call }
check("self") { rename = Owner.new("a").renamer; [rename.call(1), rename.call(2.5), rename.call(nil)] }
check("numbered parameters") { [[1, 2].map { _1 * 2 }, [[1, 2]].map { _1 + _2 }] }

top_level = 1
bump = -> { top_level += 0.5 }
2.times { bump.call }
check("top-level local") { top_level }
