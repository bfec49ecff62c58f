# Compiled classes, methods and objects answer questions about themselves as interpreted ones do.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

module Greeting
  def greet(name); "hello #{name}"; end
end

module Audit; end

class Person
  include Greeting
  prepend Audit

  LIMIT = 3
  @@population = 1
  attr_accessor :age

  def initialize(age); @age = age; end
  def older(years = 1, *rest, unit: :year, **extra, &block); @age + years; end
  def never_called_directly(x); x * 2; end
  def self.create; new(0); end
  def self.population; @@population; end
  alias years age
end

class Student < Person
  def greet(name); "hi #{name}"; end
end

class Copyable
  attr_reader :items

  def initialize; @items = [1]; end
  def initialize_copy(source); @items = source.items + [:copied]; end
end

def own_methods(scope)
  scope.instance_methods(false).sort
end

def answers(object)
  %i[greet age size + nothing].map { |name| object.respond_to?(name) }
end

check("ancestors") { Student.ancestors }
check("hierarchy") { [Student.superclass, Student < Person, Person <= Student, Student <=> String, Student.include?(Greeting)] }
check("names") { [Student.name, Greeting.to_s, Student.class, Greeting.class, Student.singleton_class.to_s, Class.new.name] }
check("instance_methods") { [own_methods(Student), own_methods(Greeting), own_methods(Copyable)] }
check("singleton_methods") { Person.singleton_methods(false).sort }
check("method_defined?") { %i[greet age= years create].map { |name| Student.method_defined?(name) } }
check("respond_to?") { [Student.new(1), "s", 1, nil].map { |object| answers(object) } }
check("Method") { m = Student.new(1).method(:older); [m.name, m.owner, m.arity, m.parameters, m.receiver.class] }
check("Method#call") { m = Person.new(1).method(:never_called_directly); [m.call(2), m.call("s"), m[0.5]] }
check("Method#call, wrong count") { Person.new(1).method(:greet).call }
check("Method#to_proc") { %w[a b].map(&Person.new(1).method(:greet)) }
check("super_method") { m = Student.new(1).method(:greet).super_method; [m.owner, m.call("x")] }
check("bind") { Greeting.instance_method(:greet).bind(Student.new(1)).call("y") }
check("bind to a stranger") { Student.instance_method(:greet).bind(1) }
check("method of a C function") { [12.method(:+).call(0.5), [3, 1].method(:sort).call] }
check("missing method") { Person.new(1).method(:nothing) }
check("source_location") { [Person.new(1).method(:older).source_location, proc {}.source_location] }
check("constants") { [Person.constants, Student.const_get(:LIMIT), Student.const_defined?(:LIMIT), Student.const_defined?(:LIMIT, false)] }
check("const_get builds an object") { Object.const_get(%w[Stu dent].join).new(1.5).older }
check("bad constant name") { Person.const_get(:lower) }
check("class variables") { Person.class_variable_set(:@@population, "many"); [Person.population, Student.class_variable_get(:@@population)] }
check("ivars") { person = Person.create; person.instance_variable_set(:@age, 2.5); [person.older, person.years, person.instance_variables] }
check("bad ivar name") { Person.create.instance_variable_get(:age) }
check("globals") { $visible = 1; global_variables.include?(:$visible) }
check("identity") { a = Person.create; b = a; [a.equal?(b), a == a.dup, a.object_id == b.object_id, a.hash == b.hash, a.object_id == Person.create.object_id && a.equal?(b)] }
check("initialize_copy") { a = Copyable.new; [a.dup.items, a.clone.dup.items, a.items] }
check("initialize again") { person = Person.create; person.send(:initialize, "s"); person.older("t") }
check("copy of a class") { Copyable.dup.new.items }
check("frozen?") { [1, 1.5, :a, nil, "s", [], Person.create, Person.create.freeze].map { |object| object.frozen? } }
