# Every positional parameter form, called with every count, directly and through splats.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

def none; []; end
def two(a, b); [a, b]; end
def optional(a, b = a * 2, c = [a, b]); [a, b, c]; end
def rest(a, *others); [a, others]; end
def post(*front, y, z); [front, y, z]; end
def optional_post(a, b = :b, z); [a, b, z]; end
def full(a, b = :b, *middle, z, &block); [a, b, middle, z, block && block.call]; end
def nested((a, b), (c, (d, *e))); [a, b, c, d, e]; end
def anonymous(*); :ignored; end
def forwards(...); full(...); end
def fresh_default(list = []); list << 1; end
def default_returns(a = (return :early if ARGV.empty?)); a; end
def default_assigns(a = (omitted = true; 1)); [a, omitted]; end

def modifies_rest(*all)
  all << :added
end

def sixteen(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, q)
  [a, h, n, o, q]
end

def noted(log, value)
  log << value
  value
end

class Setter
  attr_accessor :plain

  def value=(x); :ignored; end
  def []=(*args); @plain = args; :ignored; end
end

class Bare; end

6.times do |count|
  args = Array.new(count) { |i| i + 1 }
  check("none #{count}") { none(*args) }
  check("two #{count}") { two(*args) }
  check("optional #{count}") { optional(*args) }
  check("rest #{count}") { rest(*args) }
  check("post #{count}") { post(*args) }
  check("optional, post #{count}") { optional_post(*args) }
  check("full #{count}") { full(*args) }
end
check("direct: none") { none(1) }
check("direct: too few") { two(1) }
check("direct: too many") { two(1, 2, 3) }
check("direct: optional") { [optional(1), optional("s"), optional(1.5, nil), optional(1, 2, false)] }
check("direct: optional, too few") { optional }
check("direct: optional, too many") { optional(1, 2, 3, 4) }
check("direct: post") { [post(1, 2), post(1, 2, 3), optional_post(1, 2), optional_post(1, 2, 3)] }
check("direct: post, too few") { post(1) }
check("direct: block") { full(1, 2) { :block } }
check("an Array is one argument") { two([1, 2]) }
check("a default raises") { optional(nil) }
check("nested") { [nested([1, 2], [3, [4, 5, 6]]), nested(1, 2), nested([], [1, 2, 3])] }
check("anonymous") { [anonymous, anonymous(1, 2)] }
check("forwarded") { forwards(1, 2, 3, 4) { :block } }
check("defaults are fresh") { [fresh_default, fresh_default] }
check("default returns") { [default_returns, default_returns(1)] }
check("default assigns") { [default_assigns, default_assigns(1)] }
check("rest is a copy") { list = [1]; [modifies_rest(*list), list] }
check("several splats") { rest(*[1, 2], 3, *nil, *(4..5), *6, *{ k: 7 }) }
check("splat is read in order") { list = [1, 2]; rest(0, *list, list.pop) }
check("sixteen") { sixteen(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15.5, "16") }
check("fifteen for sixteen") { sixteen(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) }
check("a long splat") { rest(*Array.new(500, 0))[1].size }
check("evaluation order") { log = []; noted(log, [1]).push(noted(log, 2), noted(log, 3)); log }
check("evaluated before the count fails") { log = []; (none(noted(log, 1)) rescue log << :raised); log }
check("assigned in a later argument") { x = 1; two(x, x = 2) }
check("value of a setter") { s = Setter.new; [(s.value = 1), (s[1, 2] = 3), s.plain] }
check("reader with an argument") { Setter.new.plain(1) }
check("new without initialize") { Bare.new(1).class }
check("C method, too few") { [1].at }
check("C method, too many") { "a".size(1) }
check("nil as the block") { full(1, 2, &nil) }
check("Integer as the block") { full(1, 2, &3) }
