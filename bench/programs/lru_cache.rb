# Two least-recently-used caches in front of a slow user store: rows by id, pages by path.

module CacheStats
  def hits
    @hits ||= 0
  end

  def misses
    @misses ||= 0
  end

  def fetch(key)
    value = read(key)
    if value
      @hits = hits + 1
      return value
    end
    @misses = misses + 1
    write(key, yield(key))
  end

  def report
    "#{hits} hits, #{misses} misses, #{size} kept"
  end
end

# Keeps recency in a doubly linked list.
class LinkedCache
  include CacheStats

  class Entry
    attr_accessor :key, :value, :newer, :older

    def initialize(key = nil, value = nil)
      @key = key
      @value = value
      @newer = @older = self
    end

    def unlink
      newer.older = older
      older.newer = newer
      self
    end
  end

  def initialize(capacity)
    @capacity = capacity
    @entries = {}
    @ring = Entry.new
  end

  def size
    @entries.size
  end

  def read(key)
    entry = @entries[key] or return
    promote(entry.unlink).value
  end

  def write(key, value)
    invalidate(@ring.newer.key) if size >= @capacity
    @entries[key] = promote(Entry.new(key, value))
    value
  end

  def invalidate(key)
    @entries.delete(key)&.unlink
  end

  private

  def promote(entry)
    entry.older = @ring.older
    entry.newer = @ring
    @ring.older.newer = entry
    @ring.older = entry
  end
end

# Relies on a Hash remembering insertion order.
class OrderedCache
  include CacheStats

  def initialize(capacity)
    @capacity = capacity
    @data = {}
  end

  def size
    @data.size
  end

  def read(key)
    value = @data.delete(key)
    @data[key] = value if value
  end

  def write(key, value)
    @data.shift if size >= @capacity
    @data[key] = value
  end

  def invalidate(key)
    @data.delete(key)
  end
end

class Site
  PLANS = %i[free team business].freeze

  attr_reader :rows, :pages

  def initialize
    @rows = LinkedCache.new(700)
    @pages = OrderedCache.new(100)
    @logins = Hash.new(0)
  end

  def user(id)
    rows.fetch(id) { { id: id, name: "user#{id}", plan: PLANS[id % 3], logins: @logins[id] } }
  end

  def profile(id)
    pages.fetch("/users/#{id}") do
      row = user(id)
      "#{row[:name]} (#{row[:plan]}) signed in #{row[:logins]} times"
    end
  end

  def sign_in(id)
    @logins[id] += 1
    rows.invalidate(id)
    pages.invalidate("/users/#{id}")
  end
end

class Traffic
  def initialize
    @state = 31_337
  end

  def below(limit)
    @state = @state * 48_271 % 2_147_483_647
    @state % limit
  end

  # Low ids are far more popular than high ones.
  def visitor
    below(below(below(5000) + 1) + 1)
  end
end

ROUNDS = 1_700_000

site = Site.new
traffic = Traffic.new
bytes = paying = 0
ROUNDS.times do
  id = traffic.visitor
  action = traffic.below(100)
  if action < 4
    site.sign_in(id)
  elsif action < 35
    bytes += site.profile(id).length
  elsif site.user(id)[:plan] != :free
    paying += 1
  end
end

puts "rows: #{site.rows.report}"
puts "pages: #{site.pages.report}"
puts "bytes: #{bytes}, paying: #{paying}"
