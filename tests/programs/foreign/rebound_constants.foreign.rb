class Recorder
  ALL = []

  def initialize(value) = ALL << (@value = value)
  def double = "#{@value}#{@value}"
end

def rebind_class = Object.const_set(:Cell, Recorder)
def rebind_number = Limits.const_set("STEP", 0.5)
def uncover_number = Limits::Inner.send(:remove_const, :STEP)
