# A bare super passes the method's own Hash of keywords, not a copy.
class Base
  def mark(**options)
    2.times { |i| options[:"seen#{options.size + i}"] = true }
    options
  end
end

class Derived < Base
  def mark(**options)
    [super.equal?(options), super.size, options.size]
  end
end

2.times { p Derived.new.mark(colour: :red) }
