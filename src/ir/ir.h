/* The intermediate representation: one unit in SSA form, with what it calls inlined.
 *
 * Compiled code handles only what is expected to happen. Where something else can, a guard tests
 * for it and a snapshot describes the interpreter's frames at that point, so that the interpreter
 * can finish the job. Every error that the VM itself raises is left to it in this way. */
#ifndef BC2C_IR_IR_H
#define BC2C_IR_IR_H

#include "analysis/analysis.h"

#include <stdio.h>

typedef struct Value Value;
typedef struct Block Block;
typedef VEC(Value *) ValueList;
typedef VEC(Block *) BlockList;

/* How a value is held in C. The letters are those of primitives.def. */
typedef enum Rep {
  REP_NONE = '-',
  REP_BOXED = 'v',
  REP_INT = 'i',
  REP_FLOAT = 'f',
  REP_BOOL = 'b',
  REP_RAW = 'p'
} Rep;

typedef enum Effect {
  EFFECTS_NONE = EFFECT_NONE,
  EFFECTS_READS = EFFECT_READS,
  EFFECTS_WRITES = EFFECT_WRITES,
  EFFECTS_ALLOCATES = EFFECT_ALLOCATES,
  EFFECTS_INITIALIZES = 8, /* writes to an object that nothing else has seen yet */
  EFFECTS_ANY = 15
} Effect;

typedef enum PrimitiveForm {
  PRIMITIVE_TOTAL,
  PRIMITIVE_FALLIBLE, /* its result counts only where SUCCEEDED says so */
  PRIMITIVE_CALL
} PrimitiveForm;

typedef struct Primitive {
  const char *function, *parameters;
  Rep result;
  PrimitiveForm form;
  unsigned effects;
} Primitive;

typedef enum PrimitiveId {
#define PRIMITIVE(name, ...) P_##name,
#include "ir/primitives.def"
#undef PRIMITIVE
} PrimitiveId;

extern const Primitive PRIMITIVES[];

#define IR_OPS(X)                                                                                  \
  X(CONSTANT, "constant")   /* in no block; each use spells it out */                              \
  X(VIRTUAL, "virtual")     /* an object that is not allocated; only snapshots refer to one */     \
  X(PARAMETER, "parameter") /* the unit's, by `number`; -1 is a block's own Proc */                \
  X(PHI, "phi")             /* one operand for each predecessor */                                 \
  X(REFINE, "refine")       /* its operand, of which more is known here */                         \
  X(PRIMITIVE, "primitive")                                                                        \
  X(SUCCEEDED, "succeeded") /* whether its fallible operand did */                                 \
  X(CALL, "call")           /* of a unit */                                                        \
  X(GUARD, "guard")         /* leaves through its snapshot unless its operand is true */           \
  X(POLL, "poll")           /* lets the collector run */                                           \
  X(JUMP, "jump")                                                                                  \
  X(BRANCH, "branch") /* to the first successor if its operand is true */                          \
  X(CATCH, "catch")   /* follows a call: to the second successor if that raised */                 \
  X(RETURN, "return")                                                                              \
  X(LEAVE, "leave") /* through its snapshot; `number` is 1 if that is the plan */                  \
  X(UNREACHABLE, "unreachable")

typedef enum Op {
#define X(name, text) OP_##name,
  IR_OPS(X)
#undef X
} Op;

typedef enum ConstantForm {
  /* Ruby values */
  CONST_NIL,
  CONST_BOOL,
  CONST_INT,
  CONST_FLOAT,
  CONST_SYMBOL,
  CONST_OBJECT,   /* the one instance of the singleton class `class` */
  CONST_LINKED,   /* what the constant `link` holds */
  CONST_IDENTITY, /* of the method that `link` found, or without one, of the unit's own entry */
  /* Others */
  CONST_CLASS,
  CONST_NAME,
  CONST_TEXT,
  CONST_IREP,
  CONST_LINK,
  CONST_SHAPE,
  CONST_FRAME,
  CONST_UNIT,
  CONST_IVAR_CACHE,
  CONST_SEND_SITE
} ConstantForm;

