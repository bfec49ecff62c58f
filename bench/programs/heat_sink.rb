# Simulates heat spreading through a circuit board, then filters a probe's trace.

class Board
  AMBIENT = 21.0

  attr_reader :width, :height

  def initialize(width, height)
    @width = width
    @height = height
    @cells = grid(AMBIENT)
    @scratch = grid(AMBIENT)
    @conductivity = grid(0.08)
    @chips = []
  end

  def lay_copper(row)
    @conductivity[row].fill(0.22)
  end

  def add_chip(row, column, watts)
    @chips << [row, column, watts]
  end

  def [](row, column)
    @cells[row][column]
  end

  def step(load)
    @chips.each { |row, column, watts| @cells[row][column] += watts * load }
    (1...height - 1).each do |i|
      above, here, below = @cells[i - 1], @cells[i], @cells[i + 1]
      for j in 1...width - 1
        flow = above[j] + below[j] + here[j - 1] + here[j + 1] - 4.0 * here[j]
        @scratch[i][j] = here[j] + @conductivity[i][j] * flow - 0.002 * (here[j] - AMBIENT)
      end
    end
    @cells, @scratch = @scratch, @cells
  end

  def mean
    total = 0.0
    @cells.each { |row| row.each { |degrees| total += degrees } }
    total / (width * height)
  end

  def hottest
    @cells.map(&:max).max
  end

  private

  def grid(value)
    Array.new(height) { Array.new(width, value) }
  end
end

def smooth(samples, radius)
  weights = (-radius..radius).map { |k| Math.exp(-2.0 * k * k / (radius * radius)) }
  norm = weights.inject(:+)
  Array.new(samples.size - 2 * radius) do |start|
    acc = 0.0
    k = 0
    while k < weights.size
      acc += samples[start + k] * weights[k]
      k += 1
    end
    acc / norm
  end
end

def amplitude(samples, period)
  mean = samples.inject(:+) / samples.size
  re = im = 0.0
  samples.each_with_index do |sample, t|
    angle = 2 * Math::PI * t / period
    re += (sample - mean) * Math.cos(angle)
    im += (sample - mean) * Math.sin(angle)
  end
  2 * Math.hypot(re, im) / samples.size
end

ROUNDS = 7200

board = Board.new(56, 40)
[8, 9, 20, 31].each { |row| board.lay_copper(row) }
seed = 451
12.times do
  seed = seed * 16_807 % 2_147_483_647
  board.add_chip(2 + seed % 36, 2 + seed / 64 % 52, 2.0 + seed % 7)
end
board.add_chip(20, 27, 9.0)

trace = (0...ROUNDS).map do |t|
  board.step(t % 120 < 45 ? 1.0 : 0.2)
  board[20, 28]
end
filtered = smooth(trace, 25)

puts format("mean %.2f, hottest %.2f", board.mean, board.hottest)
puts format("probe between %.2f and %.2f", filtered.min, filtered.max)
puts "dominant period: #{(4..40).map { |n| n * 5 }.max_by { |period| amplitude(filtered, period) }}"
