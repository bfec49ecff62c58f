/* Recognises a method such as
 *
 *     def include(*modules) = Object.include(*modules)
 *
 * Its computed arguments need no refusal: each call of it is a call of `include`, and is judged
 * where it is made. mruby's own mrblib has several. */
#ifndef BC2C_FOREIGN_FORWARDING_H
#define BC2C_FOREIGN_FORWARDING_H

#include "foreign/call.h"

/* Whether `argument`, of a call of a definer or mixin, can only be what the method around the call
 * was given, and that method's own name says as much as the call's. */
bool is_forwarded(const Call *call, Argument argument);

#endif
