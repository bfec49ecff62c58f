/* The report of `bc2c compare`. */
#ifndef BC2C_REPORT_COMPARISON_H
#define BC2C_REPORT_COMPARISON_H

#include "support/process.h"

#include <stdio.h>

typedef struct Comparison {
  Process interpreted, compiled; /* both have run */
  /* Why the executable's own interpreter stood in for `mruby`, or NULL if it did not. */
  const char *obstacle;
} Comparison;

/* Whether standard output, standard error and the exit status are all the same. */
bool comparison_agrees(const Comparison *comparison);

void comparison_print_text(const Comparison *comparison, FILE *out);
void comparison_print_json(const Comparison *comparison, FILE *out);

#endif
