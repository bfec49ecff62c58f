#include "foreign/c_values.h"

#include <string.h>

/* Of variables and outer classes within one expression. It also ends `c = under(mrb, c, ...)`. */
enum { DEEPEST_RESOLUTION = 16 };

typedef VEC(const Token *) Assignments;

static const Symbol *variable_of(CFile *file, const Token *word) {
  return symbol_intern(&file->variables, word->text.data, word->text.length);
}

/* Taking a variable's address counts as an assignment. */
static void note_assignment(CFile *file, const Token *word) {
  if (word->kind != TOKEN_WORD || !(token_is(word + 1, "=") || token_is(word - 1, "&"))) return;
  uint32_t key = variable_of(file, word)->id;
  Assignments *assignments = map_get(&file->assignments, key);
  if (!assignments) {
    assignments = NEW(file->arena, Assignments);
    map_put(file->arena, &file->assignments, key, assignments);
  }
  VEC_PUSH(file->arena, *assignments, word);
}

CFile *c_file_read(Arena *arena, Bytes source) {
  CFile *file = NEW(arena, CFile);
  *file = (CFile){arena, c_tokenize(arena, source), {arena}};
  for (const Token *token = file->tokens; token->kind != TOKEN_END; token++)
    note_assignment(file, token);
  return file;
}

static bool is_inside(const Token *token, const Token *block) {
  return block && block->closer && block < token && token < block->closer;
}

/* Whether `word = ...` is a whole statement or declaration, and so under no `if`. */
static bool always_assigns(const Token *word) {
  const Token *before = word - 1;
  if (token_is(before, "*")) before--;
  bool is_declared = before->kind == TOKEN_WORD && !token_is(before, "else");
  return token_is(word + 1, "=") && !word->in_directive && !before->in_directive &&
         (is_declared || (before == word - 1 && (token_is(before, ";") || token_is(before, "{") ||
                                                 token_is(before, "}"))));
}

/* The one assignment that can reach `use`: it stands earlier in a block around the use, and that
 * block has no other. A macro's body may be used anywhere, so nothing reaches it. */
static const Token *only_assignment(CFile *file, const Token *use) {
  const Assignments *assignments = map_get(&file->assignments, variable_of(file, use)->id);
  if (!assignments || use->in_directive) return NULL;
  const Token *nearest = NULL;
  VEC_EACH (word, *assignments)
    if (*word < use) nearest = *word;
  if (!nearest || !is_inside(use, nearest->block) || !always_assigns(nearest)) return NULL;
  VEC_EACH (word, *assignments)
    if (*word != nearest && is_inside(*word, nearest->block)) return NULL;
  return nearest;
}

static Expression resolve(CFile *file, Expression expression) {
  for (int depth = 0; depth < DEEPEST_RESOLUTION; depth++) {
    if (expression.end != expression.begin + 1 || expression.begin->kind != TOKEN_WORD) break;
    const Token *word = only_assignment(file, expression.begin);
    if (!word) break;
    expression = token_expression(word + 2);
  }
  return expression;
}

/* The function's name, if the expression is one call and nothing more. */
static const Token *callee_of(Expression expression) {
  const Token *name = expression.begin;
  return token_is_called(name) && name[1].closer + 1 == expression.end ? name : NULL;
}

static Bytes without_suffix(Bytes text, const char *suffix) {
  size_t length = strlen(suffix);
  if (text.length > length && bytes_are((Bytes){text.data + text.length - length, length}, suffix))
    text.length -= length;
  return text;
}

Bytes c_function_name(const Token *name) {
  return without_suffix(name->text, "_id");
}

static Bytes operator_named(Bytes name) {
  static const char *const OPERATORS[][2] = {
      {"not", "!"},   {"mod", "%"},     {"and", "&"},    {"mul", "*"},    {"add", "+"},
      {"sub", "-"},   {"div", "/"},     {"lt", "<"},     {"gt", ">"},     {"xor", "^"},
      {"tick", "`"},  {"or", "|"},      {"neg", "~"},    {"neq", "!="},   {"nmatch", "!~"},
      {"pow", "**"},  {"andand", "&&"}, {"plus", "+@"},  {"minus", "-@"}, {"lshift", "<<"},
      {"le", "<="},   {"eq", "=="},     {"match", "=~"}, {"ge", ">="},    {"rshift", ">>"},
      {"aref", "[]"}, {"oror", "||"},   {"cmp", "<=>"},  {"eqq", "==="},  {"aset", "[]="}};
  for (size_t i = 0; i < COUNT_OF(OPERATORS); i++)
    if (bytes_are(name, OPERATORS[i][0])) return bytes_of(OPERATORS[i][1]);
  return (Bytes){0};
}

