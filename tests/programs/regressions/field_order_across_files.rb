# mruby 3 lists ivars by the ids of their names, some of which an earlier file's accessors intern.

class Late
  attr_accessor :height, :weight, :first_name, :birthday

  def initialize
    @created = @updated = @address = true
  end
end

3.times do |number|
  [Early.new, Late.new].each do |record|
    %i[telephone= birthday= nickname= weight= first_name= height= last_name= address=].each do |writer|
      record.send(writer, number) if record.respond_to?(writer)
    end
    p record.instance_variables
  end
end
