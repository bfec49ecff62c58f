# frozen_string_literal: true

# The rules in grammar.txt, which describes its own notation.
module Grammar
  Choice = Struct.new(:weight, :is_shallow, :text)
  PLACEHOLDER = /<([$@!+?-]?\w+(?:[:=]\w+)?|[{}])>/
  MARGIN = 6

  def self.choices_in(text)
    text.scan(/^  (\[?)(\d+)\]? +(.*(?:\n {#{MARGIN}}.*)*)/o).map do |bracket, weight, lines|
      Choice.new(weight.to_i, !bracket.empty?, lines.gsub(/^ {#{MARGIN}}/o, ''))
    end
  end

  RULES = File.read(File.join(__dir__, 'grammar.txt')).scan(/^(\w+)\n((?: .*\n)+)/).to_h
              .transform_values { |text| choices_in(text) }.freeze
end
