/* The numbers on which the compiler and the runtime agree. Both include this file. */
#ifndef BC2C_RUNTIME_FORMATS_H
#define BC2C_RUNTIME_FORMATS_H

/* A site describes a compiled frame at one call, poll or guard. It is a run of LEB128 numbers:
 *
 *     roots    count, then for each: slot * 2 + whether its class is relied on
 *
 * A poll's ends there. The others go on:
 *
 *     unit, landing (0 for none), RtSiteKind
 *     frames   count, then for each, outermost first: irep, pc, identity operand
 *     objects  count, then for each: RtVirtualKind, RtVirtualFlags, detail, cell count
 *     cells    of each object in turn, as operands
 *     for each frame: result register + 1 (0 if it is not in a call), proc operand, env operand,
 *                     register count, then for each: register, operand
 *
 * An operand is an RtOperandTag and a number, as number * RT_OPERAND_TAGS + tag. */
typedef enum RtSiteKind {
  /* A call, by how its result is held. These four are also the offsets of the operand tags. */
  RT_SITE_BOXED,
  RT_SITE_INT,
  RT_SITE_FLOAT,
  RT_SITE_BOOL,
  RT_SITE_GUARD,
  RT_SITE_END_OF_SEGMENT
} RtSiteKind;

typedef enum RtOperandTag {
  RT_OPERAND_SLOT = 0,     /* plus how it is held */
  RT_OPERAND_ARGUMENT = 4, /* of rt_leave, likewise */
  RT_OPERAND_ABSENT = 8,
  RT_OPERAND_NIL,
  RT_OPERAND_BOOL,
  RT_OPERAND_INT,   /* the bits follow as another number */
  RT_OPERAND_FLOAT, /* likewise */
  RT_OPERAND_SYMBOL,
  RT_OPERAND_CLASS,
  RT_OPERAND_LINKED,
  RT_OPERAND_IDENTITY, /* a link + 1, or 0 for the frame's origin */
  RT_OPERAND_VIRTUAL,
  RT_OPERAND_TAGS = 32
} RtOperandTag;

/* With what the detail is. */
typedef enum RtVirtualKind {
  RT_VIRTUAL_OBJECT, /* shape */
  RT_VIRTUAL_STRUCT, /* class */
  RT_VIRTUAL_ARRAY,
  RT_VIRTUAL_HASH,
  RT_VIRTUAL_RANGE,
  RT_VIRTUAL_STRING,  /* text */
  RT_VIRTUAL_CLOSURE, /* irep; cells: env, upper, real */
  RT_VIRTUAL_ENV      /* irep; cells: identity, real, variables */
} RtVirtualKind;

typedef enum RtVirtualFlags { RT_VIRTUAL_FLAG = 1, RT_VIRTUAL_ORPHAN = 2 } RtVirtualFlags;

/* How the arguments of rt_send lie: the receiver, the arguments or one Array of them, a Hash of
 * keywords if there is one, and the block. */
typedef enum RtSendFlags {
  RT_SEND_TO_SELF = 1,
  RT_SEND_SPLAT = 2,
  RT_SEND_KEYWORDS = 4,
  RT_SEND_YIELD = 8 /* the receiver is a Proc, and there is no name */
} RtSendFlags;

#endif
