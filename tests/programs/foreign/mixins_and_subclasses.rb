# Foreign code prepends a compiled module, and hands back an instance of a subclass of its own.
module Loud
  def sound = super.upcase
end

class Animal
  def sound = "hum"
  def legs = 4
  def describe = "#{sound} on #{legs + 1}"
end

puts Animal.new.describe
parrot = EXTEND.call
puts Animal.new.describe, parrot.describe
