#include "foreign/vocabulary.h"

#include <assert.h>

const Word VOCABULARY[] = {
    {"attr", ROLE_DEFINER, NAMES_ALL | READS, "@"},
    {"attr_reader", ROLE_DEFINER, NAMES_ALL | READS, "@"},
    {"attr_writer", ROLE_DEFINER, NAMES_ALL | WRITES, "@"},
    {"attr_accessor", ROLE_DEFINER, NAMES_ALL | READS | WRITES, "@"},
    {"alias_method", ROLE_DEFINER, COPIES},
    {"define_method", ROLE_DEFINER},
    {"define_singleton_method", ROLE_DEFINER, ON_SINGLETON},
    {"module_function", ROLE_DEFINER, NAMES_ALL | ON_SINGLETON},

    {"eval", ROLE_EVAL, TAKES_STRING},
    {"class_eval", ROLE_EVAL, TAKES_STRING},
    {"module_eval", ROLE_EVAL, TAKES_STRING},
    {"instance_eval", ROLE_EVAL, TAKES_STRING},
    {"class_exec", ROLE_EVAL},
    {"module_exec", ROLE_EVAL},
    {"instance_exec", ROLE_EVAL},

    {"include", ROLE_MIXIN, NAMES_ALL},
    {"prepend", ROLE_MIXIN, NAMES_ALL},
    {"extend", ROLE_MIXIN, NAMES_ALL},
    {"append_features", ROLE_MIXIN, MIXES_RECEIVER},
    {"prepend_features", ROLE_MIXIN, MIXES_RECEIVER},
    {"extend_object", ROLE_MIXIN, MIXES_RECEIVER},

    {"remove_method", ROLE_CHANGER, NAMES_ALL},
    {"undef_method", ROLE_CHANGER, NAMES_ALL},
    {"public", ROLE_CHANGER, NAMES_ALL},
    {"protected", ROLE_CHANGER, NAMES_ALL},
    {"private", ROLE_CHANGER, NAMES_ALL},
    {"public_class_method", ROLE_CHANGER, NAMES_ALL | ON_SINGLETON},
    {"private_class_method", ROLE_CHANGER, NAMES_ALL | ON_SINGLETON},

    {"send", ROLE_SEND},
    {"__send__", ROLE_SEND},
    {"public_send", ROLE_SEND},
    {"to_enum", ROLE_SEND},
    {"enum_for", ROLE_SEND},
    {"method", ROLE_SEND, DEFERS},
    {"public_method", ROLE_SEND, DEFERS},
    {"singleton_method", ROLE_SEND, DEFERS},
    {"instance_method", ROLE_SEND, DEFERS},
    {"public_instance_method", ROLE_SEND, DEFERS},

    {"instance_variable_get", ROLE_VARIABLE, READS, "@"},
    {"instance_variable_set", ROLE_VARIABLE, WRITES | SETS, "@"},
    {"remove_instance_variable", ROLE_VARIABLE, READS | WRITES, "@"},
    {"class_variable_get", ROLE_VARIABLE, READS, "@@"},
    {"class_variable_set", ROLE_VARIABLE, WRITES | SETS, "@@"},
    {"remove_class_variable", ROLE_VARIABLE, READS | WRITES, "@@"},
    {"const_get", ROLE_VARIABLE, READS, ""},
    {"const_set", ROLE_VARIABLE, WRITES | SETS, ""},
    {"remove_const", ROLE_VARIABLE, READS | WRITES, ""},

    {"binding", ROLE_REFLECTION},
    {"each_object", ROLE_REFLECTION},
    {"ObjectSpace", ROLE_REFLECTION},

    {"Struct", ROLE_MEMBER_MAKER, READS | WRITES, .maker = "new"},
    {"Data", ROLE_MEMBER_MAKER, READS, .maker = "define"},
};

static_assert(COUNT_OF(VOCABULARY) == WORD_COUNT, "WORD_COUNT is out of date");

void vocabulary_intern(Symbols *symbols) {
  assert(symbols->by_id.count == 0);
  for (size_t i = 0; i < WORD_COUNT; i++)
    symbol_of(symbols, VOCABULARY[i].text);
}

const Word *word_spelled(Bytes text) {
  for (size_t i = 0; i < WORD_COUNT; i++)
    if (bytes_are(text, VOCABULARY[i].text)) return &VOCABULARY[i];
  return NULL;
}

bool word_covers(const Word *word, const Word *other) {
  if (!word || word->role != other->role) return false;
  if (word->role == ROLE_VARIABLE) return word == other;
  unsigned extra = word->traits & ~other->traits, missing = other->traits & ~word->traits;
  return !missing && !(extra & ~(unsigned)(READS | WRITES));
}

void word_define(const Word *word, Finding definition, Findings *findings) {
  unsigned access = word ? word->traits & (READS | WRITES) : 0;
  if (access != WRITES) findings_add(findings, definition);
  if (!(access & WRITES)) return;
  definition.name = bytes_join(findings->arena, definition.name, "=", bytes_of(""));
  findings_add(findings, definition);
}
