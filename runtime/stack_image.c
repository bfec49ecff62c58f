#include "stack_image.h"

#include "pool.h"

enum { BITS_PER_WORD = 64, MOST_MODELLED = 1024 };

static uint32_t smaller(uint32_t first, uint32_t second) {
  return first < second ? first : second;
}

static uint32_t bitmap_words(uint32_t bits) {
  return (bits + BITS_PER_WORD - 1) / BITS_PER_WORD;
}

static const uint64_t *top_words(const RtStackImage *model, uint32_t count) {
  return model->data + model->word_count - count;
}

/* Writes the bitmap and the words that differ to `encoded`. Returns how many words that is. */
static uint32_t encode_differences(uint64_t *encoded, const uint64_t *words,
                                   const uint64_t *expected, uint32_t count) {
  size_t length = bitmap_words(count);
  for (uint32_t start = 0; start < count; start += BITS_PER_WORD) {
    uint64_t bits = 0;
    for (uint32_t index = start; index < smaller(count, start + BITS_PER_WORD); index++) {
      if (RT_LIKELY(words[index] == expected[index])) continue;
      bits |= UINT64_C(1) << (index - start);
      encoded[length++] = words[index];
    }
    encoded[start / BITS_PER_WORD] = bits;
  }
  return (uint32_t)length;
}

static void apply_differences(uint64_t *words, const uint64_t *encoded, uint32_t count) {
  const uint64_t *next = encoded + bitmap_words(count);
  for (uint32_t start = 0; start < count; start += BITS_PER_WORD)
    for (uint64_t bits = encoded[start / BITS_PER_WORD]; bits; bits &= bits - 1)
      words[start + (uint32_t)__builtin_ctzll(bits)] = *next++;
}

RtStackImage *rt_stack_image_take(const uint64_t *low, const uint64_t *top,
                                  const RtStackImage *model) {
  uint64_t encoded[MOST_MODELLED + MOST_MODELLED / BITS_PER_WORD];
  uint32_t count = (uint32_t)(top - low);
  uint32_t modelled = 0;
  uint32_t length = 0;
  if (model) {
    modelled = smaller(smaller(count, model->word_count), MOST_MODELLED);
    length = encode_differences(encoded, top - modelled, top_words(model, modelled), modelled);
  }
  uint32_t plain = count - modelled;
  RtStackImage *image = rt_pool_alloc(sizeof *image + (plain + length) * sizeof *low);
  *image = (RtStackImage){.model = model, .word_count = count, .modelled = modelled};
  memcpy(image->data, low, plain * sizeof *low);
  if (model) memcpy(image->data + plain, encoded, length * sizeof *low);
  return image;
}

void rt_stack_image_restore(const RtStackImage *image, uint64_t *low) {
  uint32_t plain = image->word_count - image->modelled;
  memcpy(low, image->data, plain * sizeof *low);
  if (!image->model) return;
  memcpy(low + plain, top_words(image->model, image->modelled), image->modelled * sizeof *low);
  apply_differences(low + plain, image->data + plain, image->modelled);
}
