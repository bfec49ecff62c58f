/* The parts of a RITE image that decoding leaves behind, which the reader keeps for the writer.
 *
 * An image is a header and then sections, each a four-byte tag, its size and its body. IREP holds
 * one record for each irep, in preorder. DBG and LVAR are optional, and each holds a table of names
 * and then a record for each irep, in the same order. Numbers are big-endian. */
#ifndef BC2C_BYTECODE_RECORD_H
#define BC2C_BYTECODE_RECORD_H

#include "bytecode/reader.h"

enum { RITE_TAG_SIZE = 4, RITE_SIZE_OFFSET = 8, RITE_HEADER_SIZE = 20, RITE_NO_NAME = 0xFFFF };

#define RITE_TAG_IREPS "IREP"
#define RITE_TAG_LINES "DBG"
#define RITE_TAG_LOCALS "LVAR"
#define RITE_TAG_END "END"

typedef enum LineFormat { LINES_PER_BYTE, LINES_PAIRS, LINES_PACKED } LineFormat;

typedef struct RiteImage {
  RiteVersion version;
  Bytes header;
  Bytes file_table; /* how DBG begins; empty without that section */
  Bytes locals;     /* the body of LVAR; empty without that section */
} RiteImage;

/* The instructions from one source file. `mrbc a.rb b.rb` puts several files into one irep. */
typedef struct FileSpan {
  uint32_t begin; /* an index into Irep.code */
  uint16_t file;  /* an index into the file table */
} FileSpan;

typedef struct RiteRecord {
  const RiteImage *image;
  const uint8_t *code;
  Bytes pool;                  /* with its count */
  VEC(const Symbol *) symbols; /* an unused one may be NULL */
  VEC(FileSpan) spans;
} RiteRecord;

#endif
