#include "report/scan_report.h"

#include "report/json.h"

#include <ctype.h>

enum { PAGE_WIDTH = 100, LABEL_WIDTH = 26 };

static const char *plural(uint32_t count) {
  return count == 1 ? "" : "s";
}

/* A name may hold any bytes, and must not drive the terminal. */
static void print_bytes(Bytes text, FILE *out) {
  for (size_t i = 0; i < text.length; i++) {
    unsigned char byte = (unsigned char)text.data[i];
    if (iscntrl(byte))
      fprintf(out, "\\x%02X", byte);
    else
      fputc(byte, out);
  }
}

/* Returns the column that it ends in. */
static size_t print_label(const Symbol *label, FILE *out) {
  fputs("  ", out);
  print_bytes(symbol_bytes(label), out);
  size_t column = 2 + label->length;
  int padding = column + 2 < LABEL_WIDTH ? LABEL_WIDTH - (int)column : 2;
  fprintf(out, "%*s", padding, "");
  return column + (size_t)padding;
}

/* Fills lines from `column` on, and indents those after the first. */
static void print_words(HiddenNameList words, size_t column, int indent, FILE *out) {
  VEC_EACH (word, words) {
    if (word != words.items) {
      bool fits = column + 1 + (*word)->length <= PAGE_WIDTH;
      fprintf(out, "%s%*s", fits ? "" : "\n", fits ? 1 : indent, "");
      column = fits ? column + 1 : (size_t)indent;
    }
    print_bytes(symbol_bytes(*word), out);
    column += (*word)->length;
  }
  fputc('\n', out);
}

static void print_location(const Place *place, FILE *out) {
  fputs(place->path, out);
  if (place->finding.line) fprintf(out, ":%u", place->finding.line);
  fputs(": ", out);
}

/* Ends a line that shows the first of `count` places. */
static void end_line_of(uint32_t count, FILE *out) {
  if (count > 1) fprintf(out, " (and %u more)", count - 1);
  fputc('\n', out);
}

static bool is_alike(const Place *first, const Place *second) {
  return first->path == second->path && first->finding.reason == second->finding.reason &&
         bytes_equal(first->finding.name, second->finding.name);
}

static void print_culprit(const Finding *finding, FILE *out) {
  if (finding->reason != REASON_PARSE_ERROR) print_bytes(finding->name, out);
  if (finding->reason == REASON_NONE) return;
  fprintf(out, "%s%s [%s]", finding->reason == REASON_PARSE_ERROR ? "" : " ",
          reason_explanation(finding->reason), reason_word(finding->reason));
}

/* A run of like findings in one file takes one line. */
static void print_places(const char *heading, PlaceList places, FILE *out) {
  if (places.count) fprintf(out, "\n%s:\n", heading);
  for (uint32_t first = 0, end = 0; first < places.count; first = end) {
    const Place *place = &places.items[first];
    while (end < places.count && is_alike(place, &places.items[end]))
      end++;
    fputs("  ", out);
    print_location(place, out);
    print_culprit(&place->finding, out);
    end_line_of(end - first, out);
  }
}

static void print_wild_owners(const HiddenDefinitions *hidden, FILE *out) {
  if (hidden->wild_places.count) fputs("\nAny name may be hidden on:\n", out);
  VEC_EACH (place, hidden->wild_places) {
    print_label(hidden_find(hidden, place->finding.subject)->symbol, out);
    print_location(place, out);
    print_bytes(place->finding.name, out);
    fputs(" takes a computed name\n", out);
  }
}

static void print_owned_names(const HiddenDefinitions *hidden, FILE *out) {
  Arena arena = {0};
  HiddenNameList *by_path = NEW_ARRAY(&arena, HiddenNameList, hidden->by_id.count);
  VEC_EACH (name, hidden->defined)
    if (name_is_owned(*name))
      VEC_EACH (owner, (*name)->definers)
        VEC_PUSH(&arena, by_path[(*owner)->path->id], (*name)->symbol);
  const char *heading = "\nHidden on a known class:\n";
  VEC_EACH (class, hidden->classes) {
    HiddenNameList names = by_path[(*class)->path->id];
    if (!names.count) continue;
    fputs(heading, out);
    heading = "";
    print_words(names, print_label((*class)->path, out), LABEL_WIDTH, out);
  }
  arena_free(&arena);
}

