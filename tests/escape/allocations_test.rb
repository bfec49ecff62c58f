# frozen_string_literal: true

require_relative 'escape_suite'

# Allocations, as the runtime counts them.
class AllocationsTest < EscapeSuite
  test 'vector_math allocates nothing in its inner loops' do
    source = File.read(File.join(Setting::ROOT, 'bench/programs/vector_math.rb')).sub(/^ROUNDS = .*/, 'ROUNDS = 3')
    write 'app.rb', source.sub(/^STEPS = .*/, 'STEPS = ARGV[0].to_i')
    assert_success bc2c('build', path('app.rb'), '-o', path('app'))
    assert_equal objects('10'), objects('1000')
    assert_operator objects('1000', 'BC2C_INTERPRET' => '1'), :>, objects('1000') + 90_000
  end

  private

  def objects(steps, env = {})
    assert_success execute(path('app'), steps, env: { 'BC2C_STATS' => path('stats'), **env })
    Integer(File.read(path('stats'))[/^objects (\d+)$/, 1])
  end
end
