# Steers boats and flies sparks with immutable vectors whose operators return new ones.

class Vec2
  attr_reader :x, :y

  def initialize(x, y)
    @x = x
    @y = y
  end

  def +(other)
    Vec2.new(x + other.x, y + other.y)
  end

  def -(other)
    Vec2.new(x - other.x, y - other.y)
  end

  def *(factor)
    Vec2.new(x * factor, y * factor)
  end

  def /(divisor)
    Vec2.new(x / divisor, y / divisor)
  end

  def dot(other)
    x * other.x + y * other.y
  end

  def length
    Math.sqrt(dot(self))
  end

  def limit(maximum)
    size = length
    size > maximum ? self * (maximum / size) : self
  end

  def lerp(other, t)
    self + (other - self) * t
  end
end

class Vec3
  attr_reader :x, :y, :z

  def initialize(x, y, z)
    @x = x
    @y = y
    @z = z
  end

  def +(other)
    Vec3.new(x + other.x, y + other.y, z + other.z)
  end

  def -(other)
    Vec3.new(x - other.x, y - other.y, z - other.z)
  end

  def *(factor)
    Vec3.new(x * factor, y * factor, z * factor)
  end

  def -@
    Vec3.new(-x, -y, -z)
  end

  def dot(other)
    x * other.x + y * other.y + z * other.z
  end

  def cross(other)
    Vec3.new(y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x)
  end

  def length
    Math.sqrt(dot(self))
  end
end

class Course
  def initialize(start, first_pull, second_pull, finish)
    @start = start
    @first_pull = first_pull
    @second_pull = second_pull
    @finish = finish
  end

  def point_at(t)
    middle = @first_pull.lerp(@second_pull, t)
    @start.lerp(@first_pull, t).lerp(middle, t).lerp(middle.lerp(@second_pull.lerp(@finish, t), t), t)
  end
end

class Boat
  attr_reader :position, :logged

  def initialize(position)
    @position = position
    @velocity = Vec2.new(0.0, 0.0)
    @logged = 0.0
  end

  def steer_to(target, dt)
    wanted = (target - position).limit(12.0)
    @velocity += (wanted - @velocity) / 0.5 * dt
    @position += @velocity * dt
    @logged += @velocity.length * dt
  end
end

GRAVITY = Vec3.new(0.0, -9.81, 0.0)
WIND = Vec3.new(2.0, 0.0, -1.0)
STEPS = 500
DT = 0.01

def fly(velocity, spin)
  position = Vec3.new(0.0, 0.0, 0.0)
  STEPS.times do
    airspeed = velocity - WIND
    drag = -airspeed * (0.02 * airspeed.length)
    velocity += (GRAVITY + drag + spin.cross(airspeed) * 0.05) * DT
    position += velocity * DT
  end
  position
end

ROUNDS = 540

seed = 314
spread = lambda do |size|
  seed = seed * 48_271 % 2_147_483_647
  (seed % 2001 - 1000) * size / 1000.0
end

sailed = missed = 0.0
landing = Vec3.new(0.0, 0.0, 0.0)
ROUNDS.times do
  marks = Array.new(4) { Vec2.new(spread.call(40), spread.call(40)) }
  course = Course.new(*marks)
  boat = Boat.new(marks.first)
  1.upto(STEPS) { |step| boat.steer_to(course.point_at(step.to_f / STEPS), DT) }
  sailed += boat.logged
  missed += (marks.last - boat.position).length

  landing += fly(Vec3.new(spread.call(10), 30.0 + spread.call(5), spread.call(10)),
                 Vec3.new(spread.call(3), spread.call(3), spread.call(3)))
end

puts "sailed: #{sailed.round}, missed by: #{missed.round}"
puts "sparks: #{landing.x.round} #{landing.y.round} #{landing.z.round}"
