# Values of loops and conditionals, and break, next, redo and return from every kind of body.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

def each_of(list)
  i = 0
  while i < list.size
    yield list[i]
    i += 1
  end
  :finished
end

def relay(list, &block); each_of(list, &block); end

def find_pair(target)
  1.upto(5) { |a| a.upto(5) { |b| return a, b if a * b == target } }
  nil
end

def truthiness(x)
  [x ? :yes : :no, !x, (x and 1), (x or 2), (3 if x), (4 unless x), x.nil?, x&.class]
end

def post_test(limit)
  i = 0
  begin
    i += 1
  end while i < limit
  i
end

def nested_while
  found = []
  i = 0
  until (i += 1) > 4
    next if i == 2
    j = 0
    while true
      j += 1
      break if j > i
      next if j == 2
      found << [i, j]
    end
  end
  found
end

def redo_in_while
  seen = []
  i = 0
  while i < 2
    i += 1
    seen << i
    redo if seen.size == 2
  end
  seen
end

def for_leaks(items)
  for a, b in items
    last = a
  end
  [a, b, last]
end

def counted(first, last)
  seen = []
  for i in first..last
    seen << i
    i += 10
  end
  seen
end

def orphan_return; proc { return 1 }; end
def keep(&block); block; end

def proc_returns
  each_of([1], &proc { return :from_proc })
  :not_reached
end

def jump_in_expression(stop)
  [1, 2].map { |x| [x, (x == stop ? (next :skipped) : x * 2), "tail"] }
end

[nil, false, true, 0, 0.0, "", []].each { |x| check("truth of #{x.inspect}") { truthiness(x) } }
check("value of while") { [(while false do end), (while true do break end), (while true do break 1, 2 end)] }
check("value of iterators") { [3.times {}, [1].each {}, (1..2).each {}, 1.upto(0) {}, { a: 1 }.each {}, (for i in 1..2 do end)] }
check("post-test loop") { [post_test(0), post_test(3), post_test(2.5)] }
check("nested while") { nested_while }
check("break or finish") { [2, 9].map { |stop| each_of([1, 2]) { |x| break x * 1.5 if x == stop } } }
check("break through a relay") { relay([1, 2]) { |x| break [x] } }
check("break from map") { [1, 2, 3].map { |x| break :whole if x == 2; x } }
check("break from inject") { (1..9).inject { |sum, x| break sum if sum > 5; sum + x } }
check("break from a C iterator") { Array.new(3) { |i| break "at #{i}" if i == 1 } }
check("break from while in a block") { [1, 2].map { |x| while true do break x end + 1 } }
check("break in a lambda") { -> { break 1; 2 }.call }
check("next") { [1, 2, 3].map { |x| next if x == 1; next x, x if x == 2; x } }
check("next in an expression") { jump_in_expression(2) }
check("redo keeps the parameter") { seen = []; [1, 5].each { |x| seen << x; x += 1; redo if x < 4 }; seen }
check("redo in while") { redo_in_while }
check("return from nested blocks") { [find_pair(6), find_pair(7)] }
check("return from a proc") { proc_returns }
check("orphan return") { orphan_return.call }
check("orphan break") { keep { break 1 }.call }
check("loop") { i = 0; loop { break i if (i += 1) > 2 } }
check("loop ends on StopIteration") { i = 0; loop { raise StopIteration if (i += 1) > 2 }; i }
check("loop passes other errors") { loop { raise IndexError, "out" } }
check("for") { [for_leaks([[1, 2], [3]]), for_leaks([]), for_leaks({ k: 1.5 })] }
check("for over ranges") { [counted(1, 3), counted(3, 1), counted(-1, -1)] }
check("for over a Float range") { counted(0.5, 2) }
check("short circuits") { log = []; (log << 1; nil) && log << 2; (log << 3) || log << 4; nil&.foo(log << 5); log }
