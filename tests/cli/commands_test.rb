# frozen_string_literal: true

# What each command does with a good program.
class CommandsTest < CliSuite
  SHAPE = "class Shape\n  def area(side)\n    side * side\n  end\nend\n[3].each { |n| puts Shape.new.area(n) }\n"

  test 'build names its output and needs only libc and libm' do
    write 'src/app.rb', 'p ARGV, $0'
    assert_prints '', bc2c('build', 'src/app.rb')
    assert_equal %w[app src], files
    assert_prints %(["-x", "a b"]\n"src/app.rb"\n), execute(path('app'), '-x', 'a b')
    assert_empty execute('readelf', '-d', 'app').stdout.scan(/NEEDED.*\[(.*)\]/).flatten.grep_v(/\A(lib[cm]\.|ld-)/)
  end

  test 'build works unoptimised and keeps its C' do
    write 'app.rb', SHAPE
    assert_success bc2c('build', 'app.rb', '-O0', '-j', '3', '--keep-c', 'kept')
    assert_prints "9\n", execute(path('app'))
    assert_includes File.read(path('kept/program_0.c')), 'bc2c_runtime.h'
    assert_path_exists path('kept/bc2c_runtime/bc2c_runtime.h')
  end

  test 'run passes on arguments, input and exit status' do
    write 'app.rb', "p ARGV, gets\nraise 'stop'"
    actual = bc2c('run', 'app.rb', '--', '--help', '', input: "line\n")
    assert_equal 1, actual.status
    assert_same_behaviour mruby('app.rb', '--help', '', input: "line\n"), actual
  end

  test 'compare agrees, and gives both runs the same input' do
    write 'app.rb', 'print gets, ARGV[0]'
    assert_match(/^interpreted .* s\ncompiled .* s.*\nThey agree/, assert_success(bc2c('compare', 'app.rb')).stdout)
    report = JSON.parse(bc2c('compare', '--format', 'json', 'app.rb', '--', 'b', input: "a\xFF").stdout)
    assert_equal [true, 'mruby', "a\uFFFDb"], [report['agree'], report['interpreter'], report['compiled']['stdout']]
  end

  test 'compare shows a difference' do
    write 'app.rb', "puts 'same', File.exist?('mark')\nFile.open('mark', 'w').close"
    result = bc2c('compare', 'app.rb')
    assert_equal 1, result.status
    assert_match(/output differs at line 2:\n +interpreted: false\n +compiled: +true/, result.stdout)
  end

  test 'explain as text needs no C compiler' do
    write 'app.rb', SHAPE
    text = assert_success(bc2c('explain', 'app.rb', env: FAILING_CC)).stdout
    assert_match(/\ACompiled 1 of 1 methods/, text)
    assert_match(/^ +2 \|   def area\(side\)\n += compiled `Shape#area`/, text)
  end

  test 'explain as JSON' do
    write 'app.rb', SHAPE
    report = JSON.parse(assert_success(bc2c('explain', '--format', 'json', './app.rb')).stdout)
    methods = report['methods'].map { |method| method.values_at('path', 'line', 'name', 'compiled', 'reason') }
    assert_equal [['./app.rb', 2, 'Shape#area', true, nil]], methods
    assert_equal %w[block class_body file], report['bodies'].map { |body| body['kind'] }.sort
  end
end
