# The VM allocates while it unwinds through an ensure, after it has dropped the block's frame.
# The block's Proc must outlive that. This fails only under BC2C_GC_STRESS.
def guarded
  yield 1
ensure
  $left = [1]
end

def by_return(value, unused = [value].map { |each| each })
  guarded { return value }
end

6.times { |i| p by_return(i) }
