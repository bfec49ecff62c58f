# frozen_string_literal: true

# Each program in tests/programs must do what it does under mruby. A NAME.foreign.rb beside it is
# loaded first, and stays interpreted.
class ProgramsTest < Suite
  NAMES = names_in('tests/programs', '**/*.rb').grep_v(/\.foreign\z/)
  LEAST_COMPILED_SHARE = 0.9

  NAMES.each do |name|
    test name do
      expected = mruby(*inputs(name, '-r'))
      run_compiled(*inputs(name, '--foreign')) { |actual| assert_same_behaviour expected, actual }
    end
  end

  test 'most methods are compiled' do
    methods = NAMES.flat_map do |name|
      JSON.parse(assert_success(bc2c('explain', '--format', 'json', *inputs(name, '--foreign'))).stdout)['methods']
    end
    reasons = methods.reject { |method| method['compiled'] }.map { |method| method['reason'] }
    share = 1 - reasons.size.fdiv(methods.size)
    assert_operator share, :>=, LEAST_COMPILED_SHARE, "of #{methods.size}, interpreted: #{reasons.tally}"
  end

  private

  def inputs(name, foreign_option)
    foreign = "tests/programs/#{name}.foreign.rb"
    [*([foreign_option, foreign] if File.exist?(File.join(working_folder, foreign))), "tests/programs/#{name}.rb"]
  end
end
