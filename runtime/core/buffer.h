/* The blocks that Arrays, Strings and Hashes keep their contents in. */
#ifndef BC2C_RUNTIME_CORE_BUFFER_H
#define BC2C_RUNTIME_CORE_BUFFER_H

#include "pool.h"

#include <stdlib.h>

/* Whether a buffer can grow to this size. What cannot is left to the VM, which raises
 * NoMemoryError. Only a large size is worth asking about. */
RT_INLINE bool rt_buffer_is_available(size_t size) {
  enum { LARGE = 1 << 22 };
  if (RT_LIKELY(size < LARGE)) return true;
  void *volatile trial = malloc(size);
  bool is_available = trial != NULL;
  free(trial);
  return is_available;
}

/* mrb_realloc, which neither collects nor raises. `block` may be NULL. */
RT_INLINE void *rt_buffer_resize(void *block, size_t size) {
  if (!block) return rt_pool_alloc(size);
  RtQuiet quiet = rt_quiet_begin();
  void *resized = mrb_realloc_simple(rt_vm, block, size);
  rt_quiet_end(quiet);
  return resized;
}

#endif
