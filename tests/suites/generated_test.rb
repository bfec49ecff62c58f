# frozen_string_literal: true

require_relative '../generated/program_generator'
require_relative '../generated/trial'

# A few generated programs must do what they do under mruby. tests/generated/run.rb tries more.
class GeneratedTest < Suite
  (1..12).each do |seed|
    test "seed #{seed}" do
      warm_up
      trial = Trial.new(ProgramGenerator.program(seed), @folder)
      skip 'the interpreter does not get through it' unless trial.valid?
      fault = trial.fault
      assert_nil fault, "#{fault}\nto shrink it: tests/generated/run.rb --shrink #{seed}"
      assert_operator trial.statistics['entries'], :>, 0, 'compiled code never ran'
    end
  end

  private

  def environment = Stress::BUILD
end
