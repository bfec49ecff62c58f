# A C method calls back with its receiver or its argument.
class Chatty
  def to_s = ($printed = self).class.name
end

class Misfit
  def inspect = ($shown = self).class.name
end

class Key
  def hash = ($hashed = self).class.name.size
end

class Rival
  def ==(other) = ($compared = other).nil?
end

class Table < Hash
  def default(_key) = ($table = self).size
end

class Quiet
  def to_s = "quiet"
end

def exercise(big)
  $text = "#{Chatty.new}" # object Chatty: leaks, send_receiver
  big.key?(Key.new) # object Key: leaks, send_receiver
  Rival.new != Quiet.new # object Quiet: leaks, send_argument
  Table.new[:absent] # object Table: leaks, send_receiver
  Hash.new { |hash, _key| ($hash = hash).size }[:absent] # object Hash: leaks, stored_global
  [Quiet.new].join # object Quiet: confined
  big.instance_of?(Misfit.new) # object Misfit: send_receiver
rescue TypeError
  nil
end

big = (1..40).to_h { |number| [number, number] }
3.times { exercise(big) }
p [$printed, $hashed, $compared, $table, $hash].map(&:class)
