# Redefined core operators and iterators: an opcode may ignore the new method where send obeys it.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

def product(a, b); a * b; end
def sum(a, b); a + b; end
def less(a, b); a < b; end
def element(list, i); list[i]; end

def store(list, i, value)
  list[i] = value
  list
end

def iterate
  seen = []
  [1, 2].each { |x| seen << x }
  2.times { |x| seen << x }
  (1..2).each { |x| seen << x }
  for x in [7, 8]
    seen << x
  end
  seen
end

def report(stage)
  check("#{stage}: Integer#*") { [product(6, 7), 6.send(:*, 7), product(6, 0.5)] }
  check("#{stage}: Integer#* by symbol") { [6, 7].inject(:*) }
  check("#{stage}: Integer#* on a String") { product(6, "x") }
  check("#{stage}: Integer#%") { n = 7; [n % 4, n.send(:%, 4)] }
  check("#{stage}: Integer#^") { n = 7; [n ^ 4, n.send(:^, 4)] }
  check("#{stage}: Float#+") { [sum(1.5, 2.0), 1.5.send(:+, 2.0)] }
  check("#{stage}: Float#<") { [less(1.5, 2.0), 1.5.send(:<, 2.0)] }
  check("#{stage}: String#+") { [sum("a", "b"), "a".send(:+, "b")] }
  check("#{stage}: Array#[]") { [element([4, 5], 1), [4, 5].send(:[], 1), element([4, 5], 0..0), [4, 5][0, 1]] }
  check("#{stage}: Hash#[]") { [element({ a: 1 }, :a), { a: 1 }.send(:[], :a)] }
  check("#{stage}: Hash#[]=") { store({}, :k, 1).to_a }
  check("#{stage}: Symbol#==") { a = :a; [a == :a, a == :b, a != :b, a.send(:==, :b)] }
  check("#{stage}: NilClass#!") { none = nil; [!none, (none ? 1 : 2)] }
  check("#{stage}: String#size") { "abc".size }
  check("#{stage}: iterators") { iterate }
  check("#{stage}: map over each") { [1, 2].map { |x| x } }
end

report("stock")

class Integer
  def *(other); :times_operator; end
  def %(other); :modulo; end
  def ^(other); :xor; end
end

class Float
  def +(other); :float_plus; end
  def <(other); :float_less; end
end

class String
  def +(other); :string_plus; end
  def size; :size; end
end

class Symbol
  def ==(other); true; end
end

class NilClass
  def !; :not; end
end

report("operators")

class Array
  def each
    yield :each
    self
  end
end

class Integer
  def times
    yield :times
  end
end

class Range
  def each
    yield :range
  end
end

report("iterators")

class Array
  alias stock_index []

  def [](*args)
    [:index, stock_index(*args)]
  end
end

class Hash
  def [](key); :lookup; end
  def []=(key, value); store(key, :stored); end
end

report("indexing")
