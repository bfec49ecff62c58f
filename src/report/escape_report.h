/* The report of `bc2c escape`, and of BC2CPP_ESCAPE_REPORT. */
#ifndef BC2C_REPORT_ESCAPE_REPORT_H
#define BC2C_REPORT_ESCAPE_REPORT_H

#include "escape/escape.h"

#include <stdio.h>

void escape_print_text(const Verdicts *verdicts, FILE *out);
void escape_print_json(const Verdicts *verdicts, FILE *out);
void escape_print_tsv(const Verdicts *verdicts, FILE *out);
/* As file_write does. */
bool escape_write_tsv(const Verdicts *verdicts, const char *path);

#endif
