/* C and C++ as tokens, with their brackets matched. Nothing is preprocessed: every branch of an
 * #if is there, and so is the body of every macro. Any bytes are accepted. */
#ifndef BC2C_FOREIGN_C_TOKENS_H
#define BC2C_FOREIGN_C_TOKENS_H

#include "foreign/finding.h"

typedef enum TokenKind { TOKEN_END, TOKEN_WORD, TOKEN_STRING, TOKEN_OTHER } TokenKind;

typedef struct Token {
  TokenKind kind;
  uint32_t line;
  Bytes text; /* of a string: what is between its quotes */
  bool in_directive;
  const struct Token *closer; /* of an opening bracket, or NULL */
  const struct Token *block;  /* the innermost `{` around it, or NULL */
} Token;

/* Returns the first token. There is a TOKEN_END before it, and another after the last. */
const Token *c_tokenize(Arena *arena, Bytes source);

/* Whether it is this word or punctuation. */
bool token_is(const Token *token, const char *text);

/* The tokens from `begin` up to, not including, `end`. */
typedef struct Expression {
  const Token *begin, *end;
} Expression;

/* Whether `name` is followed by a complete argument list. */
bool token_is_called(const Token *name);
/* An argument of the call of `name`; empty if there are too few. */
Expression token_argument(const Token *name, int index);
/* From `begin` up to the next `,`, `;` or closing bracket at its own level. */
Expression token_expression(const Token *begin);

#endif
