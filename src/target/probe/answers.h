/* What the parts of the probe share. A failed write shows when `out` is closed. */
#ifndef BC2C_TARGET_PROBE_ANSWERS_H
#define BC2C_TARGET_PROBE_ANSWERS_H

#include "probe.h"

#include <mruby.h>
#include <mruby/irep.h>
#include <stdio.h>

void probe_put_number(FILE *out, uint64_t number);
void probe_put_text(FILE *out, const char *text, size_t length);
/* Symbol 0 is the empty text. */
void probe_put_symbol(FILE *out, mrb_state *mrb, mrb_sym symbol);
/* The text is empty if the irep cannot be dumped. */
void probe_put_image(FILE *out, mrb_state *mrb, const mrb_irep *irep);

static inline void probe_put_more(FILE *out) {
  probe_put_number(out, 1);
}

static inline void probe_put_end(FILE *out) {
  probe_put_number(out, 0);
}

/* Each writes a whole answer, and may raise. */
void probe_compile(FILE *out, mrb_state *mrb, const ProbeRequest *request);
void probe_describe(FILE *out, mrb_state *mrb);

#endif
