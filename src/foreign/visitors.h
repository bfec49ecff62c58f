/* The scans of one file's bytecode. Each appends to `findings`, and works in its arena.
 *
 * The bytecode must have been read into a table that began with vocabulary_intern. In the first
 * two an ordinary call then costs one comparison of ids, and no allocation. */
#ifndef BC2C_FOREIGN_VISITORS_H
#define BC2C_FOREIGN_VISITORS_H

#include "foreign/finding.h"

/* Finds only the names that the file may define, as definitions without an owner. */
void foreign_def_names(const Irep *file, Findings *findings);

/* Finds the same names, where each lands, and all else that can change a method table. */
void hidden_ruby_owner_scan(const Irep *file, Findings *findings);

/* Finds the calls, reads, writes and reflection. */
void hidden_ruby_use_scan(const Irep *file, Findings *findings);

#endif
