#include "foreign/native.h"

#include "foreign/c_values.h"
#include "foreign/lexical.h"
#include "foreign/vocabulary.h"

#include <string.h>

typedef struct Function Function;

/* One call of a function in the table below. */
typedef struct Site {
  CFile *file;
  Findings *findings;
  const Function *function;
  const Token *callee;
} Site;

struct Function {
  const char *name;
  void (*visit)(const Site *site);
  int position; /* of the argument that is a name */
  unsigned traits;
  const char *sigil;
};

static void report(const Site *site, FindingKind kind, Reason reason, Bytes name, Bytes subject) {
  findings_add(site->findings, (Finding){kind, reason, site->callee->line, name, subject});
}

static void note(const Site *site, FindingKind kind, Bytes name) {
  report(site, kind, REASON_NONE, name, (Bytes){0});
}

static void refuse_every_name(const Site *site, Reason reason) {
  report(site, FOUND_REFUSAL, reason, site->callee->text, (Bytes){0});
}

static Bytes name_at(const Site *site, int position) {
  return c_name(site->file, token_argument(site->callee, position));
}

static Bytes name_of(const Site *site) {
  return name_at(site, site->function->position);
}

/* The class is the second argument of every function that takes one. */
static Landing landing_of(CFile *file, const Token *callee) {
  CClass class = c_class(file, token_argument(callee, 1));
  if (!class.path.data) return (Landing){.reason = REASON_UNKNOWN_CLASS};
  return class.is_module ? (Landing){.reason = REASON_DEF_IN_MODULE} : (Landing){class.path};
}

static void land(const Site *site, FindingKind kind, Landing landing) {
  Bytes name = name_of(site);
  if (site->function->traits & ON_SINGLETON) landing = (Landing){.reason = REASON_SINGLETON_DEF};
  if (name.data)
    report(site, kind, landing.reason, name, landing.owner);
  else if (landing.owner.data)
    report(site, FOUND_WILD_OWNER, REASON_COMPUTED_DEFINER, site->callee->text, landing.owner);
  else
    refuse_every_name(site, REASON_COMPUTED_DEFINER);
}

/* A word's own arguments are not followed, so to call one is to do all that it can. */
static void call(const Site *site, Bytes name) {
  const Word *word = name.data ? word_spelled(name) : NULL;
  if (name.data) note(site, FOUND_CALL, name);
  if (word_installs(word) || (word && word->role == ROLE_CHANGER))
    report(site, FOUND_REFUSAL, REASON_REFLECTIVE_SEND, name, (Bytes){0});
  else if (word || !name.data)
    note(site, FOUND_COMPUTED_SEND, site->callee->text);
}

static void visit_call(const Site *site) {
  call(site, name_of(site));
}

static void visit_definer(const Site *site) {
  land(site, FOUND_DEFINITION, landing_of(site->file, site->callee));
  if (site->function->traits & COPIES) call(site, name_at(site, site->function->position + 1));
}

static void visit_remover(const Site *site) {
  land(site, FOUND_CHANGE, landing_of(site->file, site->callee));
}

/* The name of the array in `table[] = {`, or NULL. */
static const Token *table_around(const Token *entry) {
  const Token *token = entry->block;
  if (!token || !token_is(--token, "=") || !token_is(--token, "]")) return NULL;
  while (token->kind != TOKEN_END && !token_is(token, "["))
    token--;
  return token->kind == TOKEN_END ? NULL : token - 1;
}

/* The MRB_MT_INIT_ROM(mrb, class, table) that is the only use of `table`, or NULL. */
static const Token *only_installer(const CFile *file, const Token *table) {
  const Token *installer = NULL;
  uint32_t uses = 0;
  for (const Token *token = file->tokens; token->kind != TOKEN_END; token++) {
    uses += token != table && token->kind == TOKEN_WORD && bytes_equal(token->text, table->text);
    if (token_is(token, "MRB_MT_INIT_ROM") && token_is_called(token) &&
        bytes_equal(token_argument(token, 2).begin->text, table->text))
      installer = token;
  }
  return uses == 1 ? installer : NULL;
}

