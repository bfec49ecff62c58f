# Procs and lambdas as values: calling, arity, composition, currying and &:symbol.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

def capture(&block); block; end
def apply(callable, *args); callable.call(*args); end
def pass_on(&block); capture(&block); end
def given?; block_given?; end

def replaces_its_block(&block)
  block = proc { :replacement }
  [block.call, yield]
end

def lambda_returns
  [-> { return :inner }.call, -> { [1].each { return :from_block }; :after }.call, :outer]
end

def proc_returns
  apply(proc { return :method })
  :not_reached
end

def pipeline(value, stages)
  stages.inject(value) { |current, stage| stage.call(current) }
end

class Doubler
  def call(x); x * 2; end
  def size; :own_size; end
end

shapes = {
  "none" => [proc { [] }, -> { [] }],
  "one" => [proc { |a| [a] }, ->(a) { [a] }],
  "two" => [proc { |a, b| [a, b] }, ->(a, b) { [a, b] }],
  "optional" => [proc { |a, b = :b| [a, b] }, ->(a, b = :b) { [a, b] }],
  "rest" => [proc { |a, *b, c| [a, b, c] }, ->(a, *b, c) { [a, b, c] }]
}
shapes.each do |name, pair|
  pair.each do |callable|
    label = "#{callable.lambda? ? "lambda" : "proc"} #{name}"
    check("#{label} signature") { [callable.arity, callable.parameters] }
    [[], [1], [[1, 2]], [1, 2, 3]].each { |args| check("#{label} #{args}") { apply(callable, *args) } }
  end
end
check("ways to call") { f = ->(x) { x + 1 }; [f.call(1), f.(1.5), f[2], f.yield(3), f === 4] }
check("direct call, wrong count") { ->(x) { x }.call(1, 2) }
check("block for a lambda") { ->(x, &block) { block.call(x) }.call(2) { |x| x * 3 } }
check("identity") { f = proc {}; [pass_on(&f).equal?(f), f.to_proc.equal?(f), capture, pass_on(&-> {}).lambda?] }
check("block_given?") { [given?, given? {}, given?(&nil), given?(&:x)] }
check("block parameter reassigned") { replaces_its_block { :original } }
check("Proc.new") { Proc.new { |a, b| [a, b] }.call([1, 2]) }
check("Proc.new without a block") { Proc.new }
check("dup shares variables") { n = 0; f = -> { n += 1 }; f.dup.call; f.call }
check("return in a lambda") { lambda_returns }
check("return in a proc") { proc_returns }
check("next in a proc") { proc { next 1; 2 }.call }
check("pipeline") { pipeline(3, [->(x) { x + 0.5 }, Doubler.new, :to_s.to_proc, proc { |s| [s] }, Doubler.new]) }
check("composition") { inc = ->(x) { x + 1 }; dbl = ->(x) { x * 2 }; [(inc >> dbl).call(1), (inc << dbl).call(1)] }
check("curry") { add = ->(a, b, c) { a + b + c }.curry; [add[1][2][3], add["a", "b"]["c"]] }
check("&:symbol") { [[1, 2.5, nil].map(&:to_s), ["ab", [1], Doubler.new].map(&:size), [1, -2].map(&:-@)] }
check("&:symbol with an argument") { [[1, 2, 3].inject(&:+), :push.to_proc.call([], 1, 2)] }
check("&:symbol on pairs") { [[[1, 2], [3]].map(&:first), { a: 1 }.map(&:last)] }
check("&:symbol, missing") { [1].map(&:nope) }
check("&:symbol, no receiver") { :size.to_proc.call }
check("&hash") { %i[a b].map(&{ a: 1 }) }
check("tap and then") { [1.tap { |x| x + 1 }, 1.then { |x| x + 0.5 }, 1.tap { break :broke }] }
