/* The one table of facts about mruby's C methods, and of their inline forms.
 *
 * A method without a row gets the worst case: it may return, keep and call anything. */
#ifndef BC2C_ANALYSIS_CORE_METHODS_H
#define BC2C_ANALYSIS_CORE_METHODS_H

#include "world/world.h"

/* How a call that matches a row is compiled. An inline `function` takes the receiver and then the
 * arguments: `i` as mrb_int, `f` and `n` as double, the rest as mrb_value. An Integer or Float
 * receiver is unboxed in the same way, and a class or module as receiver is left out.
 *
 * It never raises, runs Ruby or collects garbage, though it may allocate. */
typedef enum CoreForm {
  FORM_CALL,  /* no inline form: the C method is called */
  FORM_TOTAL, /* `result function(...)`; a result of exactly i, f or b is unboxed */
  /* `bool function(..., result *)`, unboxed likewise. It fails, before any effect, only where the
   * method raises or makes a big Integer; the interpreter then takes over. */
  FORM_CHECKED,
  /* `bool function(..., mrb_value *)`. It covers the common cases; the C method gets the rest. */
  FORM_PARTIAL
} CoreForm;

typedef enum CoreEffect {
  EFFECT_NONE = 0,
  EFFECT_READS = 1,    /* the result depends on mutable state */
  EFFECT_WRITES = 2,   /* changes an existing object or the outside world */
  EFFECT_ALLOCATES = 4 /* may make an object */
} CoreEffect;

/* `parameters` has a letter for each argument, which must be of exactly that class:
 *
 *     i Integer   f Float   n either   s String   y Symbol   a Array   h Hash   r Range   v any
 *
 * A final `*` stands for any further arguments, and is for FORM_CALL only. The first row that
 * matches is used. No row matches a call with keywords or a block unless it ends in `&`.
 *
 * `result` is a type: terms joined by `|`.
 *
 *     i f s y   as above         b true or false     0 nil          ? anything
 *     S         the receiver     A B C  an argument  * any argument
 *     eX        an element of the Array or Range X, or a value of the Hash X
 *     kX        a key of the Hash X                  dX its default
 *     [T]       a new Array of T                     {T,U} a new Hash from T to U
 *     <Path>    an instance of that class            !      never returns
 *
 * `stores` says what the receiver gains, as `e=T`, `k=T` or `d=T`, separated by spaces. A method
 * that moves an Array's elements stores `e=eS`. */
typedef struct CoreMethod {
  const char *owner; /* a class path; "Math." for a singleton method */
  const char *name;  /* the row also covers other names of the same C function */
  const char *parameters, *result, *stores;
  CoreForm form;
  const char *function;
  unsigned effects;      /* CoreEffects of the inline form */
  uint32_t since, until; /* the releases it holds for, inclusive; 0 for no bound */
} CoreMethod;

typedef VEC(const CoreMethod *) CoreMethodList;

/* All that a C method does with the objects that it is given, which escape analysis takes as
 * proved. A method without a flow may keep and call anything.
 *
 * `result` and `stores` are as in a row, but speak of the very objects: `S` is the receiver itself,
 * and `s` a String that is none of the operands. If they are NULL, those of the rows hold in this
 * sense. `callbacks` lists the calls that it may make, as `X.name` or `X.name(T,U)`. More terms:
 *
 *     &   the block, which it may be given only if its flow has this term
 *     pX  the default Proc of the Hash X, which `p=T` stores
 *     tX  X, and all that is in it through Arrays
 *     R   the result of the last callback
 *     ?   an object that is none of the operands, and holds none */
typedef struct CoreFlow {
  const char *owner;
  const char *names; /* separated by spaces; NULL for the owner's other methods that have rows */
  const char *callbacks, *result, *stores;
} CoreFlow;

typedef struct CoreMethods CoreMethods;

CoreMethods *core_methods_for(World *world);
/* The rows for a METHOD_NATIVE method, in order. */
CoreMethodList core_methods_find(const CoreMethods *table, const Method *method);
/* NULL if it has none. */
const CoreFlow *core_flow_find(const CoreMethods *table, const Method *method);

/* The one class that a letter of `parameters` stands for, or NULL. */
Class *core_letter_class(const World *world, char letter);
/* `class` is NULL if it is not known. */
bool core_letter_accepts(const World *world, char letter, const Class *class);

#endif
