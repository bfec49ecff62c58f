/* Symbol, and its conversions from and to String. */
#ifndef BC2C_RUNTIME_CORE_SYMBOL_H
#define BC2C_RUNTIME_CORE_SYMBOL_H

#include "core/string.h"

/* The VM refuses a name of this many bytes. */
enum { RT_SYMBOL_TOO_LONG = UINT16_MAX };

/* The String must be shorter than RT_SYMBOL_TOO_LONG. */
mrb_value rt_string_intern(mrb_value string);

RT_INLINE bool rt_string_to_symbol(mrb_value string, mrb_value *result) {
  return rt_string_bytesize(string) < RT_SYMBOL_TOO_LONG &&
         rt_answer(rt_string_intern(string), result);
}

mrb_value rt_symbol_to_string(mrb_value symbol);
RT_PURE mrb_int rt_symbol_compare(mrb_value symbol, mrb_value other);

#endif
