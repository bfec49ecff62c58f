# Struct classes: accessors, indexing, equality, subclasses and frozen instances.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

Point = Struct.new(:x, :y)

Segment = Struct.new(:from, :to) do
  def length; Math.sqrt((to.x - from.x)**2 + (to.y - from.y)**2); end
end

class Account < Struct.new(:owner, :balance)
  def initialize(owner, balance = 0)
    super
  end

  def deposit(amount)
    self.balance += amount
    self
  end

  def owner; super.upcase; end
end

class Lookalike
  def x; "x"; end
  def y; "y"; end
end

def add(point); point.x + point.y; end

def walk(steps)
  point = Point.new(0, 0)
  steps.times do |i|
    point = Point.new(point.y + 1, point.x)
    point.y += 0.5 if i == 3
  end
  point
end

def at(index)
  Point.new(:a, :b)[index]
end

def store(index)
  point = Point.new(1, 2)
  point[index] = "new"
  [point.x, point.y]
end

check("accessors") { point = Point.new(1, 2); point.x = 1.5; [point.x, point.y, point] }
check("too few") { [Point.new, Point.new(1)] }
check("too many") { Point.new(1, 2, 3) }
check("one site, many types") { [Point.new(1, 2), Point.new(0.5, 1), Point.new([1], [2]), Lookalike.new].map { |o| add(o) } }
check("unset member") { add(Point.new(1)) }
check("in a loop") { [walk(3), walk(6)] }
[0, 1, -1, 2, -3, :y, "x", :z, 1.9, nil].each do |index|
  check("[#{index.inspect}]") { at(index) }
  check("[#{index.inspect}]=") { store(index) }
end
check("reader with an argument") { Point.new(1, 2).x(1) }
check("equality") { a = Point.new(1, 2); [a == Point.new(1, 2), a == Point.new(1.0, 2), a.eql?(Point.new(1.0, 2)), a == [1, 2]] }
check("as a key") { { Point.new(1, 2) => :found }[Point.new(1, 2)] }
check("conversions") { point = Point.new(1, [2]); [point.to_a, point.to_h, point.values, point.members, point.size, point.to_s] }
check("to_a is a copy") { point = Point.new(1, 2); point.to_a[0] = 9; point }
check("splat") { x, y = *Point.new(1, 2); [x, y] }
check("iteration") { seen = []; Point.new(1, 2).each_pair { |k, v| seen << [k, v] }; Point.new(3, 4).each { |v| seen << v * 2 }; seen }
check("dig") { Segment.new(Point.new(1, [5, 6])).dig(:from, :y, 1) }
check("dup") { a = Point.new(1, "s"); b = a.dup; b.x = 2; b.y << "!"; [a, b] }
check("methods from a block") { Segment.new(Point.new(0, 0), Point.new(3, 4)).length }
check("subclass") { account = Account.new("ada").deposit(5).deposit(0.25); [account.owner, account[:owner], account.balance] }
check("frozen writer") { Point.new(1, 2).freeze.x = 3 }
check("frozen index") { Point.new(1, 2).freeze[0] = 3 }
check("same names, other order") { add(Struct.new(:y, :x).new("y", "x")) }
