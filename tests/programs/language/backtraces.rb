# Backtraces keep every user frame with its line, even for methods and blocks that get inlined.

# Frames inside mruby's own library are left out: only entries for user code are promised.
def own(frames)
  frames.select { |frame| frame.start_with?(__FILE__) }.map { |frame| frame[__FILE__.size + 1..-1] }
end

def trace(label)
  yield
  puts "#{label}: nothing raised"
rescue => e
  puts "#{label}: #{e.class} #{own(e.backtrace || []).inspect}"
end

def inner(x)
  raise ArgumentError, "bad" if x > 2
  x
end

def middle(x)
  inner(x + 1) * 2
end

def outer(x)
  middle(x + 1) + 1
end

def divide(a, b)
  a / b
end

def yielder
  yield 1
end

def nested_iterators
  [1, 2].each do |a|
    2.times do |b|
      (0..1).map do |c|
        inner(a + b + c)
      end
    end
  end
end

def recurse(n)
  n == 0 ? inner(9) : recurse(n - 1)
end

def two_sites(first)
  inner(first)
  inner(9)
end

def long_expression(a, b)
  [divide(1, a),
   divide(2, b)]
    .first
    .missing
end

def default_fails(a = inner(9))
  a
end

def raises_again
  inner(9)
rescue => e
  raise e
end

def raises_another
  inner(9)
rescue
  raise TypeError
end

def with_ensure
  inner(9)
ensure
  outer(0)
end

def callers
  own(caller(0))
end

class Part
  attr_accessor :size

  def initialize(size)
    @size = inner(size)
  end

  def grow
    @size += 1
  end

  def to_s
    inner(9)
  end

  def <=>(other)
    inner(9)
  end

  def self.build
    new(9)
  end

  alias enlarge grow
end

class Gear < Part
  def initialize
    super(9)
  end
end

trace("three methods") { outer(1) }
trace("after many good calls") { -50.upto(5) { |i| outer(i) } }
trace("division") { divide(1, 0) }
trace("wrong operand") { divide(1, nil) }
trace("missing method") { divide(nil, 1) }
trace("missing constant") { yielder { Absent } }
trace("wrong count") { divide(1) }
trace("block") { yielder { |x| inner(x + 5) } }
trace("nested iterators") { nested_iterators }
trace("hash iterator") { { a: 9 }.each { |_, v| inner(v) } }
trace("lambda") { ->(x) { inner(x) }.call(9) }
trace("recursion") { recurse(3) }
trace("first site") { two_sites(9) }
trace("second site") { two_sites(0) }
trace("first line") { long_expression(0, 1) }
trace("second line") { long_expression(1, 0) }
trace("last line") { long_expression(1, 1) }
trace("default argument") { default_fails }
trace("raised again") { raises_again }
trace("raised in a handler") { raises_another }
trace("through ensure") { with_ensure }
trace("C method") { yielder { Integer("x") } }
trace("array store") { yielder { [][-1] = 0 } }
trace("block of a C method") { Array.new(1) { inner(9) } }
trace("called back by join") { [Part.new(1)].join }
trace("called back by interpolation") { "#{Part.new(1)}" }
trace("called back by sort") { [Part.new(1), Part.new(2)].sort }
trace("initialize") { Part.build }
trace("super") { Gear.new }
trace("frozen ivar") { Part.new(1).freeze.grow }
trace("frozen writer") { Part.new(1).freeze.size = 1 }
trace("alias") { Part.allocate.enlarge }
trace("&:symbol") { [Part.allocate].each(&:grow) }
trace("class body") { class Part; inner(9); end }
puts "caller: #{yielder { callers }.inspect}"
