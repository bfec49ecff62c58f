# Instance variables behave as a table, whatever layout the compiler gives them.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

class Point
  attr_accessor :x, :y, :note

  def initialize(x, y)
    @x = x
    @y = y
  end

  def sum; @x + @y; end
  def shift; @x += 1; self; end
  def memo; @memo ||= sum; end
  def ghost; @ghost; end
  def forget_y; remove_instance_variable(:@y); end
end

class Point3 < Point
  def initialize(x, y, z)
    @z = z
    super(x, y)
  end

  def sum; super + @z; end
end

class Lazy < Point
  def initialize; end
end

class Early
  attr_reader :seen

  def initialize(set)
    @seen = [@count, instance_variables]
    @count = 1 if set
  end

  def count; @count; end
end

module Counting
  def tick; @ticks = (@ticks || 0) + 1; end
end

class Point
  include Counting
end

class Bag < Array
  include Counting
end

class Failure < StandardError
  include Counting
end

# Sorted, because the order of the interpreter's table depends on symbol numbers.
def fields(object)
  object.instance_variables.sort.map { |name| [name, object.instance_variable_get(name)] }
end

def retype_midway
  point = Point.new(1, 2)
  [nil, 0.5, 1 << 62, "s"].map do |value|
    point.instance_variable_set(:@x, value) if value
    point.instance_variable_set(:@y, "t") if value == "s"
    point.sum
  end
end

def freeze_midway
  point = Point.new(0, 0)
  5.times { |i| point.shift; point.freeze if i == 2 }
rescue FrozenError => e
  [e.message, point.x]
end

check("unset reads nil") { point = Point.new(1, 2); [point.note, point.ghost, fields(point)] }
check("set to nil is listed") { point = Point.new(1, 2); point.note = nil; fields(point) }
check("defined?") { point = Point.new(1, nil); %i[@x @y @note].map { |n| point.instance_variable_defined?(n) } }
check("memo") { point = Point.new(1, 2); [fields(point), point.memo, fields(point)] }
check("read inside initialize") { [Early.new(true).seen, Early.new(true).count, Early.new(false).count] }
check("allocate") { point = Point.allocate; [point.x, fields(point)] }
check("allocate, then use") { Point.allocate.sum }
check("allocate, then fill") { point = Point.allocate; point.y = 2.5; point.x = 1; [point.sum, fields(point)] }
check("initialize without super") { [fields(Lazy.new), Lazy.new.x] }
check("dup") { a = Point.new(1, 2); b = a.dup.shift; [fields(a), fields(b)] }
check("clone") { a = Point3.new(1, 2, 3).freeze; [a.clone.frozen?, a.dup.frozen?, a.dup.shift.sum] }
check("subclass") { [Point.new(1, 2), Point3.new(1, 2, 3)].map { |point| [point.shift.sum, fields(point)] } }
check("module ivars") { [Point.new(1, 2), Point3.new(1, 2, 3), Failure.new].map { |o| o.tick; o.tick } }
check("ivars on an Array") { bag = Bag.new; bag.tick; bag.tick }
check("another type") { retype_midway }
check("a new name") { point = Point.new(1, 2); point.instance_variable_set(:@ghost, :boo); [point.ghost, fields(point)] }
check("many new names") do
  point = Point.new(1, 2)
  40.times { |i| point.instance_variable_set("@extra#{i}", i) }
  [point.shift.sum, point.instance_variables.size]
end
check("removed") { point = Point.new(1, 2); [point.forget_y, point.y, fields(point)] }
check("removed, then set") { point = Point.new(1, 2); point.forget_y; point.y = 5; point.sum }
check("frozen midway") { freeze_midway }
check("frozen writer") { Point.new(1, 2).freeze.x = 3 }
check("frozen memo") { Point.new(1, 2).freeze.memo }
check("frozen reflection") { Point.new(1, 2).freeze.instance_variable_set(:@x, 1) }
check("built by eval") { eval("Point.new('a', 'b')").sum }
check("filled by eval") { eval("o = Point.allocate; o.instance_eval { @w = 0; @y = [2]; @x = [1] }; o").sum }
check("subclassed by eval") { eval("Class.new(Point) { def initialize; @w = 9; @y = 1.5; @x = 2; end }").new.shift.sum }
check("read by eval") { Point.new(3, 4).shift.instance_eval("[@x, @y, @note]") }
