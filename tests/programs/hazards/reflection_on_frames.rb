# eval and binding read and write compiled locals; method_missing, arity and __method__ see compiled methods.
# mruby 3.1 has no binding by default, so those cases print a NoMethodError there.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

def eval_reads(a)
  only_for_eval = a * 2
  eval("[a, only_for_eval]")
end

def eval_writes
  n = 1
  eval("n = 'text'")
  n * 2
end

def eval_in_loop
  total = 0
  i = 0
  while i < 6
    total += i
    eval("total += 0.5; i += 1") if i == 2
    i += 1
  end
  [total, i]
end

def eval_in_block
  outer = 1
  [10, 20].map { |x| inner = x + 1; eval("outer += inner + x") } << outer
end

def eval_closure
  n = 1
  bump = eval("-> { n += 1 }")
  n = 10.5
  bump.call
  n
end

def frame_of(a)
  b = a + 1
  binding
end

def overwrite(frame)
  frame.local_variable_set(:n, [1])
end

def binding_writes
  n = 1
  overwrite(binding)
  n * 2
end

def peek(&block)
  block.binding.local_variable_get(:hidden)
end

def through_a_block
  hidden = :never_read_here
  peek {}
end

def names(a, b = 1)
  c = 2
  local_variables.sort
end

class Ghost
  def real; :real; end

  def method_missing(name, *args, &block)
    return super unless name.to_s.start_with?("get_")
    [name, args, block && block.call]
  end

  def respond_to_missing?(name, include_private = false)
    name.to_s.start_with?("get_")
  end
end

class Solid
  def get_x; :solid; end
  def none; end
  def two(a, b); end
  def optional(a, b = 1); end
  def rest(*a); end
  def keyword(a, k:); end
  def optional_keyword(k: 1); end
  attr_accessor :field

  def own_name; __method__; end
  def name_in_block; [1].map { __method__ }; end
  def name_of_callee; own_name; end
  alias other_name own_name
end

check("eval reads") { [eval_reads(2), eval_reads("s")] }
check("eval writes") { eval_writes }
check("eval in a loop") { eval_in_loop }
check("eval in a block") { eval_in_block }
check("closure made by eval") { eval_closure }
check("binding reads") { frame = frame_of(1); [frame.local_variable_get(:b), eval("a + b", frame)] }
check("binding writes") { binding_writes }
check("binding of a block") { through_a_block }
check("local_variables") { names(0) }
check("method_missing") { [Ghost.new.get_x, Ghost.new.get_y(1, 2.5) { :block }, Ghost.new.real] }
check("one site, both kinds") { [Solid.new, Ghost.new, Solid.new].map { |o| o.get_x } }
check("method_missing calls super") { Ghost.new.other }
check("respond_to_missing?") { %i[get_x real other].map { |name| Ghost.new.respond_to?(name) } }
check("method of a missing name") { Ghost.new.method(:get_z).call(1) }
%i[none two optional rest keyword optional_keyword field field=].each do |name|
  check("arity of #{name}") { m = Solid.new.method(name); [m.arity, m.parameters] }
end
check("__method__") { o = Solid.new; [o.own_name, o.name_in_block, o.name_of_callee, o.other_name] }
check("__method__ at the top") { __method__ }
