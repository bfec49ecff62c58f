def call_with_others(counter) = [counter.scale("ab"), counter.scale(1.5), counter.scale([0])]

def peek(counter) = counter.instance_eval { @history }

def poke(counter)
  counter.instance_eval { @count = 0.25 }
  counter.instance_variable_set(:@history, "log")
  Counter.class_variable_set(:@@step, 0.5)
  $bonus = 1.5
end
