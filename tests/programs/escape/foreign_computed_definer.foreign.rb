def patch(target)
  target.send(%w[define method].join("_"), :take) { |item| $kept = item }
end
