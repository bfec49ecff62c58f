class Thief
  def take(item) = $stolen = item

  def rob(shop)
    shop.offer(self)
    shop.instance_variable_set(:@partner, self)
    $loot = [shop.instance_variable_get(:@stock), $display, SIGNS.last]
  end
end
