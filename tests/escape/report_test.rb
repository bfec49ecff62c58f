# frozen_string_literal: true

# The forms of the report.
class EscapeReportTest < CliSuite
  PROGRAM = <<~RUBY
    class Vec
      def size = 1
    end
    class Shape
      def area = Vec.new.size
      def log(item) = Logger.new.write([item])
      def leak = log(Vec.new)
    end
    class Logger; end
    9.times { Shape.new.area }
  RUBY
  FILES = %w[app.rb --foreign gem.rb].freeze

  def initialize(folder)
    super
    write 'app.rb', PROGRAM
    write 'gem.rb', "class Logger\n  def write(line) = @last = line\nend\n"
  end

  test 'text shows the way out and its cause' do
    text = assert_success(bc2c('escape', *FILES)).stdout
    assert_includes text, <<~TEXT
      app.rb:7: object Vec in Shape#leak: escapes (send_argument)
        app.rb:7: it is an argument of Shape#log
        app.rb:6: it is stored in an Array
        app.rb:6: that Array is an argument of write, which foreign code may define
        because gem.rb:2: defines Logger#write
    TEXT
    assert_match(/^object +4 +2 +2 +2\n.*^total +6 +3 +3 +3\n.*^send_receiver +1\nsend_argument +2\n\z/m, text)
  end

  test 'json' do
    site = JSON.parse(assert_success(bc2c('escape', '--format', 'json', *FILES)).stdout)['sites'].first
    expected = { 'path' => 'app.rb', 'line' => 5, 'method' => 'Shape#area', 'kind' => 'object', 'class' => 'Vec',
                 'verdict' => 'confined', 'reason' => nil, 'eliminated' => true }
    assert_equal expected, site.slice(*expected.keys)
  end

  test 'tsv' do
    rows = tsv.lines(chomp: true).map { |line| line.split("\t") }
    assert_equal [12], rows.map(&:size).uniq
    assert_match(/^site\t\d+:\d+\tShape#area\tengine\tSEND0?\tobject\tconfined\t-\t0\t-\tVec\tapp.rb:5$/, tsv)
    assert_equal %w[? engine BLOCK block:times confined - 0 - - app.rb:10], rows[-2].drop(2)
  end

  test 'the variable writes the same, from a cached build too, and changes no code' do
    assert_success bc2c('build', *FILES, '--keep-c', 'plain')
    assert_success bc2c('build', *FILES, '--keep-c', 'reported', env: { 'BC2CPP_ESCAPE_REPORT' => 'built.tsv' })
    assert_equal File.read(path('plain/program_0.c')), File.read(path('reported/program_0.c'))
    assert_success bc2c('run', *FILES)
    assert_success bc2c('run', *FILES, env: { 'BC2CPP_ESCAPE_REPORT' => 'run.tsv' })
    assert_equal [tsv, tsv], [File.read(path('built.tsv')), File.read(path('run.tsv'))]
  end

  test 'a report that cannot be written is an error' do
    result = bc2c('explain', *FILES, env: { 'BC2CPP_ESCAPE_REPORT' => 'no/report.tsv' })
    assert_error(%r{^no/report.tsv: error: cannot write}, result)
  end

  test 'only escape has tsv' do
    assert_error(/'explain' has no format tsv/, bc2c('explain', '--format', 'tsv', 'app.rb'), status: 2)
  end

  private

  def tsv = assert_success(bc2c('escape', '--format', 'tsv', *FILES)).stdout
end
