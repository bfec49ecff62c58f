# A handler sees every write made before the raise, and none that would have come after it.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

def fail_if(condition)
  raise ArgumentError, "asked to" if condition
end

def stages(stop)
  count = 0
  ratio = 0.5
  text = "start"
  fail_if(stop == 0)
  count = 1
  ratio *= 3
  fail_if(stop == 1)
  count += 10
  text = :changed
  fresh = [count]
  fail_if(stop == 2)
  count = "done"
rescue ArgumentError
  [count, ratio, text, fresh]
end

def hot_loop
  i = 0
  sum = 0
  scaled = 1.0
  begin
    while true
      sum += i
      scaled *= 1.5
      sum += 100 / (20 - i)
      i += 1
    end
  rescue ZeroDivisionError
    [i, sum, scaled]
  end
end

def written_by_block
  last = nil
  total = 0
  [1, 2.5, nil, 4].each { |x| last = x; total += x }
rescue TypeError
  [last, total]
end

def failed_assignment
  a = b = :old
  a, b = 1, fail_if(true)
rescue ArgumentError
  [a, b]
end

def parameter(n)
  n += 1
  fail_if(true)
  n += 1
rescue ArgumentError
  n
end

def seen_by_ensure(log)
  step = 1
  begin
    step = 2
    fail_if(true)
    step = 3
  rescue ArgumentError
    step += 0.5
    fail_if(true)
    step = 4
  ensure
    log << step
  end
end

class Tally
  attr_accessor :n

  def initialize
    @n = 0
  end
end

def fields_of_a_local_object
  tally = Tally.new
  10.times { |i| tally.n += i; fail_if(i == 4) }
rescue ArgumentError
  tally.n
end

def rescue_each_round
  good = bad = 0
  100.times do |i|
    begin
      good += 1
      fail_if(i % 3 == 0)
      good += 1
    rescue ArgumentError
      bad += 1
    end
  end
  [good, bad]
end

def bare_raise
  fail_if(true)
rescue ArgumentError
  raise
end

def bare_raise_after_inner
  fail_if(true)
rescue ArgumentError
  Integer("x") rescue nil
  raise
end

def same_object
  first = nil
  begin
    fail_if(true)
  rescue => first
    raise first
  end
rescue => second
  first.equal?(second)
end

4.times { |stop| check("stage #{stop}") { stages(stop) } }
check("hot loop") { hot_loop }
check("written by a block") { written_by_block }
check("failed assignment") { failed_assignment }
check("parameter") { [parameter(1), parameter(1.5)] }
check("seen by ensure") { log = []; (seen_by_ensure(log) rescue log << :raised); log }
check("fields of a local object") { fields_of_a_local_object }
check("rescue each round") { rescue_each_round }
check("bare raise") { bare_raise }
check("bare raise after an inner rescue") { bare_raise_after_inner }
check("bare raise outside a handler") { raise }
check("raised again") { same_object }
