/* Reads the probe's answers, whose format is in probe/probe.h. */
#ifndef BC2C_TARGET_ANSWER_H
#define BC2C_TARGET_ANSWER_H

#include "support/diagnostic.h"
#include "target/description.h"
#include "target/probe/probe.h"

#include <string.h>

/* The unread rest of an answer. Past its end everything reads as 0, which ends every list. */
typedef struct Answer {
  const char *at, *end;
} Answer;

static inline Bytes answer_bytes(Answer *answer, uint64_t length) {
  size_t left = (size_t)(answer->end - answer->at);
  Bytes bytes = {answer->at, length < left ? length : left};
  answer->at += bytes.length;
  return bytes;
}

static inline uint64_t answer_number(Answer *answer) {
  uint64_t number = 0;
  Bytes bytes = answer_bytes(answer, sizeof number);
  memcpy(&number, bytes.data, bytes.length);
  return number;
}

static inline Bytes answer_text(Answer *answer) {
  return answer_bytes(answer, answer_number(answer));
}

/* Whether a list has another element. */
static inline bool answer_more(Answer *answer) {
  return answer_number(answer) != 0;
}

/* The description points into the answer, and lives in the arena of `symbols`. */
const TargetDescription *answer_description(Answer *answer, Symbols *symbols);

#endif
