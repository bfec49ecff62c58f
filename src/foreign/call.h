/* A call as the source wrote it: its arguments unpacked, and any literal `send` seen through. */
#ifndef BC2C_FOREIGN_CALL_H
#define BC2C_FOREIGN_CALL_H

#include "foreign/origin.h"
#include "foreign/vocabulary.h"

typedef struct Argument {
  Origin value;
  bool is_splat; /* it stands for any number of computed arguments */
} Argument;

typedef struct Call {
  Body *body;
  const Instruction *instruction;
  Bytes name;
  const Word *word; /* NULL if `name` is ordinary; ROLE_SEND only if its target is computed */
  bool is_reflective;
  bool to_self;
  Origin receiver;
  VEC(Argument) arguments; /* without keywords */
} Call;

/* The word that a SEND names, or that the method around a SUPER does. NULL if it is ordinary. */
const Word *call_word(Body *body, const Instruction *instruction);
/* `instruction` is a SEND, or a SUPER that has a word. */
Call call_decode(Body *body, const Instruction *instruction);

/* NULL if it is computed or missing, or a splat leaves its place open. */
Origin call_argument(const Call *call, uint32_t index);
/* How many leading arguments are names or modules. */
uint32_t call_name_count(const Call *call);
uint32_t call_block_register(const Instruction *instruction);
bool call_has_literal_block(const Call *call);

#endif
