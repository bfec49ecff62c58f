class Shelf; end
Ledge = Shelf
class Ledge
  def put(item) = $kept = item
end
