# Tries each row of the table on samples: the real method must give the predicted result, and the
# inline form must do exactly what the method does.

# What the extra rows of the driver are compared with.
module Instructions
  def self.add(left, right) = left + right
  def self.sub(left, right) = left - right
  def self.mul(left, right) = left * right
  def self.div(left, right) = left / right
  def self.equal(left, right) = left == right
  def self.splat(value) = [*value]
  def self.interpolation(first, second) = "<#{first}, #{second}"
  def self.long_literal(number) = "a literal too long to embed\0 in the object#{number}"
  def self.ranges(first, last) = [first..last, first...last]
  def self.swapped_pair(first, second) = Pair.new(second, first)

  def self.assignment(value)
    first, *rest, last_but_one, last = value
    *all = value
    _, second = value
    [first, rest, last_but_one, last, all, second]
  end
end

# Decides whether a value has a type that is written in the table's notation.
class Prediction
  LETTERS = { 'i' => [Integer], 'f' => [Float], 's' => [String], 'y' => [Symbol], '0' => [NilClass],
              'b' => [TrueClass, FalseClass], '!' => [] }.freeze

  def initialize(receiver, arguments)
    @values = { 'S' => [receiver], '*' => arguments.dup }
    arguments.each_with_index { |argument, i| @values['ABC'[i]] = [argument] }
    %w[S A B C].each { |name| note_parts(name, @values[name].first) if @values[name] }
  end

  def allows?(type, value) = split(type, '|').any? { |term| term_allows?(term, value) }

  def self.parts(object)
    case object
    when Array then { 'e' => object.map(&:itself) } # 3.1's rotate! goes wrong on a shared buffer
    when Range then { 'e' => [object.begin, object.end] }
    when Hash then { 'e' => object.values, 'k' => object.keys, 'd' => [object.default(0)] }
    else {}
    end
  end

  private

  def note_parts(name, object) = Prediction.parts(object).each { |part, values| @values[part + name] = values }

  def term_allows?(term, value)
    inner = term[1..-2]
    case term[0]
    when '?' then true
    when '<' then value.instance_of?(Object.const_get(inner))
    when '[' then value.instance_of?(Array) && value.all? { |item| allows?(inner, item) }
    when '{'
      key_type, value_type = split(inner, ',')
      value.instance_of?(Hash) && allows?("[#{key_type}]", value.keys) && allows?("[#{value_type}]", value.values)
    else (LETTERS[term] || @values.fetch(term).map(&:class)).include?(value.class)
    end
  end

  def split(type, separator)
    depth = 0
    type.chars.each_with_object([String.new]) do |char, terms|
      depth += 1 if '[{'.include?(char)
      depth -= 1 if ']}'.include?(char)
      char == separator && depth == 0 ? terms << String.new : terms.last << char
    end
  end
end

