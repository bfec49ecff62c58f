# A bare super passes the method's own Hash of keywords, not a copy.
class Base
  def mark(**options)
    i = 0
    options[i] = true while (i += 1) < 3
  end
end

class Derived < Base
  def mark(**options)
    super
    options
  end
end

2.times { p Derived.new.mark(colour: :red) }
