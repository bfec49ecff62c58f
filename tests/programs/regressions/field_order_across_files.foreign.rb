class Early
  attr_accessor :first_name, :last_name, :nickname, :address, :telephone
end
