# Long loops of allocating calls, in every loop form, keep neither arena entries nor roots.
# The live count is only compared with a generous bound, never printed.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

ROUNDS = 20_000

def live_objects
  GC.start
  counts = ObjectSpace.count_objects
  counts[:TOTAL] - counts[:FREE]
end

BASELINE = live_objects

# Call this while the loop is still running: leaving the frame would hide a leak.
def bounded?
  live_objects - BASELINE < ROUNDS / 2
end

def label(i)
  "n#{i}"
end

def with_while
  i = 0
  total = 0
  while i < ROUNDS
    total += label(i).size
    i += 1
  end
  [total, bounded?]
end

def with_core_calls
  i = 0
  total = 0
  until i == ROUNDS
    total += i.to_s.reverse.size
    i += 1
  end
  [total, bounded?]
end

def with_times
  ROUNDS.times do |i|
    $last = [i, { i => i }]
    return [$last[0], bounded?] if i == ROUNDS - 1
  end
end

def with_next
  i = 0
  while i < ROUNDS
    i += 1
    $last = (i..i + 1)
    next if i > 0
    $last = nil
  end
  [$last, bounded?]
end

def with_closures
  total = 0
  for i in 1..ROUNDS
    $last = -> { i }
    total += $last.call
    return [total, bounded?] if i == ROUNDS
  end
end

def with_retry
  tries = 0
  begin
    tries += 1
    raise label(tries) if tries < ROUNDS
    [tries, bounded?]
  rescue RuntimeError
    retry
  end
end

def with_c_iterator
  verdict = nil
  Array.new(ROUNDS) do |i|
    verdict = bounded? if i == ROUNDS - 1
    label(i).size
  end.size.then { |size| [size, verdict] }
end

def with_boxed_numbers
  wide = 1 << 62
  i = 0
  while i < ROUNDS
    $last = wide + i
    i += 1
  end
  [$last, bounded?]
end

check("while") { with_while }
check("core calls") { with_core_calls }
check("times") { with_times }
check("next") { with_next }
check("closures") { with_closures }
check("retry") { with_retry }
check("Array.new") { with_c_iterator }
check("boxed numbers") { with_boxed_numbers }
