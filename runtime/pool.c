/* A page hands all its free blocks to RtPool.ready at once, so taking a block updates no counts.
 * Pages are described in a separate array: that tells a block's size without a header, and lets an
 * empty page's memory go back to the system. */
#include "pool.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

#define LARGEST_EXTENT ((size_t)1 << 36)
#define TRIMMING_HINT_BYTES ((size_t)2 << 20)

RtPool rt_pool;

static struct {
  ptrdiff_t ceiling; /* what the usage will be when the budget is spent */
  RtPoolPage *partial[RT_POOL_CLASSES];
  RtPoolPage *empty;    /* still backed by memory */
  RtPoolPage *released; /* not backed */
  size_t empty_count;
  size_t carved_count;
} reserve;

bool rt_is_quiet;

size_t rt_pool_usage(void) {
  return (size_t)(reserve.ceiling - rt_pool.budget);
}

void rt_pool_charge(ptrdiff_t bytes) {
  rt_pool.budget -= bytes;
  reserve.ceiling -= bytes;
}

void rt_pool_set_budget(ptrdiff_t budget) {
  rt_pool_charge(rt_pool.budget - budget);
}

void rt_out_of_memory(void) {
  (void)fputs("Out of memory (NoMemoryError)\n", stderr);
  exit(EXIT_FAILURE);
}

static char *page_memory(const RtPoolPage *page) {
  return rt_pool.base + (page - rt_pool.pages) * RT_POOL_PAGE_BYTES;
}

static void push_page(RtPoolPage **list, RtPoolPage *page) {
  page->previous = NULL;
  page->next = *list;
  if (*list) (*list)->previous = page;
  *list = page;
}

static RtPoolPage *remove_page(RtPoolPage **list, RtPoolPage *page) {
  *(page->previous ? &page->previous->next : list) = page->next;
  if (page->next) page->next->previous = page->previous;
  return page;
}

void rt_pool_relist(RtPoolPage *page, bool was_full) {
  RtPoolPage **partial = &reserve.partial[rt_pool_class(page->block_size)];
  if (was_full) push_page(partial, page);
  /* A size keeps its last page, or one short-lived block would have it divided again and again. */
  if (page->taken > 0 || (!page->previous && !page->next)) return;
  push_page(&reserve.empty, remove_page(partial, page));
  reserve.empty_count++;
}

void rt_pool_trim(size_t keep) {
  for (; reserve.empty_count * RT_POOL_PAGE_BYTES > keep; reserve.empty_count--) {
    RtPoolPage *page = remove_page(&reserve.empty, reserve.empty);
    madvise(page_memory(page), RT_POOL_PAGE_BYTES, MADV_DONTNEED);
    push_page(&reserve.released, page);
  }
}

static RtPoolPage *take_unused_page(void) {
  if (reserve.empty) {
    reserve.empty_count--;
    return remove_page(&reserve.empty, reserve.empty);
  }
  if (reserve.released) return remove_page(&reserve.released, reserve.released);
  if (reserve.carved_count == rt_pool.extent / RT_POOL_PAGE_BYTES) return NULL;
  return &rt_pool.pages[reserve.carved_count++];
}

static void divide_page(RtPoolPage *page, uint32_t block_size) {
  char *memory = page_memory(page);
  RtPoolBlock *blocks = NULL;
  for (size_t index = RT_POOL_PAGE_BYTES / block_size; index-- > 0;) {
    RtPoolBlock *block = (RtPoolBlock *)(memory + index * block_size);
    block->next = blocks;
    blocks = block;
  }
  *page = (RtPoolPage){.free = blocks, .block_size = block_size};
}

