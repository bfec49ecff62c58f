# An object's class does not settle which method runs: singletons, extend, prepend and super all intervene.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

class Dog
  attr_reader :legs

  def initialize
    @legs = 4
  end

  def speak; "woof"; end
  def twice; [speak, speak]; end
end

module Loud
  def speak; super.upcase; end
end

module Polite
  def speak; "#{super}, please"; end
end

def chorus(dogs)
  dogs.map { |dog| [dog.speak, dog.legs] }
end

def singleton_on_one
  odd = Dog.new
  def odd.speak; 42; end
  def odd.legs; super - 0.5; end
  [chorus([Dog.new, odd, Dog.new]), odd.twice, odd.clone.speak, odd.dup.speak]
end

def extend_midway
  dog = Dog.new
  heard = []
  4.times do |i|
    heard << dog.speak
    dog.extend(Loud) if i == 0
    dog.extend(Polite) if i == 2
  end
  heard
end

def core_singletons
  list = [1, 2]
  def list.size; :many; end
  def list.each; yield :only; end
  text = "abc"
  def text.upcase; :shout; end
  [[list, [3]].map { |l| [l.size, l.map { |x| x }] }, [text, "d"].map { |t| t.upcase }]
end

class Cat
  def speak; "meow"; end
end

def exact_cat; Cat.new.speak; end

check("singleton method") { singleton_on_one }
check("extend") { extend_midway }
check("singletons of core objects") { core_singletons }
check("before prepend") { exact_cat }
class Cat
  prepend Polite
end
check("after prepend") { exact_cat }

class Bird
  def speak; "tweet"; end
end

class Robin < Bird; end

class Parrot < Bird
  include Loud
  include Polite
end

class Mute
  include Loud
end

def robin; Robin.new.speak; end

check("super from modules") { Parrot.new.speak }
check("super with no target") { Mute.new.speak }
check("before include") { robin }
class Robin
  include Loud
end
check("after include") { robin }

class Base
  def take(a, b = :base, *rest); [a, b, rest]; end
  def self.make; new.class; end
end

class Reassigns < Base
  def take(a, b = 2, *rest)
    a = a.to_s
    b *= 1.5
    rest = [:swapped]
    super
  end
end

class ReassignsInBlock < Base
  def take(a)
    [1, 2].map { |i| a += i; super }
  end
end

class Tagged < Array
  def first; :tagged; end
  def <<(x); super([x]); end
end

check("bare super after assignment") { [Reassigns.new.take(1), Reassigns.new.take(1, 4, 5, 6)] }
check("bare super in a block") { ReassignsInBlock.new.take(10) }
check("inherited class method") { [Base.make, Reassigns.make] }
check("subclass of Array") { [[], Tagged.new].map { |l| l << 1; [l.first, l[0], l.size] } }
