#include "core/symbol.h"

#include "core/bytes.h"

mrb_value rt_string_intern(mrb_value string) {
  RtQuiet quiet = rt_quiet_begin();
  mrb_sym symbol = mrb_intern_str(rt_vm, string);
  rt_quiet_end(quiet);
  return mrb_symbol_value(symbol);
}

mrb_value rt_symbol_to_string(mrb_value symbol) {
  mrb_int length;
  const char *name = mrb_sym_name_len(rt_vm, mrb_symbol(symbol), &length);
  return rt_string_new(name, length);
}

mrb_int rt_symbol_compare(mrb_value symbol, mrb_value other) {
  if (rt_same(symbol, other)) return 0;
  mrb_int length, other_length;
  const char *name = mrb_sym_name_len(rt_vm, mrb_symbol(symbol), &length);
#ifndef MRB_USE_ALL_SYMBOLS
  /* A short name is unpacked into a buffer of the VM's, which the second one would overwrite. */
  char unpacked[sizeof rt_vm->symbuf];
  if (name == rt_vm->symbuf) name = memcpy(unpacked, name, sizeof unpacked);
#endif
  const char *other_name = mrb_sym_name_len(rt_vm, mrb_symbol(other), &other_length);
  return rt_bytes_compare(name, length, other_name, other_length);
}
