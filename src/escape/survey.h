/* What the escape analysis must know of the program as a whole, read off its bytecode: what it may
 * reach by reflection, and which of its definitions come after code has run. */
#ifndef BC2C_ESCAPE_SURVEY_H
#define BC2C_ESCAPE_SURVEY_H

#include "escape/sites.h"
#include "world/world.h"

typedef struct Survey {
  Arena *arena;
  World *world;
  VEC(const Irep *) ireps; /* of the compiled files, in order */
  /* The first place where the program may reach any object or redefine any method, if any. */
  Location reflection;
  const Symbol *reflector;
  bool reads_failed_calls; /* it may get at the arguments in a NoMethodError */
  bool rebinds_constants, reads_constants;
  bool makes_names;       /* it has Symbols that are no literal */
  bool constructs_unseen; /* code out of sight may make instances of any class */
  bool defines_computed_names, mixes_in_late;
  Map sent, sent_by_core;        /* sets of names */
  Map early_ireps, late_classes; /* sets of ids */
  Map methods_by_owner;
} Survey;

Survey *survey_program(Arena *arena, World *world);

MethodList survey_methods_of(const Survey *survey, const Class *owner);
/* Whether C code, the core or foreign code may call this name on an object that it has. */
bool survey_may_be_called_unseen(const Survey *survey, const Symbol *name);
bool survey_may_be_read_unseen(const Survey *survey, const Symbol *constant);
/* Whether a method's body may be installed on a class that the world does not have. */
bool survey_is_unplaced(const Survey *survey, const Irep *irep);
/* Whether some call in the program has the name of the method with this body. */
bool survey_is_named(const Survey *survey, const Irep *irep);
/* Whether a call may find the method's class in place, but not yet the method. */
bool survey_is_late(const Survey *survey, const Method *method);
/* Whether `call` is certainly Kernel#lambda. */
bool survey_makes_lambda(const Survey *survey, const Instruction *call);
/* Notes that the name which a call takes first is computed, and so may be that of a reflector. */
void survey_note_computed_name(Survey *survey, Location call);

#endif
