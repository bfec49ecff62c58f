# Core methods and the VM call user methods with arguments that no call in the source shows.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

LOG = []

def logged
  LOG.clear
  [yield, LOG.dup]
end

class Money
  attr_reader :cents

  def initialize(cents)
    @cents = cents
  end

  def ==(other)
    LOG << other.class
    other.is_a?(Money) && cents == other.cents
  end

  def <=>(other)
    other.is_a?(Money) ? cents <=> other.cents : cents <=> other
  end

  def hash; cents.to_i % 3; end
  def eql?(other); other.is_a?(Money) && cents == other.cents; end
  def to_s; "$#{cents}"; end
  def inspect; "Money(#{cents})"; end
  def to_a; [cents, :cents]; end
  def to_proc; ->(x) { x * cents }; end
end

class Liar
  def to_a; :not_an_array; end
  def to_proc; 42; end
  def <=>(other); nil; end
  def ==(other); 0; end
  def to_s; "liar"; end
  def inspect; "liar"; end
end

class Bomb
  def ==(other); raise "from =="; end
  def hash; raise "from hash"; end
  def to_s; raise "from to_s"; end
end

class Counter
  attr_reader :calls

  def initialize
    @calls = 0
  end

  def to_s
    @calls += 0.5
    "counter"
  end
end

class Table < Hash
  def default(key = nil); [:default, key]; end
end

def spread(*args); args; end

def state_changed_by_join
  counter = Counter.new
  before = counter.calls
  [counter, counter].join
  [before, counter.calls]
end

check("direct ==") { Money.new(1) == Money.new(1) }
check("!=") { logged { Money.new(1) != "one" } }
check("index") { logged { [Money.new(1), Money.new(2)].index(2.0) } }
check("include?") { logged { [Money.new(1)].include?(:sym) } }
check("Array#==") { logged { [Money.new(1), Money.new(2)] == [Money.new(1), nil] } }
check("delete") { logged { [Money.new(1), Money.new(2)].delete(Money.new(2)) } }
check("case") { logged { case [] when Money.new(1) then :hit else :miss end } }
check("truthy ==") { [[Liar.new].include?(1), [Liar.new] == [1], Liar.new != 1] }
check("sort") { [Money.new(3), Money.new(1.5), Money.new(2)].sort }
check("Array#<=>") { [[Money.new(1)] <=> [2.5], [Money.new(1)] <=> ["s"]] }
check("min and max") { list = [Money.new(3), Money.new(1)]; [list.min, list.max] }
check("Range") { (Money.new(1)..Money.new(5)).include?(Money.new(2)) }
check("sort without an order") { [Liar.new, Liar.new].sort }
check("small Hash") { h = { Money.new(1) => :a }; [h[Money.new(1)], h[Money.new(4)], h[1]] }
check("large Hash") { h = {}; 40.times { |i| h[Money.new(i % 30)] = i }; [h.size, h[Money.new(7)], h["s"]] }
check("uniq") { [Money.new(1), Money.new(1), Money.new(4)].uniq }
check("to_s") { money = Money.new(5); ["#{money}", [money, [money]].join("+"), format("%s", money)] }
check("inspect") { { Money.new(1) => [Money.new("x")] } }
puts Money.new(7)
p Money.new(7.5)
check("to_a") { [spread(*Money.new(1)), [0, *Money.new(2)], Array(Money.new(3))] }
check("bad to_a") { spread(*Liar.new) }
check("to_proc") { [1, 2.5, "ab"].map(&Money.new(2)) }
check("bad to_proc") { [1].map(&Liar.new) }
check("raise in ==") { [Bomb.new].index(1) }
check("raise in hash") { h = {}; 40.times { |i| h[i] = i }; h[Bomb.new] }
check("raise in to_s") { [Bomb.new].join }
check("Hash#default") { [Table.new[1], Table.new["s"]] }
check("state changed by a callback") { state_changed_by_join }

module Plugin
  def self.included(base); LOG << [:included, base]; end
  def self.prepended(base); LOG << [:prepended, base]; end
  def self.extended(base); LOG << [:extended, base]; end
end

LOG.clear
class Watched
  def self.inherited(subclass); LOG << [:inherited, subclass.superclass, subclass.method_defined?(:run)]; end
  def self.method_added(name); LOG << [:added, name, method_defined?(:later)]; end
  def self.singleton_method_added(name); LOG << [:singleton, name]; end
end

class Job < Watched
  include Plugin
  extend Plugin
  def run; end
  def self.create; end
  attr_accessor :size
  alias start run
  def later; end
end

class Task < Job
  prepend Plugin
end
LOG.each_with_index { |event, i| check("hook #{i}") { event } }
