/* Whether a method that libmruby would call back, such as `==` from Array#index, is still the one
 * that the VM booted with. Only then may an inline form do its work without the call. */
#ifndef BC2C_RUNTIME_CORE_BUILTIN_H
#define BC2C_RUNTIME_CORE_BUILTIN_H

#include "core/value.h"

typedef enum RtBuiltin {
  RT_OBJECT_EQUAL,
  RT_OBJECT_EQL,
  RT_OBJECT_HASH,
  RT_INTEGER_EQUAL,
  RT_FLOAT_EQUAL,
  RT_STRING_EQUAL,
  RT_SYMBOL_EQUAL,
  RT_SYMBOL_COMPARE,
  RT_ARRAY_COPY,
  RT_STRING_COPY,
  RT_HASH_COPY,
  RT_STRUCT_HASH,
  RT_STRUCT_EQL,
  RT_STRUCT_EACH,
  RT_STRUCT_INDEX,
  RT_STRUCT_CLASS,
  RT_STRUCT_UPDATE_HASH,
  RT_FIRST_FOR_TUPLES, /* and the rest, which builtin.c lists */
  RT_BUILTIN_COUNT = RT_FIRST_FOR_TUPLES + 25
} RtBuiltin;

/* Notes the methods of rt_vm, which must have run no program yet. */
void rt_builtins_record(void);
/* Whether instances of `klass` find that method under its name. */
bool rt_has_builtin(struct RClass *klass, RtBuiltin builtin);
/* Whether the class's instances have Object's `hash` and `eql?`. */
bool rt_has_builtin_identity(struct RClass *klass);

/* These keep their answers until rt_builtins_forget. */

/* Whether all the methods are builtin that `hash` and `eql?` of a tuple (tuple.h) call. */
bool rt_tuples_are_builtin(void);
/* The number of members of a Struct class that replaces none of those methods, or else -1. */
mrb_int rt_builtin_struct_length(struct RClass *klass);
void rt_builtins_forget(void);

#endif
