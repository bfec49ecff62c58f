#include "foreign/text_names.h"

#include "foreign/vocabulary.h"

#include <ctype.h>
#include <string.h>

typedef struct Cursor {
  const char *next, *end;
  uint32_t line;
  Findings *findings;
} Cursor;

/* NUL at the end. */
static char peek(const Cursor *cursor, size_t ahead) {
  return ahead < (size_t)(cursor->end - cursor->next) ? cursor->next[ahead] : (char)0;
}

static bool is_one_of(char c, const char *set) {
  return c && strchr(set, c);
}

static bool is_word_byte(char c) {
  return isalnum((unsigned char)c) || c == '_' || (unsigned char)c >= 0x80;
}

static void skip(Cursor *cursor, const char *set) {
  while (is_one_of(peek(cursor, 0), set))
    cursor->next++;
}

static Bytes take_word(Cursor *cursor) {
  const char *begin = cursor->next;
  while (is_word_byte(peek(cursor, 0)))
    cursor->next++;
  return (Bytes){begin, (size_t)(cursor->next - begin)};
}

/* A word with its `?`, `!` or `=`, or an operator. */
static Bytes take_name(Cursor *cursor) {
  Bytes name = take_word(cursor);
  if (!name.length)
    skip(cursor, "+-*/%<=>!~&|^[]`@");
  else if (is_one_of(peek(cursor, 0), "?!="))
    cursor->next++;
  return (Bytes){name.data, (size_t)(cursor->next - name.data)};
}

static void define(const Cursor *cursor, Bytes name, const Word *word) {
  if (name.length)
    word_define(word, (Finding){FOUND_DEFINITION, REASON_UNPARSED, cursor->line, name},
                cursor->findings);
}

/* The look-ahead functions take a copy of the cursor, so that no text is passed over. */

static void look_after_def(Cursor cursor) {
  skip(&cursor, " \t\r\n\\");
  Cursor receiver = cursor;
  skip(&receiver, "(@$");
  take_word(&receiver);
  skip(&receiver, ")");
  if (peek(&receiver, 0) == '.' || (peek(&receiver, 0) == ':' && peek(&receiver, 1) == ':')) {
    cursor = receiver;
    skip(&cursor, ".: \t");
  }
  define(&cursor, take_name(&cursor), NULL);
}

static void look_after_alias(Cursor cursor) {
  skip(&cursor, " \t\r\n\\:\"'");
  define(&cursor, take_name(&cursor), NULL);
}

static void take_word_list(Cursor *cursor, const Word *word) {
  cursor->next += 3;
  for (skip(cursor, " \t\r\n"); is_word_byte(peek(cursor, 0)); skip(cursor, " \t\r\n"))
    define(cursor, take_name(cursor), word);
  skip(cursor, ")]}");
}

/* Takes a literal name or list of names. Returns false if none is there. */
static bool take_literal(Cursor *cursor, const Word *word) {
  if (peek(cursor, 0) == '%' && is_one_of(peek(cursor, 1), "iIwW") && peek(cursor, 2)) {
    take_word_list(cursor, word);
    return true;
  }
  if (!is_one_of(peek(cursor, 0), ":\"'")) return false;
  skip(cursor, ":\"'");
  define(cursor, take_name(cursor), word);
  skip(cursor, "\"'");
  return true;
}

static void skip_to_argument(Cursor *cursor) {
  const char *const filler = " \t\r\n\\,(*[]";
  for (skip(cursor, filler); peek(cursor, 0) == '#'; skip(cursor, filler))
    while (peek(cursor, 0) && peek(cursor, 0) != '\n')
      cursor->next++;
}

/* Steps over a simple argument that is no literal, if another follows it. */
static bool skip_computed_argument(Cursor *cursor) {
  skip(cursor, "@$");
  bool is_word = take_word(cursor).length > 0;
  skip(cursor, " \t");
  return is_word && peek(cursor, 0) == ',';
}

static void look_at_arguments(Cursor cursor, const Word *word) {
  if (word->maker) {
    skip(&cursor, ".:");
    if (!bytes_are(take_word(&cursor), word->maker)) return;
  }
  skip(&cursor, "\"'"); /* of `send("attr_reader", :x)` */
  bool goes_on = true;
  while (goes_on) {
    skip_to_argument(&cursor);
    goes_on = take_literal(&cursor, word) || skip_computed_argument(&cursor);
    goes_on &= word->traits & NAMES_ALL || word->maker;
  }
}

void text_names_scan(Bytes source, Findings *findings) {
  Cursor cursor = {source.data, source.data + source.length, 1, findings};
  while (cursor.next < cursor.end) {
    Bytes text = take_word(&cursor);
    if (!text.length) {
      cursor.line += *cursor.next++ == '\n';
      continue;
    }
    const Word *word = word_spelled(text);
    if (bytes_are(text, "def")) look_after_def(cursor);
    if (bytes_are(text, "alias")) look_after_alias(cursor);
    if (word && (word->role == ROLE_DEFINER || word->maker)) look_at_arguments(cursor, word);
  }
}
