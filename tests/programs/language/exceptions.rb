# Matching of rescue clauses, else and ensure, the forms of raise, and errors that the VM raises itself.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue Exception => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

class AppError < StandardError
  attr_reader :code

  def initialize(message = "default message", code = 0)
    super(message)
    @code = code
  end
end

class DiskError < AppError; end
class Fatal < Exception; end

class Convertible
  def exception(message = "converted"); AppError.new(message); end
end

RETRYABLE = [KeyError, ZeroDivisionError]

def sort_out
  log = []
  begin
    log << yield
  rescue DiskError => e
    log << [:disk, e.code]
  rescue AppError, TypeError => e
    log << [:app_or_type, e.class]
  rescue *RETRYABLE
    log << :retryable
  rescue
    log << :standard
  else
    log << :else
  ensure
    log << :ensure
  end
end

def value_of(fail)
  raise "x" if fail
  :body
rescue
  1.5
else
  "else"
ensure
  :ignored
end

def raise_in_else
  :body
rescue
  :own_handler
else
  raise "from else"
end

def rescue_with(matcher)
  raise DiskError
rescue matcher
  :matched
end

def unwind(depth, log)
  raise AppError.new("bottom", depth) if depth == 0
  unwind(depth - 1, log)
ensure
  log << depth
end

def lazily_matched(log)
  yield
rescue (log << :first; KeyError)
  log
rescue (log << :second; RuntimeError)
  log
end

def with_retries(limit)
  delay = 1
  begin
    raise AppError, "gave up at #{delay}" if delay < 5
    delay
  rescue AppError => e
    delay *= 1.5
    retry if (limit -= 1) > 0
    raise e
  end
end

check("nothing raised") { sort_out { 1 } }
check("subclass first") { sort_out { raise DiskError.new("full", 28) } }
check("list of classes") { [sort_out { raise AppError }, sort_out { 1 + nil }] }
check("splatted classes") { [sort_out { {}.fetch(1) }, sort_out { 1 / 0 }] }
check("bare rescue") { sort_out { nil.missing } }
check("bare rescue passes Exception") { sort_out { raise Fatal, "fatal" } }
check("bare rescue passes ScriptError") { sort_out { raise NotImplementedError } }
check("values") { [value_of(true), value_of(false)] }
check("raise in else") { raise_in_else }
[AppError, Kernel, IndexError, 42].each { |matcher| check("rescue #{matcher}") { rescue_with(matcher) } }
check("clauses are evaluated late") { [lazily_matched([]) { :fine }, lazily_matched([]) { raise "x" }] }
check("unknown class in a clause") { begin; raise "x"; rescue NoSuchError; 1; end }
check("unwinding") { log = []; (unwind(4, log) rescue log << :caught); log }
check("raise in a handler") { begin; raise "first"; rescue => e; raise TypeError, "after #{e.message}"; end }
check("raise in ensure") { begin; raise "first"; ensure; raise "second"; end }
check("handled inside ensure") { begin; raise "outer"; ensure; (raise "inner" rescue nil); end }
check("rescue in a block") { [1, 0, nil].map do |n| 6 / n rescue ZeroDivisionError; rescue TypeError then :type end }
check("into an ivar") { begin; raise "kept"; rescue => @error; end; @error.message }
check("retry succeeds") { with_retries(9) }
check("retry gives up") { with_retries(2) }
check("raise a String") { raise "text" }
check("raise a class") { raise AppError }
check("raise a core class") { raise ArgumentError }
check("raise a class and message") { raise DiskError, "given" }
check("raise an instance and message") { raise AppError.new("old"), "new" }
check("raise a convertible") { raise Convertible.new }
check("raise an Integer") { raise 42 }
check("raise nil") { raise nil }
check("raise a plain class") { raise String }
check("inspect") { [AppError.new, RuntimeError.new("a"), RuntimeError.new, RuntimeError.new("")] }
check("NameError#name") { begin; nil.absent(1, "b"); rescue NoMethodError => e; [e.name, e.args]; end }
