# Core iterators and their blocks become plain loops over unboxed numbers.
# ir has: :f = phi
# ir lacks: proc_new
# ir lacks: range_new
# ir lacks: send

total = 0.0
1000.times { |row| (1..row).each { |column| total += column * 0.5 } }
$result = total