static void visit_rom_entry(const Site *site) {
  const Token *table = table_around(site->callee);
  const Token *installer = table ? only_installer(site->file, table) : NULL;
  land(site, FOUND_DEFINITION,
       installer ? landing_of(site->file, installer) : (Landing){.reason = REASON_UNKNOWN_CLASS});
}

static void visit_class(const Site *site) {
  const Token *callee = site->callee;
  CClass class = c_class(site->file, (Expression){callee, callee[1].closer + 1});
  if (!class.path.data) {
    note(site, FOUND_WRITE, bytes_of(""));
  } else if (class.is_module) {
    report(site, FOUND_MODULE, REASON_NONE, (Bytes){0}, class.path);
  } else {
    Bytes superclass =
        c_class(site->file, token_argument(callee, site->function->position + 1)).path;
    report(site, FOUND_CLASS, REASON_NONE,
           superclass.data ? last_segment(superclass) : bytes_of(""), class.path);
  }
}

static void visit_mixin(const Site *site) {
  Bytes path = c_class(site->file, token_argument(site->callee, site->function->position)).path;
  if (path.data)
    note(site, FOUND_MIXIN, last_segment(path));
  else
    refuse_every_name(site, REASON_COMPUTED_MIXIN);
}

static bool is_no_class(Expression value) {
  static const char *const MAKERS[] = {"mrb_fixnum_value", "mrb_int_value",    "mrb_float_value",
                                       "mrb_bool_value",   "mrb_true_value",   "mrb_false_value",
                                       "mrb_nil_value",    "mrb_symbol_value", "mrb_str_new_lit",
                                       "mrb_str_new_cstr"};
  for (size_t i = 0; i < COUNT_OF(MAKERS); i++)
    if (token_is(value.begin, MAKERS[i])) return true;
  return false;
}

static void visit_variable(const Site *site) {
  const Function *function = site->function;
  Bytes name = name_of(site), variable = name.data ? name : bytes_of(function->sigil);
  if (function->traits & READS) note(site, FOUND_READ, variable);
  if (function->traits & WRITES) note(site, FOUND_WRITE, variable);
  if (function->traits & SETS && !is_no_class(token_argument(site->callee, function->position + 1)))
    note(site, FOUND_ALIAS, name);
}

static void visit_new(const Site *site) {
  note(site, FOUND_CALL, bytes_of("initialize"));
}

static void visit_eval(const Site *site) {
  refuse_every_name(site, REASON_STRING_EVAL);
}

static void visit_reflection(const Site *site) {
  note(site, FOUND_REFLECTION, site->callee->text);
}

