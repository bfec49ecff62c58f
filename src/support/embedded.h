/* Files that the build puts inside the program, with bc2c_embed in cmake/Embed.cmake. */
#ifndef BC2C_SUPPORT_EMBEDDED_H
#define BC2C_SUPPORT_EMBEDDED_H

#include <stddef.h>

typedef struct EmbeddedFile {
  const char *name; /* relative to the folder that was embedded */
  const char *data; /* with a NUL after it */
  size_t length;
} EmbeddedFile;

/* Each is sorted by name, and ends with a NULL name. */
extern const EmbeddedFile EMBEDDED_RUNTIME[]; /* runtime/ */
extern const EmbeddedFile EMBEDDED_PROBE[];   /* src/target/probe/ */

#endif
