#include "support/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 8, FIRST_CHUNK_SIZE = 4096, LARGEST_CHUNK_SIZE = 1 << 20 };

struct ArenaChunk {
  struct ArenaChunk *next;
  size_t size;
};

static void add_chunk(Arena *arena, size_t needed) {
  size_t size = arena->chunks ? arena->chunks->size * 2 : FIRST_CHUNK_SIZE;
  if (size > LARGEST_CHUNK_SIZE) size = LARGEST_CHUNK_SIZE;
  if (size < needed) size = needed;
  struct ArenaChunk *chunk = malloc(sizeof *chunk + size);
  if (!chunk) {
    (void)fputs("bc2c: error: out of memory\n", stderr);
    exit(EXIT_FAILURE);
  }
  *chunk = (struct ArenaChunk){arena->chunks, size};
  arena->chunks = chunk;
  arena->next = (char *)(chunk + 1);
  arena->end = arena->next + size;
}

static void *reserve(Arena *arena, size_t size) {
  size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
  if (!arena->next || (size_t)(arena->end - arena->next) < size) add_chunk(arena, size);
  void *memory = arena->next;
  arena->next += size;
  return memory;
}

void *arena_alloc(Arena *arena, size_t size) {
  return memset(reserve(arena, size), 0, size);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
  void *copy = reserve(arena, size);
  return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_printf(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);
  char *text = reserve(arena, size);
  va_start(arguments, format);
  (void)vsnprintf(text, size, format, arguments);
  va_end(arguments);
  return text;
}

void arena_free(Arena *arena) {
  for (struct ArenaChunk *chunk = arena->chunks, *next; chunk; chunk = next) {
    next = chunk->next;
    free(chunk);
  }
  *arena = (Arena){0};
}

void *vec_grow(Arena *arena, void *items, uint32_t *capacity, size_t element_size) {
  size_t used = *capacity * element_size;
  *capacity = *capacity ? *capacity * 2 : 4;
  void *larger = reserve(arena, *capacity * element_size);
  return used ? memcpy(larger, items, used) : larger;
}
