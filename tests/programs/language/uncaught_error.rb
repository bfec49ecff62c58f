# An uncaught error runs the pending ensures, prints its trace to stderr and exits with status 1.

class StockError < StandardError
  def initialize(item, missing)
    super("#{missing} #{item} short")
  end
end

class Stock
  def initialize(counts)
    @counts = counts
  end

  def take(item, count)
    left = @counts[item] - count
    raise StockError.new(item, -left) if left < 0
    @counts[item] = left
  ensure
    puts "after #{item}: #{@counts[item]}"
  end
end

def fill(stock, orders)
  i = 0
  while i < orders.size
    stock.take(*orders[i])
    i += 1
  end
rescue TypeError
  puts "wrong handler"
ensure
  $stderr.puts "stopped at order #{i}"
  print "no newline before the error"
end

fill(Stock.new({ bolts: 5, nuts: 2 }), [[:bolts, 2], [:nuts, 1.5], [:bolts, 4], [:nuts, 0]])
puts "not reached"
