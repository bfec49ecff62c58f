# case/when calls === on each pattern in order, whatever the patterns look like.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

class Even
  def self.===(value); value.is_a?(Integer) && value % 2 == 0; end
end

class Spy
  def initialize(log, answer)
    @log = log
    @answer = answer
  end

  def ===(value)
    @log << [value, @answer]
    @answer
  end
end

class Animal; end
class Cat < Animal; end

VOWELS = %w[a e i]

def by_integer(value)
  case value
  when 0 then :zero
  when 1, 2, 3 then :few
  when -1 then :minus
  when 1000 then :thousand
  when 2 then :unreachable
  else :other
  end
end

def by_literal(value)
  case value
  when :a then 1
  when "a" then 2.5
  when nil then "nil"
  when true, false then [value]
  when 1.5 then :float
  when [1, 2] then :array
  end
end

def by_class(value)
  case value
  when Even then value / 2
  when Integer then value + 1
  when Numeric then value * 2
  when String, Symbol then value.size
  when Cat then :cat
  when Animal then :animal
  when Enumerable then value.first
  when NilClass then value.to_a
  else value.class
  end
end

def by_pattern(value)
  case value
  when *VOWELS, "y" then :vowel
  when String then :text
  when ->(x) { x.nil? } then :lambda
  when 0...10 then :digit
  when (10..) then :large
  else :negative
  end
end

def no_subject(n)
  case
  when n < 0 then :negative
  when n == 0, n == 1 then :bit
  else :more
  end
end

def machine(program)
  stack = []
  program.each do |op|
    case op
    when :add then stack << stack.pop + stack.pop
    when :dup then stack << stack.last
    when :skip then next
    when :halt then break
    else stack << op
    end
  end
  stack
end

[0, 2, -1, 4, 1000, 2.0, 2.5, -0.0, "1", nil, Rational(2, 1)].each { |v| check("integer #{v.inspect}") { by_integer(v) } }
[:a, "a", :b, nil, false, true, 1.5, [1, 2], [1.0, 2], 0].each { |v| check("literal #{v.inspect}") { by_literal(v) } }
[4, 5, 0.5, "abc", :ab, Cat.new, Animal.new, [7], 8..9, { a: 1 }, nil, true, Cat].each_with_index do |v, i|
  check("class #{i}") { by_class(v) }
end
["e", "y", "z", nil, 0, 9.5, 10, -1].each { |v| check("pattern #{v.inspect}") { by_pattern(v) } }
check("no subject") { [-1, 1, 1.0, 2].map { |n| no_subject(n) } }
check("order") do
  log = []
  result = case log.size
           when Spy.new(log, nil), Spy.new(log, false) then :first
           when Spy.new(log, 0), Spy.new(log, true) then :second
           end
  [result, log]
end
check("subject is kept") { x = 1; case x when (x = 2) then :new when 1 then :old end }
check("empty arm") { case 1 when 1 then else :other end }
check("empty splat") { case 1 when *[] then :hit else :miss end }
check("machine") { [machine([1, :dup, :add, :skip, 0.5, :add, :halt, 9]), machine(["a", :dup, :add])] }
