/* What `bc2c scan` prints. */
#ifndef BC2C_REPORT_SCAN_REPORT_H
#define BC2C_REPORT_SCAN_REPORT_H

#include "foreign/merge.h"

#include <stdio.h>

void scan_print_text(const HiddenDefinitions *hidden, uint32_t file_count, FILE *out);
void scan_print_json(const HiddenDefinitions *hidden, FILE *out);

/* The answer to one --definers. */
typedef struct NameDefiners {
  const char *name;
  StringList paths;
} NameDefiners;

typedef VEC(NameDefiners) NameDefinersList;

void definers_print_text(NameDefinersList answers, FILE *out);
void definers_print_json(NameDefinersList answers, FILE *out);

#endif
