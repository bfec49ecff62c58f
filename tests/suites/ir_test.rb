# frozen_string_literal: true

# Each program in tests/ir says what its final IR must and must not contain, in comments of the
# forms `# ir has: TEXT`, `# ir has only when cold: TEXT` and `# ir lacks: TEXT`.
class IrTest < Suite
  names_in('tests/ir', '**/*.rb').each do |name|
    test name do
      source = "tests/ir/#{name}.rb"
      checks = File.read(File.join(working_folder, source)).scan(/^\s*# ir (has|has only when cold|lacks): (.*)$/)
      refute_empty checks, "#{source} checks nothing"
      ir = final_ir(source)
      broken = checks.reject { |verb, text| holds?(ir, verb, text) }
      assert broken.empty?, broken.map { |verb, text| "not true: ir #{verb}: #{text}\n" }.join + ir
    end
  end

  private

  def holds?(listing, verb, text)
    blocks = listing.split(/^(?=b\d+:)/).select { |block| block.include?(text) }
    return blocks.empty? if verb == 'lacks'

    blocks.any? && (verb == 'has' || blocks.all?(/\Ab\d+: cold/))
  end

  # The report that follows the IR quotes the source, which must not be mistaken for it.
  def final_ir(source)
    output = assert_success(bc2c('explain', '--verify-ir', '--print-ir', 'roots', source)).stdout
    output.split(/^Compiled \d+ of \d+ methods/).first.to_s
  end
end
