# frozen_string_literal: true

require_relative 'escape_suite'

# No object of a confined site can be reached after its frame has ended, in any program that the
# repository has. That the audit sees real leaks is shown by the tests of verdicts.
class AuditTest < EscapeSuite
  %w[tests/programs bench/programs examples].each do |folder|
    names_in(folder, folder == 'examples' ? '*.rb' : '**/*.rb').grep_v(/\.foreign\z/).each do |name|
      test name do
        assert_match(/checked \d+\n\z/, assert_success(audit(*inputs_of("#{folder}/#{name}.rb"))).stderr.scrub)
      end
    end
  end
end
