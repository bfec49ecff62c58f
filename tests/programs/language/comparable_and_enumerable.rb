# Comparable and Enumerable on user classes whose <=> and each do unusual things.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

class Version
  include Comparable
  attr_reader :number

  def initialize(number); @number = number; end
  def <=>(other); other.is_a?(Version) ? number - other.number : nil; end
  def succ; Version.new(number + 1); end
  def inspect; "v#{number}"; end
  alias to_s inspect
end

class Series
  include Enumerable
  attr_reader :yielded

  def initialize(*items)
    @items = items
    @yielded = 0
  end

  def each
    @items.each { |item| @yielded += 1; yield item }
    self
  end
end

class Uneven
  include Enumerable

  def each
    yield
    yield 1
    yield 2, 3
    yield [4, 5]
  end
end

def relations(a, b)
  [a < b, a <= b, a == b, a != b, a >= b, a > b]
end

def survey(label, series, pivot)
  check("#{label} map") { series.map { |x| x * 2 } }
  check("#{label} select") { [series.select { |x| x > pivot }, series.reject { |x| x > pivot }, series.partition { |x| x > pivot }] }
  check("#{label} find") { [series.find { |x| x > pivot }, series.find_index(pivot), series.include?(pivot), series.count(pivot)] }
  check("#{label} inject") { [series.inject { |a, b| a + b }, series.inject(:+), series.inject(pivot) { |a, b| b + a }] }
  check("#{label} order") { [series.sort, series.sort { |a, b| b <=> a }, series.min, series.max, series.minmax] }
  check("#{label} by") { [series.sort_by { |x| x.to_s }, series.min_by { |x| x.to_s }, series.max_by { |x| x.to_s }] }
  check("#{label} quantifiers") { [series.all? { |x| x > pivot }, series.any? { |x| x > pivot }, series.none?, series.one? { |x| x == pivot }] }
  check("#{label} prefixes") { [series.first, series.first(2), series.drop(1), series.take_while { |x| x != pivot }] }
  check("#{label} groups") { [series.group_by { |x| x.class }, series.tally, series.uniq, series.each_slice(3).to_a, series.each_cons(2).to_a] }
  check("#{label} pairs") { [series.zip([1, 2]), series.each_with_index.to_a, series.flat_map { |x| [x, [x]] }] }
  check("#{label} with object") { series.each_with_object([]) { |x, list| list.unshift(x) } }
end

check("relations") { [1, 2, 3].map { |n| relations(Version.new(n), Version.new(2)) } }
check("Float from <=>") { relations(Version.new(1.5), Version.new(1)) }
check("nil from <=>") { Version.new(1) < 2 }
check("== with nil from <=>") { Version.new(1) == 2 }
check("between?") { [0, 1, 4].map { |n| Version.new(n).between?(Version.new(1), Version.new(3)) } }
check("clamp") { [0, 2, 4].map { |n| Version.new(n).clamp(Version.new(1), Version.new(3)) } }
check("clamp, reversed") { 1.clamp(3, 2) }
check("sorted") { Series.new(Version.new(3), Version.new(1), Version.new(2)).sort }
check("in a Range") { (Version.new(1)..Version.new(3)).map { |v| v.number } }
survey("integers", Series.new(3, 1, 4, 1, 5), 3)
survey("numbers", Series.new(2, 0.5, -7, 2.25), 0.5)
survey("strings", Series.new("pear", "fig", "apple"), "fig")
survey("empty", Series.new, 0)
survey("mixed", Series.new(1, "two", nil), 1)
check("stops early") { s = Series.new(1, 2, 3, 4); s.find { |x| x == 2 }; s.first; s.yielded }
check("uneven: to_a") { Uneven.new.to_a }
check("uneven: map") { [Uneven.new.map { |a| a }, Uneven.new.map { |a, b| [a, b] }, Uneven.new.map { |*a| a }] }
check("uneven: select") { Uneven.new.select { |a| a } }
check("uneven: with index") { seen = []; Uneven.new.each_with_index { |x, i| seen << [x, i] }; seen }
check("uneven: inject") { Uneven.new.inject([]) { |all, x| all << x } }
