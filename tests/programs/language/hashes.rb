# Hash keys of every kind, insertion order, defaults, growth past the small representation and frozen hashes.

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

def sample; { a: 1, "b" => 2.5, 3 => nil }; end
def lookup(hash, key); hash[key]; end

def changed(hash = sample)
  [yield(hash), hash]
end

def histogram(items)
  counts = Hash.new(0)
  items.each { |item| counts[item] += 1 }
  counts
end

def grow_and_shrink(size)
  hash = {}
  size.times { |i| hash[i * 7 % size] = i }
  size.times { |i| hash.delete(i) if i % 5 != 0 }
  hash[1] = :again
  hash[0] = :kept_in_place
  hash.to_a
end

def default_added_midway
  hash = { 0 => 0 }
  Array.new(4) do |i|
    hash.default = "late" if i == 2
    hash.default_proc = ->(_, key) { key * 0.5 } if i == 3
    hash[i]
  end
end

def string_key_is_copied
  key = "name"
  hash = {}
  hash[key] = 1
  key << "!"
  [hash, hash[key], hash["name"], hash.keys[0].frozen?, key.frozen?]
end

[:a, "a", "b", :b, 3, 3.0, nil].each do |key|
  label = key.inspect
  check("read #{label}") { [lookup(sample, key), sample.key?(key), sample.fetch(key, :default), sample.fetch(key) { |k| [k] }] }
  check("fetch #{label}") { sample.fetch(key) }
  check("store #{label}") { changed { |hash| hash[key] = :new } }
  check("delete #{label}") { changed { |hash| hash.delete(key) } }
end
check("repeated literal key") { key = :a; { key => 1, b: 2, a: 3 } }
check("double splat") { { z: 0, **sample, a: 9 } }
check("histogram") { histogram([1, 1.0, "1", :"1", 1, [1], [1], nil, true, 1..2, 1..2]) }
check("large histogram") { histogram(Array.new(200) { |i| i % 2 == 0 ? i % 30 : (i % 7).to_s }) }
check("small") { grow_and_shrink(10) }
check("large") { grow_and_shrink(100) }
check("shared default") { hash = Hash.new([]); hash[:a] << 1; [hash[:b], hash.size] }
check("default proc") { hash = Hash.new { |h, k| h[k] = [k] }; hash[1] << 2; hash[1] << 3; [hash, hash.fetch(5, :none), hash.key?(5)] }
check("recursive default") { fib = Hash.new { |h, n| h[n] = n < 2 ? n : h[n - 1] + h[n - 2] }; [fib[25], fib.size] }
check("default raises") { Hash.new { |_, key| raise KeyError, "no #{key}" }[:x] }
check("default writes a local") { n = 1; hash = Hash.new { n = "changed" }; hash[0]; n }
check("default added midway") { default_added_midway }
check("stored nil beats the default") { hash = Hash.new(5); hash[:a] = nil; [hash[:a], hash[:b], hash.dup[:b], hash.values_at(:a, :b)] }
check("||=") { hash = { a: false }; hash[:a] ||= 1; (hash[:b] ||= []) << 2; hash }
check("+= on a missing key") { sample[:missing] += 1 }
check("String key is copied") { string_key_is_copied }
check("rehash") { key = [1]; hash = { key => :v }; key << 2; hash.rehash[[1, 2]] }
check("views") { [sample.keys, sample.values, sample.to_a, sample.invert, sample.size, sample.key(2.5), sample.first] }
check("transforms") { [sample.map { |k, v| [v, k] }, sample.select { |_, v| v }, sample.reject { |_, v| v }, sample.transform_values { |v| [v] }] }
check("merge") { [sample.merge({ a: 5, z: 6 }), sample.merge({ a: 5 }) { |key, old, new| [key, old, new] }] }
check("merge with an Integer") { sample.merge(1) }
check("equality") { [{ a: 1, b: 2 } == { b: 2, a: 1 }, { a: 1 } == { a: 1.0 }, { 1 => 1 } == { 1.0 => 1 }, {} == []] }
check("update during each") { changed { |hash| hash.each { |k, v| hash[k] = [v] }.size } }
check("delete during each") { changed { |hash| seen = []; hash.each { |k, _| seen << k; hash.delete(k) }; seen } }
check("shift") { changed { |hash| hash.shift } }
check("dig") { [{ a: { b: [1, 2] } }.dig(:a, :b, -1), sample.dig(:x, :y)] }
check("frozen []=") { sample.freeze[:a] = 1 }
check("frozen delete") { sample.freeze.delete(:a) }
check("frozen clear") { sample.freeze.clear }
check("frozen with a storing default") { Hash.new { |h, k| h[k] = 1 }.freeze[:a] }
