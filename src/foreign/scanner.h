/* From one file's contents to its findings, by way of the disk cache and the parse cache. */
#ifndef BC2C_FOREIGN_SCANNER_H
#define BC2C_FOREIGN_SCANNER_H

#include "bc2c/scan.h"
#include "foreign/finding.h"
#include "support/cache.h"
#include "target/target.h"

typedef enum Language { LANGUAGE_RUBY, LANGUAGE_NATIVE } Language;

typedef struct Scanner {
  Arena *arena; /* for results and errors */
  Target *target;
  Cache *cache;
  bool finds_uses; /* as well as definitions */
  /* Whether bytecode is kept in the process's parse cache. A command that scans once and exits has
   * no use for that, and is quicker with the memory given back after each file. */
  bool keeps_parses;
  Bc2cCounters counters;
} Scanner;

/* Fails only if the target broke down. A file that cannot be loaded is a refusal. */
bool scanner_scan(Scanner *scanner, Language language, const char *path, Bytes contents,
                  Findings *findings, Diagnostic *error);

#endif
