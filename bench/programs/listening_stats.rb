# A music service's weekly statistics, written as Enumerable chains over symbol-keyed rows.

module Enumerable
  def total_of
    inject(0) { |total, item| total + yield(item) }
  end
end

class Sampler
  def initialize(seed)
    @seed = seed
  end

  def int(limit)
    @seed = @seed * 48_271 % 2_147_483_647
    @seed % limit
  end

  def one_of(list)
    list[int(list.size)]
  end
end

class History
  include Enumerable

  def initialize(plays)
    @plays = plays
  end

  def each(&block)
    @plays.each(&block)
    self
  end

  def completed
    select { |play| play[:seconds] * 10 >= play[:track][:length] * 8 }
  end

  def minutes_by_genre
    group_by { |play| play[:track][:genre] }
      .transform_values { |plays| plays.total_of { |play| play[:seconds] } / 60 }
  end

  def chart(size)
    completed.map { |play| play[:track][:id] }
             .tally
             .sort_by { |id, count| -count * 1000 + id }
             .first(size)
             .map(&:first)
  end

  def moods
    flat_map { |play| play[:track][:moods] }.each_with_object(Hash.new(0)) { |mood, counts| counts[mood] += 1 }
  end

  def genre_switches
    sessions.total_of do |plays|
      plays.map { |play| play[:track][:genre] }.each_cons(2).count { |a, b| a != b }
    end
  end

  def explorers
    sessions.select { |plays| plays.map { |play| play[:track][:artist] }.uniq.size > 14 }
            .reject { |plays| plays.any? { |play| play[:seconds] < 5 } }
            .map { |plays| plays.first[:listener] }
  end

  def mobile_share
    mobile, other = partition { |play| %i[phone tablet].include?(play[:device]) }
    mobile.size * 100 / (mobile.size + other.size)
  end

  def busiest_stretch
    each_slice(50).map { |plays| plays.total_of { |play| play[:seconds] } }.each_with_index.max.last
  end

  def first_long_jazz(count)
    lazy.select { |play| play[:track][:genre] == :jazz }
        .map { |play| play[:seconds] }
        .select { |seconds| seconds > 200 }
        .first(count)
  end

  private

  def sessions
    @sessions ||= group_by { |play| play[:listener] }.values
  end
end

GENRES = %i[rock jazz pop folk techno classical].freeze
MOODS = %i[calm happy dark driving warm].freeze
DEVICES = %i[phone tablet laptop speaker].freeze
ROUNDS = 510

sampler = Sampler.new(606)
catalogue = (0...300).map do |id|
  { id: id, artist: sampler.int(40), genre: sampler.one_of(GENRES), length: 120 + sampler.int(240),
    moods: MOODS.select { sampler.int(3).zero? } }
end

totals = Hash.new(0)
last_chart = []
ROUNDS.times do
  plays = Array.new(1000) do
    track = sampler.one_of(catalogue)
    { listener: sampler.int(50), track: track, device: sampler.one_of(DEVICES),
      seconds: [sampler.int(600), track[:length]].min }
  end
  week = History.new(plays)
  chart = week.chart(20)
  totals[:chart_survivors] += (chart & last_chart).size
  totals[:jazz_minutes] += week.minutes_by_genre.fetch(:jazz, 0)
  totals[:top_mood_plays] += week.moods.values.max
  totals[:switches] += week.genre_switches
  totals[:explorers] += week.explorers.size
  totals[:mobile] += week.mobile_share
  totals[:busiest] += week.busiest_stretch
  totals[:long_jazz] += week.first_long_jazz(5).zip(chart).total_of { |seconds, id| seconds + id }
  last_chart = chart
end

totals.each_slice(4) { |pairs| puts pairs.map { |name, value| "#{name}=#{value}" }.join(" ") }
