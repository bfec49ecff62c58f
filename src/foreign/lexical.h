/* The class or module that the source's nesting names. */
#ifndef BC2C_FOREIGN_LEXICAL_H
#define BC2C_FOREIGN_LEXICAL_H

#include "foreign/finding.h"
#include "foreign/origin.h"

/* The path of the constant that a CLASS, MODULE, SET_CONST or SET_SCOPED makes. NULL data if its
 * outer class is computed. */
Bytes lexical_path(Body *body, const Instruction *maker);

/* The path of the innermost `class` or `module` around `body`. Empty at the top level, and NULL
 * data if it is computed. */
Bytes body_path(Body *body);

/* Where a `def` lands: on `owner`, or for `reason` on a class that is not known. */
typedef struct Landing {
  Bytes owner;
  Reason reason;
} Landing;

Landing body_landing(Body *body);

#endif
