/* The names and classes that C expressions stand for, where that is plain from the text. */
#ifndef BC2C_FOREIGN_C_VALUES_H
#define BC2C_FOREIGN_C_VALUES_H

#include "foreign/c_tokens.h"

typedef struct CFile {
  Arena *arena;
  const Token *tokens;
  Symbols variables;
  Map assignments; /* by variable */
} CFile;

CFile *c_file_read(Arena *arena, Bytes source);

/* A function's name without `_id`, which only changes how it takes names. */
Bytes c_function_name(const Token *name);

/* The text of a string literal, a presym macro or an mrb_intern of a literal; else NULL data. */
Bytes c_name(CFile *file, Expression expression);

typedef struct CClass {
  Bytes path; /* NULL data if it is computed */
  bool is_module;
} CClass;

/* The class that mrb_define_class, mrb_class_get and their kin give, or a field of mrb_state. */
CClass c_class(CFile *file, Expression expression);

#endif
