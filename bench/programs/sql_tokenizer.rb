# Tokenizes a SQL query log and groups the statements by their shape.

class Token
  attr_reader :type, :text, :line

  def initialize(type, text, line)
    @type = type
    @text = text
    @line = line
  end

  def literal?
    type == :number || type == :string
  end
end

class Lexer
  KEYWORDS = %w[SELECT FROM WHERE AND OR ORDER BY LIMIT UPDATE SET INSERT INTO VALUES JOIN ON].freeze
  TWO_CHAR_OPERATORS = %w[<= >= <> ||].freeze

  def initialize(source)
    @source = source
    @pos = 0
    @line = 1
  end

  def each_token
    while (token = next_token)
      yield token
    end
  end

  def next_token
    skip_blanks
    char = peek
    return nil if char.nil?
    return word if letter?(char)
    return Token.new(:number, take_while { |c| digit?(c) || c == "." }, @line) if digit?(char)

    case char
    when "'" then string
    when ",", "(", ")", ";", "." then Token.new(:punctuation, advance, @line)
    when "<", ">", "=", "|", "+", "-", "*", "/" then operator
    else raise ArgumentError, "unexpected #{char} on line #{@line}"
    end
  end

  private

  def peek(ahead = 0)
    @source[@pos + ahead]
  end

  def advance
    char = peek
    @pos += 1
    @line += 1 if char == "\n"
    char
  end

  def letter?(char)
    (char >= "a" && char <= "z") || (char >= "A" && char <= "Z") || char == "_"
  end

  def digit?(char)
    char >= "0" && char <= "9"
  end

  def take_while
    start = @pos
    advance while peek && yield(peek)
    @source[start...@pos]
  end

  def skip_blanks
    take_while { |c| c == " " || c == "\n" }
    return unless peek == "-" && peek(1) == "-"

    take_while { |c| c != "\n" }
    skip_blanks
  end

  def word
    text = take_while { |c| letter?(c) || digit?(c) }
    upper = text.upcase
    KEYWORDS.include?(upper) ? Token.new(:keyword, upper, @line) : Token.new(:name, text, @line)
  end

  def string
    text = String.new
    while peek == "'"
      advance
      text << take_while { |c| c != "'" }
      advance
      text << "'" if peek == "'"
    end
    Token.new(:string, text, @line)
  end

  def operator
    text = advance
    text += advance if TWO_CHAR_OPERATORS.include?("#{text}#{peek}")
    Token.new(:operator, text, @line)
  end
end

class QueryLog
  TABLES = %w[users orders line_items invoices].freeze

  def initialize(seed)
    @seed = seed
  end

  def statement
    table = TABLES[number(4)]
    case number(4)
    when 0 then "select id, name from #{table} where id = #{number(90_000)} limit 1;"
    when 1 then "UPDATE #{table} SET total = total * 1.#{number(99)}, note = 'it''s #{number(50)}'\n  WHERE id <> 7;"
    when 2 then "-- nightly import\nINSERT INTO #{table} (a, b) VALUES (#{number(500)}, 'row ' || #{number(9)});"
    else "SELECT t.* FROM #{table} t JOIN tags g ON g.owner_id = t.id\n  WHERE g.rank >= #{number(10)} ORDER BY t.id;"
    end
  end

  private

  def number(limit)
    @seed = @seed * 16_807 % 2_147_483_647
    @seed % limit
  end
end

ROUNDS = 3000

log = QueryLog.new(12)
types = Hash.new(0)
shapes = Hash.new(0)
lines = 0
ROUNDS.times do
  shape = []
  Lexer.new(Array.new(10) { log.statement }.join("\n")).each_token do |token|
    types[token.type] += 1
    if token.text == ";"
      shapes[shape.join(" ")] += 1
      lines += token.line
      shape = []
    else
      shape << (token.literal? ? "?" : token.text)
    end
  end
end

puts types.map { |type, count| "#{type}=#{count}" }.sort.join(" ")
puts "#{shapes.size} shapes, line checksum #{lines}"
top, count = shapes.max_by { |_, n| n }
puts "#{count} x #{top}"
