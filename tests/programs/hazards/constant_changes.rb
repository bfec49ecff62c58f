# Constant lookup order, and constants that appear, change or vanish while the program runs.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

WHERE = :top

class Ancestor
  WHERE = :ancestor
  ONLY_ABOVE = 1
end

module Outer
  WHERE = :lexical

  class Inner < Ancestor
    def where; WHERE; end
    def above; ONLY_ABOVE; end
    def scoped; Inner::WHERE; end
  end
end

class Outer::Compact < Ancestor
  def where; WHERE; end
end

check("lexical before ancestors") { Outer::Inner.new.where }
check("ancestors before Object") { Outer::Compact.new.where }
check("qualified skips lexical") { Outer::Inner.new.scoped }
check("inherited") { Outer::Inner.new.above }
Outer::ONLY_ABOVE = "shadow"
check("shadowed later") { Outer::Inner.new.above }

def read_late; LATE + 1; end
def unused_read; NOWHERE; :survived; end
def build_late; LateClass.new.class; end

check("before assignment") { read_late }
LATE = 41
check("after assignment") { read_late }
check("unused read") { unused_read }
check("class before its body") { build_late }
class LateClass; end
check("class after its body") { build_late }
SKIPPED = 1 unless ARGV.empty?
check("skipped assignment") { SKIPPED }

class Lazy
  @asked = []

  def self.const_missing(name)
    @asked << name
    name == :CACHED ? const_set(name, "cached") : @asked.size
  end

  def self.read
    Array.new(3) { [UNKNOWN, CACHED] } << @asked
  end
end
check("const_missing") { Lazy.read }
check("const_missing, qualified") { Lazy::OTHER }

class Fallback
  LIMIT = "inherited"
end

class Config < Fallback
  LIMIT = 10

  def self.doubled; LIMIT * 2; end
  def self.drop; remove_const(:LIMIT); end

  def self.change_under_loop
    seen = []
    4.times do |i|
      seen << LIMIT * 2
      if i == 1
        drop
        const_set(:LIMIT, 0.25)
      end
    end
    seen
  end
end
check("const_set under a loop") { Config.change_under_loop }
check("remove_const") { [Config.drop, Config.doubled] }
check("remove_const twice") { Config.drop }

class Engine
  def power; 1; end
end

class Turbo
  def power; "lots"; end
end

def power; Engine.new.power; end

check("class before rebinding") { power }
Object.const_set(:Engine, Turbo)
check("class after rebinding") { power }
Object.class_eval { remove_const(:Engine) }
check("class after removal") { power }

module Extra
  WHERE = :mixin
end

class Plain
  def where; WHERE; end
end
check("before include") { Plain.new.where }
Plain.include(Extra)
check("after include") { Plain.new.where }

def read_twice; TWICE; end
TWICE = 1
check("first assignment") { read_twice }
TWICE = [2]
check("second assignment") { read_twice }
