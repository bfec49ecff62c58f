/* An ordered list of the files that bc2c does not compile, and the memo of their scans.
 *
 * A file is read and scanned when a query first needs it, and never again: a world does not see a
 * later edit. A path that cannot be read is an error, since a proof without it would be wrong. */
#ifndef BC2C_FOREIGN_CLOSED_WORLD_H
#define BC2C_FOREIGN_CLOSED_WORLD_H

#include "foreign/scanner.h"

typedef struct WorldFile {
  const char *path;
  Language language;
  Bytes contents; /* NULL data unless they were given */
  bool is_scanned;
  Findings findings;
} WorldFile;

typedef VEC(WorldFile *) WorldFileList;

typedef struct ClosedWorld {
  Scanner scanner;
  WorldFileList listed;   /* in order, with duplicates */
  WorldFileList distinct; /* in order of first appearance */
  Symbols texts;          /* paths and names */
  Map by_path;
  Map definers; /* a StringList by name, made by the first query */
  bool has_definers;
} ClosedWorld;

/* It lives in the scanner's arena. Files are added before the first query. */
ClosedWorld *closed_world_new(Scanner scanner);
/* A folder stands for the files of that language below it, sorted. */
bool closed_world_add(ClosedWorld *world, const char *path, Language language, Diagnostic *error);
/* For Ruby that has been read already, so that what is scanned is what will run. */
void closed_world_add_loaded(ClosedWorld *world, const char *path, Bytes contents);

/* Fills in the findings of every file. */
bool closed_world_scan(ClosedWorld *world, Diagnostic *error);
/* The findings of one file, which must be in the world. No other is scanned. */
const Findings *closed_world_findings(ClosedWorld *world, const char *path, Diagnostic *error);
/* The listed paths that may define `name`. */
const StringList *closed_world_definers(ClosedWorld *world, Bytes name, Diagnostic *error);

#endif
