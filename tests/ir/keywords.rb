# Keyword arguments need no Hash.
# ir lacks: hash_new
# ir lacks: send :scale

def scale(value, by: 2, offset: 0)
  value * by + offset
end

100.times { |value| $result = scale(value, offset: 1) }
