/* Everything that generated code uses. */
#ifndef BC2C_RUNTIME_H
#define BC2C_RUNTIME_H

#include "calls.h"
#include "closures.h"
#include "frame.h"
#include "object.h"
#include "primitives.h"

#endif
