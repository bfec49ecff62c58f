# Packs telemetry for a radio link: delta and Rice coding, bit streams and a CRC.

module Crc32
  TABLE = (0..255).map do |byte|
    8.times { byte = byte & 1 == 1 ? 0xEDB88320 ^ (byte >> 1) : byte >> 1 }
    byte
  end.freeze

  def self.of(bytes)
    crc = 0xFFFFFFFF
    bytes.each { |byte| crc = TABLE[(crc ^ byte) & 0xFF] ^ (crc >> 8) }
    crc ^ 0xFFFFFFFF
  end
end

class BitWriter
  def initialize
    @bytes = []
    @pending = 0
    @count = 0
  end

  def write(value, width)
    @pending = (@pending << width) | (value & ((1 << width) - 1))
    @count += width
    while @count >= 8
      @count -= 8
      @bytes << ((@pending >> @count) & 0xFF)
    end
    @pending &= 0xFF
  end

  def finish
    write(0, 8 - @count) if @count > 0
    @bytes
  end
end

class BitReader
  def initialize(bytes)
    @bytes = bytes
    @position = 0
  end

  def bit
    value = (@bytes[@position >> 3] >> (7 - (@position & 7))) & 1
    @position += 1
    value
  end

  def read(width)
    value = 0
    width.times { value = (value << 1) | bit }
    value
  end
end

class Codec
  def encode(samples)
    previous = samples[0]
    deltas = samples.map do |sample|
      delta = sample - previous
      previous = sample
      delta < 0 ? -2 * delta - 1 : 2 * delta
    end
    shift = (0..7).min_by { |candidate| cost(deltas, candidate) }

    out = BitWriter.new
    out.write(samples.length, 12)
    out.write(samples[0], 16)
    out.write(shift, 3)
    deltas.each do |delta|
      (delta >> shift).times { out.write(1, 1) }
      out.write(0, 1)
      out.write(delta, shift)
    end
    out.finish
  end

  def decode(bytes)
    input = BitReader.new(bytes)
    length = input.read(12)
    sample = input.read(16)
    shift = input.read(3)
    Array.new(length) do
      high = 0
      high += 1 while input.bit == 1
      delta = (high << shift) | input.read(shift)
      sample += delta & 1 == 0 ? delta >> 1 : -((delta + 1) >> 1)
    end
  end

  private

  def cost(deltas, shift)
    bits = 0
    i = 0
    while i < deltas.length
      bits += (deltas[i] >> shift) + 1 + shift
      i += 1
    end
    bits
  end
end

ROUNDS = 4400

codec = Codec.new
state = 7
sent = intact = digest = 0
ROUNDS.times do |packet|
  level = 30_000
  jitter = 2 << (packet % 6)
  samples = Array.new(256) do
    state = (state * 1_103_515_245 + 12_345) & 0x7FFFFFFF
    level += (state >> 12) % (2 * jitter + 1) - jitter
  end
  bytes = codec.encode(samples)
  sent += bytes.length
  digest ^= Crc32.of(bytes)
  intact += 1 if codec.decode(bytes) == samples
end

puts "sent #{sent} bytes for #{ROUNDS * 512}"
puts "intact packets: #{intact} of #{ROUNDS}"
puts "digest: #{digest.to_s(16)}"
