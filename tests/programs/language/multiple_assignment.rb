# Multiple assignment with too few, too many, nested and non-Array values, into every kind of target.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

class Pair
  attr_accessor :left, :right

  def initialize(left, right)
    @left, @right = left, right
  end

  def swap
    @left, @right = @right, @left
    self
  end

  def to_a; [@left, @right]; end
  def inspect; "Pair(#{@left.inspect}, #{@right.inspect})"; end
end

def two(value); a, b = value; [a, b]; end
def head(value); a, *b = value; [a, b]; end
def tail(value); *a, b = value; [a, b]; end
def middle(value); a, *b, c, d = value; [a, b, c, d]; end
def nested(value); (a, b), c = value; [a, b, c]; end
def splatted(value); a, b = *value; [a, b]; end
def wrapped(value); a = *value; a; end

def results(count)
  return if count == 0
  return 1 if count == 1
  return 1, 2.5 if count == 2
  return 1, *["two", :three]
end

def fibonacci(n, a, b)
  n.times { a, b = b, a + b }
  a
end

def rotate(rounds)
  a, b, c = 1, 2.5, "three"
  while rounds > 0
    a, b, c = b, c, a
    rounds -= 1
  end
  [a, b, c]
end

def gcd(a, b)
  a, b = b, a % b until b == 0
  a
end

[nil, 1, "ab", [], [1], [1, 2], [[1, 2], 3], [1, 2, 3, 4, 5], 1..3, { k: 1 }, Pair.new(1, 2)].each do |value|
  check("from #{value.inspect}") { [two(value), head(value), tail(value), middle(value), nested(value)] }
  check("splat of #{value.inspect}") { [splatted(value), wrapped(value)] }
end
4.times { |count| check("#{count} results") { a, b = results(count); [a, b] } }
check("fibonacci") { [fibonacci(30, 0, 1), fibonacci(10, 0, 0.5), fibonacci(4, "a", "b")] }
check("rotation") { [rotate(0), rotate(1), rotate(5)] }
check("gcd") { [gcd(84, 36), gcd(7.5, 2.5)] }
check("literal counts") { a, b, c = 1, 2; d, e = 3, 4, 5; f, = 6, 7; [a, b, c, d, e, f] }
check("extra values are evaluated") { log = []; a, b = 1, 2, log << 3; [a, b, log] }
check("value of the assignment") { list = [1, 2, 3]; [(a, b = list).equal?(list), (a, b = 4, 5)] }
check("rest is a copy") { list = [1, 2]; a, *b = list; b << 3; c = *list; c << 4; list }
check("same target twice") { a, a = 1, 2; a }
check("source is a target") { a = [[1, 2], 3]; a, b = a; [a, b] }
check("ivars") { Pair.new(1, "r").swap }
check("attributes") { pair = Pair.new(1, 2); pair.left, pair.right = pair.right, pair.left; pair }
check("elements") { list = [1, 2, 3]; list[0], list[-1] = list[-1], list[0]; list }
check("index assigned first") { list = [0, 0, 0]; i = 0; i, list[i] = 2, :x; list }
check("globals and keys") { hash = {}; $first, hash[:k], *@rest = 1, 2, 3, 4; [$first, hash, @rest] }
check("divmod") { q, r = 17.divmod(5); [q, r] }
check("frozen target") { a = 0; (a, [].freeze[0] = 1, 2) rescue a }
