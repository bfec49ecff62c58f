# Long runs of changes, made by the inline forms on one object and by the methods on its twin. They
# reach the states that single samples do not: shared buffers, deleted buckets, old owners.

# Applies one row to both twins. A form that declines falls back to the method, as compiled code does.
def apply(text, real, twin, *arguments)
  row = (ROWS_BY_TEXT[text] ||= row_for(text))
  result = row.inline(twin, *arguments)
  result = twin.send(row.name, *arguments) if :declined.equal?(result)
  [real.send(row.name, *arguments), result]
end
ROWS_BY_TEXT = {}

def hash_keys(samples, kind)
  Array.new(samples.pick([12, 20, 30, 60, 200])) do |i|
    case kind == :mixed ? samples.pick(%i[integer string symbol float object plain]) : kind
    when :integer then i * samples.pick([1, -1, 4096])
    when :string then "key#{'-' * (i % 30)}#{i}"
    when :symbol then :"key#{i}"
    when :float then i / 4.0
    when :object then Object.new
    else samples.plain
    end
  end
end

def run_hash(samples, keys)
  real = {}
  twin = {}
  operations = ['[]=(vv)', '[]=(vv)', '[](v)', 'key?(v)'] + (['__delete(v)'] * samples.below(3))
  1500.times do |step|
    operation = samples.pick(operations)
    arguments = operation == '[]=(vv)' ? [samples.pick(keys), "value #{step}"] : [samples.pick(keys)]
    check_same(*apply("Hash #{operation}", real, twin, *arguments)) { "#{operation} #{arguments.inspect}" }
    check(Core.layout(real) == Core.layout(twin)) { "the tables differ after #{operation} #{arguments.inspect}" }
    GC.start if step % 500 == 0
  end
  check_same(real, twin) { 'the Hash' }
end

# A slice or copy joins the objects in play, so that later changes meet shared buffers.
def run_slices(samples, first, operations)
  pairs = [[first.dup, first.dup]]
  1500.times do |step|
    real, twin = samples.pick(pairs)
    operation = samples.pick(operations)
    letters = operation[operation.index('(') + 1..-2]
    limit = letters == 'ii' && first.is_a?(String) ? 200 : 45
    arguments = letters.chars.map { |letter| letter == 'i' ? samples.below(limit) : samples.of(letter) }
    results = apply(operation, real, twin, *arguments)
    pairs[samples.below(4) % (pairs.size + 1)] = results if letters == 'ii' && results[0]
    next unless step % 100 == 0

    GC.start
    pairs.each { |pair| check_same(*pair) { "after #{operation}" } }
  end
end

%i[integer string symbol float object mixed].each_with_index do |kind, number|
  8.times do |seed|
    samples = Samples.new(number * 10 + seed)
    run_hash(samples, hash_keys(samples, kind))
  end
end

3.times do |seed|
  run_slices(Samples.new(seed), Array.new(60) { |i| "item #{i}" },
             ['push(v)', 'push(v)', 'shift()', 'shift()', 'pop()', 'unshift(v)', '[]=(iv)', '[](ii)', 'concat(a)',
              'delete_at(i)'].map { |operation| "Array #{operation}" })
  run_slices(Samples.new(seed), 'text ' * 60,
             ['<<(s)', '<<(i)', 'byteslice(ii)'].map { |operation| "String #{operation}" })
end

# A redefined method that libmruby calls back must stop the forms that would skip it.
class Array
  def initialize_copy(_other) = self
end

class NilClass
  def eql?(_other) = true
  def ==(_other) = true
end

check_same(:declined, row_for('Kernel dup()').inline([1])) { 'dup' }
check_same(:declined, row_for('Hash [](v)').inline({ 1 => 2 }, nil)) { 'a nil key' }
check_same(:declined, row_for('Struct ==(v)').inline(Pair.new(nil, 1), Pair.new(1, 1))) { 'Struct#==' }
