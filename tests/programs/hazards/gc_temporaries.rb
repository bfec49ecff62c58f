# A fresh value that no variable names survives while the rest of its expression allocates.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

def fresh(tag)
  "#{tag}-" * 14
end

# Collects, then refills the freed slots so that a dangling pointer reads something else.
def heavy(result)
  GC.start
  300.times { |i| ["junk#{i}", i.to_s * 30] }
  result
end

def pair(a, b)
  [a, b]
end

def rest(*all)
  all
end

def keywords(a:, b:)
  [a, b]
end

def defaults(a = fresh("a"), b = heavy(1))
  [a, b]
end

def through_ensure
  fresh("r")
ensure
  heavy(nil)
end

def yield_two
  yield fresh("y"), heavy(2)
end

def call_late(&block)
  heavy(nil)
  block.call
end

class Box
  attr_reader :left, :right

  def initialize(left, right)
    @left = left
    heavy(nil)
    @right = right
  end

  def joined(other)
    @left + other
  end
end

class Noisy
  def to_s
    heavy("noisy")
  end
end

check("first argument") { pair(fresh("a"), heavy(1)) }
check("rest arguments") { rest(fresh("a"), heavy(1), fresh("b"), heavy(2)) }
check("splat") { rest(*[fresh("a")], heavy(1), *[fresh("b")], heavy(2)) }
check("keywords") { keywords(a: fresh("k"), b: heavy(1)) }
check("defaults") { defaults }
check("receiver") { fresh("r").center(heavy(32), "*") }
check("chain of +") { fresh("a") + fresh("b") + heavy("c") + fresh("d") + heavy("e") }
check("chain of array +") { [fresh("a")] + [1] + heavy([2]) + heavy([3]) }
check("interpolation") { "#{fresh("a")}#{heavy(1)}#{fresh("b")}#{Noisy.new}" }
check("array literal") { [fresh("a"), [fresh("b")], heavy(1)] }
check("hash literal") { { fresh("k") => heavy(1), 2 => fresh("v"), 3 => heavy(4) } }
check("range literal") { fresh("a")..heavy("z") }
check("constructor") { box = Box.new(fresh("l"), fresh("r")); [box.left, box.right] }
check("unnamed self") { Box.new(fresh("l"), nil).joined(heavy("!")) }
check("index store") { h = {}; h[fresh("k")] = heavy(1); h }
check("multiple assignment") { a, b = fresh("a"), heavy(1); [a, b] }
check("value through ensure") { through_ensure }
check("yielded values") { yield_two { |a, b| heavy(nil); [a, b] } }
check("fresh block") { text = fresh("c"); call_late { text } }
check("partial result of map") { [1, 2, 3].map { |i| heavy(nil); fresh(i) } }
check("accumulator of inject") { [1, 2, 3].inject("") { |sum, i| sum + fresh(i) + heavy(".") } }
check("subject of case") do
  case fresh("s")
  when heavy("no") then :first
  when heavy("s-" * 14) then :second
  end
end
check("wide integer") { n = 1 << 62; pair(n + 1, heavy(0)) }
check("float") { x = 1.0e300; pair(x * 1.5, heavy(0)) }
