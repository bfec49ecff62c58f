/* Each instruction is described once, under mruby 4.0's name for it. A version is then the list of
 * its instructions, in the order of their opcodes. */
#include "bytecode/opcodes.h"

#include <assert.h>

#define SIZES_Z 0
#define SIZES_B 1
#define SIZES_BB 1, 1
#define SIZES_BBB 1, 1, 1
#define SIZES_BS 1, 2
#define SIZES_BL 1, 4
#define SIZES_S 2
#define SIZES_W 3

#define FIRST_THREE(a, b, c, ...) OPERAND_##a, OPERAND_##b, OPERAND_##c
#define OPERANDS(...) FIRST_THREE(__VA_ARGS__, UNUSED, UNUSED, UNUSED)
#define TO_SELF .implied.call.to_self = true
#define WITH_BLOCK .implied.call.has_block = true

#define ENCODING(name, sizes, operands, opcode, ...)                                               \
  static const Encoding name = {                                                                   \
      {SIZES_##sizes}, {OPERANDS operands}, .implied.op = BC_##opcode, __VA_ARGS__}

// clang-format off
ENCODING(NOP,        Z,   (UNUSED),              NOP);
ENCODING(MOVE,       BB,  (A, B),                MOVE);
ENCODING(LOADL,      BB,  (A, NUMBER),           LOAD_INT);
ENCODING(LOADI8,     BB,  (A, POSITIVE),         LOAD_INT);
ENCODING(LOADINEG,   BB,  (A, NEGATIVE),         LOAD_INT);
ENCODING(LOADI__1,   B,   (A),                   LOAD_INT, .implied.integer = -1);
ENCODING(LOADI_0,    B,   (A),                   LOAD_INT);
ENCODING(LOADI_1,    B,   (A),                   LOAD_INT, .implied.integer = 1);
ENCODING(LOADI_2,    B,   (A),                   LOAD_INT, .implied.integer = 2);
ENCODING(LOADI_3,    B,   (A),                   LOAD_INT, .implied.integer = 3);
ENCODING(LOADI_4,    B,   (A),                   LOAD_INT, .implied.integer = 4);
ENCODING(LOADI_5,    B,   (A),                   LOAD_INT, .implied.integer = 5);
ENCODING(LOADI_6,    B,   (A),                   LOAD_INT, .implied.integer = 6);
ENCODING(LOADI_7,    B,   (A),                   LOAD_INT, .implied.integer = 7);
ENCODING(LOADI16,    BS,  (A, SIGNED),           LOAD_INT);
ENCODING(LOADI32,    BL,  (A, SIGNED),           LOAD_INT);
ENCODING(LOADSYM,    BB,  (A, NAME),             LOAD_SYMBOL);
ENCODING(LOADNIL,    B,   (A),                   LOAD_NIL);
ENCODING(LOADSELF,   B,   (A),                   MOVE);
ENCODING(LOADTRUE,   B,   (A),                   LOAD_BOOL, .implied.b = 1);
ENCODING(LOADFALSE,  B,   (A),                   LOAD_BOOL);
ENCODING(GETGV,      BB,  (A, NAME),             GET_GLOBAL);
ENCODING(SETGV,      BB,  (A, NAME),             SET_GLOBAL);
ENCODING(GETSV,      BB,  (A, NAME),             GET_SPECIAL);
ENCODING(SETSV,      BB,  (A, NAME),             SET_SPECIAL);
ENCODING(GETIV,      BB,  (A, NAME),             GET_IVAR);
ENCODING(SETIV,      BB,  (A, NAME),             SET_IVAR);
ENCODING(GETCV,      BB,  (A, NAME),             GET_CVAR);
ENCODING(SETCV,      BB,  (A, NAME),             SET_CVAR);
ENCODING(GETCONST,   BB,  (A, NAME),             GET_CONST);
ENCODING(SETCONST,   BB,  (A, NAME),             SET_CONST);
ENCODING(GETMCNST,   BB,  (A, NAME),             GET_SCOPED);
ENCODING(SETMCNST,   BB,  (A, NAME),             SET_SCOPED);
ENCODING(GETUPVAR,   BBB, (A, B, C),             GET_UPVAR);
ENCODING(SETUPVAR,   BBB, (A, B, C),             SET_UPVAR);
ENCODING(GETIDX,     B,   (A),                   GET_INDEX, .method = "[]");
ENCODING(GETIDX0,    BB,  (A, B),                GET_FIRST, .method = "[]");
ENCODING(SETIDX,     B,   (A),                   SET_INDEX, .method = "[]=");
ENCODING(JMP,        S,   (OFFSET),              JUMP);
ENCODING(JMPIF,      BS,  (A, OFFSET),           JUMP_IF);
ENCODING(JMPNOT,     BS,  (A, OFFSET),           JUMP_UNLESS);
ENCODING(JMPNIL,     BS,  (A, OFFSET),           JUMP_NIL);
ENCODING(JMPUW,      S,   (OFFSET),              JUMP_UNWIND);
ENCODING(EXCEPT,     B,   (A),                   EXCEPT);
ENCODING(RESCUE,     BB,  (A, B),                RESCUE);
ENCODING(RAISEIF,    B,   (A),                   RAISE_IF);
ENCODING(MATCHERR,   B,   (A),                   MATCH_ERROR);
ENCODING(SSEND,      BBB, (A, NAME, CALL),       SEND, TO_SELF);
ENCODING(SSEND0,     BB,  (A, NAME),             SEND, TO_SELF);
ENCODING(SSENDB,     BBB, (A, NAME, CALL),       SEND, TO_SELF, WITH_BLOCK);
ENCODING(SEND,       BBB, (A, NAME, CALL),       SEND);
ENCODING(SEND0,      BB,  (A, NAME),             SEND);
ENCODING(SENDB,      BBB, (A, NAME, CALL),       SEND, WITH_BLOCK);
ENCODING(CALL,       Z,   (UNUSED),              CALL_SELF);
ENCODING(BLKCALL,    BB,  (A, CALL),             CALL_BLOCK);
ENCODING(SUPER,      BB,  (A, CALL),             SUPER, TO_SELF, WITH_BLOCK);
ENCODING(ARGARY,     BS,  (A, FRAME),            SUPER_ARGS);
ENCODING(ENTER,      W,   (PARAMETERS),          ENTER);
ENCODING(KEY_P,      BB,  (A, NAME),             HAS_KEYWORD);
ENCODING(KEYEND,     Z,   (UNUSED),              END_KEYWORDS);
ENCODING(KARG,       BB,  (A, NAME),             TAKE_KEYWORD);
ENCODING(RETURN,     B,   (A),                   RETURN);
ENCODING(RETURN_BLK, B,   (A),                   RETURN_METHOD);
ENCODING(RETSELF,    Z,   (UNUSED),              RETURN);
ENCODING(RETNIL,     Z,   (UNUSED),              RETURN_NIL);
ENCODING(RETTRUE,    Z,   (UNUSED),              RETURN_BOOL, .implied.b = 1);
ENCODING(RETFALSE,   Z,   (UNUSED),              RETURN_BOOL);
ENCODING(BREAK,      B,   (A),                   BREAK);
ENCODING(BLKPUSH,    BS,  (A, FRAME),            GET_BLOCK);
ENCODING(ADD,        B,   (A),                   OPERATE, .method = "+");
ENCODING(ADDI,       BB,  (A, POSITIVE),         OPERATE_INT, .method = "+");
ENCODING(SUB,        B,   (A),                   OPERATE, .method = "-");
ENCODING(SUBI,       BB,  (A, POSITIVE),         OPERATE_INT, .method = "-");
ENCODING(ADDILV,     BBB, (A, UNUSED, POSITIVE), OPERATE_INT, .method = "+", .implied.b = 1);
ENCODING(SUBILV,     BBB, (A, UNUSED, POSITIVE), OPERATE_INT, .method = "-", .implied.b = 1);
ENCODING(MUL,        B,   (A),                   OPERATE, .method = "*");
ENCODING(DIV,        B,   (A),                   OPERATE, .method = "/");
ENCODING(EQ,         B,   (A),                   OPERATE, .method = "==");
ENCODING(LT,         B,   (A),                   OPERATE, .method = "<");
ENCODING(LE,         B,   (A),                   OPERATE, .method = "<=");
ENCODING(GT,         B,   (A),                   OPERATE, .method = ">");
ENCODING(GE,         B,   (A),                   OPERATE, .method = ">=");
ENCODING(ARRAY,      BB,  (A_AND_B, C),          ARRAY);
ENCODING(ARRAY2,     BBB, (A, B, C),             ARRAY);
ENCODING(ARYCAT,     B,   (A),                   ARRAY_CONCAT);
ENCODING(ARYPUSH,    BB,  (A, B),                ARRAY_PUSH);
ENCODING(ARYSPLAT,   B,   (A),                   ARRAY_SPLAT);
ENCODING(AREF,       BBB, (A, B, C),             ARRAY_GET);
ENCODING(ASET,       BBB, (A, B, C),             ARRAY_SET);
ENCODING(APOST,      BBB, (A, B, C),             ARRAY_REST);
ENCODING(INTERN,     B,   (A),                   INTERN);
ENCODING(SYMBOL,     BB,  (A, TEXT_NAME),        LOAD_SYMBOL, .implied.b = 1);
ENCODING(STRING,     BB,  (A, TEXT),             STRING);
ENCODING(STRCAT,     B,   (A),                   STRING_CONCAT);
ENCODING(HASH,       BB,  (A, B),                HASH);
ENCODING(HASHADD,    BB,  (A, B),                HASH_ADD);
ENCODING(HASHCAT,    B,   (A),                   HASH_MERGE);
ENCODING(LAMBDA,     BB,  (A, CHILD),            BLOCK, .implied.b = 1);
ENCODING(BLOCK,      BB,  (A, CHILD),            BLOCK);
ENCODING(METHOD,     BB,  (A, CHILD),            METHOD);
ENCODING(RANGE_INC,  B,   (A),                   RANGE);
ENCODING(RANGE_EXC,  B,   (A),                   RANGE, .implied.b = 1);
ENCODING(OCLASS,     B,   (A),                   OBJECT_CLASS);
ENCODING(CLASS,      BB,  (A, NAME),             CLASS);
ENCODING(MODULE,     BB,  (A, NAME),             MODULE);
ENCODING(EXEC,       BB,  (A, CHILD),            EXEC);
ENCODING(DEF,        BB,  (A, NAME),             DEF);
ENCODING(TDEF,       BBB, (A, NAME, CHILD),      DEF_TARGET);
ENCODING(SDEF,       BBB, (A, NAME, CHILD),      DEF_SINGLETON);
ENCODING(ALIAS,      BB,  (NAME, OLD_NAME),      ALIAS);
ENCODING(UNDEF,      B,   (NAME),                UNDEF);
ENCODING(SCLASS,     B,   (A),                   SINGLETON);
ENCODING(TCLASS,     B,   (A),                   TARGET_CLASS);
ENCODING(DEBUG,      BBB, (UNUSED),              NOP);
ENCODING(ERR,        B,   (TEXT),                JUMP_ERROR);
ENCODING(EXT1,       Z,   (UNUSED),              NOP, .widens = 1);
ENCODING(EXT2,       Z,   (UNUSED),              NOP, .widens = 2);
ENCODING(EXT3,       Z,   (UNUSED),              NOP, .widens = 3);
ENCODING(STOP,       Z,   (UNUSED),              STOP);

static const Encoding *const OPCODES_0300[] = {
  &NOP, &MOVE, &LOADL, &LOADI8, &LOADINEG, &LOADI__1, &LOADI_0, &LOADI_1, &LOADI_2, &LOADI_3,
  &LOADI_4, &LOADI_5, &LOADI_6, &LOADI_7, &LOADI16, &LOADI32, &LOADSYM, &LOADNIL, &LOADSELF,
  &LOADTRUE, &LOADFALSE, &GETGV, &SETGV, &GETSV, &SETSV, &GETIV, &SETIV, &GETCV, &SETCV, &GETCONST,
  &SETCONST, &GETMCNST, &SETMCNST, &GETUPVAR, &SETUPVAR, &GETIDX, &SETIDX, &JMP, &JMPIF, &JMPNOT,
  &JMPNIL, &JMPUW, &EXCEPT, &RESCUE, &RAISEIF, &SSEND, &SSENDB, &SEND, &SENDB, &CALL, &SUPER,
  &ARGARY, &ENTER, &KEY_P, &KEYEND, &KARG, &RETURN, &RETURN_BLK, &BREAK, &BLKPUSH, &ADD, &ADDI,
  &SUB, &SUBI, &MUL, &DIV, &EQ, &LT, &LE, &GT, &GE, &ARRAY, &ARRAY2, &ARYCAT, &ARYPUSH, &ARYSPLAT,
  &AREF, &ASET, &APOST, &INTERN, &SYMBOL, &STRING, &STRCAT, &HASH, &HASHADD, &HASHCAT, &LAMBDA,
  &BLOCK, &METHOD, &RANGE_INC, &RANGE_EXC, &OCLASS, &CLASS, &MODULE, &EXEC, &DEF, &ALIAS, &UNDEF,
  &SCLASS, &TCLASS, &DEBUG, &ERR, &EXT1, &EXT2, &EXT3, &STOP
};

static const Encoding *const OPCODES_0400[] = {
  &NOP, &MOVE, &LOADL, &LOADI8, &LOADINEG, &LOADI__1, &LOADI_0, &LOADI_1, &LOADI_2, &LOADI_3,
  &LOADI_4, &LOADI_5, &LOADI_6, &LOADI_7, &LOADI16, &LOADI32, &LOADSYM, &LOADNIL, &LOADSELF,
  &LOADTRUE, &LOADFALSE, &GETGV, &SETGV, &GETSV, &SETSV, &GETIV, &SETIV, &GETCV, &SETCV, &GETCONST,
  &SETCONST, &GETMCNST, &SETMCNST, &GETUPVAR, &SETUPVAR, &GETIDX, &GETIDX0, &SETIDX, &JMP, &JMPIF,
  &JMPNOT, &JMPNIL, &JMPUW, &EXCEPT, &RESCUE, &RAISEIF, &MATCHERR, &SSEND, &SSEND0, &SSENDB, &SEND,
  &SEND0, &SENDB, &CALL, &BLKCALL, &SUPER, &ARGARY, &ENTER, &KEY_P, &KEYEND, &KARG, &RETURN,
  &RETURN_BLK, &RETSELF, &RETNIL, &RETTRUE, &RETFALSE, &BREAK, &BLKPUSH, &ADD, &ADDI, &SUB, &SUBI,
  &ADDILV, &SUBILV, &MUL, &DIV, &EQ, &LT, &LE, &GT, &GE, &ARRAY, &ARRAY2, &ARYCAT, &ARYPUSH,
  &ARYSPLAT, &AREF, &ASET, &APOST, &INTERN, &SYMBOL, &STRING, &STRCAT, &HASH, &HASHADD, &HASHCAT,
  &LAMBDA, &BLOCK, &METHOD, &RANGE_INC, &RANGE_EXC, &OCLASS, &CLASS, &MODULE, &EXEC, &DEF, &TDEF,
  &SDEF, &ALIAS, &UNDEF, &SCLASS, &TCLASS, &DEBUG, &ERR, &EXT1, &EXT2, &EXT3, &STOP
};
// clang-format on

const Encoding *opcode_encoding(RiteVersion version, uint8_t opcode) {
  if (version == RITE_0300) return opcode < COUNT_OF(OPCODES_0300) ? OPCODES_0300[opcode] : NULL;
  return opcode < COUNT_OF(OPCODES_0400) ? OPCODES_0400[opcode] : NULL;
}

uint8_t opcode_to_write(RiteVersion version, WrittenOp op) {
  static const Encoding *const WRITTEN[] = {
      [WRITE_GETSV] = &GETSV, [WRITE_SEND] = &SEND, [WRITE_JMP] = &JMP, [WRITE_RETURN] = &RETURN};
  uint8_t opcode = 0;
  while (opcode_encoding(version, opcode) != WRITTEN[op]) {
    assert(opcode < UINT8_MAX);
    opcode++;
  }
  return opcode;
}

const char *opcode_name(Opcode op) {
  static const char *const NAMES[] = {
#define X(name) #name,
      BYTECODE_OPS(X)
#undef X
  };
  return NAMES[op];
}
