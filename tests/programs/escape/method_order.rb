# A module's own prepends, a module that is included twice, an alias, and a definition that comes
# after a call: each changes which method is first.
class Item; end

module Greedy
  def take(item) = $prepended = item
end

module Polite
  prepend Greedy
  def take(item) = item.nil?
end

class Guest
  include Polite
end

module Mild
  def take(item) = item.nil?
end

class Parent
  include Mild
  def take(item) = $inherited = item
end

class Child < Parent
  include Mild
end

class Renamed
  def keep(item) = $aliased = item
  def take(item) = item.nil?
  alias look take
  alias take keep
end

class Early
  def take(item) = $early = item
end

class Late < Early; end

def offer
  Guest.new.take(Item.new) # object Item: leaks, send_argument
  Child.new.take(Item.new) # object Item: leaks, send_argument
  Renamed.new.take(Item.new) # object Item: leaks, send_argument
  Late.new.take(Item.new) # object Item: leaks, send_argument
  Renamed.new.look(Item.new) # object Item: confined
end

2.times { offer }

class Late
  def take(item) = item.nil?
end

2.times { offer }
p [$prepended, $inherited, $aliased, $early].map(&:class)
