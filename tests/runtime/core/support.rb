# Seeded sample values, and the means to compare two of them exactly.

Pair = Struct.new(:left, :right)

# Equal to everything, so a form that skips its methods gives the wrong answer.
class Agreeable
  def ==(_other) = true
  def eql?(_other) = true
  def hash = 1
end

# Two that start from one seed give values that are alike, and share nothing that can change.
class Samples
  TOP = (1 << 62) - 1 + (1 << 62)
  SMALL = [0, 1, -1, 2, -2, 3, 4, 5, -5, 7, 10, 16, 27, 28, 33, 62, 63, 64, -63, -64, 200, 255, 256].freeze
  LARGE = [1 << 31, (1 << 51) + 1, (1 << 52) + 3, (1 << 53) + 1, (1 << 62) - 1, 1 << 62, TOP].freeze
  FLOATS = [0.0, 0.1, 0.5, 1.0, 1.5, 2.0, 2.5, 1.0 / 3, 123.456, 1e15, 2.0**62, 2.0**63, 1e19, 1e77,
            2.0**-255, 2.0**-256, 2.0**257, 1e300, 2.0**-1070, Float::INFINITY, Float::NAN].freeze
  PIECES = ['', 'a', 'b', 'ab', ' ', ',', 'Z{@', '-', '12', '007', "\0", 'é', "\xff", 'word ' * 5,
            'x' * 27, 'long,' * 30].freeze
  SYMBOLS = [:a, :b, :ab, :size, :'', :a_name_too_long_to_pack_or_to_embed].freeze
  OBJECTS = [nil, true, false, Object.new, Object.new, Agreeable.new, Agreeable].freeze

  def initialize(seed)
    @state = seed * 7919 + 1
    below(2)
  end

  def below(limit)
    @state = @state * 48_271 % 2_147_483_647
    @state % limit
  end

  def pick(choices) = choices[below(choices.size)]

  # `letter` is one of a row's parameters, `j` for a small Integer, or `g` for a small Float.
  def of(letter) = send(letter)

  def j = pick(SMALL)
  def g = j / 2.0
  def n = of(pick(%w[i f]))
  def y = pick(SYMBOLS)
  def o = pick(OBJECTS)
  def v = of(pick(%w[j j g s y o o a r]))
  def pair = Pair.new(below(2), plain)
  def plain = of(pick(%w[j j f s y o]))

  def i
    return j if below(3) > 0

    below(2) == 0 ? pick(LARGE) : -pick(LARGE) - below(2)
  end

  def f = (below(3) == 0 ? below(1_000_000) / 977.0 : pick(FLOATS)) * pick([1, 1, -1])

  def s
    text = Array.new(below(4)) { pick(PIECES) }.join
    sometimes_frozen(below(4) == 0 ? "-#{text}".byteslice(1, 999) : text)
  end

  def a
    letter = pick(%w[j s y plain])
    items = Array.new(pick([0, 1, 1, 2, 3, 4, 9, 40])) { of(letter) }
    items.shift if below(3) == 0
    sometimes_frozen(below(4) == 0 ? items[0, 99] : items)
  end

  def h
    hash = pick([{}, {}, Hash.new(7), Hash.new { 8 }])
    pick([0, 1, 4, 12, 40]).times { hash[plain] = j }
    below(4).times { hash.delete(plain) }
    sometimes_frozen(hash)
  end

  def r
    ends = pick([[j, j], [j, j], [j, j], [j, nil], [nil, j], [j, 2.5], ['a', 'b']])
    Range.new(ends[0], ends[1], below(2) == 0)
  end

  private

  def sometimes_frozen(object) = below(8) == 0 ? object.freeze : object
end

# A form of `value` that is == to another's only if no program could tell the two apart.
def snapshot(value)
  case value
  when Float then "Float #{[value].pack('G')}"
  when Integer, Symbol then value.inspect
  when String then "#{value.frozen?} #{value.size} #{value.dump}"
  when Array, Struct then "#{value.class} #{value.frozen?} [#{value.to_a.map { |item| snapshot(item) }.join(', ')}]"
  when Hash then "Hash #{value.frozen?} #{snapshot([value.keys, value.values, value.default])}"
  when Range then "Range #{value.frozen?} #{value.exclude_end?} #{snapshot([value.begin, value.end])}"
  else "#{value.class} #{value.__id__}"
  end
end

Row = Struct.new(:number, :owner, :name, :parameters, :result, :stores, :form, :signature, :writes) do
  def to_s = "#{owner} #{name}(#{parameters})"
  def singleton? = owner.end_with?('.')
  def owner_class = Object.const_get(owner.delete_suffix('.'))
  def inline(*operands) = Core.inline(number, operands)
end
ROWS = Core.rows.map { |columns| Row.new(*columns) }

def row_for(text) = ROWS.find { |row| row.to_s == text } || raise("no row #{text}")

def check(holds)
  raise yield unless holds
end

def check_same(expected, actual)
  check(snapshot(expected) == snapshot(actual)) { "#{yield}: #{actual.inspect}, not #{expected.inspect}" }
end
