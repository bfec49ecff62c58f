#include "world/vocabulary.h"

typedef struct Word {
  const char *text;
  Verb verb;
} Word;

static const Word WORDS[] = {
    {"attr", VERB_ATTR_READER},
    {"attr_reader", VERB_ATTR_READER},
    {"attr_writer", VERB_ATTR_WRITER},
    {"attr_accessor", VERB_ATTR_ACCESSOR},
    {"define_method", VERB_DEFINE_METHOD},
    {"define_singleton_method", VERB_DEFINE_SINGLETON_METHOD},
    {"alias_method", VERB_ALIAS_METHOD},
    {"undef_method", VERB_UNDEF_METHOD},
    {"remove_method", VERB_REMOVE_METHOD},
    {"public", VERB_PUBLIC},
    {"protected", VERB_PROTECTED},
    {"private", VERB_PRIVATE},
    {"public_class_method", VERB_PUBLIC_CLASS_METHOD},
    {"private_class_method", VERB_PRIVATE_CLASS_METHOD},
    {"module_function", VERB_MODULE_FUNCTION},
    {"include", VERB_INCLUDE},
    {"prepend", VERB_PREPEND},
    {"extend", VERB_EXTEND},
    {"const_set", VERB_CONST_SET},
    {"remove_const", VERB_REMOVE_CONST},
    {"eval", VERB_EVAL},
    {"class_eval", VERB_CLASS_EVAL},
    {"module_eval", VERB_CLASS_EVAL},
    {"class_exec", VERB_CLASS_EVAL},
    {"module_exec", VERB_CLASS_EVAL},
    {"instance_eval", VERB_INSTANCE_EVAL},
    {"instance_exec", VERB_INSTANCE_EVAL},
    {"require_relative", VERB_REQUIRE_RELATIVE},
    {"new", VERB_NEW},
    {"define", VERB_DEFINE_DATA},
    {"send", VERB_SEND},
    {"__send__", VERB_SEND},
    {"public_send", VERB_SEND},
    {"each", VERB_EACH},
    {"each_with_index", VERB_EACH},
    {"class", VERB_CLASS},
    {"singleton_class", VERB_SINGLETON_CLASS},
    {"respond_to?", VERB_RESPOND_TO},
    {"method_defined?", VERB_METHOD_DEFINED},
    {"const_defined?", VERB_CONST_DEFINED},
    {"!", VERB_NOT},
    {"freeze", VERB_FREEZE},
    {"to_sym", VERB_TO_SYM},
    {"intern", VERB_TO_SYM},
    {"to_s", VERB_TO_S},
    {"<<", VERB_GROW_LIST},
    {"push", VERB_GROW_LIST},
    {"append", VERB_GROW_LIST},
    {"unshift", VERB_GROW_LIST},
    {"concat", VERB_GROW_LIST},
    {"instance_variable_set", VERB_SET_VARIABLE},
    {"remove_instance_variable", VERB_SET_VARIABLE},
    {"class_variable_set", VERB_SET_VARIABLE},
    {"remove_class_variable", VERB_SET_VARIABLE},
};

Vocabulary vocabulary_new(Arena *arena, Symbols *symbols) {
  Vocabulary vocabulary = {0};
  for (size_t i = 0; i < COUNT_OF(WORDS); i++)
    map_put(arena, &vocabulary.words, symbol_of(symbols, WORDS[i].text)->id, &WORDS[i]);
  return vocabulary;
}

Verb verb_of(const Vocabulary *vocabulary, const Symbol *name) {
  const Word *word = map_get(&vocabulary->words, name->id);
  return word ? word->verb : VERB_NONE;
}
