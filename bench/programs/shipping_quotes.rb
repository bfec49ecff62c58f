# Prices parcels with several carriers through an API made of keyword arguments.

class Parcel
  attr_reader :grams, :value

  def initialize(grams:, length: 20, width: 15, height: 10, value: 0, fragile: false)
    @grams = grams
    @volume = length * width * height
    @value = value
    @fragile = fragile
  end

  def fragile?
    @fragile
  end

  def billable_grams(divisor: 5, step: 500)
    weight = [grams, @volume / divisor].max
    (weight + step - 1) / step * step
  end
end

class Quote
  attr_reader :carrier, :cents, :days

  def initialize(carrier:, cents:, days:)
    @carrier = carrier
    @cents = cents
    @days = days
  end

  def with(cents: self.cents, days: self.days)
    Quote.new(carrier: carrier, cents: cents, days: days)
  end
end

module Pricing
  def percent(amount, rate:, minimum: 0, maximum: nil)
    fee = amount * rate / 100
    fee = minimum if fee < minimum
    maximum && fee > maximum ? maximum : fee
  end

  def zone(from:, to:)
    (from - to).abs / 15 + 1
  end
end

class Carrier
  include Pricing

  def initialize(name:, base:, per_kilo: 90, days_per_zone: 1)
    @name = name
    @base = base
    @per_kilo = per_kilo
    @days_per_zone = days_per_zone
  end

  def quote(parcel, from:, to:, insured: false, signature: false, **)
    zones = zone(from: from, to: to)
    cents = @base + weigh(parcel) * @per_kilo * zones / 1000
    cents += percent(parcel.value, rate: 2, minimum: 150) if insured
    cents += 250 if signature
    Quote.new(carrier: @name, cents: cents, days: 1 + zones * @days_per_zone)
  end

  private

  def weigh(parcel)
    parcel.billable_grams
  end
end

class Express < Carrier
  def initialize(fuel_rate: 12, **options)
    super(days_per_zone: 0, **options)
    @fuel_rate = fuel_rate
  end

  def quote(parcel, saturday: false, **options)
    plain = super(parcel, **options)
    fuel = percent(plain.cents, rate: @fuel_rate, maximum: 900)
    plain.with(cents: plain.cents + fuel + (saturday ? 1200 : 0))
  end

  private

  def weigh(parcel)
    parcel.billable_grams(divisor: 4, step: 100)
  end
end

class Freight < Carrier
  def quote(parcel, **options)
    return if parcel.fragile?

    plain = super(parcel, **options)
    plain.with(days: plain.days + 2)
  end
end

class Broker
  include Pricing

  DEFAULTS = { from: 40, insured: false }.freeze

  def initialize(carriers:)
    @carriers = carriers
  end

  def cheapest(parcel, within: 30, discount: 0, **options)
    offers = @carriers.map { |carrier| carrier.quote(parcel, **DEFAULTS.merge(options)) }.compact
    best = offers.select { |offer| offer.days <= within }.min_by(&:cents)
    best.with(cents: best.cents - percent(best.cents, rate: discount, maximum: 500))
  end
end

ROUNDS = 190_000

seed = 404
pick = lambda do |from: 0, below:|
  seed = seed * 16_807 % 2_147_483_647
  from + seed % (below - from)
end

broker = Broker.new(carriers: [
  Carrier.new(name: :post, base: 420),
  Express.new(name: :rocket, base: 900, per_kilo: 110),
  Express.new(name: :falcon, base: 650, per_kilo: 140, fuel_rate: 9),
  Freight.new(name: :barge, base: 1500, per_kilo: 25, days_per_zone: 2)
])

spent = Hash.new(0)
days = 0
ROUNDS.times do |n|
  grams = pick.call(from: 100, below: 12_000)
  to = pick.call(below: 100)
  quote =
    case n % 4
    when 0 then broker.cheapest(Parcel.new(grams: grams), to: to)
    when 1 then broker.cheapest(Parcel.new(grams: grams, length: 60, width: 40), to: to, discount: 10)
    when 2 then broker.cheapest(Parcel.new(grams: grams / 8, height: 3), to: to, within: 2, saturday: n % 7 == 0)
    else
      parcel = Parcel.new(grams: grams, fragile: true, value: pick.call(below: 50_000))
      broker.cheapest(parcel, from: 5, to: to, insured: true, signature: true)
    end
  spent[quote.carrier] += quote.cents
  days += quote.days
end

spent.keys.sort.each { |carrier| puts "#{carrier}: #{spent[carrier]}" }
puts "days: #{days}"
