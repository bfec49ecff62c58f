# Objects that look confined leak through a method defined by a computed call, or through eval and binding.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

KEPT = []

class Cell
  attr_accessor :n

  def initialize(n); @n = n; end
  def inspect; "Cell(#{n})"; end
  def first; n; end
  def second; n; end
  def third; n; end
  def leak; KEPT << self; end
end

# Each case changes its object after the leak; the leaked reference has to show the change.
def leaks(label)
  KEPT.clear
  check(label) { yield; KEPT }
end

def use_first
  cell = Cell.new(1)
  cell.first
  cell.n = 2
end

def use_second
  cell = Cell.new(1)
  cell.second
  cell.n = 2
end

def use_third
  cell = Cell.new(1)
  cell.third
  cell.n = 2
end

def send_to_local(name)
  cell = Cell.new(1)
  cell.send(name)
  cell.n = 2
end

def eval_beside_local(code)
  cell = Cell.new(1)
  eval(code)
  cell.n += 1
end

def binding_beside_local
  cell = Cell.new(1)
  KEPT << binding.local_variable_get(:cell)
  cell.n = 2
end

leaks("before any definer") { use_first; use_second; use_third }
Cell.send(%w[define method].join("_"), :first) { KEPT << self }
leaks("computed define_method") { use_first }
Cell.method(:define_method).call(:second, proc { KEPT << self })
leaks("define_method as a Method") { use_second }
Cell.send("dohtem_saila".reverse, :third, :leak)
leaks("computed alias_method") { use_third }
leaks("computed send") { send_to_local("kael".reverse) }
leaks("Method#receiver") { cell = Cell.new(1); KEPT << cell.method(:n).receiver; cell.n = 2 }
leaks("instance_eval") { cell = Cell.new(1); cell.instance_eval { KEPT << self }; cell.n = 2 }
leaks("eval reads the local") { eval_beside_local("KEPT << cell") }
leaks("eval replaces the local") { eval_beside_local("KEPT << cell << (cell = Cell.new(10))") }
leaks("binding reads the local") { binding_beside_local }
