# Keywords against optional, rest and post arguments, through super and new, and as a trailing Hash.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

def positional(a, b = :b, *rest, z); [a, b, rest, z]; end
def required(a:, b:); [a, b]; end
def twice(a:); a * 2; end
def optional(a: 1, b: twice(a: 3)); [a, b]; end
def open_ended(a: 1, **others); [a, others]; end
def trailing(a, options = {}); [a, options]; end
def either(a = :none, key: :default); [a, key]; end
def needs_one(a, key: :default); [a, key]; end
def everything(a, b = 2, *c, d, e:, f: 6, **g); [a, b, c, d, e, f, g]; end
def gather(*args); args; end
def forward(*args, **options); everything(*args, **options); end

def mutate(**options)
  options[:added] = true
  options
end

class Shape
  attr_reader :state

  def initialize(name, sides: 0, color: :black)
    @state = [name, sides, color]
  end
end

class Bare < Shape
  def initialize(name, sides: 4, color: :red)
    sides += 1
    super
  end
end

class Explicit < Shape
  def initialize(**options)
    super("explicit", sides: 3, **options)
  end
end

class Splatted < Shape
  def initialize(*args, **options)
    super
  end
end

check("positional 1") { positional(1) }
check("positional 2") { positional(1, 2) }
check("positional 3") { positional(1, 2, 3) }
check("positional 5") { positional(1, 2, 3, 4, 5) }
check("keywords fill a post argument") { positional(1, k: 2) }
check("required") { [required(a: 1, b: 2), required(b: "x", a: 0.5)] }
check("one missing") { required(a: 1) }
check("both missing") { required }
check("unknown") { required(a: 1, b: 2, c: 3) }
check("two unknown") { optional(x: 1, y: 2) }
check("missing and unknown") { required(a: 1, c: 3) }
check("positional for keywords") { required(1, 2) }
check("defaults") { [optional, optional(a: 2.5), optional(a: "s"), optional(b: nil)] }
check("evaluation order") { log = []; required(b: log << 1, a: log.size) }
check("rest of the keywords") { [open_ended, open_ended(z: 1, a: 2)] }
check("String keys") { open_ended("a" => 1) }
check("double splat of a fresh Hash") { [required(**{ a: 1, b: 2 }), required(a: 1, **{ b: 3 })] }
check("empty double splat") { empty = {}; [gather(**empty), optional(**empty)] }
check("Hash for keywords") { required({ a: 1, b: 2 }) }
check("Hash is left whole") { given = { a: 1, b: 2 }; (required(given) rescue nil); given }
check("keywords for a Hash") { [trailing(1, k: 2), trailing(k: 2), trailing(1, { k: 2 })] }
check("either: keywords") { either(key: 1) }
check("either: Hash") { either({ key: 1 }) }
check("either: other Hash") { either({ "key" => 1 }) }
check("either: both") { either({ key: 1 }, key: 2) }
check("keywords alone for a required argument") { needs_one(key: 1) }
check("Hash at the end of a splat") { either(*[1, { key: 2 }]) }
check("gathered") { gather(1, k: 2) }
check("everything, least") { everything(1, 4, e: 5) }
check("everything, most") { everything(1, 2, 3, 3, 4, e: 5, f: 0, h: 8) }
check("everything, too few") { everything(e: 5) }
check("forwarded") { forward(1, 4, e: 5, h: 8) }
check("new") { [Shape.new("a").state, Shape.new("b", color: :blue).state] }
check("new, unknown") { Shape.new("a", size: 1).state }
check("new, too few") { Shape.new.state }
check("new, too many") { Shape.new(1, 2).state }
check("explicit super") { [Explicit.new.state, Explicit.new(sides: 9, color: :green).state] }
check("explicit super, unknown") { Explicit.new(size: 1).state }
check("block keywords") { proc { |a, k: 1| [a, k] }.call(1, k: 2) }
check("lambda keywords") { ->(k:) { k }.call }

# mruby 3.1 shares a double-splatted Hash with the callee, and its bare super drops keywords.
if MRUBY_RELEASE_NO >= 40_000
  check("double splat") { given = { a: 1, b: 2 }; [required(**given), required(**given, b: 3), given] }
  check("double splat of an Integer") { optional(**1) }
  check("callee gets a copy") { given = { a: 1 }; [mutate(**given), given] }
  check("bare super") { [Bare.new("a").state, Bare.new("b", sides: 0.5).state] }
  check("splatted super") { Splatted.new("a", sides: 2).state }
end
