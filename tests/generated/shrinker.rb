# frozen_string_literal: true

# Makes a program smaller for as long as a block says that it still fails. It goes by indentation
# and brackets alone: a change that breaks the syntax is just one more that the block turns down.
class Shrinker
  CONTINUATION = /\A\s*(end|else|when|rescue|ensure)\b/
  BRACKETED = /(?=(?<group>\((?:[^()\n]|\g<group>)*\)))/

  def self.shrink(text, &still_fails) = new(text, still_fails).shrink

  def initialize(text, still_fails)
    @lines = text.lines
    @still_fails = still_fails
  end

  def shrink
    loop do
      before = @lines
      %i[remove unwrap simplify].each { |step| each_line { |index| send(step, index) } }
      return @lines.join if @lines.equal?(before)
    end
  end

  private

  # Outermost first, and from the end, where the uses of earlier definitions are.
  def each_line
    @lines.map { |line| indent(line) }.uniq.sort.each do |depth|
      (@lines.size - 1).downto(0) do |index|
        redo if @lines[index] && indent(@lines[index]) == depth && yield(index)
      end
    end
  end

  def try(lines) = @still_fails.call(lines.join) && (@lines = lines)
  def indent(line) = line[/ */].size

  # The index after the statement that starts at `index`, or nil if none starts there.
  def end_of_statement(index)
    return if @lines[index].match?(CONTINUATION)

    depth = indent(@lines[index])
    (index + 1..@lines.size).find do |after|
      line = @lines[after]
      !line || indent(line) < depth || (indent(line) == depth && !line.match?(CONTINUATION))
    end
  end

  def remove(index) = end_of_statement(index)&.then { |after| try(@lines[0, index] + @lines[after..]) }

  def unwrap(index)
    after = end_of_statement(index)
    return unless after && after > index + 1 && !@lines[index].match?(/\A\s*(def|class|module)\b/)

    try(@lines[0, index] + inside(@lines[index...after]) + @lines[after..])
  end

  def inside(statement) = statement.filter_map { |line| line[2..] if indent(line) > indent(statement.first) }

  def simplify(index)
    line = @lines[index]
    groups = line.scan(BRACKETED).flatten.select { |group| group.size > 8 }
    groups.any? { |group| try(@lines.dup.fill(line.sub(group, '(1)'), index, 1)) }
  end
end
