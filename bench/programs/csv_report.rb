# Reads monthly sales exports in CSV and lays out a plain-text report for each.

def next_random(limit)
  @random = ((@random || 17) * 1_103_515_245 + 12_345) % 2_147_483_648
  (@random >> 10) % limit
end

REGIONS = ["North", "South", "East", "West", "Overseas, other"]
PRODUCTS = ["Desk", "Chair", "Lamp, tall", "Shelf 30\"", "Rug", "Mirror", "Stool"]
SELLERS = [" alice ", "BOB", "Carol", "dave ", "Erin", "frank"]

def quote(field)
  text = field.to_s
  return text unless text.include?(",") || text.include?('"')

  '"' + text.gsub('"', '""') + '"'
end

def export(month, rows)
  csv = "date,region,seller,product,units,price\n".dup
  rows.times do
    date = format("%04d-%02d-%02d", 2000 + month / 12, month % 12 + 1, next_random(28) + 1)
    price = format("%d.%02d", 5 + next_random(300), next_random(100))
    units = next_random(25) == 0 ? "" : next_random(12) + 1
    fields = [date, REGIONS[next_random(5)], SELLERS[next_random(6)], PRODUCTS[next_random(7)], units, price]
    csv << fields.map { |field| quote(field) }.join(",") << "\n"
  end
  csv
end

def split_row(line)
  return line.split(",", -1) unless line.include?('"')

  fields = ["".dup]
  quoted = false
  previous = nil
  line.each_char do |char|
    if char == '"'
      fields.last << char if !quoted && previous == '"'
      quoted = !quoted
    elsif char == "," && !quoted
      fields << "".dup
    else
      fields.last << char
    end
    previous = char
  end
  fields
end

def read_csv(csv)
  header, *rows = csv.lines.map { |line| split_row(line.chomp) }
  rows.map { |row| header.zip(row).to_h }
end

def cents(text)
  whole, fraction = text.split(".")
  whole.to_i * 100 + fraction.to_i
end

def with_commas(amount)
  groups = (amount / 100).to_s.reverse.chars.each_slice(3).map(&:join)
  groups.join(",").reverse + format(".%02d", amount % 100)
end

def totals_by(records)
  totals = {}
  records.each do |record|
    next if record["units"].empty?

    entry = totals[yield(record)] ||= { "units" => 0, "revenue" => 0 }
    entry["units"] += record["units"].to_i
    entry["revenue"] += record["units"].to_i * cents(record["price"])
  end
  totals
end

def table(title, totals)
  lines = [" #{title} ".center(40, "=")]
  totals.keys.sort.each do |name|
    entry = totals[name]
    lines << name.ljust(18) + entry["units"].to_s.rjust(7) + with_commas(entry["revenue"]).rjust(15)
  end
  lines
end

ROUNDS = 350

checksum = 0
report = nil
ROUNDS.times do |month|
  records = read_csv(export(month, 400))
  report = table("Regions", totals_by(records) { |r| r["region"] }) +
           table("Sellers", totals_by(records) { |r| r["seller"].strip.capitalize }) +
           table("Products", totals_by(records) { |r| r["product"] }) +
           table("Weeks", totals_by(records) { |r| "week #{(r['date'][-2, 2].to_i + 6) / 7}" })
  report.join("\n").each_byte { |byte| checksum = (checksum * 131 + byte) % 1_000_000_007 }
end

puts report.first(3)
puts "checksum: #{checksum}"
