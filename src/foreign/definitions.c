/* The names scan and the owner scan. They are one walk, so that they cannot disagree on a name. */
#include "foreign/visitors.h"

#include "foreign/forwarding.h"
#include "foreign/lexical.h"

typedef struct Scan {
  Findings *findings;
  bool wants_owners;
  bool has_computed_send, has_refusal;
} Scan;

static void report(Scan *scan, Finding finding) {
  if (!scan->wants_owners && finding.kind != FOUND_DEFINITION) return;
  scan->has_computed_send |= finding.kind == FOUND_COMPUTED_SEND;
  scan->has_refusal |= finding.kind == FOUND_REFUSAL;
  findings_add(scan->findings, finding);
}

static void refuse_every_name(Scan *scan, const Instruction *at, Reason reason, Bytes culprit) {
  report(scan, (Finding){FOUND_REFUSAL, reason, at->line, culprit});
}

static void refuse_call(Scan *scan, const Call *call, Reason reason) {
  if (!call->is_reflective || !word_installs(call->word)) /* or else it has been refused already */
    refuse_every_name(scan, call->instruction, reason, call->name);
}

static Landing landing_of_def(Body *body, const Instruction *def) {
  if (def->op == BC_DEF_TARGET) return body_landing(body);
  Origin class = def->op == BC_DEF ? origin_of(body, def, def->a) : NULL;
  if (class && class->op == BC_TARGET_CLASS) return body_landing(body);
  return (Landing){.reason = REASON_SINGLETON_DEF};
}

static void visit_def(Scan *scan, Body *body, const Instruction *def) {
  Landing landing = scan->wants_owners ? landing_of_def(body, def) : (Landing){0};
  report(scan, (Finding){FOUND_DEFINITION, landing.reason, def->line, symbol_bytes(def->name),
                         landing.owner});
}

static void visit_undef(Scan *scan, Body *body, const Instruction *undef) {
  Landing landing = body_landing(body);
  report(scan, (Finding){FOUND_CHANGE, landing.reason, undef->line, symbol_bytes(undef->name),
                         landing.owner});
}

/* Calls of a word under a new name would not be recognised. */
static void check_copy(Scan *scan, const Instruction *at, Bytes name, Bytes old_name) {
  const Word *old = old_name.data ? word_spelled(old_name) : NULL;
  if (old_name.data && (!old || word_covers(word_spelled(name), old))) return;
  if (word_installs(old) || (old && old->role == ROLE_CHANGER))
    refuse_every_name(scan, at, REASON_ALIASED_DEFINER, old_name);
  else
    report(scan, (Finding){FOUND_COMPUTED_SEND, .line = at->line, .name = bytes_of("alias")});
}

static void visit_alias(Scan *scan, const Instruction *alias) {
  Bytes name = symbol_bytes(alias->name);
  report(scan, (Finding){FOUND_DEFINITION, REASON_ALIAS, alias->line, name});
  if (word_of(alias->old_name)) check_copy(scan, alias, name, symbol_bytes(alias->old_name));
}

/* The class that a definer or changer works on, if the call stands directly in its body. */
static Landing landing_of_call(const Call *call) {
  if (call->word->traits & ON_SINGLETON) return (Landing){.reason = REASON_SINGLETON_DEF};
  if (!call->to_self || !call->body->opener) return (Landing){.reason = REASON_UNKNOWN_CLASS};
  return body_landing(call->body);
}

static void visit_computed_name(Scan *scan, const Call *call) {
  Bytes owner = landing_of_call(call).owner;
  if (owner.data)
    report(scan, (Finding){FOUND_WILD_OWNER, REASON_COMPUTED_DEFINER, call->instruction->line,
                           call->name, owner});
  else
    refuse_call(scan, call, REASON_COMPUTED_DEFINER);
}

static void visit_literal_name(Scan *scan, const Call *call, Bytes name) {
  const Word *word = call->word;
  uint32_t line = call->instruction->line;
  if (word->role == ROLE_CHANGER) {
    Landing landing = landing_of_call(call);
    report(scan, (Finding){FOUND_CHANGE, landing.reason, line, name, landing.owner});
    return;
  }
  Reason reason = word->sigil ? REASON_ACCESSOR : REASON_DEFINER;
  if (word->traits & COPIES) reason = REASON_ALIAS;
  word_define(word, (Finding){FOUND_DEFINITION, reason, line, name}, scan->findings);
}

