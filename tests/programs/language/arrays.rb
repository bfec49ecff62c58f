# Array methods at the edges: indexes out of range or of the wrong type, empty and frozen arrays.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

def sample; [10, 20, 30]; end
def read(list, index); list[index]; end
def read_integer(list, index); list[index]; end

def changed(list = sample)
  [yield(list), list]
end

def sieve(limit)
  prime = Array.new(limit + 1, true)
  (2..limit).select do |n|
    (n * n).step(limit, n) { |multiple| prime[multiple] = false } if prime[n]
    prime[n]
  end
end

def one_past_the_end(list)
  total = 0
  0.upto(list.size) { |i| total += list[i] }
  total
end

[0, 2, 3, 4, -1, -3, -4].each do |i|
  check("[#{i}]") { [read_integer(sample, i), sample.at(i), sample[i, 2], sample[i..-1], sample[0...i], sample[i, -1]] }
  check("[#{i}]=") { changed { |list| list[i] = :x } }
  check("[#{i}, 2]=") { changed { |list| list[i, 2] = [:x] } }
  check("fetch #{i}") { [sample.fetch(i, :default), sample.fetch(i) { |n| n * 2 }, sample.fetch(i)] }
  check("insert #{i}") { changed { |list| list.insert(i, :x, :y).size } }
  check("delete_at #{i}") { changed { |list| list.delete_at(i) } }
  check("first and last #{i}") { [sample.first(i), sample.last(i), sample.take(i), sample.drop(i)] }
  check("rotate #{i}") { sample.rotate(i) }
  check("* #{i}") { sample * i }
  check("new #{i}") { [Array.new(i), Array.new(i, 0.5), Array.new(i) { |n| n * n }] }
end
[1.9, -0.5, nil, "1", :a, 1..1, (1..), 5..6, 1 << 30].each do |index|
  check("index #{index.inspect}") { read(sample, index) }
end
check("other receivers") { ["abc", { 1 => :one }, ->(i) { i + 1 }, sample].map { |o| read(o, 1) } }
check("nil receiver") { read(nil, 1) }
check("store at nil") { changed { |list| list[nil] = 1 } }
check("store at a Float") { changed { |list| list[1.9] = 1 } }
check("store in a range") { changed { |list| list[1..5] = 0 } }
check("empty") { none = []; [none.first, none.last, none.pop, none.shift, none.min, none.max, none[0], none[-1], none.join, none.empty?] }
check("push and pop") { changed { |list| [list.push(1, 2).size, list.pop, list.shift, list.unshift(nil).size, list.shift(2)] } }
check("growth") { list = []; 40.times { |i| list << (i < 20 ? i : i * 0.5) }; list }
check("sets") { [sample + [1], sample - [20, 10.0], sample & [30, 5], sample | [30, 5]] }
check("* with a String") { sample * "," }
check("+ with an Integer") { sample + 1 }
check("comparison") { [sample == sample, [1] == [1.0], [1].eql?([1.0]), sample <=> [10, 21], sample <=> 1, [] <=> []] }
check("search") { [sample.index(20.0), sample.index { |x| x > 10 }, sample.rindex(5), sample.include?("10"), sample.count] }
check("nesting") { list = [1, [2, [3, [nil]]], nil]; [list.flatten, list.flatten(1), list.compact, list.dig(1, 1, 0), list.join("-")] }
check("bang methods return nil") { [sample.compact!, sample.uniq!, sample.flatten!, sample.reject! { false }, sample.select! { true }] }
check("in place") { changed { |list| list.map! { |x| x / 4.0 }.reverse!.delete_if { |x| x == 5 }.size } }
check("tables") { [[[1, 2], [3, 4]].transpose, sample.zip([1], [2, 3]), [1, 2].product([3]), sample.values_at(0, -1, 7)] }
check("sort") { [[3, 1.5, 2].sort, %w[b a].sort, sample.sort { |a, b| b <=> a }, sample.max, sample.min] }
check("sort, mixed") { [1, "a"].sort }
check("contains itself") { list = [1]; list << list; list.inspect }
check("sieve") { sieve(60) }
check("one past the end") { one_past_the_end(sample) }
check("frozen <<") { sample.freeze << 1 }
check("frozen []=") { sample.freeze[0] = 1 }
check("frozen push") { sample.freeze.push(1) }
check("frozen pop") { sample.freeze.pop }
check("frozen pop, empty") { [].freeze.pop }
check("frozen shift") { sample.freeze.shift }
check("frozen clear") { sample.freeze.clear }
check("frozen map!") { sample.freeze.map! { |x| x } }
check("frozen midway") { list = sample; (3.times { |i| list[i] = 0; list.freeze } rescue nil); list }
check("copy of frozen") { list = sample.freeze; [list.dup << 1, list.clone.frozen?, (list + []).frozen?] }
