EXTEND = lambda do
  Animal.prepend(Loud)

  class Parrot < Animal
    def legs = 2.0
  end
  Parrot.new
end
