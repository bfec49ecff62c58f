inherit_from: ../.rubocop.yml

# The body of a test reads best as one sequence.
Metrics/AbcSize:
  Max: 25
Metrics/MethodLength:
  Max: 15
Metrics/ParameterLists:
  CountKeywordArgs: false
# Ruby 3.1 cannot forward an anonymous block beside keyword arguments.
Naming/BlockForwarding:
  EnforcedStyle: explicit
