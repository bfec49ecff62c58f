# Renders balls and a crate on a tiled floor, with shadows and reflections.

class Vec
  attr_reader :x, :y, :z

  def initialize(x, y, z)
    @x, @y, @z = x, y, z
  end

  def add(v)
    Vec.new(@x + v.x, @y + v.y, @z + v.z)
  end

  def sub(v)
    Vec.new(@x - v.x, @y - v.y, @z - v.z)
  end

  def scale(k)
    Vec.new(@x * k, @y * k, @z * k)
  end

  def dot(v)
    @x * v.x + @y * v.y + @z * v.z
  end

  def unit
    scale(1.0 / Math.sqrt(dot(self)))
  end
end

class Ray
  attr_reader :origin, :direction

  def initialize(origin, direction)
    @origin, @direction = origin, direction
  end

  def at(distance)
    origin.add(direction.scale(distance))
  end
end

class Paint
  attr_reader :gloss

  def initialize(color, gloss = 0.0)
    @color, @gloss = color, gloss
  end

  def color_at(_point)
    @color
  end
end

class Tiles < Paint
  def color_at(point)
    (point.x.floor + point.z.floor) % 2 == 0 ? super : super.scale(0.3)
  end
end

class Ball
  attr_reader :paint

  def initialize(center, radius, paint)
    @center, @radius, @paint = center, radius, paint
  end

  def distance(ray)
    offset = @center.sub(ray.origin)
    along = offset.dot(ray.direction)
    inside = @radius * @radius - offset.dot(offset) + along * along
    along - Math.sqrt(inside) if inside > 0
  end

  def normal_at(point)
    point.sub(@center).unit
  end
end

class Floor
  UP = Vec.new(0.0, 1.0, 0.0)

  attr_reader :paint

  def initialize(paint)
    @paint = paint
  end

  def distance(ray)
    -ray.origin.y / ray.direction.y if ray.direction.y < -0.01
  end

  def normal_at(_point)
    UP
  end
end

class Crate
  attr_reader :paint

  def initialize(center, half, paint)
    @center, @half, @paint = center, half, paint
  end

  def distance(ray)
    offset = @center.sub(ray.origin)
    x_in, x_out = span(offset.x, ray.direction.x)
    y_in, y_out = span(offset.y, ray.direction.y)
    z_in, z_out = span(offset.z, ray.direction.z)
    entry = [x_in, y_in, z_in].max
    entry if entry < x_out && entry < y_out && entry < z_out
  end

  def normal_at(point)
    d = point.sub(@center).scale(1.0 / @half)
    return Vec.new(d.x, 0.0, 0.0) if d.x.abs > 0.999999
    return Vec.new(0.0, d.y, 0.0) if d.y.abs > 0.999999

    Vec.new(0.0, 0.0, d.z)
  end

  private

  def span(offset, speed)
    a = (offset - @half) / speed
    b = (offset + @half) / speed
    a < b ? [a, b] : [b, a]
  end
end

class Scene
  SKY = Vec.new(0.45, 0.6, 0.9)
  NEAR = 0.0001

  def initialize(shapes, lamps)
    @shapes, @lamps = shapes, lamps
  end

  def trace(ray, bounces = 2)
    shape, distance = nearest(ray)
    return SKY.scale(1.0 - ray.direction.y.abs * 0.5) unless shape

    point = ray.at(distance)
    normal = shape.normal_at(point)
    color = shape.paint.color_at(point).scale(light_at(point, normal))
    gloss = shape.paint.gloss
    return color if bounces == 0 || gloss == 0.0

    mirrored = ray.direction.sub(normal.scale(2.0 * ray.direction.dot(normal)))
    color.scale(1.0 - gloss).add(trace(Ray.new(point, mirrored), bounces - 1).scale(gloss))
  end

  private

  def nearest(ray)
    best = nil
    best_distance = Float::INFINITY
    @shapes.each do |shape|
      distance = shape.distance(ray)
      best, best_distance = shape, distance if distance && distance > NEAR && distance < best_distance
    end
    [best, best_distance]
  end

  def light_at(point, normal)
    @lamps.inject(0.15) do |light, lamp|
      ray = Ray.new(point, lamp.sub(point).unit)
      facing = ray.direction.dot(normal)
      next light if facing <= 0 || @shapes.any? { |shape| (shape.distance(ray) || 0.0) > NEAR }

      light + facing * 0.5
    end
  end
end

WIDTH = 64
HEIGHT = 48
ROUNDS = 41

scene = Scene.new(
  [Floor.new(Tiles.new(Vec.new(0.9, 0.9, 0.8), 0.2)),
   Ball.new(Vec.new(-1.6, 1.0, 5.1), 1.0, Paint.new(Vec.new(0.9, 0.2, 0.2), 0.4)),
   Ball.new(Vec.new(0.4, 0.6, 3.7), 0.6, Paint.new(Vec.new(0.2, 0.8, 0.3))),
   Ball.new(Vec.new(0.7, 1.5, 7.3), 1.5, Paint.new(Vec.new(0.8, 0.8, 0.8), 0.7)),
   Crate.new(Vec.new(2.33, 0.61, 4.47), 0.61, Paint.new(Vec.new(0.7, 0.5, 0.2)))],
  [Vec.new(-6.1, 9.3, -2.2), Vec.new(7.7, 6.4, 1.3)]
)

exposure = Vec.new(0.0, 0.0, 0.0)
bright = 0
ROUNDS.times do |frame|
  eye = Vec.new(Math.sin(frame * 0.37 + 0.1), 1.4137, -0.5171)
  HEIGHT.times do |row|
    WIDTH.times do |column|
      direction = Vec.new((column - WIDTH / 2 + 0.47) / WIDTH, (HEIGHT / 3 - row + 0.43) / WIDTH, 0.8).unit
      color = scene.trace(Ray.new(eye, direction))
      exposure = exposure.add(color)
      bright += 1 if color.x + color.y + color.z > 1.777
    end
  end
end

mean = exposure.scale(10_000.0 / (WIDTH * HEIGHT * ROUNDS))
puts "mean colour: #{mean.x.round} #{mean.y.round} #{mean.z.round}"
puts "bright pixels: #{bright}"
