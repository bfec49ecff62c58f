# Array#zip, which compiled code does without mrblib's fibers.

def pairs(left, right)
  left.zip(right)
end

3.times do |size|
  p pairs([1, [2, 3], nil], [:a, [4], [], 5].first(size * 2)), pairs([], [1]), pairs([[]], [[[1]]])
end
p pairs([1, 2], 5..9)

Array.send(:define_method, ARGV.fetch(0, "each")) { |&block| block.call(:replaced) }
p pairs([1, 2], [3, 4])
