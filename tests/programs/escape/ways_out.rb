# Each reason, and each construct through which an object stays confined.
class Point
  attr_reader :x

  def initialize(x) = @x = x
  def plus(other) = Point.new(x + other.x) # object Point: confined
  def register = $registered = self
end

class Pixel < Point
  def initialize(x, scale: 1) = super(x * scale)
end

class Tracked
  def initialize = $tracked = self
end

class Box
  attr_reader :content

  def initialize(content) = @content = content
  def fill = (@content = [1]).size # array: leaks, stored_ivar
  def share = (@@shared = [2]).size # array: leaks, stored_classvar
end

ORIGIN = Point.new(0) # object Point: leaks, stored_constant

def keep(object) = ($kept = object).nil?
def later(&block) = ($later = block).nil?
def measure(point = nil, by: nil) = (point || by).x
def with(point) = yield(point)
def depth(point, levels) = levels.zero? ? point.x : depth(point, levels - 1)
def sink(point, levels) = levels.zero? ? keep(point) : sink(point, levels - 1)
def make = Point.new(1) # object Point: leaks, returned

def confined(n)
  sum = Pixel.new(n, scale: 2).x # object Pixel: confined
  sum += measure(Point.new(n)) # object Point: confined
  sum += measure(by: Point.new(n)) # object Point: confined
  sum += with(Point.new(n), &:x) # object Point: confined
  sum += depth(Point.new(n), 3) # object Point: confined
  sum += Box.new(Point.new(n)).content.x # object Point: confined
  sum += ORIGIN.plus(ORIGIN).x
  (1..n).each { |i| sum += i } # range: confined
  [n, sum].map { |i| Point.new(i) }.each { |point| sum += point.x } # object Point: confined
  double = ->(i) { i * 2 } # lambda: confined
  double.call(sum) + { size: n }[:size] + "text".size # hash: confined
end

def escaping(n, list, table)
  Tracked.new # object Tracked: leaks, initialize_keeps_self
  Point.new(n).register # object Point: leaks, send_receiver
  sink(Point.new(n), 3) # object Point: leaks, send_argument
  list << "text" # string: leaks, stored_array
  table[n] = (1..n) # range: leaks, stored_hash
  captured = Point.new(n) # object Point: leaks, captured_by_escaping_closure
  last = nil
  later { (last = Point.new(captured.x)).x } # object Point: leaks, stored_upvar
  $later.call
  $made = make
  raise ArgumentError.new("odd") if n == 1 # object ArgumentError: leaks, raised
rescue ArgumentError => e
  $error = e
  nil
end

def broken_out(list)
  $found = with(list) { |_| break [list.size] } # array: leaks, stored_global
  nil
end

list = []
table = {}
box = Box.new(nil)
3.times { |n| p confined(n), escaping(n, list, table), box.fill, box.share, broken_out(list) }
