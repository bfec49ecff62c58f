/* What a scan reports. Every scan, of Ruby or of C, gives a flat list of findings for one file, so
 * that one cache stores them and one merge joins them. */
#ifndef BC2C_FOREIGN_FINDING_H
#define BC2C_FOREIGN_FINDING_H

#include "bytecode/irep.h"

/* An absent `name` or `subject` has NULL data. */
typedef enum FindingKind {
  FOUND_DEFINITION,    /* of `name` on the class `subject`, or for `reason` on an unknown class */
  FOUND_CHANGE,        /* the same for a method that is removed, or given another visibility */
  FOUND_WILD_OWNER,    /* `subject` */
  FOUND_MIXIN,         /* `name` */
  FOUND_SELF_MIXIN,    /* `extend self` inside the module `name` */
  FOUND_REFUSAL,       /* of every name, for `reason`; `name` is the call, or the parser's words */
  FOUND_COMPUTED_SEND, /* by the call `name` */
  FOUND_CLASS,         /* `subject` < `name`, which is empty if computed */
  FOUND_MODULE,        /* `subject` */
  FOUND_ALIAS,         /* the constant `name` = the constant `subject`; absent if computed */
  FOUND_CALL,          /* of `name` */
  FOUND_READ,          /* of the variable `name`; a bare sigil stands for any of its kind */
  FOUND_WRITE,         /* likewise */
  FOUND_REFLECTION,    /* objects or locals are reached without being handed over */
  FINDING_KIND_COUNT
} FindingKind;

#define REASONS(X)                                                                                 \
  X(NONE, "none", "")                                                                              \
  /* One name is refused. */                                                                       \
  X(DEF_IN_BLOCK, "def_in_block", "def in a block")                                                \
  X(DEF_IN_METHOD, "def_in_method", "def in a method")                                             \
  X(DEF_IN_MODULE, "def_in_module", "def in a module")                                             \
  X(SINGLETON_DEF, "singleton_def", "singleton method")                                            \
  X(UNKNOWN_CLASS, "unknown_class", "its class is computed")                                       \
  X(ALIASED_CLASS, "aliased_class", "its class is opened through an assigned constant")            \
  X(ALIAS, "alias", "alias")                                                                       \
  X(ACCESSOR, "accessor", "accessor")                                                              \
  X(DEFINER, "literal_definer", "defined by a call")                                               \
  X(MEMBER, "member", "Struct or Data member")                                                     \
  X(UNPARSED, "unparsed", "found in the text of a file that does not parse")                       \
  /* Every name is refused. */                                                                     \
  X(COMPUTED_DEFINER, "computed_definer", "takes a computed name, outside a plain class body")     \
  X(STRING_EVAL, "string_eval", "evaluates a string")                                              \
  X(BLOCK_EVAL, "block_eval", "evaluates without a literal block")                                 \
  X(REFLECTIVE_SEND, "reflective_send", "is reached by reflection")                                \
  X(NAMED_DEFINER, "named_definer", "is named in a file that sends computed names")                \
  X(ALIASED_DEFINER, "aliased_definer", "gets another name, under which calls are not seen")       \
  X(COMPUTED_MIXIN, "computed_mixin", "mixes in a module that is computed")                        \
  X(ALIASED_MIXIN, "aliased_mixin", "may set a mixed-in constant to a module that is computed")    \
  X(PARSE_ERROR, "parse_error", "the file cannot be loaded")

typedef enum Reason {
#define X(name, word, explanation) REASON_##name,
  REASONS(X)
#undef X
      REASON_COUNT
} Reason;

const char *reason_word(Reason reason);
const char *reason_explanation(Reason reason);

typedef struct Finding {
  FindingKind kind;
  Reason reason;
  uint32_t line; /* 0 if unknown */
  Bytes name, subject;
  uint32_t column; /* of a parse error, whose `subject` is its source line */
} Finding;

/* Zeroed with `arena` set, it is empty. Its text is borrowed from what was scanned. */
typedef struct Findings {
  Arena *arena;
  VEC(Finding) list;
} Findings;

static inline void findings_add(Findings *findings, Finding finding) {
  VEC_PUSH(findings->arena, findings->list, finding);
}

/* A copy that borrows nothing, and can be stored. */
Bytes findings_encode(Arena *arena, const Findings *findings);
/* Appends findings that borrow from `encoded`. Fails if that is not what findings_encode wrote. */
bool findings_decode(Bytes encoded, Findings *findings);

static inline Bytes symbol_bytes(const Symbol *symbol) {
  return (Bytes){symbol->text, symbol->length};
}

Bytes bytes_of(const char *text);
bool bytes_equal(Bytes first, Bytes second);
bool bytes_are(Bytes bytes, const char *text);
Bytes bytes_join(Arena *arena, Bytes first, const char *between, Bytes second);
/* "B" for "A::B". */
Bytes last_segment(Bytes path);

#endif
