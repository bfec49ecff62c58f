/* Reads a RITE image, the contents of a `.mrb` file, into checked and decoded ireps. The image is
 * not trusted: whatever is wrong with it gives an error that names the cause and the offset. */
#ifndef BC2C_BYTECODE_READER_H
#define BC2C_BYTECODE_READER_H

#include "bytecode/irep.h"
#include "support/diagnostic.h"

typedef enum RiteVersion { RITE_0300 = 300, RITE_0400 = 400 } RiteVersion;

/* Ireps nest no deeper than this, so a walk of their tree may recurse. */
enum { RITE_DEEPEST_NESTING = 1024 };

/* Zeroed with `arena` and `symbols` set, it is ready. */
typedef struct RiteReader {
  Arena *arena;
  Symbols *symbols;
  uint32_t irep_count; /* the next Irep.id */
  bool reads_core;     /* each image is one method of the booted VM, and not a file */
} RiteReader;

/* Whether `bytes` begin as a RITE image does, of any version. */
bool rite_is_image(Bytes bytes);

/* Returns the root of the tree, or NULL. The ireps point into `image`, which must outlive them.
 * `path` names the image in errors. */
Irep *rite_read(RiteReader *reader, const char *path, Bytes image, Diagnostic *error);

/* The version of the image that `irep` was read from. */
RiteVersion rite_version(const Irep *irep);

#endif
