# What mruby's test/assert.rb expects from the C driver of mrbtest.

$mrbtest_verbose = true # one line for each test, with its result

module Mrbtest
  FLOAT_TOLERANCE = 1e-10

  # The patterns of assert_match: *, ?, [set], {a,b} and backslash.
  def self.match?(pattern, text)
    return text.empty? if pattern.empty?

    rest = pattern[1..-1]
    case pattern[0]
    when '*' then (0..text.size).any? { |skipped| match?(rest, text[skipped..-1]) }
    when '{'
      choices, _, rest = rest.partition('}')
      choices.split(',', -1).any? { |choice| match?(choice + rest, text) }
    else !text.empty? && match_character?(pattern[0], rest, text)
    end
  end

  def self.match_character?(first, rest, text)
    case first
    when '?' then fits = true
    when '\\' then fits, rest = rest[0] == text[0], rest[1..-1]
    when '['
      set, _, rest = rest.partition(']')
      fits = text[0].count(set[0] == '!' ? "^#{set[1..-1]}" : set) == 1
    else fits = first == text[0]
    end
    fits && match?(rest, text[1..-1])
  end
end

module Kernel
  def t_print(*parts)
    parts.each { |part| $stdout.write(part.to_s) }
    nil
  end

  def _str_match?(pattern, text)
    Mrbtest.match?(pattern, text)
  end
end
