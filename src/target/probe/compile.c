/* Compiles Ruby to a RITE image, with the parser and code generator that `mruby FILE` uses. */
#include "answers.h"

#include <mruby/compile.h>
#include <mruby/proc.h>
#include <mruby/string.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_COMPLAINT = 8192 };

static void put_message(FILE *out, uint64_t line, uint64_t column, const char *text) {
  probe_put_number(out, line);
  probe_put_number(out, column);
  probe_put_text(out, text, strcspn(text, "\n"));
}

static void put_parser_message(FILE *out, const struct mrb_parser_message *message) {
  put_message(out, message->lineno, message->column > 0 ? message->column : 1, message->message);
}

/* Some limits, such as that on a symbol's length, raise instead of leaving a message. */
static void put_exception(FILE *out, mrb_state *mrb, uint64_t line) {
  const char *text = "mruby cannot compile this";
  if (mrb->exc) {
    mrb_value exception = mrb_obj_value(mrb->exc);
    mrb_gc_protect(mrb, exception);
    mrb->exc = NULL;
    text = mrb_str_to_cstr(mrb, mrb_obj_as_string(mrb, exception));
  }
  put_message(out, line, 0, text);
}

static void put_syntax_error(FILE *out, const struct mrb_parser_state *parser) {
  probe_put_number(out, PROBE_REFUSED);
  if (parser->error_buffer[0].message)
    put_parser_message(out, &parser->error_buffer[0]);
  else
    put_exception(out, parser->mrb, parser->lineno);
}

/* The complaint reads "path:line: text", or just "text". */
static void put_generator_error(FILE *out, mrb_state *mrb, const char *path, char *complaint) {
  probe_put_number(out, PROBE_REFUSED);
  size_t length = strlen(path);
  uint64_t line = 0;
  if (strncmp(complaint, path, length) == 0 && complaint[length] == ':') {
    line = strtoul(complaint + length + 1, &complaint, 10);
    complaint += strspn(complaint, ": ");
  }
  if (*complaint)
    put_message(out, line, 0, complaint);
  else
    put_exception(out, mrb, 0);
}

/* The generator tells of an error only by printing it. */
static struct RProc *generate(struct mrb_parser_state *parser, char *complaint, size_t size) {
  FILE *real = stderr;
  FILE *capture = fmemopen(complaint, size, "w");
  if (capture) stderr = capture;
  struct RProc *proc = mrb_generate_code(parser->mrb, parser);
  stderr = real;
  if (capture) (void)fclose(capture);
  return proc;
}

static void put_warnings(FILE *out, const struct mrb_parser_state *parser) {
  size_t kept = sizeof parser->warn_buffer / sizeof parser->warn_buffer[0];
  for (size_t i = 0; i < parser->nwarn && i < kept; i++) {
    probe_put_more(out);
    put_parser_message(out, &parser->warn_buffer[i]);
  }
  probe_put_end(out);
}

/* A symbol's id is its place in the table plus the number of presyms, which Debian's headers do
 * not give. So intern a name that no program has, and count on from its id. */
static mrb_sym next_symbol(mrb_state *mrb) {
  char marker[64];
  (void)snprintf(marker, sizeof marker, "bc2c marks symbol %lu", (unsigned long)mrb->symidx);
  return mrb_intern_cstr(mrb, marker) + 1;
}

static void put_symbols_from(FILE *out, mrb_state *mrb, mrb_sym first) {
  for (mrb_sym symbol = first; first && mrb_sym_name_len(mrb, symbol, NULL); symbol++) {
    probe_put_more(out);
    probe_put_symbol(out, mrb, symbol);
  }
  probe_put_end(out);
}

/* mruby 3.1 crashes when it dumps a literal of 128 digits. Its VM only raises
 * on such a literal, so all but one digit can go. */
static void shorten_big_integers(const mrb_irep *irep) {
#if MRUBY_RELEASE_NO < 30200
  for (int i = 0; i < irep->plen; i++)
    if (irep->pool[i].tt == IREP_TT_BIGINT) *(char *)irep->pool[i].u.str = 1;
  for (int i = 0; i < irep->rlen; i++)
    shorten_big_integers(irep->reps[i]);
#endif
  (void)irep;
}

/* mruby 3 joins adjacent literals into strings that it can run, but that RITE cannot hold. */
static bool has_overlong_string(const mrb_irep *irep) {
  for (int i = 0; i < irep->plen; i++)
    if (!(irep->pool[i].tt & IREP_TT_NFLAG) && irep->pool[i].tt >> 2 > UINT16_MAX) return true;
  for (int i = 0; i < irep->rlen; i++)
    if (has_overlong_string(irep->reps[i])) return true;
  return false;
}

/* The collector does not weigh an irep, and would let many of them pile up. */
static void discard(mrb_state *mrb, struct RProc *proc) {
  mrb_irep_decref(mrb, (mrb_irep *)proc->body.irep);
  proc->body.irep = NULL;
}

static void put_compiled(FILE *out, struct mrb_parser_state *parser, const char *path,
                         mrb_sym first_symbol) {
  mrb_state *mrb = parser->mrb;
  char complaint[LONGEST_COMPLAINT] = "";
  struct RProc *proc = generate(parser, complaint, sizeof complaint - 1);
  if (!proc) {
    put_generator_error(out, mrb, path, complaint);
    return;
  }
  if (has_overlong_string(proc->body.irep)) {
    probe_put_number(out, PROBE_REFUSED);
    put_message(out, 0, 0, "adjacent string literals exceed 65535 bytes; join them with +");
  } else {
    probe_put_number(out, PROBE_DONE);
    put_warnings(out, parser);
    put_symbols_from(out, mrb, first_symbol);
    shorten_big_integers(proc->body.irep);
    probe_put_image(out, mrb, proc->body.irep);
  }
  discard(mrb, proc);
}

void probe_compile(FILE *out, mrb_state *mrb, const ProbeRequest *request) {
  mrb_sym first_symbol = request->question == PROBE_COMPILE ? 0 : next_symbol(mrb);
  mrbc_context *context = mrbc_context_new(mrb);
  mrbc_filename(mrb, context, request->path);
  context->capture_errors = TRUE;
  struct mrb_parser_state *parser =
      mrb_parse_nstring(mrb, request->source, request->source_length, context);

  if (!parser)
    probe_put_number(out, PROBE_FAILED);
  else if (parser->nerr || !parser->tree)
    put_syntax_error(out, parser);
  else
    put_compiled(out, parser, request->path, first_symbol);

  mrb->exc = NULL;
  if (parser) mrb_parser_free(parser);
  mrbc_context_free(mrb, context);
}
