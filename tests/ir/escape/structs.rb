# A Struct that is read and written is not made.
# ir has: int_mul
# ir lacks: struct_new
Size = Struct.new(:width, :height)

def area(n)
  size = Size.new(n, 2)
  size.height += 1
  size.width * size.height
end

100.times { |i| $result = area(i) }
