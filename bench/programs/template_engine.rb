# Renders invoices from a template with loops, conditions and filters.

module Filters
  def self.upcase(value)
    value.to_s.upcase
  end

  def self.escape(value)
    value.to_s.gsub("&", "&amp;").gsub("<", "&lt;").gsub(">", "&gt;")
  end

  def self.money(cents)
    "$#{cents / 100}.#{(cents % 100).to_s.rjust(2, '0')}"
  end

  def self.title(value)
    value.split(" ").map(&:capitalize).join(" ")
  end
end

class Context
  def initialize(data)
    @frames = [data]
  end

  def with(frame)
    @frames.unshift(frame)
    yield
  ensure
    @frames.shift
  end

  def resolve(path)
    frame = @frames.find { |candidate| candidate.key?(path.first) }
    path.inject(frame) do |object, key|
      object.is_a?(Hash) ? object[key] : object&.send(key)
    end
  end
end

class Template
  class Text
    def initialize(text)
      @text = text
    end

    def render(_context, out)
      out << @text
    end
  end

  class Output
    def initialize(markup)
      path, *filters = markup.split("|").map(&:strip)
      @path = path.split(".").map(&:to_sym)
      @filters = filters.map(&:to_sym)
    end

    def render(context, out)
      out << @filters.inject(context.resolve(@path)) { |value, name| Filters.send(name, value) }.to_s
    end
  end

  class Section
    attr_reader :children

    def initialize(path = "")
      @path = path.split(".").map(&:to_sym)
      @children = []
    end

    def render(context, out)
      children.each { |child| child.render(context, out) }
      out
    end
  end

  class Condition < Section
    def render(context, out)
      super if context.resolve(@path)
    end
  end

  class Loop < Section
    def initialize(variable, path)
      super(path)
      @variable = variable.to_sym
    end

    def render(context, out)
      context.resolve(@path).each_with_index do |item, i|
        context.with({ @variable => item, :position => i + 1 }) { super(context, out) }
      end
    end
  end

  def initialize(source)
    open = [Section.new]
    until source.empty?
      text, _, source = source.partition("{{")
      open.last.children << Text.new(text)
      tag, _, source = source.partition("}}")
      add_tag(open, tag.strip) unless tag.empty?
    end
    @root = open.first
  end

  def render(data)
    @root.render(Context.new(data), String.new)
  end

  private

  def add_tag(open, tag)
    words = tag.split(" ")
    return open.pop if words.first == "end"

    node = case words.first
           when "if" then Condition.new(words[1])
           when "for" then Loop.new(words[1], words[3])
           else Output.new(tag)
           end
    open.last.children << node
    open << node if node.is_a?(Section)
  end
end

class Line
  attr_reader :name, :quantity, :price

  def initialize(name, quantity, price)
    @name = name
    @quantity = quantity
    @price = price
  end

  def total
    quantity * price
  end

  def bulk?
    quantity > 6
  end
end

INVOICE = <<~HTML
  <h1>Invoice {{ number }} for {{ customer.name | title | escape }}</h1>
  {{ if customer.overdue }}<p class="warning">Your account is overdue.</p>{{ end }}
  <table>
  {{ for line in lines }}<tr><td>{{ position }}</td><td>{{ line.name | escape }}</td>
    <td>{{ line.quantity }}{{ if line.bulk? }} (bulk){{ end }}</td>
    <td>{{ line.total | money }} {{ currency | upcase }}</td></tr>
  {{ end }}</table>
  <p>{{ lines.size }} lines, {{ total | money }} in all</p>
HTML
PRODUCTS = ["nuts & bolts", "hinge <brass>", "oak plank", "wood glue", "sandpaper"].freeze
CUSTOMERS = ["ada's workshop", "stone & sons", "north shore boats"].freeze
ROUNDS = 31_000

seed = 3
draw = ->(limit) { (seed = seed * 48_271 % 2_147_483_647) % limit }
template = nil
bytes = checksum = 0
ROUNDS.times do |number|
  template = Template.new(INVOICE) if number % 20 == 0
  lines = Array.new(2 + draw[7]) { Line.new(PRODUCTS[draw[5]], 1 + draw[9], 50 + draw[4000]) }
  customer = { name: CUSTOMERS[draw[3]], overdue: draw[4] == 0 }
  html = template.render({ number: number, customer: customer, currency: "usd", lines: lines,
                           total: lines.map(&:total).inject(0, :+) })
  bytes += html.size
  checksum = (checksum * 33 + html.getbyte(draw[html.size])) % 999_983
end

puts "bytes: #{bytes}"
puts "checksum: #{checksum}"
