# Class and module bodies, nesting, reopening, visibility and constants that never change.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

module Geometry
  UNIT = 1.5
  NAMES = ["point"]
  DERIVED = UNIT * 4
  LOW, HIGH = 1, "high"

  class Shape
    SIDES = 0

    def sides; SIDES; end
    def own_sides; self.class::SIDES; end
    def unit; [1].map { UNIT }; end
    def self.label; "#{name}/#{self::SIDES}"; end

    class << self
      HIDDEN = :in_singleton

      def hidden; [HIDDEN, UNIT]; end
    end
  end

  class Square < Shape
    SIDES = 4
  end

  class String
    def self.both; [String, ::String]; end
  end

  def self.register(name); NAMES << name; end

  def area(side); side * side * UNIT; end
  module_function :area
end

class Vault
  def open; [secret, shared]; end
  def peer(other); other.shared; end

  protected

  def shared; :shared; end

  private

  def secret; :secret; end
end

class Minimal < BasicObject
  def twice(x); x * 2; end
end

class Vector
  attr_reader :x

  def initialize(x); @x = x; end
  def +(other); Vector.new(x + other.x); end
  def -(other); x - other; end
  def *(k); Vector.new(x * k); end
  def /(k); :divided; end
  def -@; Vector.new(-x); end
  def !; :negated; end
  def <(other); :less; end
  def ==(other); nil; end
  def call(y); x + y; end
end

def kinds(value)
  [value.class, value.is_a?(Comparable), value.kind_of?(Numeric), value.instance_of?(Geometry::Shape), Geometry::Shape === value]
end

body_value = class Vault; local = 20; local + 1; end
check("value of a body") { body_value }
check("constants") { [Geometry::UNIT, Geometry::DERIVED, Geometry::LOW, Geometry::HIGH, ::Geometry::Square::SIDES] }
check("lexical and dynamic") { [Geometry::Shape.new, Geometry::Square.new].map { |s| [s.sides, s.own_sides, s.unit] } }
check("class methods") { [Geometry::Shape.label, Geometry::Square.label, Geometry::Square.hidden] }
check("shadowed core class") { Geometry::String.both }
check("contents can change") { Geometry.register(2); Geometry::NAMES }
check("module_function") { [Geometry.area(2), Geometry.area(0.5)] }
check("missing, qualified") { Geometry::Circle }
check("enclosing scope is not inherited") { Geometry::Shape::UNIT }
check("scope is not a module") { Geometry::UNIT::X }
check("visibility from inside") { Vault.new.open }
check("protected from a peer") { Vault.new.peer(Vault.new) }
check("private from outside") { Vault.new.secret }
check("protected from outside") { Vault.new.shared }
check("top-level method with a receiver") { 1.kinds(1) }
check("BasicObject") { Minimal.new.twice(4) }
check("operators") { v = Vector.new(2); [(v + v * 1.5).x, v - 1, v / 0, (-v).x, !v, v < 1, v != 1, v.(3)] }
check("== on the same object") { v = Vector.new(2); v == v }
check("missing operator") { Vector.new(1) >= 1 }
check("new on a module") { Geometry.new }
check("new on Integer") { Integer.new }
[1, 1.5, "s", :s, nil, true, Geometry::Shape.new, Geometry::Square.new, Geometry].each_with_index do |value, i|
  check("kinds #{i}") { kinds(value) }
end
check("is_a? without a class") { 1.is_a?(2) }
check("superclass mismatch") { class Vault < Vector; end }
check("class reopened as a module") { module Vault; end }
check("module reopened as a class") { class Geometry; end }
check("superclass is not a class") { class Odd < Geometry; end }
check("singleton of an Integer") { n = 1; def n.x; end }