# The trials of one row.
class RowTest
  RECEIVERS = { 'Integer' => 'i', 'Float' => 'f', 'Numeric' => 'n', 'Array' => 'a', 'String' => 's',
                'Symbol' => 'y', 'Hash' => 'h', 'Range' => 'r', 'Struct' => 'pair' }.freeze
  FIXED_RECEIVERS = { 'NilClass' => nil, 'TrueClass' => true, 'FalseClass' => false, 'Module' => Array,
                      'Time' => Time.at(1e9), 'Random' => Random.new(1), 'Enumerable' => [],
                      'Proc' => proc {}, 'Exception' => RuntimeError.new('text') }.freeze
  # These reach outside the test, or need more than a sample to work on.
  OUTSIDE = %w[IO Fiber Fiber. GC. __printstr__ __combination_next __method_recursive? unpack unpack1 pack
               default_proc=].freeze
  # A large operand would make these fill the memory.
  GROWING = %w[** pow << >> digits].freeze

  def initialize(row)
    @row = row
    @accepted = 0
  end

  def applies?
    return true if @row.owner == 'Instructions.'
    return false if OUTSIDE.include?(@row.owner) || OUTSIDE.include?(@row.name) || @row.parameters.end_with?('&')

    Core.native?(@row.singleton? ? @row.owner_class.singleton_class : @row.owner_class, @row.name.to_sym)
  end

  def run
    return TRIALS.div(5).times { |seed| try_method(operands(seed)) } if @row.form == 'call'

    check(@row.signature == expected_signature) { "#{@row}: its function is #{@row.signature}" }
    TRIALS.times { |seed| try_form(operands(seed), operands(seed)) }
    check(@accepted > 0) { "#{@row}: declines everything" }
  end

  private

  # Other methods may take a number for a size, and fill the memory.
  def takes_any_number?
    %w[Integer Float Math. Instructions.].include?(@row.owner) || (@row.form != 'call' && @row.name != '*')
  end

  def expected_signature
    receiver = @row.singleton? ? '' : { 'Integer' => 'i', 'Float' => 'f' }.fetch(@row.owner, 'v')
    result = %w[i f b].include?(@row.result) && @row.form != 'partial' ? @row.result : 'v'
    "#{receiver}#{@row.parameters.tr('nsyahr', 'fvvvvv')}#{@row.form == 'total' ? ':' : '?'}#{result}"
  end

  # The receiver, and then the arguments.
  def operands(seed)
    samples = Samples.new(seed + @row.number * TRIALS)
    letters = @row.parameters.sub('*') { 'v' * samples.below(3) }
    letters = (takes_any_number? ? letters : letters.tr('if', 'jg')).chars
    values = [receiver(samples)] + letters.map { |letter| samples.of(letter) }
    values[1] = values[0] if samples.below(8) == 0 && can_be_own_argument?(values[0], letters[0])
    values[1, 2] = [samples.below(3), values[3].size] if @row.parameters == 'iia' && samples.below(2) == 0
    values
  end

  def can_be_own_argument?(receiver, letter)
    return false if !letter || @row.singleton? || @row.form == 'call'

    letter == RECEIVERS[@row.owner] || (letter == 'v' && !@row.writes && !receiver.is_a?(Hash))
  end

  def receiver(samples)
    return @row.owner_class if @row.singleton?
    return samples.of(samples.pick(%w[j y o])) if @row.to_s == 'Kernel hash()' # twins differ in address

    FIXED_RECEIVERS.fetch(@row.owner) { samples.of(RECEIVERS.fetch(@row.owner) { samples.pick(%w[v v h]) }) }
  end

  # Returns what the method returns or raises.
  def try_method(operands)
    receiver, *arguments = operands
    prediction = Prediction.new(receiver, arguments)
    method = @row.singleton? ? receiver.method(@row.name) : @row.owner_class.instance_method(@row.name).bind(receiver)
    begin
      result = method.call(*arguments)
    rescue Exception => e
      return e
    end
    check_prediction(prediction, receiver, result) { "#{@row} on #{operands.inspect}" } unless shadowed?(arguments)
    result
  end

  # Whether an earlier row takes these arguments.
  def shadowed?(arguments)
    classes = { 'i' => Integer, 'f' => Float, 's' => String, 'a' => Array, 'h' => Hash, 'r' => Range, 'v' => Object }
    @earlier ||= ROWS.select { |row| row.number < @row.number && row.owner == @row.owner && row.name == @row.name }
    @earlier.any? do |row|
      row.parameters.size == arguments.size &&
        row.parameters.chars.zip(arguments).all? { |letter, value| classes[letter]&.then { |c| value.is_a?(c) } }
    end
  end

  def check_prediction(prediction, receiver, result)
    check(prediction.allows?(@row.result, result) || beyond_integers?(result)) { "#{yield} gave #{result.inspect}" }
    stores = @row.stores.split.to_h { |store| store.split('=') }
    Prediction.parts(receiver).each do |part, values|
      type = "[#{part}S|0|#{stores.fetch(part, '!')}]"
      check(prediction.allows?(type, values)) { "#{yield} stored more than #{type}" }
    end
  end

  def beyond_integers?(value) = value.is_a?(Numeric) && (value.to_f.abs >= 2.0**63)

  def try_form(real_operands, operands)
    result = @row.inline(*(@row.singleton? ? operands.drop(1) : operands))
    return try_declined(real_operands, operands) if :declined.equal?(result)

    @accepted += 1
    before = real_operands.inspect
    expected = try_method(real_operands)
    check_same([expected, real_operands], [result, operands]) { "#{@row} on #{before}" }
    check_identity(expected, real_operands, result, operands)
  end

  def check_identity(expected, real_operands, result, operands)
    return if expected.is_a?(Numeric)

    check_same(real_operands.map { |operand| operand.equal?(expected) },
               operands.map { |operand| operand.equal?(result) }) { "#{@row}: identity of the result" }
  end

  def try_declined(real_operands, operands)
    check_same(real_operands, operands) { "#{@row}: declined after an effect" }
    return if @row.form == 'partial' || operands.any? { |operand| too_large?(operand) }

    expected = try_method(real_operands)
    check(expected.is_a?(Exception) || beyond_integers?(expected)) { "#{@row} failed on #{operands.inspect}" }
  end

  # 3.1 turns such Floats into meaningless Integers.
  def too_large?(operand)
    return operand.abs >= 2.0**63 if operand.is_a?(Float)

    GROWING.include?(@row.name) && operand.is_a?(Integer) && operand.to_f.abs > 1000
  end
end

# A file loaded earlier may ask for a longer run.
TRIALS = 120 unless Object.const_defined?(:TRIALS)

failures = ROWS.map { |row| RowTest.new(row) }.select(&:applies?).filter_map do |test|
  test.run
  nil
rescue RuntimeError => e
  e.message
end
check(failures.empty?) { failures.join("\n") }
