# Reflection lists instance variables in the interpreter's order, whatever an object's history.
def show(label, object)
  puts "#{label}: #{object.instance_variables.map { |n| [n, object.instance_variable_get(n)] }}"
  text = object.inspect
  puts text[(text.index(' ') || text.size)..]
end

class Small
  attr_accessor :a, :x, :name

  def initialize(forwards)
    @a = 1 if forwards
    @x = nil
    @a = 2 unless forwards
  end
end

class Wide
  attr_accessor :a, :b, :c, :d, :e, :f, :g, :h, :i, :j, :x, :y, :z, :name, :value, :left, :right,
                :items, :next, :id
end

WRITERS = %i[a= b= c= d= e= f= g= h= i= j= x= y= z= name= value= left= right= items= next= id=]

def scrambled(seed, count)
  object = Wide.new
  count.times do |step|
    seed = (seed * 1_103_515_245 + 12_345) % 2_147_483_648
    object.send(WRITERS[(seed >> 8) % WRITERS.size], step)
  end
  object
end

[true, false].each do |forwards|
  small = Small.new(forwards)
  show 'new', small
  p small.instance_variable_defined?(:@x), small.instance_variable_defined?(:@name)
  small.name = 'late'
  show 'lazy field', small
  show 'dup', small.dup
  show 'dup of dup', small.dup.dup
  small.instance_variable_set(:@outside, [1])
  show 'outside the layout', small
  p small.send(:remove_instance_variable, :@a), small.a
  show 'removed', small
  small.a = 3
  copy = small.clone
  copy.instance_variable_set(:@outside, :changed)
  show 'assigned again', small
  show 'clone', copy
  p copy.send(:remove_instance_variable, :@outside)
  show 'outside removed', copy
end

show 'allocate', Small.allocate
[3, 9, 30, 90].each do |count|
  wide = scrambled(count, count)
  show 'wide', wide
  show 'wide dup', wide.dup
end

# More orders than there are shared shapes.
digest = 0
600.times do |seed|
  wide = scrambled(seed, 25)
  names = wide.instance_variables + wide.dup.instance_variables
  names.join.each_byte { |byte| digest = (digest * 31 + byte) % 1_000_003 }
end
p digest

single = Small.new(true)
def single.peek
  [@a, @x, @name]
end
p single.peek, single.clone.peek

frozen = Small.new(true).freeze
attempts = [
  -> { frozen.a = 5 },
  -> { frozen.name = 5 },
  -> { frozen.instance_variable_set(:@outside, 5) },
  -> { frozen.send(:remove_instance_variable, :@a) },
  -> { Small.new(true).send(:remove_instance_variable, :@name) }
]
attempts.each do |attempt|
  attempt.call
rescue FrozenError, NameError => e
  p e.class
end
show 'frozen', frozen
p frozen.clone.frozen?, frozen.dup.frozen?
