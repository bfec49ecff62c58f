# Carves mazes, solves each with A*, and draws the last one.
#
#   mruby examples/maze.rb [ROUNDS]
#   bc2c run examples/maze.rb -- [ROUNDS]

# A Lehmer generator, so that every mruby carves the same mazes.
class Dice
  def initialize(seed)
    @state = seed
  end

  # Returns an integer in 0...sides.
  def roll(sides)
    @state = @state * 48_271 % 2_147_483_647
    @state % sides
  end
end

class Cell
  attr_reader :x, :y, :passages

  def initialize(x, y)
    @x = x
    @y = y
    @passages = []
  end

  def connect(other)
    @passages << other
    other.passages << self
  end

  def connected?(other)
    @passages.include?(other)
  end

  def distance_to(other)
    (x - other.x).abs + (y - other.y).abs
  end
end

class Maze
  DIRECTIONS = [[1, 0], [0, 1], [-1, 0], [0, -1]]

  def initialize(width, height, dice)
    @width = width
    @height = height
    @dice = dice
    @rows = Array.new(height) { |y| Array.new(width) { |x| Cell.new(x, y) } }
    carve
    add_shortcuts(width * height / 25)
  end

  def start
    @rows.first.first
  end

  def goal
    @rows.last.last
  end

  def draw(path)
    canvas = Array.new(@height * 2 + 1) { "#" * (@width * 2 + 1) }
    @rows.flatten.each do |cell|
      cell.passages.each { |other| paint(canvas, cell, other, " ") }
    end
    path.each_cons(2) { |from, to| paint(canvas, from, to, ".") }
    paint(canvas, start, start, "S")
    paint(canvas, goal, goal, "G")
    canvas.join("\n")
  end

  private

  # Walks at random into untouched cells, and backs up when there are none.
  def carve
    trail = [start]
    until trail.empty?
      untouched = neighbours(trail.last).select { |cell| cell.passages.empty? }
      if untouched.empty?
        trail.pop
      else
        cell = pick(untouched)
        trail.last.connect(cell)
        trail << cell
      end
    end
  end

  # Carving leaves one route between any two cells. A few holes give the solver a choice.
  def add_shortcuts(attempts)
    attempts.times do
      cell = pick(pick(@rows))
      other = pick(neighbours(cell))
      cell.connect(other) unless cell.connected?(other)
    end
  end

  def neighbours(cell)
    found = []
    DIRECTIONS.each do |dx, dy|
      x = cell.x + dx
      y = cell.y + dy
      found << @rows[y][x] if x >= 0 && x < @width && y >= 0 && y < @height
    end
    found
  end

  def pick(choices)
    choices[@dice.roll(choices.size)]
  end

  # Marks one cell and the gap between it and the next.
  def paint(canvas, from, to, mark)
    canvas[from.y * 2 + 1][from.x * 2 + 1] = mark
    canvas[from.y + to.y + 1][from.x + to.x + 1] = mark
  end
end

# A binary heap that hands out the item with the lowest priority first.
class Heap
  def initialize
    @items = []
  end

  def push(item)
    hole = @items.size
    while hole > 0
      parent = (hole - 1) / 2
      break if @items[parent].priority <= item.priority
      @items[hole] = @items[parent]
      hole = parent
    end
    @items[hole] = item
  end

  def pop
    top = @items.first
    last = @items.pop
    sink(last) unless @items.empty?
    top
  end

  private

  def sink(item)
    hole = 0
    while (child = hole * 2 + 1) < @items.size
      child += 1 if child + 1 < @items.size && @items[child + 1].priority < @items[child].priority
      break if item.priority <= @items[child].priority
      @items[hole] = @items[child]
      hole = child
    end
    @items[hole] = item
  end
end

# One way of reaching a cell. Its priority is the least that a whole route through it can cost.
class Step
  attr_reader :cell, :previous, :cost, :priority

  def initialize(cell, previous, goal)
    @cell = cell
    @previous = previous
    @cost = previous ? previous.cost + 1 : 0
    @priority = @cost + cell.distance_to(goal)
  end

  def path
    cells = []
    step = self
    while step
      cells << step.cell
      step = step.previous
    end
    cells.reverse
  end
end

Solution = Struct.new(:path, :explored)

def solve(maze)
  explored = {}
  frontier = Heap.new
  frontier.push(Step.new(maze.start, nil, maze.goal))
  while (step = frontier.pop)
    next if explored[step.cell]
    explored[step.cell] = true
    return Solution.new(step.path, explored.size) if step.cell == maze.goal
    step.cell.passages.each do |cell|
      frontier.push(Step.new(cell, step, maze.goal)) unless explored[cell]
    end
  end
end

def summarize(label, values)
  mean = values.inject(:+).to_f / values.size
  puts format("%-15s min %4d   mean %6.1f   max %4d", label, values.min, mean, values.max)
end

WIDTH = 39
HEIGHT = 14

rounds = ARGV.empty? ? 600 : Integer(ARGV[0])
raise ArgumentError, "ROUNDS must be at least 1" if rounds < 1

dice = Dice.new(2024)
maze = solution = nil
lengths = []
efforts = []
rounds.times do
  maze = Maze.new(WIDTH, HEIGHT, dice)
  solution = solve(maze)
  lengths << solution.path.size
  efforts << solution.explored
end

puts maze.draw(solution.path)
puts
puts "#{rounds} mazes of #{WIDTH} x #{HEIGHT} cells"
summarize("path length", lengths)
summarize("cells explored", efforts)
