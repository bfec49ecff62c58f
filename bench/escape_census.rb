#!/usr/bin/env ruby
# frozen_string_literal: true

# Prints the tables of docs/escape.md.
#
#     bench/escape_census.rb                      the benchmarks, with their allocations at run time
#     bench/escape_census.rb FILE... [OPTION...]  one application, with owners and with names alone

require 'json'
require 'open3'
require 'tmpdir'

ROOT = File.expand_path('..', __dir__)
BC2C = File.join(ROOT, 'build/bc2c')
KINDS = %w[object array hash string range block lambda].freeze

def output_of(*words)
  output, status = Open3.capture2(*words)
  status.success? ? output : abort("failed: #{words.join(' ')}")
end

def sites(*words) = JSON.parse(output_of(BC2C, 'escape', '--format', 'json', *words))['sites']

def print_table(head, rows)
  [head, ['---'] + (['---:'] * (head.size - 1)), *rows].each { |row| puts "| #{row.join(' | ')} |" }
  puts
end

# A site whose reason is `reflection` has no way out of its own.
COLUMNS = { 'Sites' => ->(_) { true },
            'Confined' => ->(site) { site['verdict'] == 'confined' },
            'Confined but for reflection' => ->(site) { site['reason'] == 'reflection' },
            'Eliminated' => ->(site) { site['eliminated'] },
            'Removed under guards' => ->(site) { site['allocation'] == 'removed' } }.freeze

def counts(sites) = COLUMNS.values.map { |column| sites.count(&column) }

def print_kinds(title, sites)
  rows = KINDS.map { |kind| [kind, *counts(sites.select { |site| site['kind'][/\w+/] == kind })] }
  print_table([title, *COLUMNS.keys], rows << ['all', *counts(sites)])
end

# How many objects a program allocates, interpreted and compiled.
def allocations(source)
  Dir.mktmpdir do |folder|
    program, statistics = %w[program statistics].map { |name| File.join(folder, name) }
    output_of(BC2C, 'build', source, '-o', program)
    %w[1 0].map do |interpret|
      output_of({ 'BC2C_STATS' => statistics, 'BC2C_INTERPRET' => interpret }, program)
      Integer(File.read(statistics)[/^objects (\d+)$/, 1])
    end
  end
end

def benchmark_row(source, sites, at_boot)
  interpreted, compiled = allocations(source).zip(at_boot).map { |all, boot| all - boot }
  [File.basename(source, '.rb'), *counts(sites).values_at(0, 1, 3), interpreted, compiled,
   format('%.1f%%', 100 - (100.0 * compiled / interpreted))]
end

if ARGV.empty?
  by_source = Dir[File.join(ROOT, 'bench/programs/*.rb')].to_h { |source| [source, sites(source)] }
  print_kinds('Kind', by_source.values.flatten)
  at_boot = allocations(File::NULL)
  print_table(['Benchmark', 'Sites', 'Confined', 'Eliminated', 'Objects interpreted', 'Objects compiled', 'Removed'],
              by_source.map { |source, sites| benchmark_row(source, sites, at_boot) })
else
  print_kinds('With owners', sites(*ARGV))
  print_kinds('With names alone', sites('--names-only', *ARGV))
end
