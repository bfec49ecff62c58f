# frozen_string_literal: true

# The forms that a program may come in.
class InputsTest < CliSuite
  test 'spaces and other scripts in names' do
    name = 'мой проект/計算 "1" $x.rb'
    write name, 'puts __FILE__, $0'
    assert_success bc2c('build', '-g', name, '-o', 'résultat final')
    assert_prints "#{name}\n#{name}\n", execute(path('résultat final'))
  end

  test 'byte-order mark' do
    write 'app.rb', "\uFEFFputs 1 + 1"
    assert_prints "2\n", bc2c('run', 'app.rb')
    assert_success bc2c('compare', 'app.rb')
  end

  test 'CRLF' do
    write 'app.rb', "def f\r\n  raise 'no'\r\nend\r\nputs <<A\r\ntext\r\nA\r\nf\r\n"
    assert_same_behaviour mruby('app.rb'), bc2c('run', 'app.rb')
  end

  test 'empty file' do
    write 'app.rb', ''
    assert_prints '', bc2c('run', 'app.rb')
  end

  test 'bytecode' do
    write 'app.rb', "def twice(n) = n * 2\nputs twice(21)"
    [[], ['-g']].each do |flags|
      assert_success execute(SETTING.mruby_tool('mrbc'), *flags, 'app.rb')
      assert_prints "42\n", bc2c('run', 'app.mrb')
      assert_match(/compiled `Object#twice`/, bc2c('explain', 'app.mrb').stdout)
    end
  end

  test 'files load in order with their own locals' do
    write 'a.rb', "x = 1\nputs 'a'"
    write 'plugins/b.rb', "puts 'b'"
    write 'plugins/c.rb', "puts 'c'"
    write 'd.rb', "begin\n  x\nrescue NameError\n  puts $0\nend"
    assert_prints "a\nb\nc\nd.rb\n", bc2c('run', 'a.rb', '--foreign', 'plugins', 'd.rb')
    assert_success bc2c('compare', 'a.rb', '--foreign', 'plugins', 'd.rb')
  end

  test 'require_relative loads once' do
    write 'app.rb', "puts 1\nrequire_relative 'lib/a'\nrequire_relative 'lib/b.rb'\nputs 4"
    write 'lib/a.rb', "require_relative 'b'\nputs 3"
    write 'lib/b.rb', "require_relative '../lib/a'\nputs 2"
    assert_prints "1\n2\n3\n4\n", bc2c('run', 'app.rb')
    assert_success bc2c('compare', 'app.rb')
  end
end
