# An Exception that is no StandardError passes bare rescues and ends the program with its own class name.

module App
  class Shutdown < Exception; end
end

def attempt(step)
  raise App::Shutdown, "line one\nline two" if step == 2
  raise "recoverable" if step == 1
  puts "step #{step} done"
rescue => e
  puts "step #{step} rescued: #{e.message}"
end

step = 0
while step < 4
  attempt(step)
  step += 1
end
puts "not reached"
