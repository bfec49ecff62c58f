# frozen_string_literal: true

require_relative 'scan_suite'

# `include` and its kin.
class MixinsTest < ScanSuite
  %w[include prepend extend].each do |call|
    rule call, in_class("#{call} M, Outer::N; x.#{call}(::O)"), mixins: %w[M N O]
    rule "#{call} self", "module M; #{call} self; end"
    ['x', '*MODULES', 'x ? M : N', 'Module.new'].each do |argument|
      rule "#{call} #{argument}", in_class("#{call}(#{argument})"), refusals: [[2, :computed_mixin]]
    end
  end

  %w[append_features prepend_features extend_object].each do |call|
    rule call, "M.#{call}(x)\nx.#{call}(A)", mixins: %w[M], refusals: [[2, :computed_mixin]]
  end
  rule 'prepend of a literal', "text.prepend('x'); list.prepend(1, [2])"
  rule 'under another name', 'N = M; O = N; include O', mixins: %w[M N O]
  rule 'under a name that is computed', "N = choose\ninclude N", mixins: %w[N], refusals: [[1, :aliased_mixin]]

  { splat: '(*m) Object.include(*m)', one: '(m) Object.include(m)', super: '(*m) super', other: '(*m) x.extend(*m)',
    explicit_super: '(m, *n) super(m, *n)', everything: '(...) Object.include(...)',
    each: '(*m) m.each { |one| Object.include(one) }', block: '(m) x.each { |y| y.include(m) }',
    features: '(*m) m.reverse.each { |one| one.append_features(self); one.included(self) }; self' }.each do |name, rest|
    rule "forwarded by #{name}", "def include#{rest} end", owners: { include: %w[Object] }
  end

  { assigned: '(m) m = x; Object.include(m)', assigned_in_block: '(m) each { m = x }; Object.include(m)',
    default: '(m = x) Object.include(m)', local: '(m) n = x; Object.include(n)', call: '(m) Object.include(m.x)',
    appended: '(*m) m << x; Object.include(*m)', shared: '(*m) n = m; n << x; super', passed: '(*m) add(m); super',
    list: '(m) Object.include(*m)', other_list: '(*m) x.each { |one| Object.include(one) }',
    mapped: '(*m) m.map(&x).each { |one| Object.include(one) }', super: '(m) super(x)' }.each do |name, rest|
    rule "not forwarded: #{name}", "def include#{rest} end",
         owners: { include: %w[Object] }, refusals: [[1, :computed_mixin]]
  end
  rule 'forwarded by another method', 'def mix(*m) Object.include(*m) end',
       owners: { mix: %w[Object] }, refusals: [[1, :computed_mixin]]
end
