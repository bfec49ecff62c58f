/* Errors and warnings as values. A function that can fail takes a `Diagnostic *error` last, and
 * fills it in when it returns false or NULL. Nothing below the command line prints one. */
#ifndef BC2C_SUPPORT_DIAGNOSTIC_H
#define BC2C_SUPPORT_DIAGNOSTIC_H

#include "support/arena.h"

#include <stdio.h>

typedef struct Diagnostic {
  bool is_warning;
  const char *path;      /* NULL if it concerns no file */
  uint32_t line, column; /* from 1, the column in bytes; 0 if unknown */
  const char *message;
  const char *source_line; /* without its newline; NULL if unknown */
} Diagnostic;

/* Makes `error` an error about the file `path`, which is copied and may be NULL. Returns false, so
 * that a caller can fail in one statement. */
bool diagnostic_fail(Arena *arena, Diagnostic *error, const char *path, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Places the diagnostic, and copies its line out of `source`, the text of its file. A `column` of 0
 * stands for the first word of the line. */
void diagnostic_locate(Arena *arena, Diagnostic *diagnostic, uint32_t line, uint32_t column,
                       const char *source, size_t length);

/* Prints `path:line:column: error: message`, then the source line and a caret. Unknown parts are
 * left out, and "bc2c" stands in for a missing path. */
void diagnostic_print(const Diagnostic *diagnostic, FILE *out);

#endif
