#!/usr/bin/env ruby
# frozen_string_literal: true

# Draws the "vs YJIT" columns of docs/performance.md as an SVG bar chart, on a logarithmic scale.
# Usage: bench/chart.rb docs/performance.md > docs/performance.svg

COLORS = %w[#1f6fb2 #e08a1e].freeze
TICKS = [1, 2, 4, 8, 16, 32].freeze
LEFT = 130
TOP = 44
BAR = 7
ROW = 20
OCTAVE = 90

def position(ratio) = (LEFT + (OCTAVE * (Math.log2(ratio) + 1))).round

def label(left, top, text, anchor) = %(<text x="#{left}" y="#{top}" text-anchor="#{anchor}">#{text}</text>)

def bar(left, top, width, color) = %(<rect x="#{left}" y="#{top}" width="#{width}" height="#{BAR}" fill="#{color}"/>)

# By heading, the ratio of each program in the table below it.
series = ARGF.read.split(/^## /).filter_map do |section|
  header, _, *rows = section.lines.grep(/^\|/).map { |line| line.split('|').drop(1).map(&:strip) }
  column = header&.index('vs YJIT') or next
  [section.lines.first.strip, rows.to_h { |row| [row.first, row[column].to_f] }]
end
names = series.dig(0, 1).sort_by { |_, ratio| -ratio }.map(&:first)
bottom = TOP + (ROW * names.size)

puts %(<svg xmlns="http://www.w3.org/2000/svg" width="#{position(TICKS.last) + 30}" height="#{bottom + 40}"),
     %(font-family="sans-serif" font-size="12"><rect width="100%" height="100%" fill="white"/>)
TICKS.each do |tick|
  puts %(<path d="M#{position(tick)} #{TOP - 4}V#{bottom}" stroke="#{tick == 1 ? 'black' : '#ddd'}"/>)
  puts label(position(tick), bottom + 14, "#{tick}x", 'middle')
end
puts label(position(4), bottom + 32, 'Speed of compiled programs, where YJIT is 1x', 'middle')
names.each_with_index { |name, row| puts label(LEFT - 6, TOP + (ROW * row) + 11, name, 'end') }
series.zip(COLORS).each_with_index do |((heading, ratios), color), index|
  puts bar(LEFT + (140 * index), 16, 16, color), label(LEFT + (140 * index) + 22, 24, heading, 'start')
  names.each_with_index do |name, row|
    puts bar(LEFT, TOP + (ROW * row) + (BAR * index), position(ratios.fetch(name)) - LEFT, color)
  end
end
puts '</svg>'
