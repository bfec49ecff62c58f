# frozen_string_literal: true

# A failed build says why, exits with 1, and changes no file.
class ErrorsTest < CliSuite
  test 'syntax error' do
    write 'app.rb', "x = 1\ny = (2 + ]\n"
    assert_build_fails(/\Aapp\.rb:2:\d+: error: .*\n.*y = \(2 \+ \]\n.*\^/, 'app.rb')
  end

  test('missing file') { assert_build_fails(/\Anope\.rb: error: .*No such file/, 'nope.rb') }
  test('folder as a file') { assert_build_fails(/\A\.: error: .*(directory|folder)/, '.') }
  test('missing mruby') { assert_build_fails(/nowhere/, hello, '--mruby', 'nowhere') }
  test('missing foreign path') { assert_build_fails(/\Anope: error: /, '--foreign', 'nope', hello) }
  test('no C compiler') { assert_build_fails(/no C compiler: 'no-such-cc'/, hello, env: { 'CC' => 'no-such-cc' }) }
  test('failing C compiler') { assert_build_fails(/status 3\nmoody-cc: not today/, hello, env: FAILING_CC) }
  test('missing output folder') { assert_build_fails(%r{\Ano/app: error: cannot write}, hello, '-o', 'no/app') }
  test('output is a folder') { assert_build_fails(/Is a directory/, hello, '-o', '.') }
  test('output is an input') { assert_build_fails(/overwrite an input/, hello, '-o', './hello.rb') }

  test 'missing required file' do
    write 'app.rb', "\nrequire_relative 'nope'\n"
    assert_build_fails(/\Aapp\.rb:2\b.*error: .*nope/, 'app.rb')
  end

  test 'damaged bytecode' do
    assert_success execute(SETTING.mruby_tool('mrbc'), hello)
    File.truncate(path('hello.mrb'), File.size(path('hello.mrb')) - 20)
    assert_build_fails(/\Ahello\.mrb: error: /, 'hello.mrb')
  end

  test 'output is a link to a required file' do
    write 'app.rb', "require_relative 'hello'"
    File.symlink(hello, path('link'))
    assert_build_fails(/overwrite an input/, 'app.rb', '-o', 'link')
  end

  test 'interrupt' do
    write 'started', ''
    compiler = nil
    result = bc2c('build', hello, '-j1', env: { 'CC_MOOD' => 'hang' }, time_limit: 20) do |id|
      1000.times { File.empty?(path('started')) ? sleep(0.02) : break }
      compiler = File.read(path('started')).to_i
      Process.kill('TERM', id)
    end
    assert_error(/error: interrupted/, result)
    assert_equal %w[hello.rb started], files
    refute_path_exists "/proc/#{compiler}"
  end

  private

  def hello
    write 'hello.rb', 'puts "hello"'
    'hello.rb'
  end

  def contents = files.to_h { |name| [name, File.file?(path(name)) && File.binread(path(name))] }

  def assert_build_fails(message, *words, **options)
    write 'out', 'the earlier output'
    before = contents
    assert_error message, bc2c('build', '-o', 'out', *words, **options)
    assert_equal before, contents
  end
end
