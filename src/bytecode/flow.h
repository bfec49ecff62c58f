/* Control and data flow within one irep: what each instruction reads and writes, and the basic
 * blocks. */
#ifndef BC2C_BYTECODE_FLOW_H
#define BC2C_BYTECODE_FLOW_H

#include "bytecode/irep.h"

typedef struct RegisterRange {
  uint32_t first, count;
} RegisterRange;

/* Registers of this irep only: upvars, and the block that block_given? finds, are not listed. */
typedef struct RegisterUse {
  RegisterRange reads[2], writes;
} RegisterUse;

RegisterUse flow_registers(const Irep *irep, const Instruction *instruction);

/* How many registers follow the receiver of a call, its block included. */
uint32_t call_register_count(CallShape call);
/* How many positional parameters there are. The keyword Hash, if any, is in the next register. */
uint32_t parameters_positional(const Parameters *parameters);
bool parameters_take_keywords(const Parameters *parameters);
uint32_t parameters_rest_register(const Parameters *parameters);
uint32_t parameters_block_register(const Parameters *parameters);
/* The register of the block in the frame that `frame` describes. */
uint32_t frame_block_register(FrameShape frame);

bool flow_is_jump(const Instruction *instruction);
bool flow_falls_through(const Instruction *instruction);
/* The innermost handler that covers instruction `index`, or NULL. */
const Handler *flow_handler_at(const Irep *irep, uint32_t index, bool ensure_only);

typedef struct FlowBlock {
  uint32_t begin, end;      /* indexes into Irep.code */
  VEC(uint32_t) successors; /* indexes into Flow.blocks, handlers included */
  uint32_t order;           /* its place in Flow.order, or UINT32_MAX if it is unreachable */
  bool is_loop_header;      /* has a predecessor that does not come before it in Flow.order */
} FlowBlock;

/* All of a block's instructions are covered by the same handlers. */
typedef struct Flow {
  VEC(FlowBlock) blocks; /* in bytecode order */
  uint32_t *block_of;    /* by instruction */
  VEC(uint32_t) order;   /* the reachable blocks in reverse postorder */
} Flow;

Flow *flow_build(Arena *arena, const Irep *irep);

/* The last instruction before `reader` in the bytecode that writes `reg`, or NULL. It is the only
 * one that counts if no jump lands between the two. */
const Instruction *flow_nearest_write(const Irep *irep, const Instruction *reader, uint32_t reg);

#endif
