# A Range that is only iterated or tested is not made.
# ir has: int_add
# ir lacks: range_new
# ir lacks: make_range
def count(n)
  sum = 0
  (1..n).each { |i| sum += i if (3...n).include?(i) }
  for i in 0...n do sum += i end
  case sum
  when 0..9 then 0
  else sum
  end
end

100.times { |i| $result = count(i) }
