# Endless recursion raises a SystemStackError that can be rescued, and a stack that grows keeps its values.
# Neither the depth nor the message is printed: both depend on which of the VM's limits is reached first.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue SystemStackError => e
  puts "#{label}: raised #{e.class}"
end

def direct(n); direct(n + 1) + 1; end
def tail(n); tail(n + 1); end
def bare; bare; end
def ping(x); pong(x * 1.0); end
def pong(x); ping(x + 1); end
def through_each(n); [n].each { |x| through_each(x + 1) }; end
def yielder; yield; end
def through_yield; yielder { through_yield }; end

class Nest
  def initialize
    @inner = Nest.new
  end
end

class Echo
  def to_s; [self].join; end
end

def ensures_balance
  $entered += 1
  ensures_balance
ensure
  $left += 1
end

def locals_survive
  count = 1
  text = "before"
  begin
    count += 0.5
    direct(0)
  rescue SystemStackError
    [count, text]
  end
end

# Wide frames, so that a modest depth makes the VM move its stack.
def grow(n)
  return yield if n == 0
  a = b = c = d = e = f = g = h = n
  i = j = k = l = m = o = q = r = [n]
  grow(n - 1) { yield } + (a + b + c + d + e + f + g + h + (i + j + k + l + m + o + q + r).size) * 0
end

def three(a, b, c); [a, b, c]; end

def captured_while_moving(depth)
  value = "old"
  other = 1
  result = grow(depth) { value = "new"; other += 1 }
  [value, other, result]
end

class Deep
  def to_s; "deep#{grow(100) { 1 }}"; end
  def ==(other); grow(100) { 1 } == other; end
end

# A new fiber starts with a small stack, so each case moves it again.
def on_small_stack(&block)
  Fiber.new { block.call }.resume
end

check("direct") { direct(0) }
check("tail call") { tail(0) }
check("no arguments") { bare }
check("mutual") { ping(0) }
check("through each") { through_each(0) }
check("through yield") { through_yield }
check("lambda") { f = ->(n) { f.call(n + 1) }; f.call(0) }
check("initialize") { Nest.new }
check("through a C method") { Echo.new.to_s }
check("in a fiber") { on_small_stack { direct(0) } }
check("again and again") { Array.new(3) { begin; tail(0); rescue SystemStackError; :caught; end } }
check("not a StandardError") { direct(0) rescue :wrong_handler }
check("every ensure runs") do
  $entered = $left = 0
  begin
    ensures_balance
  rescue SystemStackError
    [$entered > 100, $entered == $left]
  end
end
check("locals survive") { locals_survive }
check("moved under arguments") { on_small_stack { three("first", grow(100) { 2 }, "third") } }
check("moved under a closure") { on_small_stack { captured_while_moving(100) } }
check("moved under join") { on_small_stack { ["a", Deep.new, "b"].join("-") } }
check("moved under format") { on_small_stack { format("%s %s %s", "a", Deep.new, "b") } }
check("moved under interpolation") { on_small_stack { x = "a"; "#{x}#{Deep.new}#{x}" } }
check("moved under index") { on_small_stack { [0, Deep.new].index(1) } }
