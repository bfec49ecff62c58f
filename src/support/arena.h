/* Region allocation, and the growable vector that lives in it.
 *
 * An arena hands out zeroed memory and frees all of it at once. It cannot fail, so callers do not
 * check. A zeroed Arena and a zeroed VEC are both empty and ready for use. */
#ifndef BC2C_SUPPORT_ARENA_H
#define BC2C_SUPPORT_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Arena {
  struct ArenaChunk *chunks;
  char *next, *end;
} Arena;

void *arena_alloc(Arena *arena, size_t size);
void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_printf(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
void arena_free(Arena *arena);

#define NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define VEC(Type)                                                                                  \
  struct {                                                                                         \
    Type *items;                                                                                   \
    uint32_t count, capacity;                                                                      \
  }

/* Returns `items` with room for one more element. */
void *vec_grow(Arena *arena, void *items, uint32_t *capacity, size_t element_size);

#define VEC_PUSH(arena, vec, ...)                                                                  \
  do {                                                                                             \
    if ((vec).count == (vec).capacity)                                                             \
      (vec).items = vec_grow(arena, (void *)(vec).items, &(vec).capacity, sizeof *(vec).items);    \
    (vec).items[(vec).count] = (__VA_ARGS__);                                                      \
    (vec).count++;                                                                                 \
  } while (0)

/* Visits a pointer to each element. The vector must not grow meanwhile. */
#define VEC_EACH(each, vec)                                                                        \
  for (__typeof__((vec).items + 0)(each) = (vec).items;                                            \
       (each) && (each) < (vec).items + (vec).count; (each)++)

#endif
