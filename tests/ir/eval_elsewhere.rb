# An eval does not make the rest of the program dynamic.
# ir has: float_add
# ir lacks: operate

class Meter
  def initialize
    @readings = [[0.5]]
  end

  def add(amount)
    @readings[0][0] += amount
  end
end

meter = Meter.new
100.times { meter.add(1.5) }
eval(ARGV[0]) unless ARGV.empty?
