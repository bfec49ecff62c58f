#include "foreign/c_tokens.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_RAW_DELIMITER = 16 };

typedef struct Lexer {
  Arena *arena;
  const char *next, *end;
  uint32_t line;
  bool in_directive;
} Lexer;

typedef VEC(Token) TokenList;

static bool is_at(const Lexer *lexer, const char *text) {
  size_t length = strlen(text);
  return length <= (size_t)(lexer->end - lexer->next) && memcmp(lexer->next, text, length) == 0;
}

static void advance_to(Lexer *lexer, const char *place) {
  for (; lexer->next < place && lexer->next < lexer->end; lexer->next++)
    lexer->line += *lexer->next == '\n';
}

static void advance_past(Lexer *lexer, const char *from, Bytes closer) {
  const char *found = memmem(from, (size_t)(lexer->end - from), closer.data, closer.length);
  advance_to(lexer, found ? found + closer.length : lexer->end);
}

/* Steps over a character, or a backslash and what it escapes. */
static void advance_character(Lexer *lexer) {
  advance_to(lexer, lexer->next + 1 + (*lexer->next == '\\'));
}

/* Stops at `stop`, or at the end of the line: an apostrophe in an #error closes nowhere. */
static void advance_in_line(Lexer *lexer, char stop) {
  while (lexer->next < lexer->end && *lexer->next != stop && *lexer->next != '\n')
    advance_character(lexer);
}

static void skip_space(Lexer *lexer) {
  while (lexer->next < lexer->end) {
    if (*lexer->next == '\n') lexer->in_directive = false;
    if (isspace((unsigned char)*lexer->next) || *lexer->next == '\\')
      advance_character(lexer);
    else if (is_at(lexer, "//"))
      advance_in_line(lexer, '\n');
    else if (is_at(lexer, "/*"))
      advance_past(lexer, lexer->next + 2, bytes_of("*/"));
    else
      return;
  }
}

static Bytes take_quoted(Lexer *lexer) {
  char quote = *lexer->next++;
  const char *begin = lexer->next;
  advance_in_line(lexer, quote);
  Bytes text = {begin, (size_t)(lexer->next - begin)};
  if (lexer->next < lexer->end && *lexer->next == quote) lexer->next++;
  return text;
}

/* Numbers are words too, with C++'s 1'000 as one. */
static Bytes take_word(Lexer *lexer) {
  const char *begin = lexer->next;
  bool is_number = isdigit((unsigned char)*begin);
  while (lexer->next < lexer->end && (isalnum((unsigned char)*lexer->next) || *lexer->next == '_' ||
                                      (is_number && *lexer->next == '\'')))
    lexer->next++;
  return (Bytes){begin, (size_t)(lexer->next - begin)};
}

/* Steps over the rest of R"delimiter(...)delimiter", if `prefix` begins one. */
static void skip_raw_string(Lexer *lexer, Bytes prefix) {
  if (prefix.length > strlen("u8R") || prefix.data[prefix.length - 1] != 'R' || !is_at(lexer, "\""))
    return;
  const char *delimiter = lexer->next + 1;
  size_t left = (size_t)(lexer->end - delimiter);
  const char *opener =
      memchr(delimiter, '(', left > LONGEST_RAW_DELIMITER ? LONGEST_RAW_DELIMITER + 1 : left);
  if (!opener) return;
  const char *closer = arena_printf(lexer->arena, ")%.*s\"", (int)(opener - delimiter), delimiter);
  advance_past(lexer, opener, bytes_of(closer));
}

static Token take_token(Lexer *lexer) {
  char first = *lexer->next;
  lexer->in_directive |= first == '#';
  Token token = {TOKEN_OTHER, lexer->line, {lexer->next, 1}, lexer->in_directive};
  if (first == '"') {
    token.kind = TOKEN_STRING;
    token.text = take_quoted(lexer);
  } else if (first == '\'') {
    take_quoted(lexer);
  } else if (isalnum((unsigned char)first) || first == '_') {
    token.kind = TOKEN_WORD;
    token.text = take_word(lexer);
    skip_raw_string(lexer, token.text);
  } else {
    token.text.length += is_at(lexer, "->") || is_at(lexer, "==");
    lexer->next += token.text.length;
  }
  return token;
}

static bool is_one_of(const Token *token, const char *set) {
  return token->kind == TOKEN_OTHER && *token->text.data && strchr(set, *token->text.data);
}

/* Each kind of bracket has its own stack, so that one left open by an #if upsets no other. */
static void match_brackets(Arena *arena, TokenList tokens, const char *opener, const char *closer) {
  VEC(Token *) open = {0};
  VEC_EACH (token, tokens) {
    if (*opener == '{' && open.count) token->block = open.items[open.count - 1];
    if (is_one_of(token, opener)) VEC_PUSH(arena, open, token);
    if (is_one_of(token, closer) && open.count) open.items[--open.count]->closer = token;
  }
}

/* A C compiler also ends a line at CR LF, and at CR. */
static Bytes with_plain_newlines(Arena *arena, Bytes source) {
  char *text = arena_alloc(arena, source.length);
  size_t length = 0;
  for (size_t i = 0; i < source.length; i++) {
    if (source.data[i] == '\n' && i && source.data[i - 1] == '\r') continue;
    text[length++] = source.data[i] == '\r' ? '\n' : source.data[i];
  }
  return (Bytes){text, length};
}

const Token *c_tokenize(Arena *arena, Bytes source) {
  source = with_plain_newlines(arena, source);
  Lexer lexer = {arena, source.data, source.data + source.length, 1};
  TokenList tokens = {0};
  VEC_PUSH(arena, tokens, (Token){TOKEN_END});
  for (skip_space(&lexer); lexer.next < lexer.end; skip_space(&lexer))
    VEC_PUSH(arena, tokens, take_token(&lexer));
  VEC_PUSH(arena, tokens, (Token){TOKEN_END});
  match_brackets(arena, tokens, "(", ")");
  match_brackets(arena, tokens, "{", "}");
  return tokens.items + 1;
}

bool token_is(const Token *token, const char *text) {
  return token->kind != TOKEN_STRING && bytes_are(token->text, text);
}

bool token_is_called(const Token *name) {
  return name->kind == TOKEN_WORD && token_is(name + 1, "(") && name[1].closer;
}

Expression token_expression(const Token *begin) {
  const Token *end = begin;
  while (end->kind != TOKEN_END && !is_one_of(end, ",;)}"))
    end = (end->closer ? end->closer : end) + 1;
  return (Expression){begin, end};
}

Expression token_argument(const Token *name, int index) {
  Expression argument = token_expression(name + 2);
  for (; index > 0 && token_is(argument.end, ","); index--)
    argument = token_expression(argument.end + 1);
  return index ? (Expression){argument.end, argument.end} : argument;
}
