/* The allocator behind mrb_malloc, mrb_realloc and mrb_free.
 *
 * Small blocks have no header. They come from pages that each serve one size, and a page that
 * empties can serve any. Larger blocks are malloc's. The functions here and mruby's may be mixed
 * freely on one block, and every block is aligned as malloc's are. */
#ifndef BC2C_RUNTIME_POOL_H
#define BC2C_RUNTIME_POOL_H

#include "vm.h"

enum {
  RT_POOL_GRAIN = 16,
  RT_POOL_LARGEST = 512,
  RT_POOL_CLASSES = RT_POOL_LARGEST / RT_POOL_GRAIN + 1,
  RT_POOL_PAGE_BYTES = 8192,
};

typedef struct RtPoolBlock {
  struct RtPoolBlock *next;
} RtPoolBlock;

typedef struct RtPoolPage {
  RtPoolBlock *free;
  struct RtPoolPage *previous, *next; /* among the pages of its size that have free blocks */
  uint32_t block_size;
  uint32_t taken; /* blocks in use, or waiting in RtPool.ready */
} RtPoolPage;

typedef struct RtPool {
  /* Bytes that may still be taken before a collection is due. The collector sets it. */
  ptrdiff_t budget;
  RtPoolBlock *ready[RT_POOL_CLASSES];
  char *base; /* of the address range reserved for pages */
  size_t extent;
  RtPoolPage *pages; /* describes each page of that range */
} RtPool;

extern RtPool rt_pool;

/* mrb_open, for a VM that allocates here. Part of rt_open_vm (heap.h). */
mrb_state *rt_pool_open_mruby(void);

/* Bytes in use, in small and large blocks. */
size_t rt_pool_usage(void);
void rt_pool_set_budget(ptrdiff_t budget);
/* Counts memory that the pool does not see against the budget, but not as usage. */
void rt_pool_charge(ptrdiff_t bytes);
/* Gives the system back all but `keep` bytes of the empty pages. */
void rt_pool_trim(size_t keep);
/* Ends the process, for the places that cannot raise NoMemoryError. */
_Noreturn void rt_out_of_memory(void);

void *rt_pool_alloc_slowly(size_t size);
void rt_pool_free_large(void *block);
void rt_pool_relist(RtPoolPage *page, bool was_full);

RT_INLINE size_t rt_pool_class(size_t size) {
  return (size + RT_POOL_GRAIN - 1) / RT_POOL_GRAIN;
}

/* NULL unless a block of this size is at hand. */
RT_INLINE void *rt_pool_take_ready(size_t size) {
  if (size > RT_POOL_LARGEST) return NULL;
  RtPoolBlock *block = rt_pool.ready[rt_pool_class(size)];
  if (RT_LIKELY(block)) rt_pool.ready[rt_pool_class(size)] = block->next;
  return block;
}

/* An uninitialised block of `size` > 0 bytes. Never collects, raises or returns NULL, so a size
 * that the program chooses freely belongs with mrb_malloc. */
RT_INLINE void *rt_pool_alloc(size_t size) {
  void *block = rt_pool_take_ready(size);
  return RT_LIKELY(block) ? block : rt_pool_alloc_slowly(size);
}

/* The page that holds a small block; NULL for a large one, or for NULL. */
RT_INLINE RtPoolPage *rt_pool_page_of(const void *block) {
  size_t offset = (uintptr_t)block - (uintptr_t)rt_pool.base;
  return offset < rt_pool.extent ? &rt_pool.pages[offset / RT_POOL_PAGE_BYTES] : NULL;
}

RT_INLINE void rt_pool_free(void *memory) {
  RtPoolPage *page = rt_pool_page_of(memory);
  if (RT_UNLIKELY(!page)) {
    if (memory) rt_pool_free_large(memory);
    return;
  }
  RtPoolBlock *block = memory;
  RtPoolBlock *others = page->free;
  block->next = others;
  page->free = block;
  rt_pool.budget += page->block_size;
  if (RT_UNLIKELY(--page->taken == 0 || !others)) rt_pool_relist(page, !others);
}

#endif
