# frozen_string_literal: true

require_relative 'grammar'

# Writes a random program from the grammar. The same seed gives the same program.
class ProgramGenerator
  # `depths` counts how deeply the text is nested in each rule.
  Scope = Struct.new(:names, :flags, :depths)
  DEEPEST = Hash.new(2).merge('body' => 6, 'statements' => 3, 'call' => 9).freeze
  # Nested in this many of their kind altogether, expressions stop growing.
  EXPRESSIONS = %w[int float bool str ary hash obj any proc].freeze
  DEEPEST_EXPRESSION = 3

  def self.program(seed) = new(seed).expand('program', Scope.new({}, [], {})) << "\n"

  def initialize(seed)
    @random = Random.new(seed)
    @globals = {}
    @name_count = 0
  end

  def expand(rule, outer)
    scope = Scope.new(outer.names, outer.flags, outer.depths.merge(rule => outer.depths.fetch(rule, 0) + 1))
    scopes = [scope]
    labels = Hash.new { |known, label| known[label] = "#{label}#{@name_count += 1}" }
    choose(rule, scope).text.split("\n").map do |line|
      line.gsub(Grammar::PLACEHOLDER) { fill(Regexp.last_match(1), scopes, labels) }.gsub("\n", "\n#{line[/ */]}")
    end.join("\n")
  end

  private

  def choose(rule, scope)
    choices = Grammar::RULES.fetch(rule).select { |choice| possible?(choice, scope) }
    choices.select!(&:is_shallow) if deep?(rule, scope.depths) && choices.any?(&:is_shallow)
    draw(choices) || Grammar::Choice.new(1, true, '0')
  end

  def draw(choices) = choices.max_by { |choice| @random.rand**(1.0 / choice.weight) }

  def deep?(rule, depths)
    return depths[rule] > DEEPEST[rule] unless EXPRESSIONS.include?(rule)

    depths.values_at(*EXPRESSIONS).compact.sum >= DEEPEST_EXPRESSION
  end

  def possible?(choice, scope)
    choice.text.scan(/<([$?])(\w+)>/).all? do |sign, word|
      sign == '?' ? scope.flags.include?(word) : names(word, scope).any?
    end
  end

  def global?(kind) = kind.match?(/\A[A-Z]/)
  def names(kind, scope) = (global?(kind) ? @globals : scope.names).fetch(kind, [])

  # Recent names are preferred, so that most definitions are used.
  def pick(kind, scope) = names(kind, scope).then { |all| all[Array.new(2) { @random.rand(all.size) }.max] }

  def fill(placeholder, scopes, labels)
    case placeholder
    when /\A\$(\w+)/ then pick(Regexp.last_match(1), scopes.last)
    when /\A[@!]/ then mention(placeholder, scopes.last, labels)
    when /\A[+?{}-]/, 'def' then change_scope(placeholder, scopes).then { '' }
    else expand(placeholder, scopes.last)
    end
  end

  def mention(placeholder, scope, labels)
    label, sign, kind = placeholder[1..].partition(/[:=]/)
    name = labels[label]
    text = sign == '=' ? "#{name} = #{expand(kind, scope)}" : name
    declare(name, kind, scope) unless kind.empty?
    placeholder.start_with?('!') ? '' : text
  end

  def declare(name, kind, scope)
    entry = { kind => [*names(kind, scope), name] }
    global?(kind) ? @globals.update(entry) : scope.names = scope.names.merge(entry)
  end

  def change_scope(placeholder, scopes)
    scope = scopes.last
    case placeholder[0]
    when '{' then scopes << scope.dup
    when '}' then scopes.pop
    when '+' then scope.flags |= [placeholder[1..]]
    when '-' then scope.flags -= [placeholder[1..]]
    when 'd' then scopes[-1] = Scope.new({}, (scope.flags & %w[objects calls unmade wild]) << 'method', scope.depths)
    end
  end
end