/* The order in which an object's fields were assigned. */
typedef struct Shape {
  const Class *class;
  VEC(uint8_t) fields;
} Shape;

typedef struct SendSite {
  const Symbol *name;
  bool to_self, has_splat, has_keywords;
} SendSite;

struct Value {
  uint32_t id;
  Op op;
  Rep rep;
  ConstantForm form;
  const Type *type; /* NULL if it is no Ruby value */
  /* Its class is certainly among the type's. That is claimed of at most one class of heap object,
   * since an object's class changes when it is given a singleton class. */
  bool is_proved;
  Value *origin; /* the first value that is the same Ruby object: itself, unless it is refined */
  ValueList operands;
  Block *block;
  struct Snapshot *snapshot;
  union {
    int64_t number;
    double real;
    const Symbol *symbol;
    Class *class;
    const Link *link;
    const Irep *irep;
    const Shape *shape;
    const Bytes *text;
    const SendSite *send;
    const Primitive *primitive;
    Unit *callee;
    Value *allocated; /* VIRTUAL, while building: what it last became */
  };
  const Irep *source; /* with `line`, where it comes from */
  uint32_t line;

  /* Set by the passes: */
  Value *replacement;
  int slot;        /* its place in the frame, or -1 */
  bool was_proved; /* on some path its class is relied on */
  bool is_stored;  /* it is put there when it is made, and not only before a cold call */
  ValueList saved; /* of a call or poll: the values that are in the frame during it */
};

typedef enum VirtualKind {
  VIRTUAL_OBJECT,  /* a cell for each field, NULL if unset; `flag`: frozen */
  VIRTUAL_STRUCT,  /* its members */
  VIRTUAL_ARRAY,   /* its elements */
  VIRTUAL_HASH,    /* constant Symbols and their values, in turn */
  VIRTUAL_RANGE,   /* two Integers; `flag`: it excludes the end */
  VIRTUAL_STRING,  /* `text`, not yet changed */
  VIRTUAL_CLOSURE, /* CLOSURE_ cells; `flag`: a lambda */
  VIRTUAL_ENV      /* ENV_ cells: a frame's captured variables; `flag`: a file's or class body's */
} VirtualKind;

/* An identity says which method a frame belongs to, for super and backtraces: a CONST_IDENTITY, or
 * a block's real Proc. `upper` is the enclosing frame's Proc, for which a CONST_IDENTITY also
 * stands. A closure or env has a real counterpart as soon as anything real refers to it. */
enum { CLOSURE_ENV, CLOSURE_UPPER, CLOSURE_REAL, CLOSURE_CELLS };
enum { ENV_IDENTITY, ENV_REAL, ENV_VARIABLES };
enum { FRAME_IDENTITY, FRAME_PROC, FRAME_ENV, FRAME_REGISTERS };

/* The contents of a VIRTUAL at one point. */
typedef struct Virtual {
  Value *node;
  VirtualKind kind;
  bool flag;
  bool is_orphan; /* of a closure in a snapshot: the call that took it has returned */
  uint32_t count;
  Value **cells;
  uint64_t place; /* where it was made; the same in every build of the unit */
  const Shape *shape;
  const Bytes *text;
  const Irep *irep;     /* a closure's block, an env's owner */
  uint32_t index;       /* of a closure's BLOCK instruction */
  const Method *method; /* of an env: the one that super starts from, if known */
  uint64_t context;     /* of a closure or env */
  /* Of an env: the variables that the real one holds. One that blocks assign then has no cell. */
  const Bits *shared;
} Virtual;

