# Foreign code calls compiled methods with its own arguments, and reads and writes their variables.
class Item; end

class Customer
  def take(item) = item.nil?
end

SIGNS = []

class Shop
  def initialize = @partner = Customer.new

  def offer(customer)
    customer.take(Item.new) # object Item: leaks, send_argument, because 2
    nil
  end

  def deliver
    @partner.take(Item.new) # object Item: leaks, send_argument, because 2
    nil
  end

  def restock
    @stock = Item.new # object Item: leaks, stored_ivar, because 4
    $display = Item.new # object Item: leaks, stored_global
    SIGNS << Item.new # object Item: leaks, stored_array
    Customer.new.take(Item.new) # object Item: confined
  end
end

shop = Shop.new
2.times { [shop.offer(Customer.new), shop.deliver, shop.restock] }
Thief.new.rob(shop)
p $stolen.class
shop.deliver
p $stolen.class, $loot.map(&:class)
