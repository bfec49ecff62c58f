# frozen_string_literal: true

# Environments in which compiled code takes its rare paths often.
module Stress
  BUILD = { 'CFLAGS' => "-O0 -DRT_DEOPT_STRESS #{ENV.fetch('CFLAGS', '')}" }.freeze
  COLLECTING = { 'BC2C_GC_STRESS' => '1' }.freeze
  LEAVING = [2, 3, 7, 19, 53].map { |period| { 'BC2C_DEOPT_STRESS' => period.to_s } }.freeze
  RUNS = [{}, COLLECTING, *LEAVING].freeze
end