typedef struct SnapshotFrame {
  const Irep *irep;
  uint32_t index;
  bool is_in_call; /* it waits for the instruction's result, and does not start it again */
  Value **cells;   /* FRAME_ cells; NULL for a register that is dead, or in the env */
} SnapshotFrame;

typedef struct Snapshot {
  VEC(SnapshotFrame) frames; /* outermost first */
  VEC(Virtual) objects;
  ValueList cells; /* the storage of all those cells */
  uint32_t mark;   /* for passes */
} Snapshot;

struct Block {
  uint32_t id;
  bool is_cold;
  ValueList phis, code; /* the code ends in a terminator */
  BlockList predecessors, successors;
  /* Set by ir_order_blocks: */
  Block *dominator;
  uint32_t loop_depth;
  BlockList loop; /* of a loop header: its blocks, itself included */
};

typedef struct Remark {
  const Irep *irep;
  uint32_t index;
  int kind; /* a NoteKind */
  const char *subject, *reason;
} Remark;

/* What an allocation site of the user's gives, in one of its copies. */
typedef struct Birth {
  const Irep *irep;
  uint32_t index;
  const Value *value;
  const Block *block;
} Birth;

/* On some path a VIRTUAL goes on as another, or is allocated. */
typedef struct Descent {
  const Value *earlier, *later;
} Descent;

typedef struct Function {
  Arena *arena;
  Analysis *analysis;
  Unit *unit;
  Rep result;
  BlockList blocks; /* the entry first; after `simplify`, in reverse postorder */
  ValueList parameters;
  uint32_t value_count, slot_count;
  VEC(const Link *) links;
  VEC(Remark) remarks;
  VEC(Birth) births;
  VEC(Descent) descents;
} Function;

Value *ir_value(Function *function, Op op, Rep rep);
Block *ir_block(Function *function);
void ir_append(Function *function, Block *block, Value *value);
void ir_connect(Function *function, Block *from, Block *to);

static inline Value *ir_terminator(const Block *block) {
  return block->code.items[block->code.count - 1];
}

static inline bool ir_is(const Value *value, PrimitiveId id) {
  return value->op == OP_PRIMITIVE && value->primitive == &PRIMITIVES[id];
}

/* Whether it is computed, and so has a C variable. */
static inline bool ir_is_variable(const Value *value) {
  return value && value->op != OP_CONSTANT && value->op != OP_VIRTUAL;
}

/* Whether it may run Ruby code. */
bool ir_is_call(const Value *value);
unsigned ir_effects(const Value *value);
/* The representation in which `user` takes its operand at `index`. */
Rep ir_operand_rep(const Function *function, const Value *user, uint32_t index);
/* The representation of a proved value of this class, or of this type. */
Rep rep_of_class(const World *world, const Class *class);
Rep rep_of_type(const Types *types, const Type *type);
/* How a unit returns its result, now that its facts are as they are. */
Rep rep_of_result(const Analysis *analysis, const Unit *unit);
/* Whether the runtime gives the class's instances their fields at fixed offsets. */
bool class_has_layout(const Class *class);
/* Whether the class has only immediate values, or numbers. */
bool class_is_immediate(const World *world, const Class *class);

/* Visits each instruction of a function, phis excepted. */
#define EACH_INSTRUCTION(value, function)                                                          \
  VEC_EACH (value##_block, (function)->blocks)                                                     \
    VEC_EACH (value, (*value##_block)->code)

/* Drops unreachable blocks, numbers the others in reverse postorder, and finds dominators and
 * loops. */
void ir_order_blocks(Function *function);
bool ir_dominates(const Block *dominator, const Block *block);
/* Rewrites every use of a value that has a `replacement`, and removes the value. */
void ir_apply_replacements(Function *function);
Value *ir_resolve(Value *value);

void ir_print(FILE *out, Function *function, const char *after_pass);
/* Returns what is wrong with the function, or NULL. Needs its blocks in reverse postorder. */
const char *ir_verify(Function *function, bool is_boxed);

#endif
