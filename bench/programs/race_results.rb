# Ranks marathon finishers in several ways, with built-in sorts and hand-written ones.

class Runner
  attr_reader :bib, :name, :age, :club, :seconds

  def initialize(bib, name, age, club, seconds)
    @bib = bib
    @name = name
    @age = age
    @club = club
    @seconds = seconds
  end

  def age_group
    age / 10 * 10
  end
end

module Sorting
  # Stable, which Array#sort is not.
  def self.merge_sort(list, &key)
    return list if list.length <= 1

    middle = list.length / 2
    left = merge_sort(list.take(middle), &key)
    right = merge_sort(list.drop(middle), &key)
    merged = []
    i = j = 0
    while i < left.length && j < right.length
      if key.call(right[j]) < key.call(left[i])
        merged << right[j]
        j += 1
      else
        merged << left[i]
        i += 1
      end
    end
    merged + left.drop(i) + right.drop(j)
  end

  def self.quick_sort!(list, low = 0, high = list.size - 1)
    return list if low >= high

    pivot = list[(low + high) / 2]
    i, j = low, high
    while i <= j
      i += 1 while list[i] < pivot
      j -= 1 while list[j] > pivot
      next if i > j

      list[i], list[j] = list[j], list[i]
      i += 1
      j -= 1
    end
    quick_sort!(list, low, j)
    quick_sort!(list, i, high)
  end
end

class Race
  def initialize(runners)
    @runners = runners
  end

  def overall
    @overall ||= @runners.sort { |a, b| a.seconds == b.seconds ? a.bib <=> b.bib : a.seconds <=> b.seconds }
  end

  def by_age_group
    Sorting.merge_sort(overall, &:age_group)
  end

  def start_list
    @runners.sort_by { |runner| [runner.name, runner.bib] }
  end

  def times
    @times ||= Sorting.quick_sort!(@runners.map(&:seconds))
  end

  def place_for(seconds)
    (times.bsearch_index { |time| time >= seconds } || times.size) + 1
  end

  # A club scores the times of its three fastest.
  def club_table
    scores = @runners.group_by(&:club).map do |club, members|
      [members.map(&:seconds).sort.first(3).inject(:+), club]
    end
    scores.sort.map(&:last)
  end
end

class Registry
  GIVEN = %w[Ana Ben Cleo Dev Eli Fay Gus Hana Ivo Jun Kai Lena].freeze
  FAMILY = %w[Abara Berg Costa Diaz Endo Frey Gill Horvat Ito Jones Khan Lund Mora].freeze

  def initialize
    @x = 1234
  end

  def field(size)
    (1..size).map do |bib|
      name = "#{FAMILY[upto(FAMILY.size)]}, #{GIVEN[upto(GIVEN.size)]}"
      Runner.new(bib, name, 18 + upto(55), "club-#{upto(30)}", 7800 + upto(6000) + upto(6000))
    end
  end

  private

  def upto(limit)
    @x = @x * 48_271 % 2_147_483_647
    @x % limit
  end
end

def fingerprint(runners, start)
  runners.inject(start) { |hash, runner| (hash * 37 + runner.bib) % 1_000_000_007 }
end

ROUNDS = 97

registry = Registry.new
order = places = 0
wins = Hash.new(0)
ROUNDS.times do
  race = Race.new(registry.field(1500))
  [race.overall, race.by_age_group, race.start_list].each { |list| order = fingerprint(list, order) }
  9000.step(18_000, 300) { |seconds| places += race.place_for(seconds) }
  wins[race.club_table.first] += 1
end

puts "order: #{order}"
puts "places: #{places}"
puts "best clubs: #{wins.keys.sort_by { |club| [-wins[club], club] }.first(3).join(', ')}"
