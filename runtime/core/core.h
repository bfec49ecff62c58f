/* The inline forms of the VM's instructions and of the core classes' C methods.
 *
 * Nothing here raises, runs Ruby or collects garbage. A function that returns bool and has a
 * `result` parameter returns false, before any effect, for a case that it leaves to the VM. An
 * unboxed Float that a function returns has been through rt_round. */
#ifndef BC2C_RUNTIME_CORE_CORE_H
#define BC2C_RUNTIME_CORE_CORE_H

#include "core/array.h"
#include "core/builtin.h"
#include "core/hash.h"
#include "core/math.h"
#include "core/number.h"
#include "core/object.h"
#include "core/range.h"
#include "core/string.h"
#include "core/struct.h"
#include "core/symbol.h"
#include "core/value.h"

#endif
