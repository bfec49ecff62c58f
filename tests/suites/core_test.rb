# frozen_string_literal: true

# The table of core methods and its inline forms, tried against the methods of the mruby under test.
class CoreTest < Suite
  HEAP = %w[heap ivar_cache mark object_variables pool shape sweep].map { |name| "runtime/#{name}.c" }.freeze
  FLAGS = %w[-std=gnu11 -O2 -fno-strict-aliasing -fwrapv -ffp-contract=off -D_GNU_SOURCE -Iruntime -Isrc].freeze

  test 'inline forms' do
    build_driver
    %w[table sequence].each do |name|
      assert_success execute(path('driver'), 'tests/runtime/core/support.rb', "tests/runtime/core/#{name}_test.rb")
    end
  end

  private

  def build_driver
    sources = HEAP + Dir.glob(['runtime/core/*.c', 'tests/runtime/core/*.c'], base: Setting::ROOT)
    wraps = sources.flat_map { |source| File.read(File.join(Setting::ROOT, source)).scan(/^RT_WRAP\([^,]*,\s*(\w+)/) }
    assert_success execute(*ENV.fetch('CC', 'cc').split, *FLAGS, *sources, *mruby_flags, '-o', path('driver'),
                           *wraps.map { |(name)| "-Wl,--wrap=#{name}" })
  end

  # Debian ships no presym headers.
  def mruby_flags
    flags = assert_success(execute(SETTING.mruby_tool('mruby-config'), '--cflags', '--ldflags', '--libs')).stdout
    flags.delete('"').split.grep(/\A-[DILl]/) + (SETTING.target_options.empty? ? ['-DMRB_NO_PRESYM'] : [])
  end
end
