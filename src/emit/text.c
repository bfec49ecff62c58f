#include "emit/output.h"

#include <ctype.h>
#include <stdlib.h>

void text_open(Text *text) {
  text->out = open_memstream(&text->data, &text->length);
  if (!text->out) abort();
}

Bytes text_close(Text *text, Arena *arena) {
  if (fclose(text->out)) abort();
  Bytes bytes = {arena_copy(arena, text->data, text->length + 1), text->length};
  free(text->data);
  return bytes;
}

/* Escapes `?` too, which could begin a trigraph. */
void print_c_string(FILE *out, const char *bytes, size_t length) {
  enum { BYTES_PER_LINE = 64 };
  fputc('"', out);
  for (size_t i = 0; i < length; i++) {
    unsigned char byte = (unsigned char)bytes[i];
    if (byte < 0x80 && isprint(byte) && byte != '"' && byte != '\\' && byte != '?')
      fputc(byte, out);
    else
      fprintf(out, "\\%03o", byte);
    if (i % BYTES_PER_LINE == BYTES_PER_LINE - 1 && length > FILENAME_MAX) fputs("\"\n\"", out);
  }
  fputc('"', out);
}
