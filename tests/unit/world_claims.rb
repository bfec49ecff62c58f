# frozen_string_literal: true

# Checks the claims that world_fixture.h appends to a program. Each block gives the classes that a
# claim is about, and raises NameError if one was defined under a condition that did not hold.

def __wrong
  @__wrong ||= []
end

def __classes
  yield
rescue NameError
  nil
end

def __same(name, &block)
  actual, expected = __classes(&block)
  __wrong << "#{name} is #{actual}" unless actual.equal?(expected)
end

def __ancestors(path, &block)
  klass, expected = __classes(&block)
  __wrong << "#{path} has ancestors #{klass.ancestors}" if klass && klass.ancestors != expected
end

def __owner(klass, name)
  klass.instance_method(name).owner
rescue NameError
  nil
end

# Some programs redefine each, == and the rest of what Array#include? rests on.
def __among?(names, name)
  while (last = names.pop)
    return true if last.equal?(name)
  end
  false
end

def __visibility(owner, name)
  return :public if MRUBY_RELEASE_NO < 30_400
  return :private if __among?(owner.private_instance_methods(false), name)

  __among?(owner.protected_instance_methods(false), name) ? :protected : :public
end

def __method(path, name, visibility, &block)
  klass, expected = __classes(&block)
  return unless klass

  owner = __owner(klass, name)
  return __wrong << "#{path}##{name} is owned by #{owner.inspect}" unless owner.equal?(expected)

  __wrong << "#{path}##{name} is not #{visibility}" unless owner.nil? || __visibility(owner, name).equal?(visibility)
end

def __report
  print "\nwrong claims:\n"
  puts __wrong.join("\n") unless __wrong.empty?
end
