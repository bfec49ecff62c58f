# Parallel assignment makes no Array.
# ir has: int_mod
# ir lacks: array_new
def gcd(a, b)
  a, b = b, a % b until b == 0
  a
end

100.times { |i| $result = gcd(i, 12) }
