/* What the builder did about each allocation site, read from the finished IR. */
#ifndef BC2C_ESCAPE_REMOVAL_H
#define BC2C_ESCAPE_REMOVAL_H

#include "escape/sites.h"

struct Function;

/* A site may be compiled several times, by inlining and specialisation. A failed guard is left out
 * of account: it builds whatever the interpreter needs. */
#define REMOVALS(X)                                                                                \
  X(INTERPRETED, "interpreted", "left to the interpreter")                                         \
  X(NEVER, "allocated", "allocated")                                                               \
  X(SOMETIMES, "partly_removed", "allocated in some of its compiled copies")                       \
  X(UNLESS_COLD, "cold_path", "allocated only on a cold path")                                     \
  X(ALWAYS, "removed", "not allocated")

typedef enum Removal {
#define X(name, word, phrase) REMOVAL_##name,
  REMOVALS(X)
#undef X
} Removal;

const char *removal_word(Removal removal);
const char *removal_phrase(Removal removal);

/* Zeroed, it is empty. */
typedef struct Removals {
  Map by_site;
} Removals;

/* `function` must have been through the passes. */
void removals_gather(Arena *arena, Removals *removals, const struct Function *function);
Removal removal_of(const Removals *removals, Location site);

#endif
