#include "report/json.h"

#include "support/arena.h"

#include <string.h>

enum { LONGEST_CHARACTER = 4 };

static const char REPLACEMENT[] = "\xEF\xBF\xBD";

/* The length of the character that `bytes` begins with, or 0. Jansson is the judge of that. */
static size_t character_length(const char *bytes, size_t available) {
  for (size_t length = 1; length <= LONGEST_CHARACTER && length <= available; length++) {
    json_t *character = json_stringn(bytes, length);
    if (!character) continue;
    json_decref(character);
    return length;
  }
  return 0;
}

json_t *report_json_bytes(const char *bytes, size_t length) {
  json_t *string = json_stringn(bytes, length);
  if (string) return string;
  Arena arena = {0};
  char *mended = arena_alloc(&arena, length * strlen(REPLACEMENT)), *next = mended;
  for (const char *end = bytes + length; bytes < end;) {
    size_t valid = character_length(bytes, (size_t)(end - bytes));
    next = valid ? mempcpy(next, bytes, valid) : mempcpy(next, REPLACEMENT, strlen(REPLACEMENT));
    bytes += valid ? valid : 1;
  }
  string = json_stringn(mended, (size_t)(next - mended));
  arena_free(&arena);
  return string;
}

json_t *report_json_text(const char *text) {
  return text ? report_json_bytes(text, strlen(text)) : json_null();
}

void report_json_print(json_t *report, FILE *out) {
  json_dumpf(report, out, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
  fputc('\n', out);
  json_decref(report);
}
