# `new` keeps what super returns, and a bare super passes on a block that the method never names.
class Registered
  def self.new(*)
    $registered = super
  end
end

class Plain
  def self.new(*) = super
end

class Keeper
  def run(&block) = $block = block
  def try = yield
end

class Relay < Keeper
  def run = super
  def try = super
end

def exercise(number)
  Registered.new # object Registered: leaks, stored_global
  Plain.new # object Plain: confined
  Relay.new.run { number } # block:run: leaks, send_block
  Relay.new.try { number } # block:try: confined
end

3.times { |number| exercise(number) }
p $registered.class, $block.call
