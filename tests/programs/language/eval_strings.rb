# Code in strings calls, subclasses and redefines compiled code, and is called by it.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

SCALE = 3

class Meter
  UNIT = "m"

  def initialize(length); @length = length; end
  def scaled(by); @length * by; end
  def describe; "#{scaled(2)}#{UNIT}"; end
  def each_mark; 3.times { |i| yield i }; :done; end
  def run(code); eval(code); end

  %w[half quarter].each_with_index do |name, i|
    class_eval "def #{name}; scaled(1.0 / #{2 << i}); end"
  end
end

def double(x); x + x; end

def loop_over_redefinition
  meter = Meter.new(5)
  Array.new(4) do |i|
    Meter.class_eval("def scaled(by); :redefined; end") if i == 2
    meter.scaled(i)
  end
end

def locals_do_not_leak
  eval("fresh = 1")
  local_variables
end

def nested_eval(x)
  eval("y = x + 1; eval('x = y * 2')")
  x
end

def read_global; $setting * 2; end

check("values") { ["1 + 2", "1.5", "'s' * 2", "nil", "", "[SCALE, self.to_s]"].map { |code| eval(code) } }
check("calls with new types") { [double(1), eval("double(1.5)"), eval("double('s')"), eval("double([1])")] }
check("self, ivars and constants") { Meter.new(2).run("[self.class, @length, UNIT, code.size]") }
check("writes an ivar") { meter = Meter.new(2); meter.run("@length = 'ab'"); meter.describe }
check("writes a global") { $setting = 1; [read_global, eval("$setting = [0]"), read_global] }
check("generated methods") { [Meter.new(8).half, Meter.new(8).quarter] }
check("passes a block") { eval("seen = []; [Meter.new(1).each_mark { |i| seen << i }, seen]") }
check("breaks from a block") { eval("Meter.new(1).each_mark { |i| break i + 0.5 }") }
check("returns a lambda") { [1, 2].map(&eval("->(x) { x * SCALE }")) }
check("defines a method") { Object.class_eval("def from_eval(x); yield x + 1; end"); from_eval(1) { |x| x * 2 } }
check("defines a constant") { Object.class_eval("LATER = 4"); LATER + SCALE }
check("defines a subclass") { eval("class Foot < Meter; def scaled(by); super * 0.3; end; end"); Foot.new(10).describe }
check("instance_eval") { meter = Meter.new(1); meter.instance_eval("def scaled(by); :mine; end"); [meter.describe, Meter.new(1).describe] }
check("locals do not leak") { locals_do_not_leak }
check("nested") { [nested_eval(1), nested_eval(0.25)] }
check("raises") { eval("raise IndexError, 'from a string'") }
check("rescues") { eval("begin; double(nil); rescue NoMethodError => e; e.name; end") }
check("file and line") { eval("[__FILE__, __LINE__]", nil, "virtual.rb", 40) }
check("syntax error") { begin; eval("1 +* ("); rescue SyntaxError => e; e.class; end }
check("not a String") { eval(1) }
check("redefined under a loop") { loop_over_redefinition }
check("callers see the redefinition") { Meter.new(1).describe }
check("redefines a core method") { n = -5; [n.abs, Integer.class_eval("def abs; :mine; end"), n.abs] }
