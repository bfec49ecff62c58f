REOPEN = lambda do
  Twin = Point
  class Twin
    def length
      ($kept ||= []) << self
      "reopened"
    end
  end
end
