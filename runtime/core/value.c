#include "core/value.h"

mrb_value rt_heap_int(mrb_int number) {
  RtQuiet quiet = rt_quiet_begin();
  mrb_value value = mrb_boxing_int_value(rt_vm, number);
  rt_quiet_end(quiet);
  return value;
}

#if RT_MRUBY_4

mrb_value rt_box_unusual_float(double real) {
  if (rt_float_bits(real) == 0) return (mrb_value){RT_FLOAT_ZERO};
  RtQuiet quiet = rt_quiet_begin();
  mrb_value value = mrb_word_boxing_float_value(rt_vm, real);
  rt_quiet_end(quiet);
  return value;
}

double rt_unusual_float(mrb_value value) {
  return mrb_float(value);
}

#endif
