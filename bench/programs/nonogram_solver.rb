# Solves picture-logic puzzles by backtracking over the possible layouts of each row.

class Puzzle
  attr_reader :row_clues, :column_clues

  def self.runs(cells)
    runs = [0]
    cells.each do |filled|
      if filled
        runs[-1] += 1
      elsif runs.last > 0
        runs << 0
      end
    end
    runs.reject(&:zero?)
  end

  def initialize(picture)
    @row_clues = picture.map { |row| Puzzle.runs(row) }
    @column_clues = picture.transpose.map { |column| Puzzle.runs(column) }
  end

  def size
    row_clues.size
  end
end

# Follows one column from the top and knows whether its clue can still be met.
class Column
  def initialize(clue, height)
    @clue = clue
    @cells_left = height
    @run = 0
    @length = 0
    @history = []
  end

  def accepts?(filled)
    return @run < @clue.size && @length < @clue[@run] if filled
    return @length == @clue[@run] if @length > 0

    space_needed < @cells_left
  end

  def place(filled)
    @history.push([@run, @length])
    @cells_left -= 1
    if filled
      @length += 1
    elsif @length > 0
      @run += 1
      @length = 0
    end
  end

  def undo
    @run, @length = @history.pop
    @cells_left += 1
  end

  private

  def space_needed
    @clue.drop(@run).inject(-1) { |space, run| space + run + 1 }
  end
end

class Solver
  attr_reader :attempts

  def initialize(puzzle)
    @size = puzzle.size
    @options = puzzle.row_clues.map { |clue| layouts(clue, @size) }
    @columns = puzzle.column_clues.map { |clue| Column.new(clue, @size) }
    @attempts = 0
  end

  def solutions(limit)
    found = []
    search([]) do |rows|
      found << rows.dup
      return found if found.size == limit
    end
    found
  end

  private

  def layouts(clue, width)
    return [[false] * width] if clue.empty?

    first, *rest = clue
    slack = width - clue.inject(:+) - rest.size
    (0..slack).flat_map do |indent|
      head = [false] * indent + [true] * first
      head << false unless rest.empty?
      layouts(rest, width - head.size).map { |tail| head + tail }
    end
  end

  def fits?(row)
    @attempts += 1
    @columns.each_with_index do |column, i|
      return false unless column.accepts?(row[i])
    end
    true
  end

  def search(rows, &on_solution)
    return yield(rows) if rows.size == @size

    @options[rows.size].each do |row|
      next unless fits?(row)

      row.each_with_index { |filled, i| @columns[i].place(filled) }
      rows.push(row)
      search(rows, &on_solution)
      rows.pop
      @columns.each(&:undo)
    end
  end
end

SIZE = 14
ROUNDS = 160

seed = 1987
attempts = unique = 0
last = nil
ROUNDS.times do
  picture = Array.new(SIZE) do
    Array.new(SIZE) do
      seed = seed * 48_271 % 2_147_483_647
      seed % 100 < 58
    end
  end
  solver = Solver.new(Puzzle.new(picture))
  found = solver.solutions(2)
  unique += 1 if found == [picture]
  attempts += solver.attempts
  last = found.first
end

puts "#{unique} of #{ROUNDS} puzzles have one solution"
puts "rows tried: #{attempts}"
puts last.first(3).map { |row| row.map { |filled| filled ? "#" : "." }.join }
