# A tower-defence game without graphics: entities of several classes update once a tick.

class Dice
  def initialize(seed)
    @seed = seed
  end

  def roll(sides)
    @seed = @seed * 48_271 % 2_147_483_647
    @seed % sides
  end
end

module Damageable
  attr_reader :health

  def hurt(amount)
    @health -= amount
    destroy if @health <= 0
  end
end

class Entity
  attr_reader :x, :y

  def initialize(world, x, y)
    @world = world
    @x = x
    @y = y
    @alive = true
  end

  def alive?
    @alive
  end

  def hostile?
    false
  end

  def destroy
    @alive = false
  end

  def distance_to(other)
    (x - other.x).abs + (y - other.y).abs
  end
end

class Creep < Entity
  include Damageable

  def initialize(world, lane)
    super(world, 0, lane)
    @health = max_health
  end

  def max_health
    40
  end

  def speed
    2
  end

  def hostile?
    true
  end

  def update
    @x += speed
    return if @x < World::WIDTH

    @world.record(:escaped)
    destroy
  end
end

class Runner < Creep
  def speed
    health < max_health ? 5 : 3
  end
end

class Troll < Creep
  def max_health
    110
  end

  def speed
    1
  end

  def hurt(amount)
    super([amount - 2, 1].max)
  end

  def update
    @health += 1 if @health < max_health
    super
  end
end

class Arrow < Entity
  def initialize(world, source, target)
    super(world, source.x, source.y)
    @target = target
  end

  def update
    return destroy unless @target.alive?

    @x += (@target.x - x).clamp(-7, 7)
    @y += (@target.y - y).clamp(-7, 7)
    return if distance_to(@target) > 1

    @target.hurt(6 + @world.dice.roll(6))
    @world.record(@target.alive? ? :hits : :kills)
    destroy
  end
end

class Tower < Entity
  RANGE = 30

  def initialize(*)
    super
    @cooldown = 0
  end

  def update
    @cooldown -= 1
    return if @cooldown > 0

    targets = @world.enemies_near(self, RANGE)
    return if targets.empty?

    attack(targets)
    @cooldown = 5
  end

  private

  def attack(targets)
    @world.spawn(Arrow.new(@world, self, targets.first))
  end
end

class FlameTower < Tower
  private

  def attack(targets)
    targets.each do |creep|
      creep.hurt(2)
      @world.record(:burned) unless creep.alive?
    end
  end
end

class World
  WIDTH = 240
  CREEPS = [Creep, Creep, Runner, Troll].freeze

  attr_reader :dice, :stats, :entities

  def initialize(seed)
    @dice = Dice.new(seed)
    @entities = []
    @arrivals = []
    @stats = Hash.new(0)
    16.times { |i| spawn((i % 4 == 3 ? FlameTower : Tower).new(self, 10 + i * 14, dice.roll(20))) }
  end

  def spawn(entity)
    @arrivals << entity
  end

  def record(event)
    @stats[event] += 1
  end

  def enemies_near(origin, range)
    @entities.select { |e| e.hostile? && e.alive? && origin.distance_to(e) <= range }
  end

  def tick
    spawn(CREEPS[dice.roll(CREEPS.size)].new(self, dice.roll(20))) if dice.roll(10) < 6
    @entities.each { |entity| entity.update if entity.alive? }
    @entities = @entities.select(&:alive?) + @arrivals
    @arrivals.clear
  end
end

ROUNDS = 17_000

world = World.new(2024)
ROUNDS.times { world.tick }
world.stats.keys.sort.each { |event| puts "#{event}: #{world.stats[event]}" }
puts "on the field: #{world.entities.count(&:hostile?)}"
