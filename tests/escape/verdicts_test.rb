# frozen_string_literal: true

require_relative 'escape_suite'

# A line of a program in tests/programs/escape may end in a claim about a site on it:
#
#     # KIND [CLASS]: confined
#     # KIND [CLASS]: [leaks, ]REASON[, because LINE]
#
# `leaks` says that a run shows it, and LINE is the cause in the foreign file. The suite of programs
# runs the same files differentially.
class VerdictsTest < EscapeSuite
  CLAIM = / \#\ (?<kind>[a-z:]+)(?:\ (?<class>[A-Z]\w*))?:\ (?<leaks>leaks,\ )?(?<outcome>\w+)
            (?:,\ because\ (?<cause>\d+))?$/x

  names_in('tests/programs/escape', '*.rb').grep_v(/\.foreign\z/).each do |name|
    test name do
      source = "tests/programs/escape/#{name}.rb"
      claims = claims_in(source)
      found = sites(*inputs_of(source))
      leaks = audit('--all', *inputs_of(source)).stderr
      claims.each do |line, claim|
        assert_verdict claim, found.select { |site| site['line'] == line }, "#{source}:#{line}"
        assert_includes leaks, "#{source}:#{line}: #{claim[:kind][/\w+/]} outlives" if claim[:leaks]
      end
    end
  end

  test 'a method that nothing calls is judged for any caller' do
    write 'app.rb', <<~RUBY
      class Item; def size = 1; end
      def local = Item.new.size
      def passed(other) = other.take(Item.new)
      def yielded = yield(Item.new)
      def made = Item.new
    RUBY
    assert_equal [nil, 'send_argument', 'send_argument', 'returned'], reasons
  end

  test 'a computed name that cannot be a definer spoils nothing' do
    program = ->(name) { "def set(object, field) = object.send(#{name}, 1)\ndef size = [1].size\n" }
    write 'app.rb', program.call(%("\#{field}="))
    assert_nil reasons.last
    write 'app.rb', program.call('field')
    assert_equal 'reflection', reasons.last
  end

  test 'a binding reaches locals' do
    write 'app.rb', "def peek\n  list = [1]\n  binding\nend\n"
    assert_equal ['reflection'], reasons
  end

  test "a gem's C method hides the core's of that name" do
    write 'app.rb', "def ends = [1, 2].first\n"
    write 'gem.c', 'void init(mrb_state *mrb) { mrb_define_method(mrb, mrb->array_class, "first", keep, 0); }'
    assert_equal [nil], reasons
    site = sites('--native', path('gem.c'), path('app.rb')).first
    assert_equal ['send_receiver', path('gem.c')], [site['reason'], site.dig('cause', 'path')]
  end

  private

  def reasons = sites(path('app.rb')).map { |site| site['reason'] }

  def claims_in(source)
    lines = File.readlines(File.join(working_folder, source))
    claims = lines.each.with_index(1).to_h { |text, line| [line, CLAIM.match(text)] }.compact
    refute_empty claims, "#{source} claims nothing"
    claims
  end

  def assert_verdict(claim, on_line, place)
    matching = on_line.select { |site| site['kind'] == claim[:kind] && [nil, site['class']].include?(claim[:class]) }
    actual = matching.map { |site| [site['reason'] || site['verdict'], site.dig('cause', 'line')] }
    assert_equal [[claim[:outcome], claim[:cause]&.to_i]], actual, "#{place}: #{on_line}"
  end
end
