# One site reaches the variables of many kinds of receiver, while their tables grow and shrink.
module Tagged
  def tag
    @tag
  end

  def tag=(value)
    @tag = value
  end
end

class Object
  include Tagged
end

class Plain
  def initialize
    @before = 0
  end
end

receivers = [self, Plain, Comparable, Plain.singleton_class, {}, RuntimeError.new('x'), Object.new,
             Plain.new, Plain.new.freeze, 'text', [], 1, :symbol, nil, 1.5]
3.times do |round|
  receivers.each_with_index do |receiver, index|
    p receiver.tag
    receiver.tag = "#{round}.#{index}"
    7.times { |n| receiver.instance_variable_set(:"@filler#{round}_#{n}", n) }
    p receiver.tag
    receiver.send(:remove_instance_variable, :@tag) if round == 1
  rescue ArgumentError, FrozenError => e
    p e.class
  end
  GC.start
end

def bump
  $count = ($count || 0) + 1
end

40.times do |n|
  bump
  eval "$filler#{n} = #{n}"
end
p $count, $filler39, $never_assigned
