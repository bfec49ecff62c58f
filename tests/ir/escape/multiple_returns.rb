# Several results come back without an Array.
# ir has: int_mod
# ir lacks: array_new
def digits_of(n)
  return n / 10, n % 10
end

100.times do |i|
  tens, ones = digits_of(i)
  $result = tens + ones
end
