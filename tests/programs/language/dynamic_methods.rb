# Methods made by define_method and Class.new, reached by send, or answered by method_missing.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

class Record
  %i[name age].each_with_index do |field, i|
    define_method(field) { @values[i] }
    define_method("#{field}=") { |value| @values[i] = value }
  end

  calls = 0
  define_method(:count) { calls += 1 }
  define_method(:shapes) { |a, b = 2, *rest, &block| [a, b, rest, block && block.call] }
  define_method(:early) { |x| return :early if x; :late }
  define_method(:from_lambda, ->(x) { [x, self.class] })

  def initialize(*values); @values = values; end
  def next_age; age + 1; end
  def twice(x); x * 2; end
  def each_value; @values.each { |value| yield value }; end
  def options(a, key: 1); [a, key]; end

  private

  def hidden; :hidden; end
end

class Child < Record
  define_method(:twice) { |x| super(x) + x }
end

class Proxy < BasicObject
  def initialize(target, log)
    @target = target
    @log = log
  end

  def method_missing(name, *args, &block)
    @log << name
    @target.__send__(name, *args, &block)
  end
end

class Learner
  def method_missing(name, *args)
    return super unless name == :square
    Learner.define_method(name) { |x| x * x }
    :learned
  end
end

class Settings
  def initialize; @table = {}; end

  def method_missing(name, value = nil)
    text = name.to_s
    text.end_with?("=") ? @table[text.chop] = value : @table[text]
  end
end

def make_scaler(factor)
  Class.new(Record) { define_method(:twice) { |x| x * factor } }
end

def use(record); record.twice(4); end

check("generated accessors") { r = Record.new("a", 1); first = r.next_age; r.age = 0.5; [r.name, first, r.next_age] }
check("shared closure") { [Record.new.count, Child.new.count] }
check("parameters") { [Record.new.shapes(1), Record.new.shapes([1, 2]), Record.new.shapes(1, 3, 4) { :block }] }
check("strict count") { Record.new.early }
check("return") { [Record.new.early(true), Record.new.early(false)] }
check("from a lambda") { Child.new.from_lambda(1) }
check("super") { Child.new.twice(3) }
check("anonymous classes") { [Record, make_scaler(10), make_scaler(0.5), Child].map { |c| use(c.new) } }
check("anonymous module") { use(Record.new.extend(Module.new { def twice(x); :mixed_in; end })) }
check("define_singleton_method") { r = Record.new; r.define_singleton_method(:twice) { |x| -x }; [use(r), use(Record.new)] }
check("send") { r = Record.new; [r.send(:twice, 1), r.send("twice", "s"), r.__send__(:twice, [1]), r.send(:send, :twice, 0.5)] }
check("send operators") { %i[+ - * / % < == <=>].map { |op| 7.send(op, 2) } }
check("send a block") { Record.new(1, 2).send(:each_value) { |value| break value * 10 } }
check("send keywords") { Record.new.send(:options, 0, key: 2) }
check("send to a private method") { Record.new.send(:hidden) }
check("send, wrong count") { Record.new.send(:twice) }
check("send, missing") { Record.new.send(:nothing, 1) }
check("send, no name") { Record.new.send }
check("send, bad name") { Record.new.send(1) }
check("proxy") { log = []; proxy = Proxy.new([3, 1], log); [proxy.sort, proxy + [2], proxy[0], proxy.map { |x| x * 2 }, log] }
check("proxy for a number") { log = []; n = Proxy.new(5, log); [n + 1, n - 1, n * 2, n < 6, log] }
check("defined on first use") { learner = Learner.new; Array.new(3) { |i| learner.square(i) } }
check("unanswered") { Learner.new.cube(1) }
check("missing setters") { s = Settings.new; s.depth = 1; s.depth += 0.5; s.name ||= "n"; [s.depth, s.name, s.other] }
check("method_missing, wrong count") { Settings.new.depth(1, 2) }
