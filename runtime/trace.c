/* What BC2C_TRACE=1 prints. */
#include "internal.h"

#include <mruby/debug.h>
#include <stdio.h>

void rt_trace_deopt(const mrb_irep *irep, uint32_t pc, bool is_after_call) {
  const char *path = mrb_debug_get_filename(rt_vm, irep, pc);
  (void)fprintf(stderr, "bc2c: %s:%d: the interpreter takes over %s\n", path ? path : "(core)",
                (int)mrb_debug_get_line(rt_vm, irep, pc),
                is_after_call ? "after a call" : "at a failed guard");
}

void rt_trace_call(RtMethod method) {
  bool is_block = !MRB_PROC_SCOPE_P(method.proc);
  (void)fprintf(stderr, "bc2c: the interpreter runs %s%s\n", is_block ? "a block in " : "",
                method.name ? mrb_sym_name(rt_vm, method.name) : "<main>");
}

void rt_trace_link(uint32_t link) {
  const RtLinkInfo *info = &rt_program.links.rows[link];
  bool has_class = info->kind != RT_LINK_CONSTANT && info->kind != RT_LINK_PRISTINE;
  const RtText *symbols = rt_program.symbols.rows;
  (void)fprintf(stderr, "bc2c: %s%s%s is not, or not yet, as it was compiled\n",
                has_class ? symbols[rt_program.classes.rows[info->receivers.klass].name].bytes : "",
                has_class ? " " : "",
                info->kind == RT_LINK_ANCESTOR ? "ancestry" : symbols[info->name].bytes);
}
