# Interpolation, format, puts, print and p turn every kind of value into the same text, in the same order.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

class Named
  def initialize(name); @name = name; end
  def to_s; @name; end
  def inspect; "<#{@name}>"; end
end

class Chatty
  def to_s
    print "(converting)"
    "chatty"
  end
end

class Ticker
  def initialize; @n = 0; end
  def to_s; (@n += 1).to_s; end
end

def show(value); "[#{value}]"; end
def alone(value); "#{value}"; end

def table(rows)
  text = ""
  rows.times { |i| text << "#{i}:#{i * 0.25}:#{i > 1}:#{:x if i == 2};" }
  text
end

def heredoc(name)
  <<~TEXT + <<-'RAW'
    Dear #{name},
      indented #{1 + 1}
  TEXT
    raw #{name}
  RAW
end

values = [1, -1, 1 << 40, 1.0, -0.0, 1e20, nil, true, :sym, "text", "é", [1, "a", nil], { a: "b" }, 1..2, String, Named.new("n")]
values.each_with_index do |value, i|
  check("value #{i}") { [show(value), format("%s|%6s|%-6s|", value, value, value), value.inspect] }
  print "puts #{i}: "
  puts value
  print "print #{i}: ", value, "\n"
  print "p #{i}: "
  p value
end
check("result is fresh") { text = "a"; alone(text) << "b"; text }
check("to_s result is not changed") { name = "n"; "#{Named.new(name)} and more"; name }
check("left to right") { t = Ticker.new; "#{t} #{t} #{t}" }
check("changed by a later part") { text = "a"; "#{text}#{text << "b"}#{text}" }
check("assigned in a part") { n = 1; "#{n}#{n += 0.5}#{n}" }
check("nested") { n = 2; "a#{"b#{[n].map { |x| "c#{x}" }.join}"}d" }
check("empty and short forms") { @iv = 1; $gv = 2; ["#{}", "#@iv #$gv", "a" "b#{3}" 'c', '#{4}'] }
check("raise in a part") { "a#{1 / 0}b" }
check("in a loop") { table(4) }
check("heredocs") { heredoc("Ada") }
check("word lists") { n = 1; [%W[a#{n} b\n], %w[a#{n}], :"s#{n}", ?a] }
check("format integers") { format("%d %5d %-5d| %05d %+d %x %o %b %c %%", 1, 2, 3, -4, 5, 255, 8, 5, 65) }
check("format floats") { format("%f %.2f %8.3f %e %g %d", 1, 2.675, -0.5, 12_345.678, 1e-7, 3.9) }
check("String#%") { ["%s" % 1, "%s-%s" % [1, 2], "%<a>d" % { a: 3 }] }
check("format, too few") { format("%d %d", 1) }
check("format, wrong type") { format("%d", nil) }
check("results") { [puts, print, p, p(1), p(1, 2)] }
puts "before #{Chatty.new} after"
puts [], [[], [1, [2]]], "newline\n", ""
$stdout.puts "through $stdout"
$stdout.write "written\n"
$stderr.puts "through $stderr"
printf("%s %d\n", "printf", 1)
