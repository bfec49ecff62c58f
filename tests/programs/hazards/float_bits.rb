# Float results match to the last bit, including the rounding that boxing applies after each operation.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

def bits(x)
  [x].pack("G").unpack("H*")[0]
end

def exact(x)
  "#{x} #{bits(x)}"
end

def sum_in_local
  sum = 0.0
  i = 0
  while i < 1000
    sum += 0.1
    i += 1
  end
  sum
end

def sum_from_integer
  sum = 0
  1000.times { sum += 0.1 }
  sum
end

class Accumulator
  attr_reader :sum

  def initialize
    @sum = 0.0
  end

  def add(x)
    @sum += x
  end
end

def multiply_add(a, b, c)
  a * b + c
end

def chaos
  x = 0.3
  200.times { x = 3.99 * x * (1.0 - x) }
  x
end

def compare_floats(a, b)
  [a < b, a <= b, a == b, a != b, a >= b, a > b, a <=> b, (:not_less unless a < b), !(a >= b)]
end

def compare_mixed(a, b)
  [a < b, a <= b, a == b, a != b, a >= b, a > b, a <=> b, a.eql?(b)]
end

def identities(x)
  [x + 0.0, x + 0, x - 0, 0 - x, 0.0 - x, x * 0, x * 1, x * -1, x - x, -x, x.abs, x / 1]
end

NAN = 0.0 / 0.0
INF = 1.0 / 0.0

check("sum in a local") { exact(sum_in_local) }
check("sum from an Integer") { exact(sum_from_integer) }
check("sum in an ivar") { acc = Accumulator.new; 1000.times { acc.add(0.1) }; exact(acc.sum) }
check("sum in an Array") { cell = [0.0]; 1000.times { cell[0] += 0.1 }; exact(cell[0]) }
check("sum by inject") { exact(Array.new(1000, 0.1).inject(0.0) { |a, b| a + b }) }
check("no fused multiply-add") { exact(multiply_add(0.1, 10.0, -1.0)) }
check("no reassociation") { a = 1e16; [exact(a + 1.0 - a), exact(a - a + 1.0)] }
check("no reciprocal") { x = 5.0; [exact(x / 3.0), exact(x / 10), exact(x * (1 / 3.0))] }
check("chaos") { exact(chaos) }
check("literals") { [0.1, 0.3, 1e-320, 1e308, 123456789.123456789].map { |x| exact(x) } }
check("Math") { [Math.sqrt(2), Math.sin(1.0), Math.exp(1), Math.log(10), Math::PI, 2.0**0.5].map { |x| exact(x) } }
check("Math, then arithmetic") { exact(Math.sqrt(2.0) * Math.sqrt(2.0) - 2.0) }
check("Math domain") { Math.sqrt(-1.0) }
check("overflow and underflow") { big = 1e308; small = 1e-308; [big * 10, -big * 10, small * small, small / 1e10] }
check("step") { seen = []; 0.0.step(1.0, 0.1) { |x| seen << bits(x) }; seen }

[[NAN, 1.0], [1.0, NAN], [NAN, NAN], [INF, INF], [-INF, INF], [0.0, -0.0], [1.5, 2.5]].each do |a, b|
  check("compare #{a} #{b}") { compare_floats(a, b) }
end
[[1, 1.0], [1.0, 1], [0, -0.0], [1, NAN], [NAN, 1], [2, 2.5], [(1 << 53) + 1, 2.0**53], [2.0**61, (1 << 61) + 1]].each do |a, b|
  check("mixed #{a} #{b}") { compare_mixed(a, b) }
end
[0.0, -0.0, INF, NAN, 2.5].each do |x|
  check("identities #{x}") { identities(x) }
  check("reciprocal #{x}") { 1 / x }
  check("to_i #{x}") { x.to_i }
  check("floor #{x}") { x.floor }
  check("equal to itself #{x}") { [x == x, x != x, x.equal?(x), [x] == [x], [x].include?(x)] }
end
check("wide integer to Float") { n = (1 << 53) + 1; [exact(n.to_f), exact(n + 0.0), exact(n * 1.0)] }
check("keys") { h = { 1 => :integer, 1.0 => :float, 0.0 => :zero }; [h[1], h[1.0], h[-0.0], h[NAN]] }
check("modulo") { [5.5 % 2, -5.5 % 2, 5.5 % -2, 5 % 2.5, -4.0 % 2, 1.0 % INF, -1.0 % INF] }
check("modulo zero") { 1.5 % 0 }
