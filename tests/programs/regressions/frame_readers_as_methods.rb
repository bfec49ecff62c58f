# A Method object may stand for a core method that looks at its caller's frame.

def ask(name, first)
  second = first + 1
  [method(name).call, second]
end

def ask_unbound(name, fourth)
  [Object.instance_method(name).bind(self).call, Object.instance_method(name).bind_call(self), fourth]
end

def ask_later(callable, third)
  [callable.call, third]
end

3.times do |number|
  %w[local_variables __method__ block_given? itself].each do |name|
    p ask(name, number), ask_unbound(name, number), ask_later([method(name), -> { 1 }][number % 2], number)
  end
end
