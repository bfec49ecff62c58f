# Rescued errors, a false last value and a top-level return all leave the exit status at 0.

def attempt
  yield
rescue Exception => e
  $stderr.puts "rescued #{e.class}: #{e.message}"
  false
end

attempt { raise Exception, "serious" }
attempt { Fiber.new { raise "in a fiber" }.resume }
puts "ARGV: #{ARGV.inspect}"
puts "main program: #{$0 == __FILE__}"
print "no final newline"
return attempt { 1 / 0 } if ARGV.empty?
puts "not reached"
