# frozen_string_literal: true

# The base of the suites that use bc2c as a user does, in an empty folder.
class CliSuite < Suite
  FAILING_CC = { 'CC_MOOD' => 'fail' }.freeze

  private

  def working_folder = @folder
  def environment = { 'CC' => "'#{Setting::ROOT}/tests/cli/moody-cc'", 'CFLAGS' => '-O0', 'TMPDIR' => @folder }
  def files = Dir.children(@folder).sort

  def assert_prints(expected, result) = assert_equal(expected, assert_success(result).stdout)

  def assert_error(pattern, result, status: 1)
    assert_equal status, result.status, result.to_s
    assert_match pattern, result.stderr
  end
end
