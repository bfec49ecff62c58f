# Class variables, class-level ivars, globals, and the compound assignments on every kind of target.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

class Vehicle
  @@built = 0
  @registry = []

  class << self
    attr_reader :registry

    def built; @@built; end
  end

  def initialize
    @@built += 1
  end

  def self.missing; @@missing; end
  def self.lazy; @@lazy ||= [:made]; end
end

class Truck < Vehicle
  @@only_trucks = 1

  def self.rescale; @@built *= 0.5; end
  def in_block; [1].map { @@only_trucks += 1 }; end
end

module Tracked
  @@hits = 0

  def hit; @@hits += 1; end
end

class Door
  include Tracked

  def hits; @@hits; end
end

class Window
  include Tracked
end

class Slot
  attr_reader :log

  def initialize(value)
    @value = value
    @log = []
  end

  def value; @log << :read; @value; end
  def value=(v); @log << [:write, v]; @value = v; end
  def [](*keys); @log << [:index, keys]; @value; end
  def []=(*args); @log << [:store, args]; end
end

def bump_global; $count += 1; end
def retype_global; $count = $count.to_f / 4; end

def global_in_loop
  $count = 0
  seen = []
  4.times { |i| $count += 1; bump_global; retype_global if i == 1; seen << $count }
  seen
end

def all_operators(x)
  x += 7
  x -= 1
  x *= 6
  x /= 4
  x %= 11
  x **= 2
  x
end

def bit_operators(x)
  x <<= 4
  x |= 5
  x &= 0xfd
  x ^= 0x11
  x >>= 1
end

check("shared with subclasses") { Vehicle.new; Truck.new; [Vehicle.built, Truck.built] }
check("retyped by a subclass") { Truck.rescale; Vehicle.new; Vehicle.built }
check("in a block") { Truck.new.in_block }
check("unset class variable") { Vehicle.missing }
check("lazy class variable") { Vehicle.lazy << 1; Vehicle.lazy }
check("listed") { [Vehicle.class_variables.sort, Truck.class_variables.sort] }
check("from a module") { Door.new.hit; Window.new.hit; Door.new.hits }
check("class ivars are not inherited") { [Vehicle.registry, Truck.registry] }
check("unset global") { $never_set }
check("global in a loop") { global_in_loop }
check("global read before the call") { $count = 1; $count + bump_global + $count }
check("global ||= and &&=") { $lazy &&= 0; first = $lazy; $lazy ||= 1; $lazy ||= 2; $lazy &&= "three"; [first, $lazy] }
check("top-level ivar") { @top = 1; [1].each { @top += 0.5 }; @top }
check("operators") { [all_operators(1), all_operators(1.5), all_operators(-20), bit_operators(9)] }
check("attribute +=") { s = Slot.new(1); [s.value += 2, s.log] }
check("attribute ||=") { [nil, 1].map { |v| s = Slot.new(v); [(s.value ||= 2), s.log] } }
check("attribute &&=") { [nil, 1].map { |v| s = Slot.new(v); [(s.value &&= 2), s.log] } }
check("index +=") { s = Slot.new(1); n = 0; [s[n += 1, n += 1] += 5, n, s.log] }
check("safe assignment") { none = nil; n = 0; [(none&.value = (n += 1)), n] }
check("+= makes a new String") { a = b = "x"; a += "y"; b << "z"; [a, b] }
check("assigned in dead code") { x = 1 if false; x }
check("assigned to itself") { y = y; y }
