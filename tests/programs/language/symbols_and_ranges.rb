# Symbols, and ranges that are empty, reversed, endless, fractional or not numeric.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

def collect(range)
  seen = []
  range.each { |x| seen << x; break if seen.size == 6 }
  seen
end

def total(first, last)
  sum = 0
  (first..last).each { |i| sum += i }
  (first...last).each { |i| sum += i * 100 }
  sum
end

def bound_is_read_once
  last = 3
  seen = []
  (1..last).each { |i| last = 10; seen << i }
  last.times { |i| last = 0; seen << -i }
  seen
end

def steps(first, last, by)
  seen = []
  first.step(last, by) { |x| seen << x; break if seen.size == 6 }
  seen
end

def covers(range)
  [0, 1, 2.5, 3, 4].map { |x| [range.include?(x), range === x, range.cover?(x)].uniq }
end

[1..3, 1...3, 3..1, 2..2, 2...2, -2..1, (1..), (..3), 1..3.5, 1.0..3, 1.0...3.0].each do |range|
  label = range.inspect
  check("#{label} parts") { [range.begin, range.end, range.exclude_end?, range.to_s] }
  check("#{label} each") { collect(range) }
  check("#{label} covers") { covers(range) }
  check("#{label} first") { range.first(2) }
  check("#{label} size") { range.size }
  next unless range.end
  check("#{label} to_a") { range.to_a }
  check("#{label} extremes") { [range.min, range.max] } if range.begin
end
check("totals") { [total(1, 4), total(4, 1), total(0, 0), total(-3, 2)] }
check("total to a Float") { total(1, 2.5) }
check("total to a String") { total(1, "a") }
check("bound is read once") { bound_is_read_once }
check("of Strings") { [collect("a".."d"), collect("y"..."ab"), ("a".."z").cover?("mm")] }
check("equality") { [(1..2) == (1..2), (1..2) == (1...2), (1..2) == (1.0..2.0), (1..2).eql?(1.0..2.0)] }
check("splat") { [*1..3, *5...5] }
check("Enumerable") { [(1..4).map { |i| i * i }, (1..4).inject(:*), (1..4).select { |i| i > 2 }, (1..4).last(2)] }
[[1, 7, 3], [7, 1, -3], [1, 7, -1], [1, 2, 0.5], [1.0, 3, 1], [1, 3.5, 1], [1, nil, 2], [1, 3, 0]].each do |first, last, by|
  check("step #{first} #{last.inspect} #{by}") { steps(first, last, by) }
end
check("upto and downto") { seen = []; 1.upto(2.5) { |i| seen << i }; 2.downto(1) { |i| seen << i }; -1.times { seen << :never }; seen }
check("symbol identity") { [:abc.equal?("abc".to_sym), :"a#{1}" == :a1, :a == "a", :a != :b, :a.frozen?] }
check("long symbol") { name = "long_name_" * 3; name.to_sym == :long_name_long_name_long_name_ }
check("symbol order") { [%i[pear fig apple].sort, :a <=> :b, :a <=> "a", :b > :a] }
check("symbol methods") { [:abc.size, :abc.upcase, :abc.capitalize, :"".empty?, :abc.to_s, :abc.to_sym] }
check("to_s is fresh") { :abc.to_s << "d"; :abc.to_s }
check("symbol inspect") { [:a?, :a=, :+, :[], :"a-b", :@a, :$a, :A, :"1a"] }
check("symbol arithmetic") { :a + :b }
