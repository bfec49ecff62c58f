#include "foreign/finding.h"

#include <string.h>

static const struct {
  const char *word, *explanation;
} REASON_TEXTS[] = {
#define X(name, word, explanation) {word, explanation},
    REASONS(X)
#undef X
};

const char *reason_word(Reason reason) {
  return REASON_TEXTS[reason].word;
}

const char *reason_explanation(Reason reason) {
  return REASON_TEXTS[reason].explanation;
}

/* Each is followed by its name and subject. The byte order is the machine's, since only the build
 * that wrote a record reads it. */
typedef struct Record {
  uint16_t kind, reason;
  uint32_t line, column, name_length, subject_length;
} Record;

static const uint32_t ABSENT = UINT32_MAX;

static uint32_t stored_length(Bytes text) {
  return text.data ? (uint32_t)text.length : ABSENT;
}

static char *put_text(char *out, Bytes text) {
  return text.data ? mempcpy(out, text.data, text.length) : out;
}

Bytes findings_encode(Arena *arena, const Findings *findings) {
  size_t size = 0;
  VEC_EACH (finding, findings->list)
    size += sizeof(Record) + finding->name.length + finding->subject.length;
  char *encoded = arena_alloc(arena, size), *out = encoded;
  VEC_EACH (finding, findings->list) {
    Record record = {finding->kind,
                     finding->reason,
                     finding->line,
                     finding->column,
                     stored_length(finding->name),
                     stored_length(finding->subject)};
    out = mempcpy(out, &record, sizeof record);
    out = put_text(put_text(out, finding->name), finding->subject);
  }
  return (Bytes){encoded, size};
}

static bool take(Bytes *rest, uint32_t length, Bytes *taken) {
  if (length == ABSENT) return true;
  if (length > rest->length) return false;
  *taken = (Bytes){rest->data, length};
  *rest = (Bytes){rest->data + length, rest->length - length};
  return true;
}

bool findings_decode(Bytes encoded, Findings *findings) {
  while (encoded.length) {
    Record record;
    Bytes header;
    if (!take(&encoded, sizeof record, &header)) return false;
    memcpy(&record, header.data, sizeof record);
    Finding finding = {record.kind, record.reason, record.line, .column = record.column};
    if (record.kind >= FINDING_KIND_COUNT || record.reason >= REASON_COUNT ||
        !take(&encoded, record.name_length, &finding.name) ||
        !take(&encoded, record.subject_length, &finding.subject))
      return false;
    findings_add(findings, finding);
  }
  return true;
}

Bytes bytes_of(const char *text) {
  return (Bytes){text, strlen(text)};
}

bool bytes_equal(Bytes first, Bytes second) {
  return first.length == second.length &&
         (!first.length || memcmp(first.data, second.data, first.length) == 0);
}

bool bytes_are(Bytes bytes, const char *text) {
  return bytes_equal(bytes, bytes_of(text));
}

Bytes bytes_join(Arena *arena, Bytes first, const char *between, Bytes second) {
  size_t length = first.length + strlen(between) + second.length;
  char *joined = arena_alloc(arena, length + 1);
  put_text(put_text(put_text(joined, first), bytes_of(between)), second);
  return (Bytes){joined, length};
}

Bytes last_segment(Bytes path) {
  const char *colon = memrchr(path.data, ':', path.length);
  return colon ? (Bytes){colon + 1, (size_t)(path.data + path.length - colon - 1)} : path;
}
