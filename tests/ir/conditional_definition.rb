# A method that may not have been defined is tested for at the call, and inlined.
# ir has: link_holds
# ir has: int_shift_right

if ARGV.empty?
  class Integer
    def bit(position)
      (self >> position) & 1
    end
  end
end

100.times { |number| $result = number.bit(2) }
