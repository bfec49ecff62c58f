# frozen_string_literal: true

# The cmocka programs in tests/unit. BC2C_TEST_MRUBY names the mruby under test, if there is one.
class UnitTest < Suite
  names_in('tests/unit', '*_test.c').each do |name|
    test name.delete_suffix('_test') do
      env = { 'BC2C_TEST_MRUBY' => SETTING.target_options.last }
      assert_success execute(File.join(SETTING.build, 'unit', name), env:)
    end
  end
end
