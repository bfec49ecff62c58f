/* The VM that an executable runs, and the differences between mruby's versions that the whole
 * runtime shares.
 *
 * The runtime steps in front of some of libmruby's functions with the linker's --wrap. Each
 * RT_WRAP in these sources becomes one such flag. It catches calls from libmruby's other object
 * files, and not those from the file that defines the function. */
#ifndef BC2C_RUNTIME_VM_H
#define BC2C_RUNTIME_VM_H

#include <mruby.h>
#include <mruby/array.h>
#include <mruby/class.h>
#include <mruby/hash.h>
#include <mruby/proc.h>
#include <mruby/range.h>
#include <mruby/string.h>
#include <mruby/variable.h>
#include <mruby/version.h>

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if !defined(MRB_WORD_BOXING) || !defined(MRB_INT64) || !defined(MRB_64BIT) ||                     \
    defined(MRB_USE_FLOAT32) || defined(MRB_NO_FLOAT)
#error "bc2c needs an mruby with word boxing, 64-bit integers and 64-bit floats"
#endif

#define RT_MRUBY_4 (MRUBY_RELEASE_NO >= 40000)

/* Without optimisation, inlining would only make the build slow. */
#ifdef __OPTIMIZE__
#define RT_INLINE static inline __attribute__((always_inline))
#else
#define RT_INLINE static inline
#endif
#define RT_COLD __attribute__((cold, noinline))
#define RT_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define RT_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Begins the definition that replaces `name`. RT_REAL(name) is libmruby's own. */
#define RT_WRAP(Result, name, parameters)                                                          \
  Result __real_##name parameters;                                                                 \
  Result __wrap_##name parameters;                                                                 \
  Result __wrap_##name parameters
#define RT_REAL(name) __real_##name

extern mrb_state *rt_vm;

/* Compiled code collects garbage only at calls and at polls, where its roots are known. Anything
 * else that reaches libmruby's allocator does so between these two. Nothing can be raised there,
 * so running out of memory ends the process. */
typedef struct RtQuiet {
  int arena;
  bool was_disabled, was_quiet;
} RtQuiet;

extern bool rt_is_quiet;

RT_INLINE RtQuiet rt_quiet_begin(void) {
  RtQuiet quiet = {rt_vm->gc.arena_idx, rt_vm->gc.disabled, rt_is_quiet};
  rt_vm->gc.disabled = rt_is_quiet = true;
  return quiet;
}

RT_INLINE void rt_quiet_end(RtQuiet quiet) {
  rt_vm->gc.arena_idx = quiet.arena;
  rt_vm->gc.disabled = quiet.was_disabled;
  rt_is_quiet = quiet.was_quiet;
}

#endif
