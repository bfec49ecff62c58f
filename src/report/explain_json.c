#include "report/explain.h"
#include "report/json.h"

static const char *const BODY_KINDS[] = {[IREP_FILE] = "file",
                                         [IREP_CLASS_BODY] = "class_body",
                                         [IREP_METHOD] = "method",
                                         [IREP_BLOCK] = "block"};

static json_t *body_json(const Finding *finding) {
  const MethodReport *body = finding->body;
  return json_pack("{so sI so ss sb so so}", "path", report_json_text(finding->file->path), "line",
                   (json_int_t)finding->line, "name", report_json_text(body->name), "kind",
                   BODY_KINDS[body->irep->kind], "compiled", body->compiled, "reason",
                   report_json_text(body->reason), "explanation",
                   report_json_text(body->explanation));
}

static json_t *note_json(const Finding *finding) {
  const Note *note = finding->note;
  return json_pack("{so sI ss so so}", "path", report_json_text(finding->file->path), "line",
                   (json_int_t)finding->line, "kind", explain_note_word(note->kind), "subject",
                   report_json_text(note->subject), "reason", report_json_text(note->reason));
}

void explain_print_json(const Explanation *explanation, FILE *out) {
  json_t *methods = json_array(), *bodies = json_array(), *notes = json_array();
  VEC_EACH (finding, explanation->findings) {
    if (finding->note)
      json_array_append_new(notes, note_json(finding));
    else
      json_array_append_new(finding->body->irep->kind == IREP_METHOD ? methods : bodies,
                            body_json(finding));
  }
  report_json_print(json_pack("{so so so}", "methods", methods, "bodies", bodies, "notes", notes),
                    out);
}
