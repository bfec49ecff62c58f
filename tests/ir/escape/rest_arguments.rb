# A rest parameter is passed on, and read, without an Array.
# ir has: int_add
# ir lacks: array_new
def add(a, b) = a + b
def forward(*arguments) = add(*arguments) + arguments.size + arguments[0]

100.times { |i| $result = forward(i, 2) }
