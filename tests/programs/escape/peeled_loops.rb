# Loops that replace a real object by new ones keep identity, whether they run or not, and however
# they end.
class Step
  attr_accessor :count, :before

  def initialize(count, before = nil)
    @count = count
    @before = before
  end

  def next_one = Step.new(count + 1) # object Step: leaks, returned
  def capped(limit) = count > limit ? Step.new(0) : self
end

def advance(start, times)
  step = start
  times.times do |index|
    next if index == 2
    break if index == 6

    step = step.next_one.capped(3)
    start.count += 10 if step.equal?(start)
  end
  step
end

def nested(start, times)
  step = start
  outer = 0
  while (outer += 1) <= times
    inner = 0
    step = step.next_one while (inner += 1) < outer
    begin
      step = Step.new(step.count / (outer - 3))
    rescue ZeroDivisionError
      step = start
    end
  end
  step
end

def chain(start, times)
  times.times { |index| start = Step.new(index, start) }
  start
end

$start = Step.new(1)
9.times do |times|
  $steps = [advance($start, times), nested($start, times), chain($start, times)]
  p($steps.map { |step| [step.count, step.equal?($start), step.before&.count] })
end
$start.count = 0.5
p advance($start, 4).count
