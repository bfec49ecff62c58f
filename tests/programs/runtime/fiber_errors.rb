# Every way to switch fibers, and every refusal, with its message and backtrace.
def attempt(label)
  puts "#{label}: #{yield.inspect}"
rescue StandardError => e
  puts "#{label}: #{e.class} #{e.message}"
  puts e.backtrace
end

def fail_deeply(depth)
  depth == 0 ? raise(ArgumentError, 'deep') : fail_deeply(depth - 1)
end

root = Fiber.current
attempt('yield from root') { Fiber.yield }
attempt('uninitialized resume') { Fiber.allocate.resume }
attempt('uninitialized transfer') { Fiber.allocate.transfer }
attempt('dead') { Fiber.new { 1 }.tap(&:resume).resume }
attempt('dead transfer') { Fiber.new { 1 }.tap(&:resume).transfer }
attempt('itself') { Fiber.new { Fiber.current.resume }.resume }
attempt('its resumer') { Fiber.new { root.resume }.resume }
attempt('transfer to itself') { Fiber.new { Fiber.current.transfer(1, 2) }.resume }
attempt('transfer to its resumer') { Fiber.new { root.transfer(:back) }.resume }
attempt('yield after transfer') { Fiber.new { Fiber.yield(:yielded) }.transfer }
attempt('end after transfer') { Fiber.new { |a, b| a + b }.transfer(1, 2) }
attempt('raise') { Fiber.new { fail_deeply(2) }.resume }
attempt('raise in nested') { Fiber.new { Fiber.new { fail_deeply(1) }.resume }.resume }
attempt('break') { Fiber.new { break }.resume }

transferred = Fiber.new { root.transfer(1) + 1 }
attempt('transfer') { transferred.transfer }
attempt('resume transferred') { transferred.resume }
attempt('transfer again') { transferred.transfer(41) }
p transferred.alive?

echo = Fiber.new { |*values| loop { values = Fiber.yield(*values) } }
p echo.resume(*1..20), echo.resume, echo.resume(1), echo.resume(1, 2), echo.resume(key: 1)
p Fiber.new { |a, b| [a, b] }.resume([1, 2])
puts echo.inspect.split.drop(1).join(' ')

%i[resume transfer].each do |name|
  method = Fiber.instance_method(name)
  p [method.owner, method.arity]
end
p Fiber.method(:yield).arity, Fiber.instance_methods(false), Fiber.singleton_methods

def endless(depth)
  endless(depth + 1) + 1
end

begin
  Fiber.new { endless(0) }.resume
rescue SystemStackError => e
  p e.class
end
