# break, next, return, retry and redo run each ensure they cross, once and in order.
# Methods made by eval stand for interpreted frames.

def check(label)
  log = []
  puts "#{label}: #{yield(log).inspect} #{log.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message} #{log.inspect}"
end

def guarded(log, tag)
  yield
ensure
  log << tag
end

eval <<RUBY
class Interpreted
  def self.guarded(log, tag)
    yield
  ensure
    log << tag
  end

  def self.break_out(log)
    Compiled.guarded(log, :compiled) { break :broke }
  end

  def self.return_out(log)
    Compiled.guarded(log, :compiled) { return :returned }
    :fell_through
  end
end
RUBY

class Compiled
  def self.guarded(log, tag)
    yield
    log << :not_reached
  ensure
    log << tag
  end
end

def while_exits(log)
  i = 0
  while i < 5
    i += 1
    begin
      begin
        next if i == 1
        break i * 10 if i == 3
        log << :body
      ensure
        log << [:inner, i]
      end
    ensure
      log << [:outer, i]
    end
  end
end

def block_exits(log)
  [1, 2, 3, 4].each do |i|
    begin
      next if i == 1
      break i * 10 if i == 3
      log << :body
    ensure
      log << i
    end
  end
end

def deep_return(log)
  guarded(log, :a) do
    2.times { |i| Interpreted.guarded(log, :b) { guarded(log, :c) { return [:found, i] } } }
  end
  :fell_through
end

def value_is_fixed(log)
  x = 1
  return x
ensure
  x = 2
  log << x
end

def ensure_returns
  yield
ensure
  return :from_ensure
end

def retrying(log)
  tries = 0
  begin
    guarded(log, [:try, tries += 1]) { raise "again" if tries < 3 }
    tries
  rescue RuntimeError
    retry
  ensure
    log << :done
  end
end

def redoing(log)
  redone = false
  [1, 2].each do |i|
    begin
      log << i
      unless redone
        redone = true
        redo
      end
    ensure
      log << :ensure
    end
  end
end

def case_in_loops(log)
  i = 0
  while true
    case i += 1
    when 1 then next
    when 3 then break
    else log << i
    end
  end
  %i[a b c].each do |name|
    case name
    when :b then break [i, name]
    end
    log << name
  end
end

check("while") { |log| while_exits(log) }
check("block") { |log| block_exits(log) }
check("next with a value") { |log| [1, 2].map { |i| begin; next i * 2; ensure; log << i; end } }
check("return") { |log| deep_return(log) }
check("returned value is fixed") { |log| value_is_fixed(log) }
check("return replaces a raise") { ensure_returns { raise "lost" } }
check("return replaces a break") { ensure_returns { break :lost } }
check("raise replaces a break") { |log| guarded(log, :a) { begin; break 1; ensure; raise "wins"; end } }
check("break inside an ensure that a break runs") do |log|
  guarded(log, :a) { begin; break :outer; ensure; log << guarded(log, :b) { break :inner }; end }
end
check("retry") { |log| retrying(log) }
check("redo") { |log| redoing(log) }
check("break in case") { |log| case_in_loops(log) }
check("break leaves one level") { |log| guarded(log, :a) { log << guarded(log, :b) { break 1 }; 2 } }
check("break over an interpreted frame") { |log| Interpreted.guarded(log, :interpreted) { break :broke } }
check("raise over an interpreted frame") { |log| guarded(log, :a) { Interpreted.guarded(log, :b) { raise "up" } } }
check("interpreted break") { |log| Interpreted.break_out(log) }
check("interpreted return") { |log| Interpreted.return_out(log) }
check("return in a lambda") { |log| -> { guarded(log, :a) { return 1 }; 2 }.call }
