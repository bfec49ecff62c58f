/* The user's files as bytecode, in the order in which they load. */
#ifndef BC2C_TARGET_PROGRAM_H
#define BC2C_TARGET_PROGRAM_H

#include "support/cache.h"
#include "support/diagnostic.h"
#include "target/description.h"

/* A literal `require_relative`, resolved. */
typedef struct Require {
  const Irep *irep; /* holds the call */
  uint32_t index;   /* of the SEND */
  struct ProgramFile *file;
} Require;

typedef struct ProgramFile {
  uint32_t index;
  const char *path; /* as the user gave it, or joined from the requiring file's */
  Bytes contents;   /* as they were read: source or RITE */
  Digest digest;    /* of the contents */
  Irep *irep;
  bool is_foreign;  /* runs interpreted, and is known only through the foreign scan */
  bool is_required; /* loaded by a Require, and not from the command line */
  /* The symbols that the parser interned, in order. mruby 3 lists ivars and methods in an order
   * that follows their ids, so the executable interns them in the same order. Empty for `.mrb`. */
  VEC(const Symbol *) parsed_symbols;
} ProgramFile;

typedef struct Program {
  VEC(ProgramFile *) files; /* command-line files first, in order, then required ones */
  VEC(Require) requires;
  VEC(Diagnostic) warnings; /* the parser's */
  const char *script_name;  /* $0 */
  uint32_t irep_count;      /* every Irep.id, core ones too, is below this */
} Program;

#endif
