#include "support/diagnostic.h"

#include <stdarg.h>
#include <string.h>

enum { LONGEST_MESSAGE = 8192, QUOTE_WIDTH = 160 };

bool diagnostic_fail(Arena *arena, Diagnostic *error, const char *path, const char *format, ...) {
  char message[LONGEST_MESSAGE];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  *error = (Diagnostic){.path = path ? arena_printf(arena, "%s", path) : NULL,
                        .message = arena_printf(arena, "%s", message)};
  return false;
}

/* NULL if there is no such line. */
static const char *copy_line(Arena *arena, const char *source, const char *end, uint32_t wanted) {
  for (uint32_t line = 1; line <= wanted && source < end; line++) {
    const char *newline = memchr(source, '\n', (size_t)(end - source));
    size_t width = (size_t)((newline ? newline : end) - source);
    if (width && source[width - 1] == '\r') width--;
    if (line == wanted) return memcpy(arena_alloc(arena, width + 1), source, width);
    source = newline ? newline + 1 : end;
  }
  return NULL;
}

void diagnostic_locate(Arena *arena, Diagnostic *diagnostic, uint32_t line, uint32_t column,
                       const char *source, size_t length) {
  const char *text = copy_line(arena, source, source + length, line);
  diagnostic->line = line;
  diagnostic->column = !column && text ? (uint32_t)strspn(text, " \t") + 1 : column;
  diagnostic->source_line = text;
}

static bool continues_character(char byte) {
  return (byte & 0xC0) == 0x80;
}

/* A damaged file must not send control codes to the terminal. */
static char printable(char byte) {
  return ((unsigned char)byte < ' ' && byte != '\t') || byte == 0x7F ? '?' : byte;
}

/* A long line is cut down to the part around the caret. */
static void print_quote(const char *text, uint32_t column, FILE *out) {
  size_t length = strlen(text);
  size_t caret = column ? column - 1 : 0;
  if (caret > length) caret = length;
  size_t begin = caret > QUOTE_WIDTH ? caret - QUOTE_WIDTH / 2 : 0;
  while (begin < caret && continues_character(text[begin]))
    begin++;

  for (size_t i = begin; i < length; i++) {
    if (i > begin + QUOTE_WIDTH && !continues_character(text[i])) break;
    (void)fputc(printable(text[i]), out);
  }
  (void)fputc('\n', out);
  if (!column) return;
  for (size_t i = begin; i < caret; i++)
    if (!continues_character(text[i])) (void)fputc(text[i] == '\t' ? '\t' : ' ', out);
  (void)fputs("^\n", out);
}

void diagnostic_print(const Diagnostic *diagnostic, FILE *out) {
  (void)fputs(diagnostic->path ? diagnostic->path : "bc2c", out);
  if (diagnostic->line) (void)fprintf(out, ":%u", diagnostic->line);
  if (diagnostic->line && diagnostic->column) (void)fprintf(out, ":%u", diagnostic->column);
  (void)fprintf(out, ": %s: %s\n", diagnostic->is_warning ? "warning" : "error",
                diagnostic->message);
  if (diagnostic->source_line) print_quote(diagnostic->source_line, diagnostic->column, out);
}
