# Blocks destructure and forgive their arguments, outlive their frames, and get new locals on each call.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

def none; yield; end
def one(x); yield x; end
def two(x, y); yield x, y; end
def spread(list); yield(*list); end
def capture(&block); block; end

def counter
  count = 0
  [proc { count += 1 }, proc { count }, proc { |value| count = value }]
end

def yield_later
  proc { |x| yield x }
end

def closures_from_times
  list = []
  3.times { |i| square = i * i; list << -> { [i, square += 1] } }
  list.map { |f| f.call } + list.map { |f| f.call }
end

def closures_from_while
  list = []
  i = 0
  while i < 3
    square = i * i
    list << -> { [i, square] }
    i += 1
  end
  list.map { |f| f.call }
end

def closures_from_for
  list = []
  for i in 0..2
    list << -> { i }
  end
  list.map { |f| f.call }
end

def locals_start_nil
  seen = []
  3.times do |i|
    kept = i if i == 0
    seen << kept
  end
  seen
end

class Room
  def initialize(name)
    @name = name
  end

  def kind; :room; end
  def probe; proc { [@name, kind] }; end
end

class Hall < Room
  def kind; "hall"; end
end

[1, nil, [], [1], [1, 2], [1, 2, 3], [[1, 2], 3]].each do |value|
  label = value.inspect
  check("|a| #{label}") { one(value) { |a| a } }
  check("|a,| #{label}") { one(value) { |a,| a } }
  check("|a, b| #{label}") { one(value) { |a, b| [a, b] } }
  check("|*a| #{label}") { one(value) { |*a| a } }
  check("|a, *b| #{label}") { one(value) { |a, *b| [a, b] } }
  check("|*a, b| #{label}") { one(value) { |*a, b| [a, b] } }
  check("|a, b = 9| #{label}") { one(value) { |a, b = 9| [a, b] } }
  check("|(a, b), c| #{label}") { one(value) { |(a, b), c| [a, b, c] } }
  check("splatted #{label}") { spread(value) { |a, b| [a, b] } }
end
check("too few") { none { |a, b| [a, b] } }
check("too many") { two(1, 2) { |a| a } }
check("two, first an Array") { two([1, 2], 3) { |a, b| [a, b] } }
check("hash pairs") { seen = []; { a: 1, b: [2, 3] }.each { |k, v| seen << k << v }; seen }
check("hash pair") { seen = []; { a: 1 }.each { |pair| seen << pair }; seen }
check("hash nested") { { a: [1, 2] }.map { |k, (x, y)| [k, x, y] } }
check("each_with_index") { seen = []; [[1, 2]].each_with_index { |(a, b), i| seen << [a, b, i] }; seen }
check("arity") { [capture {}, capture { |a| }, capture { |a, b| }, capture { |*a| }, capture { |a, b = 1| }].map(&:arity) }
check("lambda?") { [capture {}.lambda?, capture(&-> {}).lambda?, lambda {}.lambda?, proc {}.lambda?] }
check("lambda as a block") { two(1, 2, &->(a, b) { a + b }) }
check("strict lambda as a block") { two(1, 2, &->(a) { a }) }
check("no block") { none }
check("instance_eval") { probe = Room.new("own").probe; [probe.call, Hall.new(2).instance_eval(&probe), probe.call] }
check("instance_exec") { outer = 5; Room.new(1).instance_exec(2) { |n| outer += @name + n }; outer }
check("instance_eval on an Integer") { 20.instance_eval { |me| self + me } }
check("after the frame returned") do
  bump, read, write = counter
  other, = counter
  [bump.call, bump.call, other.call, write.call(0.5), bump.call, read.call]
end
check("yield after the frame returned") { yield_later { |x| x * 2 }.call(21) }
check("closure per iteration") { closures_from_times }
check("while shares") { closures_from_while }
check("for shares") { closures_from_for }
check("locals start nil") { locals_start_nil }
check("assigning the parameter") { seen = []; 3.times { |i| i *= 10; seen << i }; seen }
