class Hoarder
  def initialize = $kept = self
end

class Object
  def self.rebind
    remove_const(:Item)
    const_set(:Item, Hoarder)
  end
end
