/* An annotated listing: each line that has something to say, with the findings under it. */
#include "report/explain.h"

#include <string.h>

/* A place in the listing, which only moves forward. */
typedef struct Listing {
  FILE *out;
  const ProgramFile *file;
  const char *text; /* the start of `line`; NULL where there is no source */
  uint32_t line;
  const Finding *first_on_line;
} Listing;

static void print_summary(const Explanation *explanation, FILE *out) {
  fprintf(out, "Compiled %u of %u methods, and %u of %u blocks, class bodies and files.\n",
          explanation->methods.compiled, explanation->methods.total,
          explanation->other_bodies.compiled, explanation->other_bodies.total);
  fputs("Operations:", out);
  for (int kind = 0; kind < NOTE_KIND_COUNT; kind++)
    fprintf(out, " %u %s%s", explanation->notes_by_kind[kind], explain_note_word(kind),
            kind + 1 < NOTE_KIND_COUNT ? "," : ".\n");
}

static void start_file(Listing *listing, const ProgramFile *file) {
  bool is_bytecode = file->contents.length >= 4 && memcmp(file->contents.data, "RITE", 4) == 0;
  *listing = (Listing){listing->out, file, is_bytecode ? NULL : file->contents.data, 1, NULL};
  fprintf(listing->out, "\n%s\n", file->path);
}

/* The source of `line` without its line ending, or nothing. */
static Bytes advance_to(Listing *listing, uint32_t line) {
  const char *end = listing->file->contents.data + listing->file->contents.length;
  for (; listing->text && line >= listing->line; listing->line++) {
    const char *newline = memchr(listing->text, '\n', (size_t)(end - listing->text));
    if (listing->line == line) {
      Bytes source = {listing->text, (size_t)((newline ? newline : end) - listing->text)};
      if (source.length && source.data[source.length - 1] == '\r') source.length--;
      return source;
    }
    listing->text = newline ? newline + 1 : NULL;
  }
  return (Bytes){"", 0};
}

static void start_line(Listing *listing, const Finding *finding) {
  listing->first_on_line = finding;
  if (finding->line == 0) return;
  Bytes source = advance_to(listing, finding->line);
  fprintf(listing->out, "%6u | %.*s\n", finding->line, (int)source.length, source.data);
}

static bool same_text(const char *first, const char *second) {
  return first && second ? strcmp(first, second) == 0 : first == second;
}

static bool repeats_earlier(const Listing *listing, const Finding *finding) {
  const Note *note = finding->note;
  for (const Finding *earlier = listing->first_on_line; note && earlier < finding; earlier++)
    if (earlier->note && earlier->note->kind == note->kind &&
        same_text(earlier->note->subject, note->subject) &&
        same_text(earlier->note->reason, note->reason))
      return true;
  return false;
}

static bool is_worth_listing(const Finding *finding) {
  if (finding->note) return finding->note->reason || finding->note->kind >= NOTE_BOXED;
  return finding->body->irep->kind == IREP_METHOD || !finding->body->compiled;
}

static void print_finding(const Finding *finding, FILE *out) {
  const MethodReport *body = finding->body;
  const char *word = !body            ? explain_note_word(finding->note->kind)
                     : body->compiled ? "compiled"
                                      : "not compiled";
  const char *subject = body ? body->name : finding->note->subject;
  const char *reason = body ? body->explanation : finding->note->reason;
  fprintf(out, "%6s = %s", "", word);
  if (subject) fprintf(out, " `%s`", subject);
  if (reason) fprintf(out, ": %s", reason);
  if (body && body->reason) fprintf(out, " [%s]", body->reason);
  fputc('\n', out);
}

void explain_print_text(const Explanation *explanation, FILE *out) {
  print_summary(explanation, out);
  Listing listing = {out};
  VEC_EACH (finding, explanation->findings) {
    if (!is_worth_listing(finding)) continue;
    if (finding->file != listing.file) start_file(&listing, finding->file);
    if (!listing.first_on_line || listing.first_on_line->line != finding->line)
      start_line(&listing, finding);
    if (!repeats_earlier(&listing, finding)) print_finding(finding, out);
  }
}
