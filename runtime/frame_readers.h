/* The core methods that look at the frame of their caller, which therefore has to be the
 * interpreter's. The compiler refuses code that names one, and the runtime hands a frame back to
 * the interpreter when a call turns out to reach one. Each EVAL does so only when given a String.
 */
#ifndef BC2C_RUNTIME_FRAME_READERS_H
#define BC2C_RUNTIME_FRAME_READERS_H

// clang-format off
#define FRAME_READERS(READER, EVAL)                                                                \
  READER("eval") READER("binding") READER("local_variables") READER("nesting")                     \
  READER("__method__") READER("__callee__")                                                        \
  READER("private") READER("protected") READER("public") READER("module_function")                 \
  READER("define_method") READER("attr") READER("attr_reader") READER("attr_writer")               \
  READER("attr_accessor")                                                                          \
  EVAL("instance_eval") EVAL("class_eval") EVAL("module_eval")
// clang-format on

#endif
