/* What the code that bc2c does not compile may do: the merged scans of the --foreign and --native
 * paths. It may say too much, never too little.
 *
 * Names are compared as text, so a Symbol of any table will do. Every query takes NULL as "nothing
 * is hidden". Lists are sorted and have no duplicates. */
#ifndef BC2C_FOREIGN_HIDDEN_H
#define BC2C_FOREIGN_HIDDEN_H

#include "support/symbol.h"

typedef struct HiddenDefinitions HiddenDefinitions;
typedef VEC(const Symbol *) HiddenNameList;

/* A class that hidden code opens or makes. */
typedef struct HiddenClass {
  const Symbol *path;    /* lexical: "A::B", or "Object" for the top level */
  const Symbol *segment; /* the last one: "B" */
  /* The last segment of each superclass that it is given. If there is none and none is computed,
   * it reopens a class or inherits from Object. */
  HiddenNameList superclasses;
  bool has_computed_superclass;
  bool is_wild; /* any name may be defined on it, or removed from it */
} HiddenClass;

typedef VEC(const HiddenClass *) HiddenClassList;

/* Whether any method of any class may be defined, removed or replaced. */
bool hidden_refuses_every_name(const HiddenDefinitions *hidden);
/* Whether `name` may change on any class: every name is refused, or it is defined, removed or given
 * another visibility on an unknown class. A class that is reopened through a constant that hidden
 * code assigns (`B = A; class B`) is an unknown class. If only compiled code assigns it, the owner
 * is `B`, and the caller must resolve that. */
bool hidden_refuses(const HiddenDefinitions *hidden, const Symbol *name);
/* The classes on which `name` is defined, removed or given another visibility, wild owners aside.
 * Empty if the name is refused. */
HiddenClassList hidden_owners(const HiddenDefinitions *hidden, const Symbol *name);
HiddenClassList hidden_wild_owners(const HiddenDefinitions *hidden);
/* Every hidden class, whether or not it owns a method. */
HiddenClassList hidden_classes(const HiddenDefinitions *hidden);
/* The last segments of the modules that are included, prepended or extended, into any class. */
HiddenNameList hidden_mixins(const HiddenDefinitions *hidden);

/* Whether hidden code may call a method whose name is computed. It may then call, read and write
 * anything. That such a call is a definer is left to the runtime to notice: mruby's own mrblib has
 * several, so they refuse no name. */
bool hidden_sends_computed_names(const HiddenDefinitions *hidden);
/* Whether hidden code may call a method of this name, on any receiver and with any arguments. What
 * core methods call for it in turn, such as `each` and `to_s`, is not counted. */
bool hidden_may_call(const HiddenDefinitions *hidden, const Symbol *name);
/* `variable` is spelled as in Ruby: @ivar, @@class_variable, $global, or the last segment of a
 * Constant. A constant is written by assignment, const_set and remove_const. `class A` and
 * `module A` only read A: whether they also make it depends on what is loaded before. */
bool hidden_may_read(const HiddenDefinitions *hidden, const Symbol *variable);
bool hidden_may_write(const HiddenDefinitions *hidden, const Symbol *variable);
/* Whether hidden code has `class` or `module` for a constant with this last segment. */
bool hidden_opens(const HiddenDefinitions *hidden, const Symbol *segment);
/* Whether hidden code may reach objects or locals that nobody handed to it, through ObjectSpace,
 * a binding or a string eval. */
bool hidden_may_reflect(const HiddenDefinitions *hidden);

#endif
