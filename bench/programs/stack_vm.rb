# Assembles and runs programs for a small stack machine.

class Assembler
  Instruction = Struct.new(:op, :arg)

  def self.assemble(source)
    labels = {}
    code = []
    source.tr("\n", ";").split(";").each do |statement|
      name, operand = statement.split(" ")
      next if name.nil?

      if name.end_with?(":")
        labels[name.chop] = code.size
      else
        code << Instruction.new(name.to_sym, operand)
      end
    end
    code.map { |ins| [ins.op, ins.arg && labels.fetch(ins.arg) { ins.arg.to_i }] }
  end
end

class Machine
  class Fault < StandardError; end

  attr_reader :steps

  def initialize(code)
    @code = code
    @steps = 0
  end

  def run(input)
    @stack = [input]
    @returns = []
    @registers = Array.new(8, 0)
    @memory = Array.new(2048, 0)
    @pc = 0
    step while @pc
    pop
  end

  private

  def push(value)
    @stack.push(value)
  end

  def pop
    @stack.pop || raise(Fault, "stack underflow at #{@pc}")
  end

  def binary
    right = pop
    push(yield(pop, right))
  end

  def step
    op, arg = @code[@pc]
    @pc += 1
    @steps += 1
    case op
    when :push then push(arg)
    when :load then push(@registers[arg])
    when :store then @registers[arg] = pop
    when :add then push(pop + pop)
    when :mul then push(pop * pop)
    when :sub then binary { |a, b| a - b }
    when :div then binary { |a, b| a / b }
    when :mod then binary { |a, b| a % b }
    when :less then binary { |a, b| a < b ? 1 : 0 }
    when :jump then @pc = arg
    when :jz then @pc = arg if pop == 0
    when :jnz then @pc = arg unless pop == 0
    when :dup then push(@stack.last)
    when :swap then @stack.push(pop, pop)
    when :peek then push(@memory[pop])
    when :poke
      address = pop
      @memory[address] = pop
    when :call
      @returns << @pc
      @pc = arg
    when :ret then @pc = @returns.pop
    when :halt then @pc = nil
    else raise Fault, "unknown instruction #{op}"
    end
  end
end

PROGRAMS = {
  digit_sums: <<~ASM,
    store 0
    next:; load 0; call digits; load 1; add; store 1
    load 0; push 1; sub; dup; store 0; jnz next
    load 1; halt
    digits:; dup; push 10; less; jnz last
    dup; push 10; mod; swap; push 10; div; call digits; add
    last:; ret
  ASM
  make_change: <<~ASM,
    store 0; push 1; push 0; poke
    push 2; call coin; push 5; call coin; push 20; call coin
    load 0; push 2; mul; peek; halt
    coin:; dup; store 1; store 2
    again:; load 2; peek; load 2; load 1; sub; peek; add; load 2; poke
    load 2; push 1; add; store 2
    load 0; push 2; mul; load 2; less; jz again
    ret
  ASM
  square_roots: <<~ASM
    store 0
    outer:; load 0; store 2
    refine:; load 0; load 2; div; load 2; add; push 2; div; store 3
    load 3; load 2; less; jz done
    load 3; store 2; jump refine
    done:; load 1; load 2; add; store 1
    load 0; push 1; sub; dup; store 0; jnz outer
    load 1; halt
  ASM
}.freeze

ROUNDS = 60

PROGRAMS.each do |name, source|
  machine = Machine.new(Assembler.assemble(source))
  total = (1..ROUNDS).inject(0) { |sum, round| sum + machine.run(300 + round) }
  puts "#{name}: #{total} in #{machine.steps} steps"
end
