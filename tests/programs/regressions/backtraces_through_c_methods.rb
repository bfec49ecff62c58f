# instance_eval gives its block the name of the calling method, and a `send` that finds no method
# has an entry of its own.
def trace
  yield
rescue => e
  p e.backtrace.select { |entry| entry.start_with?(__FILE__) }
end

class Ghost
  def method_missing(name)
    raise name.to_s
  end
end

def evaluate(object)
  object.instance_eval { raise "inside" }
end

def relay(object)
  object.send(:absent)
end

2.times do
  trace { evaluate(Object.new) }
  trace { relay(1) }
  trace { relay(Ghost.new) }
  trace { [1].each(&:absent) }
end
