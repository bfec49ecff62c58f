class Base; end

class Sink < Base
  def self.uncover
    Sink.remove_method(:take)
    Sink.undef_method(:drop)
  end
end
