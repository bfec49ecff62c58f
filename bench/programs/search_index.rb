# A full-text search engine: an inverted index with stemming, ranking and prefix completion.

class Babble
  SYLLABLES = %w[ka lo mi ren tus va po shi ner da qui bel or an fe zu].freeze
  ENDINGS = ["", "", "", "s", "ing", "ed"].freeze
  FILLERS = %w[the of and a to].freeze

  def initialize(seed)
    @seed = seed
    @vocabulary = Array.new(3000) { Array.new(2 + pick(3)) { SYLLABLES[pick(16)] }.join }
  end

  def word
    return FILLERS[pick(5)] if pick(5) == 0

    @vocabulary[pick(pick(3000) + 1)] + ENDINGS[pick(6)]
  end

  def sentence(length)
    "#{Array.new(length) { word }.join(' ').capitalize}."
  end

  def pick(limit)
    @seed = (@seed * 1_103_515_245 + 12_345) % 2_147_483_648
    (@seed / 256) % limit
  end
end

module Analyzer
  STOP_WORDS = { "the" => true, "of" => true, "and" => true, "a" => true, "to" => true }.freeze
  SUFFIXES = %w[ing ed s].freeze

  def self.terms(text)
    text.downcase.delete(".,").split(" ").reject { |word| STOP_WORDS[word] }.map { |word| stem(word) }
  end

  def self.stem(word)
    suffix = SUFFIXES.find { |ending| word.end_with?(ending) }
    suffix ? word[0, word.length - suffix.length] : word
  end
end

class Trie
  attr_reader :children
  attr_accessor :words_below

  def initialize
    @children = {}
    @words_below = 0
  end

  def add(word)
    word.chars.inject(self) { |node, char| node.descend(char) }
  end

  def completions(prefix)
    node = self
    prefix.each_char do |char|
      node = node.children[char]
      return 0 unless node
    end
    node.words_below
  end

  def descend(char)
    child = (@children[char] ||= Trie.new)
    child.words_below += 1
    child
  end
end

class SearchIndex
  attr_reader :trie

  def initialize
    @postings = {}
    @documents = 0
    @trie = Trie.new
  end

  def add(id, text)
    @documents += 1
    Analyzer.terms(text).each do |term|
      trie.add(term) unless @postings.key?(term)
      counts = (@postings[term] ||= Hash.new(0))
      counts[id] += 1
    end
  end

  # Rare terms weigh more; ties go to the older document.
  def best_match(query)
    scores = Hash.new(0)
    Analyzer.terms(query).uniq.each do |term|
      counts = @postings.fetch(term) { next {} }
      counts.each { |id, count| scores[id] += count * @documents / counts.size }
    end
    scores.keys.max_by { |id| scores[id] * @documents - id }
  end

  def term_count
    @postings.size
  end

  def commonest(count)
    @postings.map { |term, counts| [-counts.size, term] }.sort.first(count).map(&:last)
  end
end

ROUNDS = 5500

babble = Babble.new(5)
index = SearchIndex.new
ROUNDS.times { |id| index.add(id, Array.new(6) { babble.sentence(6 + babble.pick(10)) }.join(" ")) }

checksum = suggestions = 0
ROUNDS.times do
  query = babble.sentence(4)
  checksum = (checksum * 31 + (index.best_match(query) || 0)) % 1_000_003
  suggestions += index.trie.completions(query[0, 4].downcase)
end

puts "terms: #{index.term_count}, commonest: #{index.commonest(4).join(' ')}"
puts "matches: #{checksum}"
puts "suggestions: #{suggestions}"
