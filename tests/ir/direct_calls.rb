# A recursive method calls a copy of itself that takes and returns a machine integer.
# ir has: :i = call Object#fib/
# ir lacks: send :fib
# ir lacks: operate

def fib(number)
  number < 2 ? number : fib(number - 1) + fib(number - 2)
end

3.times { |round| $result = fib(20 + round) }
