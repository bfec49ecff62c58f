# Integer and Float methods on ordinary values, at sites that see one type and at sites that see many.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

def arithmetic(a, b); [a + b, a - b, a * b, a / b, a % b]; end
def integers(a, b); [a + b, a - b, a * b, a / b, a % b, a & b, a | b, a ^ b, a <=> b]; end
def floats(a, b); [a + b, a - b, a * b, a / b, a % b, a**2, a <=> b]; end
def rounding(x); [x.floor, x.ceil, x.round, x.truncate, x.to_i, x.to_f, x.abs]; end
def less(a, b); a < b; end
def power(a, b); a**b; end
def small_steps(x); [x + 1, x - 1, x + 255, x - 256, 1 + x, 1 - x]; end

def collatz(n)
  steps = 0
  until n == 1
    n = n % 2 == 0 ? n / 2 : 3 * n + 1
    steps += 1
  end
  steps
end

def halve(value, switch_at)
  Array.new(5) do |i|
    value = value.to_f if i == switch_at
    value /= 2
  end
end

[[7, 2], [-7, 2], [7, -2], [0, 5], [255, 256]].each { |a, b| check("integers #{a} #{b}") { integers(a, b) } }
[[7.5, 2.0], [-7.5, 2.0], [0.1, -0.3]].each { |a, b| check("floats #{a} #{b}") { floats(a, b) } }
[[7, 2], [7, 2.0], [7.0, 2], [7, 0], [7, 0.0], [7.0, 0], [1, nil], [1.5, nil], [1, "2"], [nil, 1], [2, Rational(1, 3)]].each do |a, b|
  label = "#{a.inspect} #{b.inspect}"
  check("arithmetic #{label}") { arithmetic(a, b) }
  check("divided #{label}") { a / b }
  check("less #{label}") { less(a, b) }
  check("equal #{label}") { [a == b, a <=> b] }
end
[0, -3, 0.5, 1.5, 2.5, -0.5, -2.5, 2.4999, 1e9, -1e15].each { |x| check("rounding #{x}") { rounding(x) } }
[[2, 10], [2, 0], [0, 0], [-2, 3], [2, -1], [2, 0.5], [2.0, 3], [0.0, -1]].each do |a, b|
  check("#{a} ** #{b}") { power(a, b) }
end
[0, 0.5, "s", [1]].each { |x| check("small steps #{x}") { small_steps(x) } }
check("literals") { [127, 128, -128, -129, 255, 256, 32_767, 32_768, -32_769, 2_147_483_647, -2_147_483_648, 0b101, 0o17, 0xff] }
check("wide literal") { 4_294_967_296 + 1 }
check("digits") { [1234.567.round(2), 1234.567.floor(1), 1234.567.ceil(-2), 1250.round(-2), 15.floor(-1)] }
check("divmod") { [7.divmod(-2), 7.5.divmod(2), -7.remainder(2), 7.div(2), 7.5.div(2)] }
check("predicates") { [0.zero?, 0.0.zero?, 1.positive?, -0.5.negative?, 0.nonzero?, 1.5.finite?, 1.5.nan?, (-1 / 0.0).infinite?] }
check("text") { [255.to_s(2), -255.to_s(16), 1e15, 1e16, 1e-4, 1e-5, 100.0, 1.0 / 3, 65.chr] }
check("bad radix") { 1.to_s(99) }
check("bits of a Float") { 5 & 1.5 }
check("huge Float to Integer") { 1e30.to_i }
check("conversion functions") { [Integer(3.9), Float(3), Float("1.5"), nil.to_i, nil.to_f] }
check("Integer(nil)") { Integer(nil) }
check("Math") { [Math.sqrt(16), Math.hypot(3, 4), Math.cos(0), Math.log2(8), Math.atan2(0, -1)] }
check("Math with a String") { Math.sqrt("4") }
check("min and max") { [[1, 1.0].max, [1.0, 1].min, [2, 2.5].max, 5.clamp(1, 2.5)] }
check("collatz") { [collatz(27), collatz(27.0)] }
check("type changes midway") { [halve(37, 9), halve(37, 2), halve(-37, 4)] }
