# Lambdas and blocks that are only called need no Proc and no environment.
# ir has: int_mul
# ir lacks: proc_new
# ir lacks: env_new
def apply(function, value) = function.call(value)

def scale(n, factor)
  times = ->(x) { x * factor }
  plus = lambda { |x| x + factor }
  apply(times, n) + plus.call(n)
end

100.times { |i| $result = scale(i, 3) }
