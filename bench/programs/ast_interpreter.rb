# A tree-walking interpreter for a small scripting language with closures.

class Scope
  def initialize(parent = nil)
    @parent = parent
    @values = {}
  end

  def define(name, value)
    @values[name] = value
  end

  def lookup(name)
    return @values[name] if @values.key?(name)
    raise NameError, "undefined variable #{name}" unless @parent

    @parent.lookup(name)
  end

  def assign(name, value)
    if @values.key?(name)
      @values[name] = value
    else
      @parent.assign(name, value)
    end
  end
end

module AST
  class Literal
    def initialize(value)
      @value = value
    end

    def evaluate(_scope)
      @value
    end
  end

  class Variable
    def initialize(name)
      @name = name
    end

    def evaluate(scope)
      scope.lookup(@name)
    end
  end

  class Let
    def initialize(name, value)
      @name = name
      @value = value
    end

    def evaluate(scope)
      scope.define(@name, @value.evaluate(scope))
    end
  end

  class Assign < Let
    def evaluate(scope)
      scope.assign(@name, @value.evaluate(scope))
    end
  end

  class Binary
    def initialize(left, right)
      @left = left
      @right = right
    end

    def evaluate(scope)
      apply(@left.evaluate(scope), @right.evaluate(scope))
    end
  end

  class Add < Binary
    def apply(a, b) = a + b
  end

  class Subtract < Binary
    def apply(a, b) = a - b
  end

  class Multiply < Binary
    def apply(a, b) = a * b
  end

  class Modulo < Binary
    def apply(a, b) = a % b
  end

  class Less < Binary
    def apply(a, b) = a < b
  end

  class Equal < Binary
    def apply(a, b) = a == b
  end

  class If
    def initialize(condition, consequent, alternative)
      @condition = condition
      @consequent = consequent
      @alternative = alternative
    end

    def evaluate(scope)
      branch = @condition.evaluate(scope) ? @consequent : @alternative
      branch.evaluate(scope)
    end
  end

  class While
    def initialize(condition, body)
      @condition = condition
      @body = body
    end

    def evaluate(scope)
      @body.evaluate(scope) while @condition.evaluate(scope)
    end
  end

  class Sequence
    def initialize(*statements)
      @statements = statements
    end

    def evaluate(scope)
      result = nil
      @statements.each { |statement| result = statement.evaluate(scope) }
      result
    end
  end

  class Function
    def initialize(params, body)
      @params = params
      @body = body
    end

    def evaluate(scope)
      Closure.new(@params, @body, scope)
    end
  end

  class Call
    def initialize(callee, *args)
      @callee = callee
      @args = args
    end

    def evaluate(scope)
      @callee.evaluate(scope).invoke(@args.map { |arg| arg.evaluate(scope) })
    end
  end

  OPERATORS = {
    :+ => Add, :- => Subtract, :* => Multiply, :% => Modulo, :< => Less, :== => Equal,
    :if => If, :while => While, :do => Sequence, :call => Call
  }.freeze

  def self.build(form)
    return Literal.new(form) if form.is_a?(Integer)
    return Variable.new(form) if form.is_a?(Symbol)

    head, *rest = form
    case head
    when :let then Let.new(rest[0], build(rest[1]))
    when :set then Assign.new(rest[0], build(rest[1]))
    when :fn then Function.new(rest[0], build(rest[1]))
    else OPERATORS.fetch(head).new(*rest.map { |child| build(child) })
    end
  end
end

class Closure
  def initialize(params, body, scope)
    @params = params
    @body = body
    @scope = scope
  end

  def invoke(args)
    frame = Scope.new(@scope)
    @params.each_with_index { |name, i| frame.define(name, args[i]) }
    @body.evaluate(frame)
  end
end

SCRIPTS = {
  "gcd total" =>
    [:do,
     [:let, :gcd, [:fn, %i[a b], [:if, [:==, :b, 0], :a, [:call, :gcd, :b, [:%, :a, :b]]]]],
     [:let, :total, 0],
     [:while, [:<, 0, :n],
      [:do, [:set, :total, [:+, :total, [:call, :gcd, 5040, :n]]], [:set, :n, [:-, :n, 1]]]],
     :total],
  "counter" =>
    [:do,
     [:let, :make, [:fn, [:count], [:fn, [:by], [:set, :count, [:%, [:+, [:*, :count, 3], :by], 10_007]]]]],
     [:let, :bump, [:call, :make, 1]],
     [:while, [:<, 0, :n], [:do, [:call, :bump, :n], [:set, :n, [:-, :n, 1]]]],
     [:call, :bump, 0]],
  "divisors" =>
    [:do,
     [:let, :found, 0], [:let, :limit, [:*, :n, 6]], [:let, :d, 1],
     [:while, [:<, :d, :limit],
      [:do,
       [:if, [:==, [:%, 720_720, :d], 0], [:set, :found, [:+, :found, 1]], 0],
       [:set, :d, [:+, :d, 1]]]],
     :found]
}.freeze

ROUNDS = 230

SCRIPTS.each do |title, source|
  program = AST.build(source)
  total = 0
  ROUNDS.times do |round|
    globals = Scope.new
    globals.define(:n, 500 + round)
    total += program.evaluate(globals)
  end
  puts "#{title}: #{total}"
end
