# frozen_string_literal: true

# `bc2c run` reuses an executable exactly when nothing has changed.
class CacheTest < CliSuite
  test 'unchanged program needs no compiler' do
    write 'app.rb', 'puts 1'
    assert_prints "1\n", bc2c('run', 'app.rb')
    FileUtils.touch(path('app.rb'))
    assert_prints "1\n", bc2c('run', 'app.rb', env: FAILING_CC)
  end

  test 'edit that keeps size and time' do
    write 'app.rb', "require_relative 'part'\nputs 1"
    write 'part.rb', 'puts 2'
    assert_prints "2\n1\n", bc2c('run', 'app.rb')
    edit_unseen 'app.rb', '1', '3'
    assert_prints "2\n3\n", bc2c('run', 'app.rb')
    edit_unseen 'part.rb', '2', '4'
    assert_prints "4\n3\n", bc2c('run', 'app.rb')
  end

  test 'new file in a foreign folder' do
    write 'app.rb', ''
    write 'plugins/a.rb', 'puts 1'
    assert_prints "1\n", bc2c('run', '--foreign', 'plugins', 'app.rb')
    write 'plugins/b.rb', 'puts 2'
    assert_prints "1\n2\n", bc2c('run', '--foreign', 'plugins', 'app.rb')
  end

  test 'changed flag or variable' do
    write 'app.rb', ''
    assert_success bc2c('run', 'app.rb')
    %w[-O0 -g --no-cache].each { |flag| assert_rebuilds bc2c('run', flag, 'app.rb', env: FAILING_CC) }
    %w[CFLAGS LDFLAGS].each { |name| assert_rebuilds bc2c('run', 'app.rb', env: { name => '-w', **FAILING_CC }) }
  end

  test 'changed bc2c' do
    write 'app.rb', ''
    assert_success bc2c('run', 'app.rb')
    FileUtils.cp(SETTING.bc2c, path('bc2c'), preserve: true)
    assert_rebuilds execute(path('bc2c'), 'run', *SETTING.target_options, 'app.rb', env: FAILING_CC)
  end

  test 'without a cache nothing is left behind' do
    write 'app.rb', 'puts 1'
    assert_prints "1\n", bc2c('run', '--no-cache', 'app.rb', env: { 'XDG_CACHE_HOME' => @folder })
    assert_equal ['app.rb'], files
  end

  test 'own cache is private, shared at once, mended, and follows the compiler' do
    write 'app.rb', 'puts 1'
    FileUtils.cp(File.join(__dir__, 'moody-cc'), path('cc'), preserve: true)
    run = ->(env = {}) { bc2c('run', '--cache-dir', 'cache', 'app.rb', env: { 'CC' => path('cc'), **env }) }
    Array.new(2) { Thread.new { run.call } }.each { |thread| assert_prints "1\n", thread.value }
    assert_equal 0o700, File.stat(path('cache')).mode & 0o777

    [*Dir.glob(path('cache/*.exe')), Dir.glob(path('cache/*.o')).first].each { |entry| File.write(entry, 'damage', 99) }
    assert_prints "1\n", run.call

    File.write(path('cc'), "# a new version\n", mode: 'a')
    assert_rebuilds run.call(FAILING_CC)
  end

  private

  def edit_unseen(name, from, to)
    time = File.mtime(path(name))
    write name, File.read(path(name)).sub(from, to)
    File.utime(time, time, path(name))
  end

  def assert_rebuilds(result) = assert_error(/not today/, result)
end
