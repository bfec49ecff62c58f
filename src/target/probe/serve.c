/* The helper program's main(). bc2c itself calls probe_answer directly. */
#include "answers.h"

#include <stdlib.h>

static bool get_number(FILE *in, uint64_t *number) {
  return fread(number, sizeof *number, 1, in) == 1;
}

/* Returns the text with a NUL after it, for the caller to free, or NULL. */
static char *get_text(FILE *in, uint64_t *length) {
  char *text = get_number(in, length) ? calloc(*length + 1, 1) : NULL;
  if (text && fread(text, 1, *length, in) == *length) return text;
  free(text);
  return NULL;
}

static bool serve_one(Probe *probe, FILE *in, FILE *out) {
  uint64_t question = 0, length = 0;
  char *path = get_number(in, &question) ? get_text(in, &length) : NULL;
  char *source = path ? get_text(in, &length) : NULL;
  ProbeRequest request = {(ProbeQuestion)question, path, source, length};
  size_t answer_length = 0;
  char *answer = source ? probe_answer(probe, &request, &answer_length) : NULL;
  if (answer) probe_put_text(out, answer, answer_length);
  bool served = answer && fflush(out) == 0;
  free(answer);
  free(source);
  free(path);
  return served;
}

int main(void) {
  FILE *in = fdopen(PROBE_SOCKET, "r");
  FILE *out = fdopen(PROBE_SOCKET, "w");
  if (!in || !out) return EXIT_FAILURE;
  Probe probe = {0};
  while (serve_one(&probe, in, out))
    continue;
  probe_close(&probe);
  return EXIT_SUCCESS;
}
