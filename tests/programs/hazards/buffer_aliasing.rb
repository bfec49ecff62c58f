# Arrays and strings that share a buffer, change size under an iterator, or change through an alias.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

def numbers(n)
  Array.new(n) { |i| i }
end

def write_to_slice
  whole = numbers(40)
  part = whole[5, 30]
  part[0] = -1
  whole[6] = -2
  [whole[5, 3], part[0, 3]]
end

def share_midway
  whole = numbers(30)
  copies = []
  i = 0
  while i < 3
    whole[0] = 100 + i
    copies << whole[0..25]
    i += 1
  end
  copies.map { |copy| copy[0] }
end

def push_to_slice
  whole = numbers(40)
  part = whole[0, 20]
  part << :tail
  part.pop
  part.pop
  part << :again
  [whole[19], whole[20], part.last]
end

def queue
  list = numbers(30)
  copy = list.dup
  20.times { list << list.shift * 2 }
  list.unshift(:head)
  [list, copy]
end

def string_slices
  whole = "abcdefghij" * 8
  part = whole[10, 50]
  copy = whole.dup
  part.setbyte(0, 65)
  whole.setbyte(11, 66)
  part << "!"
  copy[0] = "zz"
  [whole, part, copy]
end

def visit(list)
  seen = []
  list.each { |x| seen << x; yield list, x }
  [seen, list]
end

def stale_length
  list = numbers(6)
  size = list.size
  seen = []
  i = 0
  while i < size
    seen << list[i]
    list.pop
    i += 1
  end
  seen
end

def total(list)
  sum = 0
  list.each { |x| sum += x }
  sum
end

def through_alias
  list = [1, 2, 3]
  before = total(list)
  yield({ held: [list] }[:held][0])
  [before, total(list)]
end

def literal_string; "seed"; end
def literal_array; [1, 2]; end

check("write to a slice") { write_to_slice }
check("shared inside a loop") { share_midway }
check("push to a slice") { push_to_slice }
check("shift and push") { queue }
check("string slices") { string_slices }
check("growth in each") { visit([1, 2]) { |list, x| list << x + 2 if x < 30 } }
check("pop in each") { visit(numbers(6)) { |list, _| list.pop } }
check("shift in each") { visit(numbers(20)) { |list, _| list.shift } }
check("clear in each") { visit(numbers(6)) { |list, _| list.clear } }
check("replace in each") { visit([1, 2, 3]) { |list, x| list.replace(%w[a b c d]) if x == 1 } }
check("growth in map") { list = [1, 2]; list.map { |x| list << 9 if list.size < 5; x } }
check("shrinking in each_with_index") { list = numbers(6); seen = []; list.each_with_index { |x, i| seen << [x, i]; list.pop }; seen }
check("shrinking in each_index") { list = numbers(6); seen = []; list.each_index { |i| list.pop; seen << list[i] }; seen }
check("stale length") { stale_length }
check("alias: []=") { through_alias { |list| list[1] = 0.5 } }
check("alias: <<") { through_alias { |list| list << "s" } }
check("alias: gap") { through_alias { |list| list[5] = 1 } }
check("alias: map!") { through_alias { |list| list.map! { |x| x / 2.0 } } }
check("alias: concat") { through_alias { |list| list.concat([1.5]) } }
check("alias: fill") { through_alias { |list| list.fill(0.25) } }
check("alias: insert") { through_alias { |list| list.insert(1, nil) } }
check("one row, many times") { grid = Array.new(2, [0, 0]); grid[0][1] = "x"; grid }
check("appended to itself") { list = [1, 2]; text = "ab" * 10; 2.times { list.concat(list); text << text }; [list, text] }
check("literals are fresh") { Array.new(2) { [literal_string << "!", literal_array << 3] } }
check("NUL") { s = "a\0b\0"; [s, s.size, s.bytes, s + "\0c", "#{s}\0#{s}", s == "a", s == "a\0c\0", s.index("b")] }
check("NUL keys") { h = { "a\0b" => 1, "a\0c" => 2, "a" => 3 }; [h["a\0c"], h["a"], "a\0b".to_sym.size] }
check("NUL before a digit") { ["\0001".bytes, "\x001".bytes, "\xffa".bytes] }