static void refill_class(size_t size_class) {
  RtPoolPage *page = reserve.partial[size_class];
  if (page) {
    remove_page(&reserve.partial[size_class], page);
  } else {
    page = take_unused_page();
    if (!page) return;
    divide_page(page, (uint32_t)size_class * RT_POOL_GRAIN);
  }
  uint32_t capacity = RT_POOL_PAGE_BYTES / page->block_size;
  rt_pool.budget -= (ptrdiff_t)(capacity - page->taken) * page->block_size;
  rt_pool.ready[size_class] = page->free;
  page->free = NULL;
  page->taken = capacity;
}

static void *resize_large(void *block, size_t size) {
  size_t old_size = block ? malloc_usable_size(block) : 0;
  void *resized = realloc(block, size);
  if (resized) rt_pool.budget -= (ptrdiff_t)(malloc_usable_size(resized) - old_size);
  if (!resized && rt_is_quiet) rt_out_of_memory();
  return resized;
}

void rt_pool_free_large(void *block) {
  rt_pool.budget += (ptrdiff_t)malloc_usable_size(block);
  free(block);
}

__attribute__((noinline)) static void *allocate_unready(size_t size) {
  if (size <= RT_POOL_LARGEST) refill_class(rt_pool_class(size));
  void *block = rt_pool_take_ready(size);
  return block ? block : resize_large(NULL, size);
}

void *rt_pool_alloc_slowly(size_t size) {
  void *block = allocate_unready(size);
  if (!block) rt_out_of_memory();
  return block;
}

RT_INLINE void *allocate_or_null(size_t size) {
  void *block = rt_pool_take_ready(size);
  return RT_LIKELY(block) ? block : allocate_unready(size);
}

__attribute__((noinline)) static void *resize_block(void *block, size_t size) {
  const RtPoolPage *page = rt_pool_page_of(block);
  if (!page) return resize_large(block, size);
  size_t old_size = page->block_size;
  if (size <= old_size && size + RT_POOL_GRAIN > old_size / 2) return block;
  void *moved = allocate_or_null(size);
  if (!moved) return NULL;
  memcpy(moved, block, size < old_size ? size : old_size);
  rt_pool_free(block);
  return moved;
}

RT_INLINE void *reallocate(void *block, size_t size) {
  if (size == 0) {
    rt_pool_free(block);
    return NULL;
  }
  return block ? resize_block(block, size) : allocate_or_null(size);
}

/* Without this range, or once it is full, malloc serves every size. */
static void reserve_addresses(void) {
  size_t extent = LARGEST_EXTENT;
  struct rlimit limit;
  if (getrlimit(RLIMIT_AS, &limit) == 0)
    while (extent > limit.rlim_cur / 8)
      extent /= 2;
  size_t descriptions = extent / RT_POOL_PAGE_BYTES * sizeof(RtPoolPage);
  char *base = mmap(NULL, extent + descriptions, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (base == MAP_FAILED) return;
  /* A huge page would be most of a small program's memory. */
  madvise(base, extent + descriptions, MADV_NOHUGEPAGE);
  rt_pool.base = base;
  rt_pool.extent = extent;
  rt_pool.pages = (RtPoolPage *)(base + extent);
}

/* glibc hands memory back whenever twice the largest block yet freed is unused. Each collection
 * would then be followed by page faults, so show it a large block first. Unlike mallopt, this
 * leaves it free to adapt further. */
static void discourage_trimming(void) {
  void *volatile block = malloc(TRIMMING_HINT_BYTES);
  free(block);
}

#if RT_MRUBY_4
void *mrb_basic_alloc_func(void *block, size_t size) {
  return reallocate(block, size);
}

static mrb_state *open_with_hook(void) {
  return mrb_open();
}
#else
static void *allocation_hook(mrb_state *mrb, void *block, size_t size, void *data) {
  (void)mrb;
  (void)data;
  return reallocate(block, size);
}

static mrb_state *open_with_hook(void) {
  return mrb_open_allocf(allocation_hook, NULL);
}
#endif

mrb_state *rt_pool_open_mruby(void) {
  reserve_addresses();
  discourage_trimming();
  return open_with_hook();
}
