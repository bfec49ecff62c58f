# Writes API responses as JSON and parses them back.

module Json
  class ParseError < StandardError; end

  ESCAPES = { "\"" => "\\\"", "\\" => "\\\\", "\n" => "\\n", "\t" => "\\t" }.freeze
  UNESCAPES = { "n" => "\n", "t" => "\t" }.freeze

  class << self
    def generate(value, out = String.new)
      case value
      when Hash then write_object(value, out)
      when Array then write_array(value, out)
      when String, Symbol then write_string(value.to_s, out)
      when nil then out << "null"
      else out << value.to_s
      end
    end

    def parse(text)
      Parser.new(text).parse
    end

    private

    def write_object(hash, out)
      out << "{"
      first = true
      hash.each do |key, value|
        out << ", " unless first
        first = false
        generate(key, out) << ": "
        generate(value, out)
      end
      out << "}"
    end

    def write_array(array, out)
      out << "["
      array.each_with_index do |item, i|
        out << "," if i > 0
        generate(item, out)
      end
      out << "]"
    end

    def write_string(string, out)
      out << "\""
      string.each_char { |char| out << (ESCAPES[char] || char) }
      out << "\""
    end
  end

  class Parser
    QUOTE = 34
    BACKSLASH = 92
    DIGITS = (48..57).freeze

    def initialize(text)
      @text = text
      @at = 0
    end

    def parse
      skip_space
      case @text[@at]
      when "{" then parse_object
      when "[" then parse_array
      when "\"" then parse_string
      when "t" then keyword("true", true)
      when "f" then keyword("false", false)
      when "n" then keyword("null", nil)
      else parse_integer
      end
    end

    private

    def byte
      @text.getbyte(@at)
    end

    def skip_space
      @at += 1 while byte == 32 || byte == 10
    end

    def accept(char)
      skip_space
      return false unless @text[@at] == char

      @at += 1
      true
    end

    def expect(char)
      accept(char) or raise ParseError, "expected #{char} at #{@at}"
    end

    def keyword(word, value)
      raise ParseError, "expected #{word} at #{@at}" unless @text[@at, word.size] == word

      @at += word.size
      value
    end

    def each_member(open, close)
      expect(open)
      return if accept(close)

      yield
      yield while accept(",")
      expect(close)
    end

    def parse_object
      object = {}
      each_member("{", "}") do
        key = parse_string
        expect(":")
        object[key] = parse
      end
      object
    end

    def parse_array
      array = []
      each_member("[", "]") { array << parse }
      array
    end

    def parse_string
      expect("\"")
      result = String.new
      until accept_quote
        start = @at
        @at += 1 until byte == QUOTE || byte == BACKSLASH
        result << @text.byteslice(start, @at - start)
        next unless byte == BACKSLASH

        escaped = @text[@at + 1]
        result << UNESCAPES.fetch(escaped, escaped)
        @at += 2
      end
      result
    end

    def accept_quote
      byte == QUOTE && (@at += 1)
    end

    def parse_integer
      sign = accept("-") ? -1 : 1
      raise ParseError, "expected a value at #{@at}" unless DIGITS.cover?(byte)

      value = 0
      while DIGITS.cover?(byte)
        value = value * 10 + byte - 48
        @at += 1
      end
      sign * value
    end
  end
end

class Fixtures
  NOTES = ["leave at the door", "say \"hello\"", "line one\nline two", "C:\\orders", nil].freeze

  def initialize
    @seed = 8
  end

  def order(id)
    {
      id: id,
      paid: draw(3) > 0,
      note: NOTES[draw(5)],
      customer: { name: "Customer #{draw(900)}", balance: draw(2000) - 1000, tags: %w[new vip eu].first(draw(4)) },
      items: Array.new(1 + draw(5)) { { sku: "SKU-#{draw(10_000)}", quantity: 1 + draw(4), cents: draw(9000) } }
    }
  end

  def draw(limit)
    @seed = @seed * 48_271 % 2_147_483_647
    @seed % limit
  end
end

ROUNDS = 8400

fixtures = Fixtures.new
bytes = revenue = stable = 0
ROUNDS.times do |page|
  text = Json.generate({ page: page, orders: [fixtures.order(page * 2), fixtures.order(page * 2 + 1)] })
  response = Json.parse(text)
  bytes += text.bytesize
  stable += 1 if Json.generate(response) == text
  response["orders"].each do |order|
    order["items"].each { |item| revenue += item["quantity"] * item["cents"] } if order["paid"]
  end
end

puts "bytes: #{bytes}"
puts "round trips: #{stable} of #{ROUNDS}"
puts "revenue: #{revenue}"
