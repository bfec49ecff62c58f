/* Boots the VM that a request needs, and hands the request to the part that answers it. */
#include "answers.h"

#include <mruby/array.h>
#include <mruby/dump.h>
#include <mruby/error.h>
#include <mruby/variable.h>
#include <stdlib.h>
#include <string.h>

#if MRUBY_RELEASE_NO < 30100
#error "bc2c needs mruby 3.1 or later"
#elif MRUBY_RELEASE_NO >= 30200
/* Exported by every version, but declared in a header that not all of them install. */
int mrb_dump_irep(mrb_state *, const mrb_irep *, uint8_t flags, uint8_t **image, size_t *size);
#endif

/* mruby's symbol table has a fixed number of buckets. Past this, a new VM is the cheaper one. */
enum { MOST_BARE_SYMBOLS = 4096 };

void probe_put_number(FILE *out, uint64_t number) {
  (void)fwrite(&number, sizeof number, 1, out);
}

void probe_put_text(FILE *out, const char *text, size_t length) {
  probe_put_number(out, length);
  if (length) (void)fwrite(text, 1, length, out);
}

void probe_put_symbol(FILE *out, mrb_state *mrb, mrb_sym symbol) {
  mrb_int length = 0;
  const char *name = mrb_sym_name_len(mrb, symbol, &length);
  probe_put_text(out, name, (size_t)length);
}

void probe_put_image(FILE *out, mrb_state *mrb, const mrb_irep *irep) {
  /* Hand-written ireps, such as that of Proc#call, count tables that they do not have. */
  mrb_irep whole = *irep;
  if (!whole.reps) whole.rlen = 0;
  if (!whole.syms) whole.slen = 0;
  uint8_t *image = NULL;
  size_t size = 0;
  if (mrb_dump_irep(mrb, &whole, MRB_DUMP_DEBUG_INFO, &image, &size) != MRB_DUMP_OK) size = 0;
  probe_put_text(out, (const char *)image, size);
  mrb_free(mrb, image);
}

static void close_vm(mrb_state **mrb) {
  if (*mrb) mrb_close(*mrb);
  *mrb = NULL;
}

/* mruby 4 reports a failed boot through the VM itself. */
static mrb_state *if_booted(mrb_state *mrb) {
  if (mrb && mrb->exc) close_vm(&mrb);
  return mrb;
}

static mrb_state *boot_bare(void) {
#if MRUBY_RELEASE_NO >= 30500
  return if_booted(mrb_open_core());
#else
  return if_booted(mrb_open_core(mrb_default_allocf, NULL));
#endif
}

static mrb_state *boot_as_command(void) {
  mrb_state *mrb = if_booted(mrb_open());
  if (!mrb) return NULL;
  mrb_define_global_const(mrb, "ARGV", mrb_ary_new(mrb));
  mrb_gv_set(mrb, mrb_intern_lit(mrb, "$DEBUG"), mrb_false_value());
  mrb_gv_set(mrb, mrb_intern_lit(mrb, "$0"), mrb_str_new_lit(mrb, "-"));
  return mrb;
}

static mrb_state *vm_for(Probe *probe, ProbeQuestion question) {
  if (question == PROBE_COMPILE) {
    if (probe->bare && probe->bare->symidx > MOST_BARE_SYMBOLS) close_vm(&probe->bare);
    if (!probe->bare) probe->bare = boot_bare();
    return probe->bare;
  }
  if (question != PROBE_COMPILE_NEXT) close_vm(&probe->booted);
  if (!probe->booted) probe->booted = boot_as_command();
  return probe->booted;
}

typedef struct Answering {
  const ProbeRequest *request;
  FILE *out;
} Answering;

static mrb_value answer_in_vm(mrb_state *mrb, void *data) {
  const Answering *answering = data;
  if (answering->request->question == PROBE_DESCRIBE)
    probe_describe(answering->out, mrb);
  else
    probe_compile(answering->out, mrb, answering->request);
  return mrb_nil_value();
}

static bool write_answer(Probe *probe, const ProbeRequest *request, FILE *out) {
  if (request->question == PROBE_VERSION) {
    probe_put_number(out, PROBE_DONE);
    probe_put_text(out, RITE_BINARY_FORMAT_VER, strlen(RITE_BINARY_FORMAT_VER));
    return true;
  }
  mrb_state *mrb = vm_for(probe, request->question);
  if (!mrb) return false;
  int arena = mrb_gc_arena_save(mrb);
  mrb_bool raised = FALSE;
  mrb_protect_error(mrb, answer_in_vm, &(Answering){request, out}, &raised);
  mrb_gc_arena_restore(mrb, arena);
  return !raised;
}

char *probe_answer(Probe *probe, const ProbeRequest *request, size_t *length) {
  char *answer = NULL;
  FILE *out = open_memstream(&answer, length);
  if (!out) return NULL;
  if (!write_answer(probe, request, out)) {
    (void)fseek(out, 0, SEEK_SET);
    probe_put_number(out, PROBE_FAILED);
  }
  bool failed = ferror(out);
  if (fclose(out) == 0 && !failed) return answer;
  free(answer);
  return NULL;
}

void probe_close(Probe *probe) {
  close_vm(&probe->bare);
  close_vm(&probe->booted);
}
