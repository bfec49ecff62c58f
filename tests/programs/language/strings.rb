# String methods at the edges: indexes, bytes against characters, mutation, wrong types and frozen strings.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

def sample; "hello"; end
def read(text, index); text[index]; end

def changed(text = sample)
  [yield(text), text]
end

def checksum(text)
  sum = 0
  i = 0
  while i < text.bytesize
    sum = (sum * 31 + text.getbyte(i)) % 65_521
    i += 1
  end
  sum
end

def grow(rounds)
  text = ""
  lengths = Array.new(rounds) { |i| (text << (97 + i % 26).chr).size }
  [text, lengths.last]
end

def compare(a, b)
  [a == b, a != b, a.eql?(b), a <=> b, a < b, a >= b]
end

[0, 4, 5, 6, -1, -5, -6].each do |i|
  check("[#{i}]") { [sample[i], sample[i, 2], sample[i..-1], sample[0...i], sample[i, -1], sample.getbyte(i), sample.byteslice(i, 2)] }
  check("[#{i}]=") { changed { |text| text[i] = "XY" } }
  check("setbyte #{i}") { changed { |text| text.setbyte(i, 321) } }
  check("insert #{i}") { changed { |text| text.insert(i, "_").size } }
  check("index from #{i}") { [sample.index("l", i), sample.rindex("l", i), sample.index("", i)] }
  check("* #{i}") { "ab" * i }
end
["ell", "x", 1.9, 1..2, 9..10, nil, :a].each { |index| check("index #{index.inspect}") { read(sample, index) } }
[%w[a a], %w[a b], %w[ab a], ["", "a"], %w[a B], %w[é z], ["1", 1], ["a", :a]].each do |a, b|
  check("compare #{a.inspect} #{b.inspect}") { compare(a, b) }
end
["", "42", " -17x", "1_000", "0x1f", "3.5e2", ".5", "abc"].each do |text|
  check("lenient #{text.inspect}") { [text.to_i, text.to_f, text.to_i(16)] }
  check("Integer #{text.inspect}") { Integer(text) }
end
check("checksum") { [checksum(""), checksum("hello"), checksum("héllo\xff")] }
check("growth") { grow(70) }
check("multibyte") { text = "añ日本"; [text.size, text.bytesize, text[1], text[-1], text[1, 2], text.chars, text.reverse, text.index("本")] }
check("becomes multibyte") { text = "ab"; [text.size, (text << "é").size, text[2], text.ord] }
check("+ nil") { sample + nil }
check("+ Integer") { sample + 1 }
check("+ Symbol") { sample + :a }
check("<< Integer") { sample << 33 }
check("<< nil") { sample << nil }
check("+ makes a copy") { changed { |text| (text + "") << "!" } }
check("to_s does not") { changed { |text| text.to_s << "!" } }
check("case") { ["hELLo".upcase, "hELLo".downcase, "hELLo".capitalize, "hELLo".swapcase, sample.downcase!] }
check("trimming") { [" a \n".strip, " a ".lstrip, "a\r\n".chomp, "ab".chop, "".chop, "a".ljust(3, "."), "a".rjust(0)] }
check("split") { [" a  b ".split, "a,b,,".split(","), "a,b,,".split(",", -1), "abc".split(""), "a,b,c".split(",", 2), "".split(",")] }
check("substitution") { [sample.sub("l", "L"), sample.gsub("l", "[\\0]"), sample.gsub("l") { |m| m * 2 }, sample.tr("a-h", "A-H"), sample.delete("l")] }
check("predicates") { [sample.start_with?("x", "he"), sample.end_with?(""), sample.include?("lo"), sample.empty?, sample.count("l")] }
check("iteration") { seen = []; "ab".each_char { |c| seen << c }; "ab".each_byte { |b| seen << b }; "a\nb".each_line { |l| seen << l }; seen }
check("succ") { %w[a az Zz 99 a9].map { |text| text.succ } }
check("ord of nothing") { "".ord }
check("frozen <<") { sample.freeze << "x" }
check("frozen []=") { sample.freeze[0] = "x" }
check("frozen setbyte") { sample.freeze.setbyte(0, 1) }
check("frozen upcase!") { sample.freeze.upcase! }
check("frozen replace") { sample.freeze.replace("x") }
check("copy of frozen") { text = sample.freeze; [text.dup << "!", text + "!", text[0, 5].frozen?, sample.frozen?] }