/* Whether a computed argument brings no name that has not been seen, as in `private attr :x`. */
static bool adds_no_name(const Call *call, Argument argument) {
  Origin value = argument.value;
  const Word *giver = value && value->op == BC_SEND ? word_of(value->name) : NULL;
  if (call->word->role == ROLE_CHANGER && giver && giver->role == ROLE_DEFINER)
    return call->to_self && value->call.to_self;
  return is_forwarded(call, argument);
}

static void visit_definer(Scan *scan, const Call *call) {
  bool has_computed_name = false;
  for (uint32_t i = 0; i < call_name_count(call); i++) {
    Argument argument = call->arguments.items[i];
    Bytes name = origin_name(argument.value);
    if (name.data)
      visit_literal_name(scan, call, name);
    else if (scan->wants_owners && !adds_no_name(call, argument))
      has_computed_name = true;
  }
  if (has_computed_name) visit_computed_name(scan, call);
  if (call->word->traits & COPIES && call->arguments.count)
    check_copy(scan, call->instruction, origin_name(call_argument(call, 0)),
               origin_name(call_argument(call, 1)));
}

static void visit_eval(Scan *scan, const Call *call) {
  if (call->word->traits & TAKES_STRING && call->arguments.count)
    refuse_call(scan, call, REASON_STRING_EVAL);
  else if (!call_has_literal_block(call))
    refuse_call(scan, call,
                call->arguments.count && !call->instruction->call.has_block ? REASON_STRING_EVAL
                                                                            : REASON_BLOCK_EVAL);
}

static void mix_in_self(Scan *scan, const Call *call) {
  Bytes path = body_path(call->body);
  if (path.length)
    report(scan, (Finding){FOUND_SELF_MIXIN, .line = call->instruction->line,
                           .name = last_segment(path)});
}

/* Returns false if the module is computed. `text.prepend("x")` mixes in nothing. */
static bool mix_in(Scan *scan, const Call *call, Argument module) {
  Origin value = module.is_splat ? NULL : module.value;
  const Symbol *constant = origin_constant(value);
  if (constant)
    report(scan,
           (Finding){FOUND_MIXIN, .line = call->instruction->line, .name = symbol_bytes(constant)});
  if (origin_is_self(value)) mix_in_self(scan, call);
  return constant || origin_is_self(value) || origin_is_literal(value) ||
         is_forwarded(call, module);
}

static void visit_mixin(Scan *scan, const Call *call) {
  bool is_known = true;
  if (!(call->word->traits & MIXES_RECEIVER))
    VEC_EACH (argument, call->arguments)
      is_known &= mix_in(scan, call, *argument);
  else if (call->to_self)
    mix_in_self(scan, call);
  else
    is_known = mix_in(scan, call, (Argument){call->receiver});
  if (!is_known) refuse_call(scan, call, REASON_COMPUTED_MIXIN);
}

/* The superclass of the class that `value` has just made, as FOUND_CLASS has it; "Module" for a
 * module. NULL data if it may be a class that was there before. */
static Bytes superclass_of_new(Body *body, Origin value) {
  if (!value || value->op != BC_SEND || value->call.to_self) return (Bytes){0};
  const Symbol *class = origin_constant(origin_of(body, value, value->a));
  const Word *word = class ? word_of(class) : NULL;
  const char *maker = word && word->maker ? word->maker : "new";
  if (!class || !symbol_is(value->name, maker)) return (Bytes){0};
  if ((word && word->maker) || symbol_is(class, "Module")) return symbol_bytes(class);
  if (!symbol_is(class, "Class")) return (Bytes){0};
  if (!value->call.arguments) return bytes_of("Object");
  const Symbol *superclass = origin_constant(origin_of(body, value, value->a + 1U));
  return superclass && value->call.arguments == 1 ? symbol_bytes(superclass) : bytes_of("");
}

/* A constant that is given an existing class is a second name by which to reopen or include it.
 * `path` has NULL data if the constant's name is computed. */
static void assign_constant(Scan *scan, Body *body, uint32_t line, Bytes path, Origin value) {
  if (origin_is_literal(value)) return;
  Bytes superclass = superclass_of_new(body, value);
  if (superclass.data && path.data) {
    FindingKind kind = bytes_are(superclass, "Module") ? FOUND_MODULE : FOUND_CLASS;
    report(scan, (Finding){kind, .line = line, .name = superclass, .subject = path});
    return;
  }
  const Symbol *source = origin_constant(value);
  report(scan, (Finding){FOUND_ALIAS, .line = line, .name = path.data ? last_segment(path) : path,
                         .subject = source ? symbol_bytes(source) : (Bytes){0}});
}

