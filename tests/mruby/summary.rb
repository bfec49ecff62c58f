# Stands in for `report` in mruby's test/assert.rb, which prints the time taken. The messages hold
# addresses, so they go to standard error, which is not compared.

$asserts.each { |message| $stderr.puts message }
t_print "passed: #{$ok_test}\nfailed: #{$ko_test}\nraised: #{$kill_test}\nskipped: #{$skip_test}\n"
