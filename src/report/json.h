/* What every JSON report shares. */
#ifndef BC2C_REPORT_JSON_H
#define BC2C_REPORT_JSON_H

#include <jansson.h>

/* A string of any bytes: those that are not UTF-8 become U+FFFD. */
json_t *report_json_bytes(const char *bytes, size_t length);
/* The same, and null for NULL. */
json_t *report_json_text(const char *text);

/* Prints `report` and releases it. */
void report_json_print(json_t *report, FILE *out);

#endif
