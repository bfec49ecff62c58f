# Values passed through resume and yield, nested fibers, a scheduler, and misuse.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

def generator(first, step)
  Fiber.new do
    value = first
    loop { Fiber.yield value; value += step }
  end
end

def take(fiber, count)
  Array.new(count) { fiber.resume }
end

def descend(depth)
  return Fiber.yield(:bottom) if depth == 0
  local = depth * 1.5
  descend(depth - 1) + local
end

def round_robin(workloads)
  log = []
  queue = workloads.map do |name, steps|
    Fiber.new { steps.times { |i| log << "#{name}#{i}"; Fiber.yield } }
  end
  until queue.empty?
    fiber = queue.shift
    fiber.resume
    queue << fiber if fiber.alive?
  end
  log
end

def filter(source, prime)
  Fiber.new do
    loop do
      n = source.resume
      Fiber.yield n unless n % prime == 0
    end
  end
end

def primes(count)
  source = generator(2, 1)
  found = []
  count.times do
    found << source.resume
    source = filter(source, found.last)
  end
  found
end

def guarded_worker
  Fiber.new do
    begin
      Fiber.yield :ready
      raise "inner"
    rescue => e
      Fiber.yield e.message
      :recovered
    end
  end
end

check("generators") { [take(generator(1, 2), 3), take(generator(0, 0.5), 3), take(generator("a", "b"), 3)] }
check("first resume") { [Fiber.new { |a, b| [a, b] }.resume(1, 2), Fiber.new { |*a| a }.resume, Fiber.new { |a| a }.resume(1, 2)] }
check("values in") { f = Fiber.new { [Fiber.yield, Fiber.yield, Fiber.yield] }; f.resume; f.resume; f.resume(1); f.resume(2, 3) }
check("values out") { take(Fiber.new { Fiber.yield; Fiber.yield 1; Fiber.yield 2, 3; :last }, 4) }
check("running total") { f = Fiber.new { |sum| loop { sum += Fiber.yield(sum) } }; [1, 2, 0.5, 4].map { |x| f.resume(x) } }
check("alive?") { f = Fiber.new { Fiber.yield }; [f.alive?, f.resume, f.alive?, f.resume, f.alive?] }
check("deep frames") { f = Fiber.new { descend(40) }; [f.resume, f.resume(1)] }
check("round robin") { round_robin({ "a" => 3, "b" => 1, "c" => 2 }) }
check("chain of fibers") { primes(10) }
check("many at once") { fibers = Array.new(200) { |i| generator(i, i) }; 3.times.map { fibers.inject(0) { |sum, f| sum + f.resume } } }
check("current") { f = Fiber.new { Fiber.current }; [f.resume.equal?(f), Fiber.current.equal?(f)] }
check("self") { @mine = 1; Fiber.new { @mine += 1 }.resume; @mine }
check("next ends the fiber") { f = Fiber.new { next :early; :late }; [f.resume, f.alive?] }
check("handlers belong to their fiber") do
  worker = guarded_worker
  [worker.resume, (raise "outer" rescue :handled), worker.resume, (raise "outer" rescue :handled), worker.resume]
end
check("error crosses two fibers") { Fiber.new { Fiber.new { raise KeyError, "deep" }.resume }.resume }
check("dead") { f = Fiber.new {}; f.resume; f.resume }
check("resumes itself") { f = Fiber.new { f.resume }; f.resume }
check("yield from the root") { Fiber.yield }
check("no block") { Fiber.new }
