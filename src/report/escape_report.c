#include "report/escape_report.h"

#include "report/json.h"
#include "support/file.h"

#include <stdlib.h>
#include <string.h>

static uint32_t line_of(const Verdict *verdict) {
  return site_instruction(verdict->site)->line;
}

static const char *verdict_word(const Verdict *verdict) {
  return verdict->way ? "escapes" : "confined";
}

/* A block is named for the call that takes it. */
static const char *kind_of(Arena *arena, const Verdict *verdict) {
  SiteKind kind = site_kind(verdict->site);
  if (kind != SITE_BLOCK) return site_kind_word(kind);
  const Instruction *call = site_callee(verdict->site);
  return arena_printf(arena, "block:%s",
                      !call                  ? "?"
                      : call->op == BC_SUPER ? "super"
                                             : call->name->text);
}

/* Totals */

typedef struct KindTotal {
  uint32_t sites, confined, eliminated;
} KindTotal;

typedef struct Totals {
  KindTotal all, by_kind[SITE_KIND_COUNT];
  uint32_t by_way[WAY_COUNT];
} Totals;

static void count(KindTotal *total, const Verdict *verdict) {
  total->sites++;
  total->confined += !verdict->way;
  total->eliminated += verdict_is_eliminated(verdict);
}

static Totals totals_of(const Verdicts *verdicts) {
  Totals totals = {0};
  VEC_EACH (verdict, *verdicts) {
    count(&totals.all, verdict);
    count(&totals.by_kind[site_kind(verdict->site)], verdict);
    totals.by_way[verdict->way]++;
  }
  return totals;
}

/* Text */

static void print_step(const Step *step, const char *lead, FILE *out) {
  fprintf(out, "  %s", lead);
  if (step->path) fprintf(out, step->line ? "%s:%u: " : "%s: ", step->path, step->line);
  fprintf(out, "%s\n", step->text);
}

static void print_verdict(Arena *arena, const Verdict *verdict, FILE *out) {
  fprintf(out, "%s:%u: %s", verdict->path, line_of(verdict), kind_of(arena, verdict));
  if (site_kind(verdict->site) == SITE_OBJECT && verdict->classes)
    fprintf(out, " %s", verdict->classes);
  fprintf(out, " in %s: %s", verdict->method, verdict_word(verdict));
  if (verdict->way) fprintf(out, " (%s)", way_word(verdict->way));
  if (!verdict->way || verdict->removal >= REMOVAL_SOMETIMES)
    fprintf(out, ", %s", removal_phrase(verdict->removal));
  if (verdict->way && verdict->removal == REMOVAL_ALWAYS) fputs(" while its guards hold", out);
  fputc('\n', out);
  VEC_EACH (step, verdict->steps)
    print_step(step, "", out);
  if (verdict->cause.text) print_step(&verdict->cause, "because ", out);
}

static void print_total(const char *name, KindTotal total, FILE *out) {
  fprintf(out, "%-8s %7u %9u %11u %8u\n", name, total.sites, total.confined, total.eliminated,
          total.sites - total.confined);
}

void escape_print_text(const Verdicts *verdicts, FILE *out) {
  Arena arena = {0};
  VEC_EACH (verdict, *verdicts)
    print_verdict(&arena, verdict, out);
  arena_free(&arena);
  Totals totals = totals_of(verdicts);
  fprintf(out, "%skind       sites  confined  eliminated  escapes\n", verdicts->count ? "\n" : "");
  for (SiteKind kind = SITE_OBJECT; kind < SITE_KIND_COUNT; kind++)
    if (totals.by_kind[kind].sites) print_total(site_kind_word(kind), totals.by_kind[kind], out);
  print_total("total", totals.all, out);
  if (totals.all.confined < totals.all.sites) fprintf(out, "\n%-30s %7s\n", "reason", "sites");
  for (int way = WAY_NONE + 1; way < WAY_COUNT; way++)
    if (totals.by_way[way]) fprintf(out, "%-30s %7u\n", way_word((Way)way), totals.by_way[way]);
}