/* Each macro also has a form such as MRB_SYM_2(mrb, name). */
static Bytes presym_name(Arena *arena, const Token *macro) {
  static const struct {
    const char *macro, *prefix, *suffix;
  } PRESYMS[] = {{"MRB_SYM", "", ""},    {"MRB_SYM_Q", "", "?"}, {"MRB_SYM_B", "", "!"},
                 {"MRB_SYM_E", "", "="}, {"MRB_IVSYM", "@", ""}, {"MRB_CVSYM", "@@", ""},
                 {"MRB_GVSYM", "$", ""}};
  Bytes base = without_suffix(macro->text, "_2");
  Expression word = token_argument(macro, base.length < macro->text.length);
  /* In a macro's body the word may be a parameter. */
  if (word.end != word.begin + 1 || macro->in_directive) return (Bytes){0};
  if (bytes_are(base, "MRB_OPSYM")) return operator_named(word.begin->text);
  for (size_t i = 0; i < COUNT_OF(PRESYMS); i++) {
    if (!bytes_are(base, PRESYMS[i].macro)) continue;
    Bytes name = bytes_join(arena, bytes_of(PRESYMS[i].prefix), "", word.begin->text);
    return bytes_join(arena, name, PRESYMS[i].suffix, bytes_of(""));
  }
  return (Bytes){0};
}

static Bytes string_literal(Expression expression) {
  Bytes text = expression.begin->text;
  bool is_plain = expression.end == expression.begin + 1 &&
                  expression.begin->kind == TOKEN_STRING && !memchr(text.data, '\\', text.length);
  return is_plain ? text : (Bytes){0};
}

Bytes c_name(CFile *file, Expression expression) {
  expression = resolve(file, expression);
  const Token *callee = callee_of(expression);
  if (!callee) return string_literal(expression);
  if (token_is(callee, "mrb_intern_lit") || token_is(callee, "mrb_intern_cstr"))
    return string_literal(resolve(file, token_argument(callee, 1)));
  return presym_name(file->arena, callee);
}

static CClass class_in_state(Expression expression) {
  static const char *const FIELDS[][2] = {{"object_class", "Object"},
                                          {"class_class", "Class"},
                                          {"module_class", "Module"},
                                          {"proc_class", "Proc"},
                                          {"string_class", "String"},
                                          {"array_class", "Array"},
                                          {"hash_class", "Hash"},
                                          {"range_class", "Range"},
                                          {"float_class", "Float"},
                                          {"integer_class", "Integer"},
                                          {"true_class", "TrueClass"},
                                          {"false_class", "FalseClass"},
                                          {"nil_class", "NilClass"},
                                          {"symbol_class", "Symbol"},
                                          {"kernel_module", "Kernel"},
                                          {"eException_class", "Exception"},
                                          {"eStandardError_class", "StandardError"}};
  if (expression.end != expression.begin + 3 || !token_is(expression.begin + 1, "->"))
    return (CClass){0};
  const Token *field = expression.begin + 2;
  for (size_t i = 0; i < COUNT_OF(FIELDS); i++)
    if (token_is(field, FIELDS[i][0]))
      return (CClass){bytes_of(FIELDS[i][1]), token_is(field, "kernel_module")};
  return (CClass){0};
}

static CClass class_at(CFile *file, Expression expression, int depth) {
  expression = resolve(file, expression);
  const Token *callee = callee_of(expression);
  if (!callee) return class_in_state(expression);
  Bytes function = c_function_name(callee), base = without_suffix(function, "_under");
  bool is_module = bytes_are(base, "mrb_define_module") || bytes_are(base, "mrb_module_get");
  if (!is_module && !bytes_are(base, "mrb_define_class") && !bytes_are(base, "mrb_class_get"))
    return (CClass){0};
  bool has_outer = base.length < function.length;
  Bytes path = c_name(file, token_argument(callee, 1 + has_outer));
  if (path.data && has_outer && depth < DEEPEST_RESOLUTION) {
    Bytes outer = class_at(file, token_argument(callee, 1), depth + 1).path;
    if (outer.data) path = bytes_join(file->arena, outer, "::", path);
  }
  return (CClass){path, is_module};
}

CClass c_class(CFile *file, Expression expression) {
  return class_at(file, expression, 0);
}
