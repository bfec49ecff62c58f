/* Copies of the top of a native stack.
 *
 * Fibers that run the same code at the same addresses leave nearly the same words there. So an
 * image can be taken against a model, and then holds only the words that differ. */
#ifndef BC2C_RUNTIME_STACK_IMAGE_H
#define BC2C_RUNTIME_STACK_IMAGE_H

#include "vm.h"

/* One block of the pool. */
typedef struct RtStackImage {
  const struct RtStackImage *model;
  uint32_t word_count;
  uint32_t modelled; /* how many words, counting from the top, were compared with the model's */
  /* The words below those; then a bit for each of those, set if it differs; then those that do. */
  uint64_t data[];
} RtStackImage;

/* `model` is NULL, or an image that was taken without one and outlives this. */
RtStackImage *rt_stack_image_take(const uint64_t *low, const uint64_t *top,
                                  const RtStackImage *model);
/* Writes its words from `low` up. */
void rt_stack_image_restore(const RtStackImage *image, uint64_t *low);

#endif
