# frozen_string_literal: true

# Help, the version and bad usage.
class UsageTest < CliSuite
  test 'version' do
    assert_match(/\Abc2c \d+\.\d+\.\d+\n\z/, assert_success(execute(SETTING.bc2c, '--version')).stdout)
  end

  test 'every option in the help is documented' do
    manual = File.read(File.join(Setting::ROOT, 'docs/commands.md'))
    options = assert_success(execute(SETTING.bc2c, '--help')).stdout.scan(/ (--?[a-zA-Z][a-z-]*)/).flatten
    assert_includes options, '--foreign'
    options.each { |option| assert manual.include?("`#{option}"), "#{option} is not in docs/commands.md" }
  end

  test 'help for one command' do
    help = assert_success(bc2c('explain', '--help')).stdout
    assert_includes help, '--print-ir'
    refute_includes help, '--output'
  end

  {
    '' => /no command/, 'frobnicate' => /unknown command 'frobnicate'/, 'build' => /no input/,
    'build --foreign a.rb' => /no input/, 'build a.rb --nope' => /unknown option '--nope'/,
    'build a.rb -o' => /-o needs a value/, 'run a.rb -o x' => /'run' has no option -o/,
    'build a.rb -j 0' => /positive number/, 'build a.rb -O7' => /0 or 2/,
    'explain a.rb --format xml' => /one of text, json/, 'explain a.rb --print-ir nope' => /'all' or one of/
  }.each do |words, message|
    test "refuses bc2c #{words}" do
      assert_error message, execute(SETTING.bc2c, *words.split), status: 2
    end
  end
end
