#include "report/comparison.h"

#include "report/json.h"

#include <string.h>

/* How much of a line is shown on each side of a difference. */
enum { CONTEXT_BYTES = 60 };

static bool same_bytes(Captured first, Captured second) {
  return first.length == second.length && memcmp(first.data, second.data, first.length) == 0;
}

static bool same_status(const Process *first, const Process *second) {
  return first->status == second->status && first->signal == second->signal;
}

bool comparison_agrees(const Comparison *comparison) {
  const Process *expected = &comparison->interpreted, *actual = &comparison->compiled;
  return same_bytes(expected->output, actual->output) &&
         same_bytes(expected->errors, actual->errors) && same_status(expected, actual);
}

static void print_excerpt(const char *side, Captured stream, size_t from, size_t difference,
                          FILE *out) {
  const char *text = stream.data + from;
  size_t length = strcspn(text, "\n"), longest = difference - from + CONTEXT_BYTES;
  const char *ending = length > longest ? "..." : from + length == stream.length ? "(end)" : "";
  fprintf(out, "  %-12s %.*s%s\n", side, (int)(length > longest ? longest : length), text, ending);
}

static void print_difference(const char *name, Captured expected, Captured actual, FILE *out) {
  if (same_bytes(expected, actual)) return;
  size_t at = 0, from = 0, line = 1;
  while (at < expected.length && at < actual.length && expected.data[at] == actual.data[at]) {
    if (expected.data[at++] != '\n') continue;
    from = at;
    line++;
  }
  if (at - from > CONTEXT_BYTES) from = at - CONTEXT_BYTES;
  fprintf(out, "%s differs at line %zu:\n", name, line);
  print_excerpt("interpreted:", expected, from, at, out);
  print_excerpt("compiled:", actual, from, at, out);
}

static void print_status(const char *side, const Process *process, FILE *out) {
  if (process->signal)
    fprintf(out, "  %-12s %s\n", side, strsignal(process->signal));
  else
    fprintf(out, "  %-12s %d\n", side, process->status);
}

void comparison_print_text(const Comparison *comparison, FILE *out) {
  const Process *expected = &comparison->interpreted, *actual = &comparison->compiled;
  fprintf(out, "interpreted %8.3f s\n", expected->seconds);
  fprintf(out, "compiled    %8.3f s  (%.1fx)\n", actual->seconds,
          expected->seconds / actual->seconds);
  if (comparison->obstacle)
    fprintf(out, "The executable interpreted its own bytecode, as %s.\n", comparison->obstacle);
  if (comparison_agrees(comparison))
    fprintf(out, "They agree: %zu bytes of output, %zu of errors, exit status %d.\n",
            actual->output.length, actual->errors.length, actual->status);
  print_difference("Standard output", expected->output, actual->output, out);
  print_difference("Standard error", expected->errors, actual->errors, out);
  if (same_status(expected, actual)) return;
  fputs("The exit status differs:\n", out);
  print_status("interpreted:", expected, out);
  print_status("compiled:", actual, out);
}

static json_t *run_json(const Process *run) {
  return json_pack("{sf si so so}", "seconds", run->seconds, "status", run->status, "stdout",
                   report_json_bytes(run->output.data, run->output.length), "stderr",
                   report_json_bytes(run->errors.data, run->errors.length));
}

void comparison_print_json(const Comparison *comparison, FILE *out) {
  report_json_print(json_pack("{sb ss so so}", "agree", comparison_agrees(comparison),
                              "interpreter", comparison->obstacle ? "executable" : "mruby",
                              "interpreted", run_json(&comparison->interpreted), "compiled",
                              run_json(&comparison->compiled)),
                    out);
}
