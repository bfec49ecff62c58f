# A method exists from the moment its def runs until something replaces it, and not outside that time.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

def call_late; late; end
check("before its def") { call_late }
def late; :late; end
check("after its def") { call_late }

def twice; 1; end
def use_twice; twice * 2; end
check("first definition") { use_twice }
def twice; "two"; end
check("second definition") { use_twice }

if ARGV.empty?
  def branch; :taken; end
else
  def branch; :not_taken; end
  def never; :never; end
end
check("conditional") { branch }
check("never defined") { never }

class Gauge
  attr_accessor :level

  def initialize
    @level = 3
  end

  def doubled
    level * 2
  end
end
check("attr") { Gauge.new.doubled }
class Gauge
  define_method(:level) { 0.25 }
end
check("attr, then define_method") { Gauge.new.doubled }
class Gauge
  attr_reader :level
end
check("and attr again") { Gauge.new.doubled }

class Stepper
  def step; 1; end

  def upgrade
    def step; 0.5; end
  end

  def run
    total = 0
    i = 0
    while i < 6
      total += step
      upgrade if i == 2
      i += 1
    end
    total
  end

  def once
    def once; :again; end
    :first
  end

  def countdown(n)
    if n == 2
      def countdown(n); [:replaced, n]; end
    end
    [n] + countdown(n - 1)
  end
end
check("replaced under a loop") { Stepper.new.run }
check("replaces itself") { s = Stepper.new; Array.new(3) { s.once } }
check("replaced under recursion") { Stepper.new.countdown(4) }

class Parent
  def who; :parent; end
end

class Child < Parent
  def ask; who; end
end
CHILD = Child.new
check("inherited") { CHILD.ask }
class Child
  def who; :child; end
  alias old_who who
end
check("overridden later") { CHILD.ask }
class Child
  remove_method :who
end
check("removed") { [CHILD.ask, CHILD.old_who] }
class Child
  undef who
end
check("undefined") { CHILD.ask }

class Partial
  def self.probe; new.second; end
  check("in the class body") { probe }
  def second; :second; end
end
check("after the class body") { Partial.probe }

begin
  class Broken
    def kept; :kept; end
    raise "stop" if ARGV.empty?
    def skipped; :skipped; end
  end
rescue RuntimeError
  check("before the raise") { Broken.new.kept }
  check("after the raise") { Broken.new.skipped }
end

def argument_first(x); [:old, x]; end
def redefine_callee
  Object.class_eval { def argument_first(x); [:new, x]; end }
  1
end
check("replaced by its own argument") { argument_first(redefine_callee) }
