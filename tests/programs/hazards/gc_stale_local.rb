# A value read into a local stays alive after the place it came from lets go of it.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

# Collects, then refills the freed slots so that a dangling pointer reads something else.
def churn
  GC.start
  300.times { |i| ["junk#{i}", { i => i }] }
  nil
end

class Item
  attr_reader :name

  def initialize(name)
    @name = name
  end
end

class Shelf
  def initialize
    @list = Array.new(3) { |i| "entry #{i} " * 4 }
    @item = Item.new("item " * 8)
    @table = { key: "value " * 8 }
  end

  def reassign
    old = @list
    @list = []
    churn
    old
  end

  def after_pop
    last = @list[-1]
    @list.pop
    churn
    last
  end

  def after_shift
    first = @list.first
    @list.shift
    churn
    first
  end

  def after_clear
    middle = @list[1]
    @list.clear
    churn
    middle
  end

  def after_element_store
    first = @list[0]
    @list[0] = 0
    churn
    first
  end

  def after_delete
    value = @table[:key]
    @table.delete(:key)
    churn
    value
  end

  def forget
    @list = @item = nil
    churn
  end

  def after_callee
    list = @list
    name = @item.name
    forget
    [list, name]
  end

  def as_argument
    keep(@list)
  end

  def keep(list)
    forget
    list
  end

  def as_receiver
    @list.map { |entry| forget; entry.size }
  end

  def as_operand
    @list + [forget]
  end

  def after_block
    item = @item
    yield self
    item.name
  end

  def rotate(rounds)
    sizes = []
    rounds.times do |i|
      old = @list
      @list = ["round #{i} " * (i + 4)]
      churn
      sizes << old[0].size
    end
    sizes
  end
end

def from_global
  $held = ["global " * 6]
  held = $held
  $held = nil
  churn
  held
end

def from_captured
  shared = ["captured " * 5]
  drop = -> { shared = nil; churn }
  copy = shared
  drop.call
  [copy, shared]
end

check("reassigned ivar") { Shelf.new.reassign }
check("pop") { Shelf.new.after_pop }
check("shift") { Shelf.new.after_shift }
check("clear") { Shelf.new.after_clear }
check("element store") { Shelf.new.after_element_store }
check("hash delete") { Shelf.new.after_delete }
check("store by a callee") { Shelf.new.after_callee }
check("argument") { Shelf.new.as_argument }
check("receiver of an iterator") { Shelf.new.as_receiver }
check("left operand") { Shelf.new.as_operand }
check("store by a block") { Shelf.new.after_block { |shelf| shelf.forget } }
check("in a loop") { Shelf.new.rotate(5) }
check("global") { from_global }
check("captured local") { from_captured }
