# super with and without arguments and blocks, from initialize, singletons, modules, blocks and handlers.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

class Base
  attr_reader :trail

  def initialize(*trail)
    @trail = trail
  end

  def echo(*args); [args, block_given? ? yield(args.size) : :no_block]; end
  def exact(a); a; end
  def risky; raise IndexError, "from Base"; end
  def [](i); i * 2; end
  def value=(x); @trail = x; end
  def self.build(x); new(x, :built); end
end

class Bare < Base
  def echo(a, b = :default, *rest, z); super; end
  def exact(a, b); super; end
  def lonely; super; end
end

class Empty < Base
  def echo(a); super(); end
end

class Explicit < Base
  def echo(a); super(a, *[a, a]) { |n| [:own_block, n] }; end
end

class NoBlock < Base
  def echo(a); super(a, &nil); end
end

class Wrapped < Base
  def echo(a, &block); super(a) { |n| block.call(n) + yield(n) }; end
end

class InBlock < Base
  def echo(a); [1, 2].map { |i| [i].map { super(i * a) } }; end
  def exact(a); -> { super }; end
end

class Handler < Base
  def risky
    super
  rescue IndexError => e
    [e.message, (super rescue :again)]
  end

  def [](i); super + super(i + 1); end
  def value=(x); super([x]); end
end

module First
  def initialize(*trail); super(*trail, :first); end
  def exact(a); [:first, super]; end
end

module Second
  def initialize(*trail); super(*trail, :second); end
  def exact(a); [:second, super]; end
end

class Layered < Base
  include First
  prepend Second

  def initialize(*trail); super(*trail, :layered); end
  def exact(a); [:layered, super]; end
  def self.build(x); super(x * 2); end
end

class Unrelated
  def exact(a); "unrelated #{a}"; end
end

class Borrower < Unrelated
  include First

  def initialize; end
end

class Leaf < Layered; end

class Stack < Array
  def initialize(n); super(n) { |i| i * i }; end
  def push(x); super(x.to_s); end
  def each; super { |x| yield [x] }; end
end

class CodedError < StandardError
  def initialize(code); super("code #{code}"); end
  def message; super.upcase; end
end

check("bare") { [Bare.new.echo(1, 2), Bare.new.echo(1, 2, 3, 4, 5)] }
check("bare passes the block") { Bare.new.echo(1, 2) { |n| n * 1.5 } }
check("break from a passed block") { Bare.new.echo(1, 2) { break :out } }
check("bare, wrong count") { Bare.new.exact(1, 2) }
check("no superclass method") { Bare.new.lonely }
check("empty parentheses") { [Empty.new.echo(1), Empty.new.echo(1) { :still_passed }] }
check("explicit") { Explicit.new.echo("a") { :unused } }
check("block withheld") { NoBlock.new.echo(1) { :unused } }
check("block wrapped") { Wrapped.new.echo(1) { |n| n + 0.5 } }
check("in blocks") { InBlock.new.echo(3) }
check("in a lambda that outlives the call") { InBlock.new.exact(7).call }
check("in a handler") { Handler.new.risky }
check("operators") { h = Handler.new; h.value = 1; [h[1], h[0.5], h.trail] }
check("initialize chain") { Leaf.new(:start).trail }
check("one module, two chains") { [Leaf.new, Borrower.new, Layered.new].map { |o| o.exact(1) } }
check("class methods") { [Leaf.build(2).class, Leaf.build("s").trail] }
check("singleton") { o = Leaf.new; def o.exact(a); [:singleton, super]; end; o.exact(1) }
check("into C and core Ruby") { s = Stack.new(3); s.push(1); [s.size, s.last, s.map { |x| x }] }
check("exception") { raise CodedError.new(7) }
