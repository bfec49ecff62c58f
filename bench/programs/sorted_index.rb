# An ordered map on an AVL tree, used as the price index of a shop.

class SortedMap
  include Enumerable

  class Node
    attr_accessor :key, :value, :left, :right, :height

    def initialize(key, value)
      @key = key
      @value = value
      @left = @right = nil
      @height = 1
    end
  end

  attr_reader :size

  def initialize
    @root = nil
    @size = 0
  end

  def [](key)
    node = @root
    while node
      order = key <=> node.key
      return node.value if order == 0

      node = order < 0 ? node.left : node.right
    end
    nil
  end

  def []=(key, value)
    @root = insert(@root, key, value)
  end

  def delete(key)
    @root = remove(@root, key)
  end

  def each(&block)
    each_between(0, 1 << 40, &block)
  end

  def each_between(low, high, node = @root, &block)
    return if node.nil?

    each_between(low, high, node.left, &block) if low < node.key
    yield node.key, node.value if node.key.between?(low, high)
    each_between(low, high, node.right, &block) if high > node.key
  end

  def depth
    height(@root)
  end

  private

  def height(node)
    node ? node.height : 0
  end

  def insert(node, key, value)
    if node.nil?
      @size += 1
      return Node.new(key, value)
    end

    case key <=> node.key
    when -1 then node.left = insert(node.left, key, value)
    when 1 then node.right = insert(node.right, key, value)
    else node.value = value
    end
    rebalance(node)
  end

  def remove(node, key)
    return nil unless node

    if key < node.key
      node.left = remove(node.left, key)
    elsif key > node.key
      node.right = remove(node.right, key)
    elsif node.left && node.right
      heir = node.right
      heir = heir.left while heir.left
      node.key, node.value = heir.key, heir.value
      node.right = remove(node.right, heir.key)
    else
      @size -= 1
      return node.left || node.right
    end
    rebalance(node)
  end

  def tilt(node)
    height(node.left) - height(node.right)
  end

  def measure(node)
    node.height = [height(node.left), height(node.right)].max + 1
    node
  end

  def rebalance(node)
    lean = tilt(node)
    if lean > 1
      node.left = rotate_left(node.left) if tilt(node.left) < 0
      rotate_right(node)
    elsif lean < -1
      node.right = rotate_right(node.right) if tilt(node.right) > 0
      rotate_left(node)
    else
      measure(node)
    end
  end

  def rotate_left(node)
    pivot = node.right
    node.right = pivot.left
    pivot.left = measure(node)
    measure(pivot)
  end

  def rotate_right(node)
    pivot = node.left
    node.left = pivot.right
    pivot.right = measure(node)
    measure(pivot)
  end
end

$seed = 99

def random(limit)
  $seed = $seed * 16_807 % 2_147_483_647
  $seed % limit
end

ROUNDS = 210_000

stock = SortedMap.new
browsed = 0
ROUNDS.times do
  price = random(40_000)
  case random(10)
  when 0..5 then stock[price] = (stock[price] || 0) + 1 + random(5)
  when 6..7 then stock.delete(price)
  else stock.each_between(price, price + 25) { |_, count| browsed += count }
  end
end

puts "prices: #{stock.size}, depth: #{stock.depth}"
puts "browsed: #{browsed}"
puts "stock value: #{stock.inject(0) { |total, (price, count)| total + price * count }}"