static Bytes path_or_name(Body *body, const Instruction *maker) {
  Bytes path = lexical_path(body, maker);
  return path.data ? path : symbol_bytes(maker->name);
}

static void visit_class(Scan *scan, Body *body, const Instruction *opening) {
  Finding finding = {FOUND_MODULE, .line = opening->line, .subject = path_or_name(body, opening)};
  if (opening->op == BC_CLASS) {
    Origin superclass = origin_of(body, opening, opening->a + 1U);
    const Symbol *constant = origin_constant(superclass);
    finding.kind = FOUND_CLASS;
    finding.name = constant ? symbol_bytes(constant) : superclass_of_new(body, superclass);
    if (!finding.name.data && !origin_is_literal(superclass)) finding.name = bytes_of("");
  }
  report(scan, finding);
}

static void visit_call(Scan *scan, Body *body, const Instruction *instruction) {
  Call call = call_decode(body, instruction);
  if (!call.word) return;
  if (call.is_reflective && word_installs(call.word))
    refuse_every_name(scan, instruction, REASON_REFLECTIVE_SEND, call.name);
  Role role = call.word->role;
  if (role == ROLE_DEFINER) visit_definer(scan, &call);
  if (!scan->wants_owners) return;
  if (role == ROLE_CHANGER) visit_definer(scan, &call);
  if (role == ROLE_EVAL) visit_eval(scan, &call);
  if (role == ROLE_MIXIN) visit_mixin(scan, &call);
  if (role == ROLE_SEND)
    report(scan, (Finding){FOUND_COMPUTED_SEND, .line = instruction->line, .name = call.name});
  if (role == ROLE_VARIABLE && call.word->traits & SETS && !*call.word->sigil)
    assign_constant(scan, body, instruction->line, origin_name(call_argument(&call, 0)),
                    call_argument(&call, 1));
}

static void visit_members(Scan *scan, const Call *call, const Word *class) {
  bool has_computed_name = false;
  VEC_EACH (argument, call->arguments) {
    Bytes name = origin_name(argument->value);
    bool names_class = class->traits & WRITES && argument == call->arguments.items && name.data &&
                       argument->value->op == BC_STRING;
    if (name.data && !names_class)
      word_define(class, (Finding){FOUND_DEFINITION, REASON_MEMBER, call->instruction->line, name},
                  scan->findings);
    has_computed_name |= !name.data && (!argument->value || argument->value->op != BC_LOAD_NIL);
  }
  if (has_computed_name)
    refuse_every_name(scan, call->instruction, REASON_COMPUTED_DEFINER, bytes_of(class->text));
}

/* Whether Struct or Data gets a second name here, under which its members would be missed. `Data`
 * is also a common name for a program's own base class. */
static bool renames(const Body *body, Origin class, const Instruction *user) {
  if (class->a < body->irep->local_count) return true;
  Opcode op = user ? user->op : BC_NOP;
  if (op == BC_CLASS) return user->a != class->a && symbol_is(class->name, "Struct");
  return op == BC_SET_CONST || op == BC_MOVE || (op == BC_SET_SCOPED && user->a == class->a);
}

/* Starting from the constant, and not from `new`, keeps every other `new` an ordinary call. */
static void visit_member_maker(Scan *scan, Body *body, Origin class, const Word *word) {
  const Instruction *user = origin_user(body, class);
  if (renames(body, class, user)) {
    refuse_every_name(scan, class, REASON_ALIASED_DEFINER, symbol_bytes(class->name));
    return;
  }
  if (user && user->op == BC_JUMP_NIL) user = origin_user(body, user);
  if (!user || user->op != BC_SEND || user->a != class->a) return;
  Call call = call_decode(body, user);
  if (bytes_are(call.name, word->maker)) visit_members(scan, &call, word);
}

/* `&:class_eval`, and the other ways to call a Symbol without a send. */
static void visit_symbol(Scan *scan, Body *body, Origin symbol) {
  const Instruction *user = origin_user(body, symbol);
  if (!user || user->op != BC_SEND) return;
  if ((user->call.has_block && call_block_register(user) == symbol->a) ||
      symbol_is(user->name, "to_proc") || symbol_is(user->name, "inject") ||
      symbol_is(user->name, "reduce"))
    refuse_every_name(scan, symbol, REASON_REFLECTIVE_SEND, symbol_bytes(symbol->name));
}

