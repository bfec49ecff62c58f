# Keywords are passed without a Hash.
# ir has: int_mul
# ir lacks: hash_new
def area(width:, height: 2) = width * height
def padded(**options) = area(**options) + 1

100.times { |i| $result = area(width: i) + padded(width: i, height: 3) }
