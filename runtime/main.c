/* A compiled program's main(): what the `mruby` command does, with the runtime in place. */
#include "collector.h"
#include "internal.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

mrb_state *rt_vm;

static bool *is_loaded; /* by file */

static bool is_switched_on(const char *variable) {
  const char *value = getenv(variable);
  return value && strcmp(value, "1") == 0;
}

static void write_statistics(void) {
  const char *path = getenv("BC2C_STATS");
  FILE *out = path ? fopen(path, "w") : NULL;
  if (!out) return;
  (void)fprintf(out, "entries %" PRIu64 "\ndeopts %" PRIu64 "\nobjects %" PRIu64 "\n",
                rt_statistics.entries, rt_statistics.deopts, rt_heap_allocations());
  (void)fclose(out);
}

/* Compiled code gets half of the stack. The interpreter and C code have the rest. */
static void set_stack_limit(const void *base) {
  const rlim_t usual = (rlim_t)8 << 20;
  struct rlimit limit;
  rlim_t size = getrlimit(RLIMIT_STACK, &limit) || limit.rlim_cur > usual ? usual : limit.rlim_cur;
  rt_stack.limit = (uintptr_t)base - size / 2;
}

static void define_arguments(mrb_state *mrb, int count, char **arguments) {
  mrb_value array = mrb_ary_new_capa(mrb, count);
  for (int i = 0; i < count; i++)
    mrb_ary_push(mrb, array, mrb_str_new_cstr(mrb, arguments[i]));
  mrb_define_global_const(mrb, "ARGV", array);
  mrb_gv_set(mrb, mrb_intern_lit(mrb, "$DEBUG"), mrb_false_value());
  mrb_gv_set(mrb, mrb_intern_lit(mrb, "$0"), mrb_str_new_cstr(mrb, rt_program.script_name));
}

/* The compiler has resolved each call with a literal name, and left it to the interpreter. */
static mrb_value require_relative(mrb_state *mrb, mrb_value self) {
  const mrb_callinfo *caller = mrb->c->ci - 1;
  for (uint32_t i = 0; i < rt_program.requires.count; i++) {
    const RtRequireInfo *require = &rt_program.requires.rows[i];
    if (caller->pc != rt_ireps[require->irep].irep->iseq + require->pc) continue;
    if (is_loaded[require->file]) return mrb_false_value();
    is_loaded[require->file] = true;
    const struct RProc *proc = rt_file_proc(require->file);
    rt_crossing_begin();
    mrb_callinfo *ci =
        rt_push_callinfo(1, proc->body.irep->nregs + 2, (RtMethod){proc, mrb->object_class, 0});
    memset(ci->stack, 0, proc->body.irep->nregs * sizeof(mrb_value));
    ci->stack[0] = mrb_top_self(mrb);
    ci->pc = proc->body.irep->iseq;
    rt_crossing_run();
    return mrb_true_value();
  }
  (void)self;
  mrb_raise(mrb, E_NOTIMP_ERROR, "require_relative needs a literal file name");
}

static void start(mrb_state *mrb, int count, char **arguments) {
  int arena = mrb_gc_arena_save(mrb);
  define_arguments(mrb, count, arguments);
  rt_builtins_record();
  rt_fibers_install();
  rt_methods_start();
  rt_definers_replace();
  rt_sends_start();
  rt_interpreter_start();
  rt_entries_start(!is_switched_on("BC2C_INTERPRET"));
  rt_program_load();
  if (rt_program.requires.count)
    mrb_define_method(mrb, mrb->kernel_module, "require_relative", require_relative,
                      MRB_ARGS_REQ(1));
  is_loaded = mrb_calloc(mrb, rt_program.files.count + 1, sizeof *is_loaded);
  rt_definitions_watch();
  mrb_gc_arena_restore(mrb, arena);
}

/* Each file has top-level locals of its own, which its closures keep. */
static void close_top_level(mrb_state *mrb) {
#if MRUBY_RELEASE_NO >= 30300
  mrb_vm_ci_env_clear(mrb, mrb->c->cibase);
#else
  struct REnv *env = mrb_vm_ci_env(mrb->c->cibase);
  mrb_vm_ci_env_set(mrb->c->cibase, NULL);
  mrb_env_unshare(mrb, env);
#endif
}

static int run(mrb_state *mrb) {
  for (uint32_t i = 0; i < rt_program.files.count && !mrb->exc; i++) {
    if (rt_program.files.rows[i].is_required || is_loaded[i]) continue;
    is_loaded[i] = true;
    close_top_level(mrb);
    mrb_top_run(mrb, rt_file_proc(i), mrb_top_self(mrb), 0);
  }
  if (!mrb->exc) return EXIT_SUCCESS;
#ifdef MRB_EXC_CHECK_EXIT
  MRB_EXC_CHECK_EXIT(mrb, mrb->exc);
#endif
  mrb_print_error(mrb);
  return EXIT_FAILURE;
}

int main(int argc, char **argv) {
  set_stack_limit(__builtin_frame_address(0));
  rt_statistics.is_tracing = is_switched_on("BC2C_TRACE");
  (void)atexit(write_statistics);
  mrb_state *mrb = rt_open_vm();
  if (!mrb) rt_out_of_memory();
  start(mrb, argc - 1, argv + 1);
  int status = run(mrb);
  rt_heap_disturbed(); /* so that nothing points into the pages that are about to go */
  mrb_close(mrb);
  return status;
}
