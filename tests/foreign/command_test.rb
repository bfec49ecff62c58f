# frozen_string_literal: true

require_relative 'scan_suite'

# `bc2c scan` as a user meets it.
class ScanCommandTest < ScanSuite
  PLUGIN = <<~RUBY
    module Geo
      class Shape
        include Comparable
        attr_reader :x
        def area; end
        def edges = send(kind)
        undef dup
      end
    end
    class Row; define_method(name) {}; end
    Row.class_eval(code)
    Row.class_eval(more)
  RUBY

  REPORT = <<~TEXT
    1 file may define 3 names: 2 on known classes, 1 on any class.

    Every name is refused, which costs every proof:
      a.rb:11: class_eval evaluates a string [string_eval] (and 1 more)

    Any name may be hidden on:
      Row                     a.rb:10: define_method takes a computed name

    Hidden on a known class:
      Geo::Shape              area edges

    Hidden on every class:
      x                       a.rb:4: accessor

    Removed, or given another visibility:
      dup

    Mixins:
      Comparable

    May call any method, and so reach any variable:
      a.rb:6: send
  TEXT

  BROKEN = <<~RUBY
    def )
    def self.a?; end; def b=(x) end; def <=>(x) end
    alias c old
    attr_accessor :d, # a comment
                  "e"
    attr_writer name, *%i[f]
    define_method(:g) { :no }
    Struct.new(:h)
  RUBY

  test 'text' do
    write 'a.rb', PLUGIN
    assert_prints REPORT, bc2c('scan', 'a.rb')
  end

  test 'definers keep order and duplicates' do
    %w[a.rb b.rb].each { |name| write name, 'def area; end' }
    words = %w[--definers area --definers nope b.rb a.rb b.rb]
    assert_equal({ 'definers' => { 'area' => %w[b.rb a.rb b.rb], 'nope' => [] } }, scan(*words))
    assert_prints "area:\n  b.rb\n  a.rb\n  b.rb\nnope: no file\n", bc2c('scan', *words)
  end

  test 'a folder stands for its Ruby, sorted' do
    %w[lib/z.rb lib/b/a.rb lib/a.rb lib/a.txt].each { |name| write name, 'def f; end' }
    assert_equal %w[lib/a.rb lib/b/a.rb lib/z.rb], scan('--definers', 'f', 'lib').dig('definers', 'f')
  end

  test 'a constant that one file assigns hides the class that another opens' do
    write 'a.rb', 'class B; def f; end; end'
    write 'b.rb', 'B = A'
    assert_report scan('a.rb', 'b.rb'), nil, refused: { f: :aliased_class }
  end

  test 'a file that does not parse is a refusal and a warning, also from the cache' do
    write 'a.rb', BROKEN
    names = %w[a? b= <=> c d d= e e= f= g h h=].to_h { |name| [name, :unparsed] }
    2.times do
      result = assert_success bc2c('scan', '--format', 'json', '--cache-dir', 'cache', 'a.rb')
      assert_match(/\Aa\.rb:1:\d+: warning: .*\n.*def \)\n *\|? *\^/, result.stderr)
      assert_report JSON.parse(result.stdout), 'a.rb', refused: names, refusals: [[1, :parse_error]]
    end
  end

  test 'damaged bytecode is a refusal' do
    write 'a.mrb', "RITE0300\0\0\1\0"
    assert_report scan('a.mrb'), 'a.mrb', refusals: [[0, :parse_error]]
  end

  test 'a path that cannot be read is an error' do
    write 'a.rb', ''
    FileUtils.mkdir path('lib')
    File.symlink 'gone', path('lib/a.rb')
    [%w[scan a.rb no.rb], %w[scan lib], %w[scan --native no.c], %w[explain a.rb --native no.c]].each do |words|
      result = bc2c(*words)
      assert_error %r{\A(no\.rb|no\.c|lib/a\.rb): error: cannot read: No such file}, result
      assert_empty result.stdout
    end
  end

  test 'names of any bytes' do
    write 'a.rb', 'def größe; end; attr_reader "\xFF", "a\0b", "\e[2J"'
    assert_equal ["\e[2J", "a\0b", 'größe', "\uFFFD"], scan('a.rb')['names']
    assert_includes bc2c('scan', 'a.rb').stdout.b, '\x1B[2J'
  end
end
