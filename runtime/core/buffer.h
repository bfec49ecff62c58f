/* The blocks that Arrays, Strings and Hashes keep their contents in. */
#ifndef BC2C_RUNTIME_CORE_BUFFER_H
#define BC2C_RUNTIME_CORE_BUFFER_H

#include "pool.h"

/* mrb_realloc, which neither collects nor raises. `block` may be NULL. */
RT_INLINE void *rt_buffer_resize(void *block, size_t size) {
  if (!block) return rt_pool_alloc(size);
  RtQuiet quiet = rt_quiet_begin();
  void *resized = mrb_realloc_simple(rt_vm, block, size);
  rt_quiet_end(quiet);
  if (!resized) rt_out_of_memory();
  return resized;
}

#endif
