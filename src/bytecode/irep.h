/* Bytecode as the rest of bc2c sees it: one Irep for each method, block, class body and file, and
 * one version-neutral Instruction for each RITE instruction. Nothing after the reader knows which
 * RITE version it came from.
 *
 * The reader has checked all of it: registers are below `register_count`, jump and handler targets
 * are instructions, upvars exist, and control never runs off the end. */
#ifndef BC2C_BYTECODE_IREP_H
#define BC2C_BYTECODE_IREP_H

#include "support/symbol.h"

/* R[x] is a register. Other words are members of Instruction. */
#define BYTECODE_OPS(X)                                                                            \
  X(NOP)           /* also DEBUG */                                                                \
  X(MOVE)          /* R[a] = R[b]; LOADSELF has b = 0 */                                           \
  X(LOAD_NIL)      /* R[a] = nil */                                                                \
  X(LOAD_BOOL)     /* R[a] = b != 0 */                                                             \
  X(LOAD_INT)      /* R[a] = integer */                                                            \
  X(LOAD_BIGINT)   /* R[a] = an integer beyond 64 bits */                                          \
  X(LOAD_FLOAT)    /* R[a] = real */                                                               \
  X(LOAD_SYMBOL)   /* R[a] = name; b = 1 if it is interned only when run (SYMBOL) */               \
  X(STRING)        /* R[a] = a new copy of text */                                                 \
  X(GET_GLOBAL)    /* R[a] = name */                                                               \
  X(SET_GLOBAL)    /* name = R[a] */                                                               \
  X(GET_SPECIAL)   /* R[a] = name */                                                               \
  X(SET_SPECIAL)   /* name = R[a] */                                                               \
  X(GET_IVAR)      /* R[a] = name */                                                               \
  X(SET_IVAR)      /* name = R[a] */                                                               \
  X(GET_CVAR)      /* R[a] = name */                                                               \
  X(SET_CVAR)      /* name = R[a] */                                                               \
  X(GET_CONST)     /* R[a] = name */                                                               \
  X(SET_CONST)     /* name = R[a] */                                                               \
  X(GET_SCOPED)    /* R[a] = R[a]::name */                                                         \
  X(SET_SCOPED)    /* R[a+1]::name = R[a] */                                                       \
  X(GET_UPVAR)     /* R[a] = register b of the irep c + 1 levels up */                             \
  X(SET_UPVAR)     /* register b of the irep c + 1 levels up = R[a] */                             \
  X(GET_INDEX)     /* R[a] = R[a][R[a+1]]; name is [] */                                           \
  X(GET_FIRST)     /* R[a] = R[b][0]; name is [] */                                                \
  X(SET_INDEX)     /* R[a] = (R[a][R[a+1]] = R[a+2]); name is []= */                               \
  X(JUMP)          /* to target */                                                                 \
  X(JUMP_IF)       /* to target if R[a] */                                                         \
  X(JUMP_UNLESS)   /* to target unless R[a] */                                                     \
  X(JUMP_NIL)      /* to target if R[a] is nil */                                                  \
  X(JUMP_UNWIND)   /* to target, through any ensure that it leaves */                              \
  X(EXCEPT)        /* R[a] = the pending exception, or nil */                                      \
  X(RESCUE)        /* R[b] = R[a] is a R[b] */                                                     \
  X(RAISE_IF)      /* raise R[a] unless it is nil */                                               \
  X(MATCH_ERROR)   /* raise NoMatchingPatternError unless R[a] */                                  \
  X(JUMP_ERROR)    /* raise LocalJumpError with text */                                            \
  X(SEND)          /* R[a] = R[a].name(R[a+1]...), as `call` describes */                          \
  X(SUPER)         /* R[a] = super(R[a+1]...), as `call` describes */                              \
  X(CALL_BLOCK)    /* R[a] = the Proc R[a] called with R[a+1]..., as `call` describes */           \
  X(CALL_SELF)     /* the whole body of Proc#call */                                               \
  X(SUPER_ARGS)    /* R[a], R[a+1]... = the arguments of a bare super, found by `frame` */         \
  X(GET_BLOCK)     /* R[a] = the method's block, found by `frame`; raises if there is none */      \
  X(ENTER)         /* binds arguments as Irep.parameters says */                                   \
  X(HAS_KEYWORD)   /* R[a] = whether keyword name was given */                                     \
  X(TAKE_KEYWORD)  /* R[a] = keyword name, which is removed; raises if it is missing */            \
  X(END_KEYWORDS)  /* raises if a keyword is left */                                               \
  X(RETURN)        /* R[a], from this irep; RETSELF has a = 0 */                                   \
  X(RETURN_NIL)    /* from this irep */                                                            \
  X(RETURN_BOOL)   /* b != 0, from this irep */                                                    \
  X(RETURN_METHOD) /* R[a], from the enclosing method or lambda */                                 \
  X(BREAK)         /* R[a], from the call that took this block */                                  \
  X(STOP)          /* the end of a file */                                                         \
  X(OPERATE)       /* R[a] = R[a] name R[a+1], for + - * / == < <= > >= */                         \
  X(OPERATE_INT)   /* R[a] = R[a] name integer, for + -; b = 1 if R[a] is a local (ADDILV) */      \
  X(ARRAY)         /* R[a] = [the c registers from R[b]] */                                        \
  X(ARRAY_CONCAT)  /* R[a] gains *R[a+1]; a nil R[a] becomes [*R[a+1]] */                          \
  X(ARRAY_PUSH)    /* R[a] gains the b registers from R[a+1] */                                    \
  X(ARRAY_SPLAT)   /* R[a] = [*R[a]]; before mruby 3.2, without calling to_a */                    \
  X(ARRAY_GET)     /* R[a] = element c of R[b], which is taken as [R[b]] if it is no Array */      \
  X(ARRAY_SET)     /* R[b][c] = R[a] */                                                            \
  X(ARRAY_REST)    /* *R[a], R[a+1]...R[a+c] = R[a] without its first b elements */                \
  X(INTERN)        /* R[a] = R[a].to_sym */                                                        \
  X(STRING_CONCAT) /* R[a] gains R[a+1] as a string */                                             \
  X(HASH)          /* R[a] = a Hash of the b pairs from R[a] */                                    \
  X(HASH_ADD)      /* R[a] gains the b pairs from R[a+1] */                                        \
  X(HASH_MERGE)    /* R[a] gains **R[a+1] */                                                       \
  X(RANGE)         /* R[a] = R[a]..R[a+1]; b = 1 excludes the end */                               \
  X(BLOCK)         /* R[a] = a closure of child; b = 1 for a lambda */                             \
  X(METHOD)        /* R[a] = a method body of child */                                             \
  X(OBJECT_CLASS)  /* R[a] = ::Object */                                                           \
  X(TARGET_CLASS)  /* R[a] = the class that `def` defines on */                                    \
  X(SINGLETON)     /* R[a] = R[a].singleton_class */                                               \
  X(CLASS)         /* R[a] = class R[a]::name < R[a+1]; nil stands for an absent part */           \
  X(MODULE)        /* R[a] = module R[a]::name */                                                  \
  X(EXEC)          /* R[a] = child run as the body of R[a] */                                      \
  X(DEF)           /* defines name on R[a] as R[a+1]; R[a] = name */                               \
  X(DEF_TARGET)    /* defines name on the target class as child; R[a] = name */                    \
  X(DEF_SINGLETON) /* defines name on R[a]'s singleton class as child; R[a] = name */              \
  X(ALIAS)         /* alias name old_name */                                                       \
  X(UNDEF)         /* undef name */

