# frozen_string_literal: true

# Where things are: bc2c, the mruby under test, and what the tests keep between runs.
class Setting
  ROOT = File.expand_path('../..', __dir__)

  attr_reader :build

  def initialize(build:, mruby: nil)
    @build = File.expand_path(build)
    @target = mruby && File.expand_path(mruby)
  end

  def bc2c = File.join(build, 'bc2c')
  def target_options = @target ? ['--mruby', @target] : []
  def mruby_tool(name) = @target ? File.join(@target, 'bin', name) : name
  def kept(name) = File.join(build, 'tests', name)
end
