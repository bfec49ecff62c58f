# Enumerators from blockless iterators, generator blocks and user methods, consumed inside and outside.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

class Countdown
  include Enumerable

  def initialize(from); @from = from; end

  def each
    return to_enum(:each) unless block_given?
    @from.downto(1) { |i| yield i }
    :liftoff
  end

  def scaled(by)
    return enum_for(:scaled, by) unless block_given?
    each { |i| yield i * by, i }
  end
end

def fibonacci(a, b)
  Enumerator.new do |out|
    loop do
      out << a
      a, b = b, a + b
    end
  end
end

def merge(left, right)
  merged = []
  loop { merged << (left.peek <= right.peek ? left.next : right.next) }
  merged
end

def maybe_block(list, &block)
  list.each(&block).class
end

def lazy_order
  log = []
  result = (1..9).lazy.map { |x| log << [:map, x]; x * 3 }.select { |x| log << [:select, x]; x % 2 == 0 }.first(2)
  [result, log]
end

check("blockless") { [3.times.to_a, [1, 2].each.to_a, (1..3).each.to_a, { a: 1 }.each.to_a, 1.upto(3).to_a, 1.step(7, 3).to_a] }
check("block or not") { [maybe_block([1]), maybe_block([1]) {}] }
check("with_index") { [%w[a b].each.with_index(1).to_a, %w[a b].map.with_index { |s, i| s * (i + 1) }, %w[a b].each_with_index.map { |s, i| [i, s] }] }
check("select.with_index") { [5, 6, 7].select.with_index { |_, i| i != 1 } }
check("with_object") { [1, 2].each.with_object([]) { |x, list| list << x * 0.5 } }
check("times.map") { 4.times.map { |i| i < 2 ? i : i.to_s } }
check("user each") { e = Countdown.new(2).each; [e.next, e.next, (e.next rescue :stopped), e.rewind.next] }
check("user arguments") { [Countdown.new(2).scaled(1.5).to_a, Countdown.new(2).scaled(3).next] }
check("result of StopIteration") { e = Countdown.new(0).each; begin; e.next; rescue StopIteration => stop; stop.result; end }
check("each with a later block") { Countdown.new(2).each.each { |i| i } }
check("generator") { [fibonacci(0, 1).take(10), fibonacci(0.5, 1).first(4), fibonacci("a", "b").take(5)] }
check("generator keeps its locals") { e = fibonacci(0, 1); [e.take(4), e.take(4)] }
check("generator, external") { e = fibonacci(1, 1); Array.new(6) { e.next } }
check("several values") { e = Enumerator.new { |out| out.yield; out.yield 1, 2; out << 3 << 4 }; [e.to_a, e.next_values, e.next] }
check("generator raises") { e = Enumerator.new { |out| out << 1; raise IndexError, "dry" }; e.next; e.next }
check("break") { fibonacci(1, 2).each_with_index { |x, i| break [x, i] if x > 50 } }
check("merge") { merge([1, 4, 6].each, [2.5, 3, 9].each) }
check("source grows") { list = [1]; e = list.each; e.next; list << 2; e.next }
check("zip") { Countdown.new(3).zip(%w[a b c]) }
check("cycle") { [1, 2].cycle.take(5) }
check("inspect") { [[1].each, (1..2).each_slice(2)] }
check("lazy order") { lazy_order }
check("lazy chain") { fibonacci(1, 2).lazy.reject { |x| x % 2 == 0 }.drop(1).take_while { |x| x < 60 }.flat_map { |x| [x, -x] }.to_a }
check("lazy does nothing yet") { ran = false; [1].lazy.map { ran = true }; ran }
