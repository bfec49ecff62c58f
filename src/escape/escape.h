/* Escape analysis: for each allocation site, whether what it makes can outlive a frame.
 *
 * A verdict is a claim about every run. The IR cannot support one, since it holds only the paths
 * that are expected and leaves the others to the interpreter. So verdicts come from the bytecode,
 * which has every path, and the builder says which allocations it removed. */
#ifndef BC2C_ESCAPE_ESCAPE_H
#define BC2C_ESCAPE_ESCAPE_H

#include "escape/removal.h"
#include "escape/sites.h"
#include "world/world.h"

struct Analysis;

/* The ways out of a frame: the word for each, and what it says of an object. */
#define WAYS_OUT(X)                                                                                \
  X(NONE, NULL, NULL)                                                                              \
  X(RETURNED, "returned", "is returned")                                                           \
  X(RAISED, "raised", "is raised")                                                                 \
  X(GLOBAL, "stored_global", "is stored in the global")                                            \
  X(IVAR, "stored_ivar", "is stored in")                                                           \
  X(CLASS_VARIABLE, "stored_classvar", "is stored in the class variable")                          \
  X(CONSTANT, "stored_constant", "is stored in the constant")                                      \
  X(UPVAR, "stored_upvar", "is stored in the outer variable")                                      \
  X(ARRAY, "stored_array", "is stored in an Array")                                                \
  X(HASH, "stored_hash", "is stored in a Hash")                                                    \
  X(RANGE, "stored_range", "is an end of a Range")                                                 \
  X(RECEIVER, "send_receiver", "is the receiver of")                                               \
  X(ARGUMENT, "send_argument", "is an argument of")                                                \
  X(BLOCK, "send_block", "is the block of")                                                        \
  X(CAPTURED, "captured_by_escaping_closure", "is captured by a block, as")                        \
  X(INITIALIZE_UNKNOWN, "initialize_unknown", "is constructed by")                                 \
  X(INITIALIZE_KEEPS, "initialize_keeps_self", "is constructed by")                                \
  X(REFLECTION, "reflection", "is within reach of reflection, through")                            \
  X(LOOP, "loop_carried", "is still in use when the site makes its next object")                   \
  X(UNTRACKED, "untracked", "is among too many objects to follow")

typedef enum Way {
#define X(name, word, phrase) WAY_##name,
  WAYS_OUT(X)
#undef X
} Way;

#define X(name, word, phrase) +1 /* NOLINT(bugprone-macro-parentheses) */
enum { WAY_COUNT = WAYS_OUT(X) };
#undef X

const char *way_word(Way way);

/* One line of an explanation. `path` is NULL in mruby's own code, and `line` 0 if unknown. */
typedef struct Step {
  const char *path;
  uint32_t line;
  const char *text;
} Step;

typedef struct Verdict {
  Location site;
  uint32_t irep_number; /* in a preorder walk of the compiled files */
  const char *path;
  const char *method; /* or the body, around the site and any blocks that it is in */
  bool is_in_method;
  const char *classes; /* joined by commas; NULL if none is known */
  Way way;             /* the first step out; WAY_NONE if it is confined */
  VEC(Step) steps;
  Step cause;               /* the foreign code that is to blame; without text if there is none */
  VEC(const Irep *) frames; /* if it is confined: those that its objects do not outlive */
  Removal removal;
} Verdict;

typedef VEC(Verdict) Verdicts;

static inline bool verdict_is_eliminated(const Verdict *verdict) {
  return verdict->way == WAY_NONE && verdict->removal == REMOVAL_ALWAYS;
}

/* Judges the sites of the compiled files, by file and line. It changes nothing that the compiler
 * reads. With `names_only`, a hidden definition hides its name on every class. */
Verdicts escape_judge(struct Analysis *analysis, const Removals *removals, bool names_only);

#endif
