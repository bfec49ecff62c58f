/* What compiled code calls when Ruby may run. Each of these may raise and collect. It roots its own
 * arguments; the caller's frame must describe the call. */
#ifndef BC2C_RUNTIME_CALLS_H
#define BC2C_RUNTIME_CALLS_H

#include "frame.h"

typedef struct RtMessage {
  mrb_sym name;
  uint32_t flags; /* RtSendFlags */
} RtMessage;

#define RT_MESSAGE(symbol, flags) ((RtMessage){RT_NAME(symbol), flags})

mrb_value rt_send(RtFrame *frame, RtMessage message, mrb_int count, mrb_value *values);
/* Calls the method that a link found. */
mrb_value rt_send_linked(RtFrame *frame, RtMessage message, const RtLink *link, mrb_int count,
                         mrb_value *values);
/* Whether sending `name`, or the first element of it, would reach one of frame_readers.h. */
bool rt_reads_frame(mrb_value receiver, mrb_value name, bool is_splat);

/* The VM's instructions, for any operands. */
mrb_value rt_operate(RtFrame *frame, RtMessage message, mrb_value left, mrb_value right);
mrb_value rt_index(RtFrame *frame, RtMessage message, mrb_value receiver, mrb_value index);
mrb_value rt_set_index(RtFrame *frame, RtMessage message, mrb_value receiver, mrb_value index,
                       mrb_value value);
mrb_value rt_find_constant(RtFrame *frame, mrb_value proc, mrb_sym name);
mrb_value rt_find_scoped(RtFrame *frame, mrb_value scope, mrb_sym name);
mrb_value rt_concat_string(RtFrame *frame, mrb_value string, mrb_value piece);
mrb_value rt_concat_array(RtFrame *frame, mrb_value array, mrb_value added);
mrb_value rt_splat(RtFrame *frame, mrb_value value);
mrb_value rt_fill_hash(RtFrame *frame, mrb_value hash, mrb_int count, const mrb_value *pairs);
mrb_value rt_merge_hash(RtFrame *frame, mrb_value hash, mrb_value added);
mrb_value rt_make_range(RtFrame *frame, mrb_value first, mrb_value last, bool excludes_end);
/* Passes on an exception, or a break, that a handler did not keep. */
mrb_value rt_reraise(RtFrame *frame, mrb_value exception);

#endif
