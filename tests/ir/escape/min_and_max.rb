# A literal that is only searched is not made.
# ir has: LT
# ir lacks: array_new
# ir lacks: proc_new
def clamp(x, low, high) = [[x, high].min, low].max

100.times { |i| $result = clamp(i, 10, 20) }