/* JSON */

static json_t *step_json(const Step *step) {
  if (!step->text) return json_null();
  return json_pack("{so sI so}", "path", report_json_text(step->path), "line",
                   (json_int_t)step->line, "text", report_json_text(step->text));
}

static json_t *verdict_json(Arena *arena, const Verdict *verdict) {
  json_t *steps = json_array();
  VEC_EACH (step, verdict->steps)
    json_array_append_new(steps, step_json(step));
  return json_pack(
      "{so sI so so so ss so sb ss so so}", "path", report_json_text(verdict->path), "line",
      (json_int_t)line_of(verdict), "method", report_json_text(verdict->method), "kind",
      report_json_text(kind_of(arena, verdict)), "class", report_json_text(verdict->classes),
      "verdict", verdict_word(verdict), "reason", report_json_text(way_word(verdict->way)),
      "eliminated", verdict_is_eliminated(verdict), "allocation", removal_word(verdict->removal),
      "steps", steps, "cause", step_json(&verdict->cause));
}

static json_t *totals_json(Totals totals) {
  json_t *kinds = json_object(), *reasons = json_object();
  for (SiteKind kind = SITE_OBJECT; kind < SITE_KIND_COUNT; kind++) {
    KindTotal total = totals.by_kind[kind];
    json_object_set_new(kinds, site_kind_word(kind),
                        json_pack("{si si si}", "sites", (int)total.sites, "confined",
                                  (int)total.confined, "eliminated", (int)total.eliminated));
  }
  for (int way = WAY_NONE + 1; way < WAY_COUNT; way++)
    if (totals.by_way[way])
      json_object_set_new(reasons, way_word((Way)way), json_integer(totals.by_way[way]));
  return json_pack("{so so}", "kinds", kinds, "reasons", reasons);
}

void escape_print_json(const Verdicts *verdicts, FILE *out) {
  Arena arena = {0};
  json_t *sites = json_array();
  VEC_EACH (verdict, *verdicts)
    json_array_append_new(sites, verdict_json(&arena, verdict));
  arena_free(&arena);
  report_json_print(
      json_pack("{so so}", "sites", sites, "totals", totals_json(totals_of(verdicts))), out);
}

/* TSV */

/* A tab or line break in a name would make a column or a row. */
static void print_column(const char *text, const char *absent, FILE *out) {
  fputc('\t', out);
  for (text = text ? text : absent; *text; text++)
    fputc(strchr("\t\n\r", *text) ? ' ' : *text, out);
}

void escape_print_tsv(const Verdicts *verdicts, FILE *out) {
  Arena arena = {0};
  VEC_EACH (verdict, *verdicts) {
    fprintf(out, "site\t%u:%u", verdict->irep_number, verdict->site.index);
    print_column(verdict->is_in_method ? verdict->method : NULL, "?", out);
    fprintf(out, "\tengine\t%s", site_mnemonic(verdict->site));
    print_column(kind_of(&arena, verdict), "-", out);
    print_column(verdict_word(verdict), "-", out);
    print_column(way_word(verdict->way), "-", out);
    fputs("\t0\t-", out);
    print_column(site_kind(verdict->site) == SITE_OBJECT ? verdict->classes : NULL, "-", out);
    print_column(verdict->path, "?", out);
    fprintf(out, ":%u\n", line_of(verdict));
  }
  arena_free(&arena);
}

bool escape_write_tsv(const Verdicts *verdicts, const char *path) {
  char *text;
  size_t length;
  FILE *out = open_memstream(&text, &length);
  if (!out) return false;
  escape_print_tsv(verdicts, out);
  bool is_written = fclose(out) == 0 && file_write(path, text, length, FILE_PLAIN);
  free(text);
  return is_written;
}
