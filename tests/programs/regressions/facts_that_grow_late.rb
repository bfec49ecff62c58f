# The second build of a long Array literal adds to a fact, and may be the build that makes the code.
[[:a, 1], [:b, 1], [:c, 1], [:d, 1], [:e, 1], [:f, 1], [:g, 1], [:h, 1], [:i, 1]].each do |name, _|
  absent("#{name}") {}
end