typedef enum Opcode {
#define X(name) BC_##name,
  BYTECODE_OPS(X)
#undef X
} Opcode;

typedef struct Bytes {
  const char *data;
  size_t length;
} Bytes;

/* A count of CALL_PACKED means one register that holds an Array (arguments) or Hash (keywords). */
enum { CALL_PACKED = 15 };

/* After the receiver come the arguments, then the keywords as name and value, then the block. */
typedef struct CallShape {
  uint8_t arguments, keywords;
  bool has_block; /* always true for SUPER */
  bool to_self;   /* the receiver is R[0], whatever R[a] holds, and may be private */
} CallShape;

/* Where a method's parameters are, seen from an irep `level` blocks inside it. */
typedef struct FrameShape {
  uint8_t leading; /* required and optional */
  uint8_t trailing, level;
  bool rest, keywords;
} FrameShape;

typedef struct Instruction {
  Opcode op;
  uint32_t pc;   /* byte offset, of the EXT prefix if there is one */
  uint32_t line; /* 0 without debug information */
  uint16_t a, b, c;
  const Symbol *name;
  union {
    int64_t integer;
    double real;
    Bytes text;
    uint32_t target; /* an index into Irep.code */
    struct Irep *child;
    const Symbol *old_name;
    CallShape call;
    FrameShape frame;
  };
} Instruction;

/* After ENTER the registers hold self, the positional parameters, a Hash of keywords if
 * `keywords || keyword_rest`, and the block. With k optional arguments given, control continues at
 * instruction 1 + k. */
typedef struct Parameters {
  uint8_t required, optional, post, keywords;
  bool rest, keyword_rest, block, refuses_block;
} Parameters;

/* Covers the instructions from `begin` up to, not including, `end`. Later handlers are inner. */
typedef struct Handler {
  bool is_ensure;
  uint32_t begin, end, target; /* indexes into Irep.code */
} Handler;

typedef enum IrepKind { IREP_FILE, IREP_CLASS_BODY, IREP_METHOD, IREP_BLOCK } IrepKind;

typedef struct Irep {
  uint32_t id;    /* unique among the ireps of one target and program */
  uint32_t index; /* position in a preorder walk of its tree */
  IrepKind kind;
  bool is_core; /* from the booted VM, not from the user's files */
  struct Irep *parent;
  VEC(struct Irep *) children;
  const char *path; /* NULL without debug information */
  uint32_t line;    /* where its `def`, `class` or block opens */

  uint16_t local_count, register_count; /* both count self */
  const Symbol **local_names;           /* by register; NULL if stripped, or where unnamed */
  bool has_enter;                       /* code[0] is ENTER */
  Parameters parameters;                /* all zero without ENTER */
  VEC(Instruction) code;
  uint32_t byte_length; /* the pc after the last instruction */
  VEC(Handler) handlers;

  const struct RiteRecord *record; /* the undecoded parts, for the writer */
} Irep;

const char *opcode_name(Opcode op);

static inline bool instruction_has_child(const Instruction *instruction) {
  Opcode op = instruction->op;
  return op == BC_BLOCK || op == BC_METHOD || op == BC_EXEC || op == BC_DEF_TARGET ||
         op == BC_DEF_SINGLETON;
}

#endif
