# Integer arithmetic at the edges of the fixnum, the machine word and a 32-bit word.
# mruby 3.1 raises RangeError where 4.0 moves to a big integer.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

# Built by arithmetic, so that the file still parses on a 32-bit build.
def power_of_two(n)
  result = 1
  n.times { result *= 2 }
  result
end

def top(bits)
  half = power_of_two(bits - 2)
  half - 1 + half
end

def bottom(bits)
  -top(bits) - 1
end

def add(a, b); a + b; end
def sub(a, b); a - b; end
def mul(a, b); a * b; end
def div(a, b); a / b; end
def mod(a, b); a % b; end
def shl(a, b); a << b; end
def shr(a, b); a >> b; end

def count_past(start)
  seen = []
  n = start
  4.times { seen << n; n += 1 }
  seen
end

def factorial(n)
  n < 2 ? 1 : n * factorial(n - 1)
end

def walk(range)
  seen = []
  range.each do |i|
    seen << i
    break if seen.size > 4
  end
  seen
end

def lcg(rounds)
  state = 1
  rounds.times { state = (state * 1_103_515_245 + 12_345) & 0x7fff_ffff }
  state
end

[31, 32, 33, 63, 64].each do |bits|
  check("#{bits}: top + 1") { add(top(bits), 1) }
  check("#{bits}: top + literal") { top(bits) + 1 }
  check("#{bits}: top + top") { add(top(bits), top(bits)) }
  check("#{bits}: there and back") { (top(bits) + 1 - 2) / 2 }
  check("#{bits}: bottom - 1") { sub(bottom(bits), 1) }
  check("#{bits}: bottom - literal") { bottom(bits) - 1 }
  check("#{bits}: 0 - bottom") { sub(0, bottom(bits)) }
  check("#{bits}: negated bottom") { -bottom(bits) }
  check("#{bits}: top * 2") { mul(top(bits), 2) }
  check("#{bits}: top * top") { mul(top(bits), top(bits)) }
  check("#{bits}: bottom * -1") { mul(bottom(bits), -1) }
  check("#{bits}: bottom / -1") { div(bottom(bits), -1) }
  check("#{bits}: bottom % -1") { mod(bottom(bits), -1) }
  check("#{bits}: top << 1") { shl(top(bits), 1) }
  check("#{bits}: succ") { top(bits).succ }
  check("#{bits}: unused overflow") { top(bits) + 1; :survived }
  check("#{bits}: bit operations") { n = top(bits); [~n, n & -2, n | 1, n ^ -1] }
  check("#{bits}: range in C") { range = top(bits) - 2...top(bits); [range.to_a, range.include?(top(bits))] }
  check("#{bits}: counting") { count_past(top(bits) - 2) }

  # The 3.1 VM compares integers beyond the fixnum range by address, so its answers there mean nothing.
  next if bits > 33 && MRUBY_RELEASE_NO < 30_200
  check("#{bits}: abs of bottom") { bottom(bits).abs }
  check("#{bits}: compared overflow") { n = top(bits); n + 1 > n }
  check("#{bits}: equality") { [top(bits) == top(bits), top(bits).eql?(top(bits)), { top(bits) => 1 }[top(bits)]] }
  check("#{bits}: inclusive range") { walk(top(bits) - 2..top(bits)) }
  check("#{bits}: exclusive range") { walk(top(bits) - 2...top(bits)) }
  check("#{bits}: upto") { seen = []; (top(bits) - 1).upto(top(bits)) { |i| break if (seen << i).size > 4 }; seen }
  check("#{bits}: downto") { seen = []; (bottom(bits) + 1).downto(bottom(bits)) { |i| break if (seen << i).size > 4 }; seen }
end

[[7, 2], [-7, 2], [7, -2], [-7, -2], [6, -3], [-6, 3], [0, -5], [-1, 8], [1, 0], [0, 0]].each do |a, b|
  check("#{a} / #{b}") { div(a, b) }
  check("#{a} % #{b}") { mod(a, b) }
  check("#{a} divmod #{b}") { a.divmod(b) }
end
[-9, -8, -1, 0, 9].each do |n|
  check("#{n} by literals") { [n / 4, n % 4, n / -4, n % -4, n / 3, n % 3, n / 1, n % 1, n >> 1, n << 2] }
end
[0, 1, -1, 5].each do |n|
  [0, -1, 30, 31, 32, 61, 62, 63, 64, 65, 200, -63, -64, -200].each do |by|
    check("#{n} << #{by}") { shl(n, by) }
    check("#{n} >> #{by}") { shr(n, by) }
  end
end
[12, 13, 20, 21].each { |n| check("#{n}!") { factorial(n) } }
[30, 31, 62, 63, 64].each { |n| check("2 ** #{n}") { 2**n } }
check("generator") { lcg(1000) }