static const Function FUNCTIONS[] = {
    {"mrb_define_method", visit_definer, 2},
    {"mrb_define_method_raw", visit_definer, 2},
    {"mrb_define_private_method", visit_definer, 2},
    {"mrb_define_class_method", visit_definer, 2, ON_SINGLETON},
    {"mrb_define_singleton_method", visit_definer, 2, ON_SINGLETON},
    {"mrb_define_module_function", visit_definer, 2, ON_SINGLETON},
    {"mrb_define_alias", visit_definer, 2, COPIES},
    {"mrb_alias_method", visit_definer, 2, COPIES},
    {"MRB_MT_ENTRY", visit_rom_entry, 1},
    {"mrb_undef_method", visit_remover, 2},
    {"mrb_remove_method", visit_remover, 2},
    {"mrb_undef_class_method", visit_remover, 2, ON_SINGLETON},
    {"mrb_include_module", visit_mixin, 2},
    {"mrb_prepend_module", visit_mixin, 2},
    {"mrb_load_string", visit_eval},
    {"mrb_load_string_cxt", visit_eval},
    {"mrb_load_nstring", visit_eval},
    {"mrb_load_nstring_cxt", visit_eval},

    {"mrb_define_class", visit_class, 1},
    {"mrb_define_class_under", visit_class, 2},
    {"mrb_define_module", visit_class, 1},
    {"mrb_define_module_under", visit_class, 2},

    {"mrb_funcall", visit_call, 2},
    {"mrb_funcall_argv", visit_call, 2},
    {"mrb_funcall_with_block", visit_call, 2},
    {"mrb_method_search", visit_call, 2},
    {"mrb_method_search_vm", visit_call, 2},
    {"mrb_obj_new", visit_new},
    {"mrb_class_new_instance", visit_new},
    {"mrb_objspace_each_objects", visit_reflection},

    {"mrb_iv_get", visit_variable, 2, READS, "@"},
    {"mrb_obj_iv_get", visit_variable, 2, READS, "@"},
    {"mrb_attr_get", visit_variable, 2, READS, "@"},
    {"mrb_iv_foreach", visit_variable, 2, READS, "@"},
    {"mrb_iv_set", visit_variable, 2, WRITES, "@"},
    {"mrb_obj_iv_set", visit_variable, 2, WRITES, "@"},
    {"mrb_obj_iv_set_force", visit_variable, 2, WRITES, "@"},
    {"mrb_iv_remove", visit_variable, 2, READS | WRITES, "@"},
    {"mrb_iv_copy", visit_variable, 2, READS | WRITES, "@"},
    {"mrb_cv_get", visit_variable, 2, READS, "@@"},
    {"mrb_mod_cv_get", visit_variable, 2, READS, "@@"},
    {"mrb_cv_set", visit_variable, 2, WRITES, "@@"},
    {"mrb_mod_cv_set", visit_variable, 2, WRITES, "@@"},
    {"mrb_gv_get", visit_variable, 1, READS, "$"},
    {"mrb_gv_set", visit_variable, 1, WRITES, "$"},
    {"mrb_gv_remove", visit_variable, 1, WRITES, "$"},
    {"mrb_const_get", visit_variable, 2, READS, ""},
    {"mrb_class_get", visit_variable, 1, READS, ""},
    {"mrb_class_get_under", visit_variable, 2, READS, ""},
    {"mrb_module_get", visit_variable, 1, READS, ""},
    {"mrb_module_get_under", visit_variable, 2, READS, ""},
    {"mrb_exc_get", visit_variable, 1, READS, ""},
    {"mrb_const_set", visit_variable, 2, WRITES | SETS, ""},
    {"mrb_define_const", visit_variable, 2, WRITES | SETS, ""},
    {"mrb_define_global_const", visit_variable, 1, WRITES | SETS, ""},
    {"mrb_const_remove", visit_variable, 2, WRITES, ""},
};

static const Function *function_of(const Token *token) {
  const size_t prefix = strlen("mrb_");
  if (token->kind != TOKEN_WORD || token->text.length < prefix ||
      strncasecmp(token->text.data, "mrb_", prefix) != 0)
    return NULL;
  Bytes name = c_function_name(token);
  for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++)
    if (bytes_are(name, FUNCTIONS[i].name)) return &FUNCTIONS[i];
  return NULL;
}

static bool is_declaration(const Token *name) {
  return token_is(name + 2, "mrb_state") || token_is(name + 2, "struct") ||
         (name->in_directive && token_is(name - 1, "define"));
}

/* Calls through a pointer or another name are not seen. */
static void visit_mention(const Site *site) {
  void (*visit)(const Site *) = site->function->visit;
  const Token *before = site->callee - 1;
  if (token_is(before, "ifdef") || token_is(before, "ifndef") || token_is(before, "defined") ||
      (token_is(before, "(") && token_is(before - 1, "defined")))
    return;
  if (visit == visit_call || visit == visit_variable || visit == visit_reflection)
    note(site, FOUND_COMPUTED_SEND, site->callee->text);
  else
    refuse_every_name(site, REASON_ALIASED_DEFINER);
}

void native_scan(Bytes source, Findings *findings) {
  CFile *file = c_file_read(findings->arena, source);
  for (const Token *token = file->tokens; token->kind != TOKEN_END; token++) {
    Site site = {file, findings, function_of(token), token};
    if (!site.function) continue;
    if (!token_is_called(token))
      visit_mention(&site);
    else if (!is_declaration(token))
      site.function->visit(&site);
  }
}
