/* Values as C expressions. */
#include "emit/output.h"

#include "../runtime/formats.h"

#include <inttypes.h>

static void print_literal(FILE *out, const Value *value, Rep rep) {
  static const char *const BOXERS[] = {
      [CONST_BOOL] = "rt_box_bool", [CONST_INT] = "rt_box_int", [CONST_FLOAT] = "rt_box_float"};
  fprintf(out, "%s(", rep == REP_BOXED ? BOXERS[value->form] : "");
  if (value->form == CONST_FLOAT)
    fprintf(out, "rt_float_from_bits(0x%" PRIx64 "u)", (uint64_t)value->number);
  else if (value->number == INT64_MIN)
    fputs("INT64_MIN", out);
  else
    fprintf(out, "%" PRId64, value->number);
  fputc(')', out);
}

static void print_send_site(Output *output, FILE *out, const SendSite *site) {
  unsigned flags = (site->to_self ? RT_SEND_TO_SELF : 0U) | (site->has_splat ? RT_SEND_SPLAT : 0U) |
                   (site->has_keywords ? RT_SEND_KEYWORDS : 0U);
  if (site->name)
    fprintf(out, "RT_MESSAGE(%u, %u)", symbol_number(output, site->name), flags);
  else
    fprintf(out, "(RtMessage){0, %u}", flags | RT_SEND_YIELD);
}

void print_operand(Output *output, FILE *out, const Function *function, const Value *value,
                   Rep rep) {
  if (value->op != OP_CONSTANT) {
    fprintf(out, "v%u", value->id);
    return;
  }
  switch (value->form) {
  case CONST_NIL: fputs("RT_NIL", out); break;
  case CONST_BOOL:
  case CONST_INT:
  case CONST_FLOAT: print_literal(out, value, rep); break;
  case CONST_SYMBOL: fprintf(out, "rt_symbols[%u]", symbol_number(output, value->symbol)); break;
  case CONST_NAME: fprintf(out, "RT_NAME(%u)", symbol_number(output, value->symbol)); break;
  case CONST_OBJECT: fprintf(out, "RT_OBJECT(%u)", class_number(output, value->class)); break;
  case CONST_CLASS: fprintf(out, "rt_classes[%u]", class_number(output, value->class)); break;
  case CONST_LINKED:
    fprintf(out, "rt_links[%u].value", table_number(output, &output->links, value->link));
    break;
  case CONST_LINK:
    fprintf(out, "&rt_links[%u]", table_number(output, &output->links, value->link));
    break;
  case CONST_IDENTITY:
    fprintf(out, "rt_box_fixnum(%u)",
            value->link ? table_number(output, &output->links, value->link) + 1 : 0);
    break;
  case CONST_TEXT: print_c_string(out, value->text->data, value->text->length); break;
  case CONST_IREP: fprintf(out, "rt_ireps[%u].irep", irep_number(output, value->irep)); break;
  case CONST_SHAPE:
    fprintf(out, "rt_shapes[%u]", table_number(output, &output->shapes, value->shape));
    break;
  case CONST_FRAME: fputs("FRAME", out); break;
  case CONST_UNIT: fprintf(out, "%u", table_number(output, &output->units, function->unit)); break;
  case CONST_IVAR_CACHE: fprintf(out, "&rt_ivar_caches[%u]", output->cache_count++); break;
  case CONST_SEND_SITE: print_send_site(output, out, value->send); break;
  }
}

void print_class_test(Output *output, FILE *out, const char *subject, const Class *class) {
  const World *world = output->world;
  const char *test = class == world->integer       ? "rt_is_int"
                     : class == world->float_class ? "rt_is_float"
                     : class == world->symbol      ? "rt_is_symbol"
                     : class == world->nil         ? "mrb_nil_p"
                     : class == world->true_class  ? "mrb_true_p"
                     : class == world->false_class ? "mrb_false_p"
                                                   : NULL;
  if (test)
    fprintf(out, "%s(%s)", test, subject);
  else if (class->kind == CLASS_SINGLETON)
    fprintf(out, "rt_same(%s, RT_OBJECT(%u))", subject, class_number(output, class));
  else
    fprintf(out, "rt_is_instance(%s, rt_classes[%u])", subject, class_number(output, class));
}
