def uncover_parent = Square.remove_method(:area)

UNCOVER_MISSING = lambda do
  class Square
    undef sides
  end
end
