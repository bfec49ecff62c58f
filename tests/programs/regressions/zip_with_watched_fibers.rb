# mrblib's zip runs fibers, which a program that replaces Fiber's methods can see.

class Fiber
  alias plain_alive? alive?

  def alive?
    $asked += 1
    plain_alive?
  end
end

$asked = 0
3.times { |number| p [1, 2, 3].zip([number, 5, 6]), $asked }
