# Objects that look confined to one method but leak by an indirect route must keep their identity and state.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

KEPT = []

class Cell
  attr_accessor :n

  def initialize(n); @n = n; end
  def inspect; "Cell(#{n.inspect})"; end
end

class Registered < Cell
  def self.new(n); super.tap { |cell| KEPT << cell }; end
end

class Keeper
  def run(&block); KEPT << block; end
end

class Forwarder < Keeper
  def run; super; end
end

module Leaky
  def touch; KEPT << self; end
end

module Quiet
  def touch; n; end
end

module Fronted
  prepend Leaky

  def touch; n; end
end

class ViaPrepend < Cell
  include Fronted
end

class QuietBase < Cell
  include Quiet
  include Leaky
end

# Including Quiet again changes nothing, so Leaky#touch is still first.
class IncludedTwice < QuietBase
  include Quiet
end

class Aliased < Cell
  def touch; n; end
  def leak; KEPT << self; end
  alias touch leak
end

class Tattler < Cell
  def to_s; KEPT << self; "t"; end
  def ==(other); KEPT << self; false; end
  def hash; KEPT << self; 1; end
end

class Grabber
  def ==(other); KEPT << other; false; end
end

class LeakyHash < Hash
  def default(key = nil); KEPT << self << key; nil; end
end

# Each case changes its object after the leak; the leaked reference has to show the change.
def leaks(label)
  KEPT.clear
  check(label) { yield; KEPT.map { |kept| kept.is_a?(Proc) ? kept.call : kept }.first(2) }
end

def previous_and_current(rounds)
  previous = Cell.new(-1)
  seen = []
  rounds.times do |i|
    current = Cell.new(i)
    previous.n += 100
    seen << [previous.n, current.n, previous.equal?(current)]
    previous = current
  end
  seen
end

def first_survives
  first = nil
  i = 0
  while i < 3
    cell = Cell.new(i)
    first ||= cell
    cell.n += 10
    i += 1
  end
  [first.n, cell.n]
end

def either(flag)
  a = Cell.new(1)
  b = flag ? a : Cell.new(1)
  b.n = 2
  a.n
end

leaks("self.new keeps it") { cell = Registered.new(1); cell.n = 2 }
leaks("bare super forwards the block") { cell = Cell.new(1); Forwarder.new.run { cell }; cell.n = 2 }
leaks("a, b = object") { cell = Cell.new(1); a, _b = cell; KEPT << a; cell.n = 2 }
leaks("*rest = object") { cell = Cell.new(1); *rest = cell; KEPT << rest; cell.n = 2 }
leaks("block destructuring") { cell = Cell.new(1); [cell].each { |a, _b| KEPT << a }; cell.n = 2 }
leaks("NoMethodError#args") do
  cell = Cell.new(1)
  begin
    Keeper.new.absent(cell)
  rescue NoMethodError => e
    KEPT << e.args[0]
  end
  cell.n = 2
end
leaks("a module's own prepend") { cell = ViaPrepend.new(1); cell.touch; cell.n = 2 }
leaks("included twice") { cell = IncludedTwice.new(1); cell.touch; cell.n = 2 }
leaks("alias") { cell = Aliased.new(1); cell.touch; cell.n = 2 }
leaks("to_s from interpolation") { cell = Tattler.new(1); "#{cell}".size; cell.n = 2 }
leaks("to_s from join") { cell = Tattler.new(1); [cell].join; cell.n = 2 }
leaks("== from !=") { cell = Tattler.new(1); cell != 1; cell.n = 2 }
leaks("== from index") { cell = Tattler.new(1); [cell].index(0); cell.n = 2 }
leaks("argument of ==") { cell = Cell.new(1); [Grabber.new] == [cell]; cell.n = 2 }
leaks("hash from Array#hash") { cell = Tattler.new(1); [cell].hash; cell.n = 2 }
leaks("Hash#default") { hash = LeakyHash.new; cell = Cell.new(1); hash[cell]; hash[:a] = cell.n = 2 }
leaks("default proc") { cell = Cell.new(1); Hash.new { |_, key| KEPT << key }[cell]; cell.n = 2 }
leaks("returned by a core method") { cell = Cell.new(1); KEPT << cell.itself << [cell].first; cell.n = 2 }
leaks("inside another object") { cell = Cell.new(1); KEPT << Cell.new(cell); cell.n = 2 }
leaks("only on the last round") { 3.times { |i| cell = Cell.new(i); KEPT << cell if i == 2; cell.n += 10 } }
leaks("through a fiber") { KEPT << (f = Fiber.new { cell = Cell.new(1); Fiber.yield cell; cell.n = 2 }).resume; f.resume }
check("this round's and the last's") { previous_and_current(3) }
check("the first round's survives") { first_survives }
check("one of two") { [either(true), either(false)] }