static void visit_word(Scan *scan, Body *body, const Instruction *instruction) {
  const Word *word = word_of(instruction->name);
  if (instruction->op == BC_SEND)
    visit_call(scan, body, instruction);
  else if (instruction->op != BC_LOAD_SYMBOL && word->role == ROLE_MEMBER_MAKER)
    visit_member_maker(scan, body, instruction, word);
  else if (instruction->op == BC_LOAD_SYMBOL && word_installs(word))
    visit_symbol(scan, body, instruction);
}

static void visit_body(Scan *scan, Body *body);

/* Kept out of the loop below, which then stays in registers. */
__attribute__((noinline)) static void visit_structure(Scan *scan, Body *body,
                                                      const Instruction *instruction) {
  switch (instruction->op) {
  case BC_DEF:
  case BC_DEF_TARGET:
  case BC_DEF_SINGLETON: visit_def(scan, body, instruction); break;
  case BC_ALIAS: visit_alias(scan, instruction); break;
  case BC_UNDEF: visit_undef(scan, body, instruction); break;
  case BC_SUPER:
    if (call_word(body, instruction)) visit_call(scan, body, instruction);
    break;
  case BC_CLASS:
  case BC_MODULE:
    if (scan->wants_owners) visit_class(scan, body, instruction);
    break;
  case BC_SET_CONST:
  case BC_SET_SCOPED:
    if (scan->wants_owners)
      assign_constant(scan, body, instruction->line, path_or_name(body, instruction),
                      origin_of(body, instruction, instruction->a));
    break;
  default: break;
  }
  if (opens_body(instruction)) {
    Body inner = body_inside(body, instruction);
    visit_body(scan, &inner);
  }
}

typedef enum Interest { IGNORED, IF_WORD, STRUCTURE } Interest;

static const uint8_t INTEREST[] = {
    [BC_SEND] = IF_WORD,         [BC_LOAD_SYMBOL] = IF_WORD,  [BC_GET_CONST] = IF_WORD,
    [BC_GET_SCOPED] = IF_WORD,   [BC_SUPER] = STRUCTURE,      [BC_SET_CONST] = STRUCTURE,
    [BC_SET_SCOPED] = STRUCTURE, [BC_BLOCK] = STRUCTURE,      [BC_METHOD] = STRUCTURE,
    [BC_CLASS] = STRUCTURE,      [BC_MODULE] = STRUCTURE,     [BC_EXEC] = STRUCTURE,
    [BC_DEF] = STRUCTURE,        [BC_DEF_TARGET] = STRUCTURE, [BC_DEF_SINGLETON] = STRUCTURE,
    [BC_ALIAS] = STRUCTURE,      [BC_UNDEF] = STRUCTURE,
};

static void visit_body(Scan *scan, Body *body) {
  const Instruction *instruction = body->irep->code.items;
  for (const Instruction *end = instruction + body->irep->code.count; instruction < end;
       instruction++) {
    Interest interest = instruction->op < COUNT_OF(INTEREST) ? INTEREST[instruction->op] : IGNORED;
    if (interest == STRUCTURE) visit_structure(scan, body, instruction);
    if (interest == IF_WORD && word_of(instruction->name)) visit_word(scan, body, instruction);
  }
}

/* A computed send is common, and is nearly never a definer. It may well be one in a file that
 * spells a definer's name. */
static void find_named_definers(Scan *scan, const Irep *irep) {
  VEC_EACH (literal, irep->code) {
    if (literal->op != BC_LOAD_SYMBOL && literal->op != BC_STRING) continue;
    Bytes name = origin_name(literal);
    if (word_installs(literal->op == BC_STRING ? word_spelled(name) : word_of(literal->name)))
      refuse_every_name(scan, literal, REASON_NAMED_DEFINER, name);
  }
  VEC_EACH (child, irep->children)
    find_named_definers(scan, *child);
}

static void scan_file(const Irep *file, Findings *findings, bool wants_owners) {
  Scan scan = {findings, wants_owners};
  visit_body(&scan, &(Body){findings->arena, file});
  if (scan.has_computed_send && !scan.has_refusal) find_named_definers(&scan, file);
}

void foreign_def_names(const Irep *file, Findings *findings) {
  scan_file(file, findings, false);
}

void hidden_ruby_owner_scan(const Irep *file, Findings *findings) {
  scan_file(file, findings, true);
}
