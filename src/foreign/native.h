/* The scan of C and C++ sources, by their calls of mruby's API. */
#ifndef BC2C_FOREIGN_NATIVE_H
#define BC2C_FOREIGN_NATIVE_H

#include "foreign/finding.h"

/* Appends both definitions and uses. */
void native_scan(Bytes source, Findings *findings);

#endif