static void print_refused_names(const HiddenDefinitions *hidden, FILE *out) {
  const char *heading = "\nHidden on every class:\n";
  VEC_EACH (name, hidden->defined) {
    if (name_is_owned(*name)) continue;
    PlaceList refusals = (*name)->refusals;
    fputs(heading, out);
    heading = "";
    print_label((*name)->symbol, out);
    print_location(refusals.items, out);
    fputs(reason_explanation(refusals.items->finding.reason), out);
    end_line_of(refusals.count, out);
  }
}

static void print_section(const char *heading, HiddenNameList words, FILE *out) {
  if (!words.count) return;
  fprintf(out, "\n%s:\n  ", heading);
  print_words(words, 2, 2, out);
}

void scan_print_text(const HiddenDefinitions *hidden, uint32_t file_count, FILE *out) {
  uint32_t count = hidden->defined.count, owned = 0;
  VEC_EACH (name, hidden->defined)
    owned += name_is_owned(*name);
  fprintf(out, "%u file%s may define %u name%s: %u on known classes, %u on any class.\n",
          file_count, plural(file_count), count, plural(count), owned, count - owned);
  print_places("Every name is refused, which costs every proof", hidden->refusals, out);
  print_wild_owners(hidden, out);
  print_owned_names(hidden, out);
  print_refused_names(hidden, out);
  print_section("Removed, or given another visibility", hidden->changed, out);
  print_section("Mixins", hidden->named_mixins, out);
  print_places("May call any method, and so reach any variable", hidden->computed_sends, out);
}

static json_t *symbol_json(const Symbol *symbol) {
  return report_json_bytes(symbol->text, symbol->length);
}

/* Takes over both `key` and `value`. */
static void put(json_t *object, json_t *key, json_t *value) {
  json_object_setn_new(object, json_string_value(key), json_string_length(key), value);
  json_decref(key);
}

static json_t *symbols_json(HiddenNameList symbols) {
  json_t *array = json_array();
  VEC_EACH (symbol, symbols)
    json_array_append_new(array, symbol_json(*symbol));
  return array;
}

static json_t *classes_json(HiddenClassList classes) {
  json_t *array = json_array();
  VEC_EACH (class, classes)
    json_array_append_new(array, symbol_json((*class)->path));
  return array;
}

static json_t *places_json(PlaceList places) {
  json_t *array = json_array();
  VEC_EACH (place, places) {
    Reason reason = place->finding.reason;
    json_array_append_new(array,
                          json_pack("{s:o, s:I, s:s*}", "path", report_json_text(place->path),
                                    "line", (json_int_t)place->finding.line, "reason",
                                    reason == REASON_NONE ? NULL : reason_word(reason)));
  }
  return array;
}

void scan_print_json(const HiddenDefinitions *hidden, FILE *out) {
  json_t *names = json_array(), *owners = json_object(), *refused = json_object();
  VEC_EACH (each, hidden->defined) {
    const HiddenName *name = *each;
    json_array_append_new(names, symbol_json(name->symbol));
    if (name_is_owned(name))
      put(owners, symbol_json(name->symbol), classes_json(name->definers));
    else
      put(refused, symbol_json(name->symbol), places_json(name->refusals));
  }
  json_t *report = json_object();
  json_object_set_new(report, "names", names);
  json_object_set_new(report, "owners", owners);
  json_object_set_new(report, "wild", classes_json(hidden->wild_owners));
  json_object_set_new(report, "mixins", symbols_json(hidden->named_mixins));
  json_object_set_new(report, "refusals", places_json(hidden->refusals));
  json_object_set_new(report, "refused_names", refused);
  json_object_set_new(report, "changed", symbols_json(hidden->changed));
  json_object_set_new(report, "computed_sends", places_json(hidden->computed_sends));
  report_json_print(report, out);
}

void definers_print_text(NameDefinersList answers, FILE *out) {
  VEC_EACH (answer, answers) {
    fprintf(out, "%s:%s\n", answer->name, answer->paths.count ? "" : " no file");
    VEC_EACH (path, answer->paths)
      fprintf(out, "  %s\n", *path);
  }
}

void definers_print_json(NameDefinersList answers, FILE *out) {
  json_t *definers = json_object();
  VEC_EACH (answer, answers) {
    json_t *paths = json_array();
    VEC_EACH (path, answer->paths)
      json_array_append_new(paths, report_json_text(*path));
    put(definers, report_json_text(answer->name), paths);
  }
  report_json_print(json_pack("{s:o}", "definers", definers), out);
}
