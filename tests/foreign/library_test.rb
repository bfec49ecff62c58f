# frozen_string_literal: true

require_relative 'scan_suite'

# The installed library, used as its documentation says.
class LibraryTest < ScanSuite
  EXAMPLE = File.join(Setting::ROOT, 'examples/scan_api/who_defines.c')

  test 'only bc2c_ names are exported' do
    install
    library = Dir.glob(path('prefix/**/libbc2c.a')).first
    exported = assert_success(execute('nm', '-gj', '--defined-only', library)).stdout.lines(chomp: true)
    declared = File.read(path('prefix/include/bc2c/scan.h')).scan(/\b(bc2c_\w+)\(/).flatten
    assert_equal declared.sort, exported.grep_v(/\A\z|:\z/).sort
  end

  test 'the example builds and runs' do
    install
    assert_success execute('cc', '-std=c99', '-Wall', '-Wextra', '-Werror', EXAMPLE, *flags, '-o', 'who_defines')
    write 'a.rb', "class Shape; def area; end; end\neval(code)"
    assert_prints "in a.rb\non Shape\non any class: a.rb:2: string_eval\n", execute('./who_defines', 'area', 'a.rb')
    assert_error(/\Ano\.rb: cannot read/, execute('./who_defines', 'area', 'no.rb'))
  end

  private

  def install = assert_success(execute('cmake', '--install', SETTING.build, '--prefix', path('prefix')))

  def flags
    assert_success(execute('pkg-config', '--cflags', '--libs', *Dir.glob(path('prefix/**/bc2c.pc')))).stdout.split
  end
end
