# Where control flow joins, the nearest write is not the only one that reaches a use.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

class Foo
  X = :foo_x
  def bar; 1; end
end

class Baz
  X = 2.5
  def bar; "baz"; end
end

def or_new(h, k)
  x = h[k] || Foo.new
  x.bar
end

def or_assign(x)
  x ||= Foo.new
  x.bar
end

def and_new(c)
  x = c && Foo.new
  x.bar
end

def scoped(c)
  (c ? Foo : Baz)::X
end

def built(c)
  (c ? Foo : Baz).new.bar
end

def one_armed(c)
  x = 1 if c
  x + 1
end

def by_case(n)
  x = case n
      when 0 then 1
      when 1 then 1.5
      when 2 then "s"
      end
  x * 2
end

def back_edge(n)
  x = Foo.new
  seen = []
  while n > 0
    seen << x.bar
    x = Baz.new
    n -= 1
  end
  seen << x.bar
end

def widening(n)
  a = b = c = 1
  n.times { a = b; b = c; c = 0.5 }
  a / 2
end

def from_handler(c)
  x = Baz.new
  begin
    raise "skip" if c
    x = Foo.new
  rescue RuntimeError
    nil
  end
  x.bar
end

def from_block(list)
  x = Foo.new
  list.each { x = Baz.new }
  x.bar
end

def from_default(x = Foo.new)
  x.bar
end

def from_break(c)
  x = while true
        break Baz.new if c
        break Foo.new
      end
  x.bar
end

def after_test(x)
  change = -> { x = "text" }
  return :other unless x.is_a?(Integer)
  change.call
  x * 2
end

def operand_order
  x = 1
  [x + (x = 2.5), x, x * (x = 2)]
end

def given(value)
  value
end

TAKEN = given("given") || 1
DEFAULTED = given(nil) || 1
PICKED = given(true) ? Baz : Foo

check("h[k] || new") { [or_new({ a: Baz.new }, :a), or_new({}, :a), or_new({ a: false }, :a)] }
check("||=") { [or_assign(nil), or_assign(Baz.new), or_assign(false)] }
[true, false].each do |c|
  check("&& #{c}") { and_new(c) }
  check("scope #{c}") { scoped(c) }
  check("new #{c}") { built(c) }
  check("one arm #{c}") { one_armed(c) }
  check("handler #{c}") { from_handler(c) }
  check("break #{c}") { from_break(c) }
  check("safe call #{c}") { (c ? Foo.new : nil)&.bar }
end
4.times do |n|
  check("case #{n}") { by_case(n) }
  check("back edge #{n}") { back_edge(n) }
  check("widening #{n}") { widening(n) }
end
check("block") { [from_block([]), from_block([1])] }
check("default") { [from_default, from_default(Baz.new)] }
check("written after a type test") { [after_test(1), after_test(1.0)] }
check("operand order") { operand_order }
check("constants") { [TAKEN * 2, DEFAULTED * 2, PICKED.new.bar, PICKED::X] }
