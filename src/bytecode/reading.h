/* What the parts of the reader share. They return nothing on failure: the first fault jumps
 * straight back to rite_read, which is safe because all memory belongs to arenas. */
#ifndef BC2C_BYTECODE_READING_H
#define BC2C_BYTECODE_READING_H

#include "bytecode/record.h"

#include <setjmp.h>

typedef struct Reading Reading;

/* The unread rest of some part of the image. */
typedef struct Cursor {
  Reading *reading;
  const char *part; /* names it in errors */
  const uint8_t *at, *end;
} Cursor;

typedef enum LiteralKind { LITERAL_TEXT, LITERAL_INT, LITERAL_FLOAT, LITERAL_BIGINT } LiteralKind;

typedef struct Literal {
  LiteralKind kind;
  union {
    Bytes text;
    int64_t integer;
    double real;
  };
} Literal;

struct Reading {
  RiteReader *reader;
  Arena scratch;
  const char *path;
  const uint8_t *start;
  Diagnostic *error;
  jmp_buf on_fault;

  RiteImage *image;
  Cursor ireps, lines, locals; /* the sections; `at` is NULL for an absent one */
  VEC(const char *) files;
  VEC(const Symbol *) local_names;
  VEC(Literal) pool;   /* of the irep being read */
  uint32_t irep_count; /* read so far */
  size_t irep_budget;  /* how many more the section has room for */
};

_Noreturn void reading_fail(Reading *reading, const uint8_t *at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static inline const uint8_t *cursor_take(Cursor *cursor, size_t size) {
  if ((size_t)(cursor->end - cursor->at) < size)
    reading_fail(cursor->reading, cursor->at, "%s is cut short", cursor->part);
  cursor->at += size;
  return cursor->at - size;
}

/* A big-endian number of up to four bytes. */
static inline uint32_t cursor_number(Cursor *cursor, size_t size) {
  const uint8_t *bytes = cursor_take(cursor, size);
  uint32_t number = 0;
  for (size_t i = 0; i < size; i++)
    number = number << 8 | bytes[i];
  return number;
}

static inline Bytes cursor_bytes(Cursor *cursor, size_t size) {
  return (Bytes){(const char *)cursor_take(cursor, size), size};
}

static inline Cursor cursor_split(Cursor *cursor, const char *part, size_t size) {
  const uint8_t *begin = cursor_take(cursor, size);
  return (Cursor){cursor->reading, part, begin, begin + size};
}

/* Splits off the rest of a part that began at `begin`, and whose whole size comes next. */
static inline Cursor cursor_sized_part(Cursor *cursor, const char *part, const uint8_t *begin) {
  size_t size = cursor_number(cursor, 4);
  size_t taken = (size_t)(cursor->at - begin);
  if (size < taken || size - taken > (size_t)(cursor->end - cursor->at))
    reading_fail(cursor->reading, begin, "%s has the impossible size %zu", part, size);
  return cursor_split(cursor, part, size - taken);
}

static inline void cursor_expect_end(const Cursor *cursor) {
  if (cursor->at != cursor->end)
    reading_fail(cursor->reading, cursor->at, "%s has bytes left over", cursor->part);
}

/* decoder.c: fills in Irep.code and Irep.handlers, and the kinds of the children. */
void decode_code(Irep *irep, Cursor code, Cursor handlers);

/* checks.c: establishes what irep.h promises about registers, upvars and control. */
void check_code(Reading *reading, Irep *irep);

/* debug_info.c: the tables that open DBG and LVAR, and then one irep's records in both. */
void read_debug_tables(Reading *reading);
void read_debug_info(Reading *reading, Irep *irep, RiteRecord *record);

#endif
