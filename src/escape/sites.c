#include "escape/sites.h"

#include "bytecode/flow.h"
#include "bytecode/record.h"

SiteKind site_kind(Location site) {
  const Instruction *instruction = site_instruction(site);
  switch (instruction->op) {
  case BC_SEND: return symbol_is(instruction->name, "new") ? SITE_OBJECT : SITE_NONE;
  case BC_ARRAY: return SITE_ARRAY;
  case BC_HASH: return SITE_HASH;
  case BC_STRING: return SITE_STRING;
  case BC_RANGE: return SITE_RANGE;
  case BC_BLOCK: return instruction->b ? SITE_LAMBDA : SITE_BLOCK;
  default: return SITE_NONE;
  }
}

const char *site_kind_word(SiteKind kind) {
  static const char *const WORDS[SITE_KIND_COUNT] = {
      [SITE_OBJECT] = "object", [SITE_ARRAY] = "array", [SITE_HASH] = "hash",
      [SITE_STRING] = "string", [SITE_RANGE] = "range", [SITE_BLOCK] = "block",
      [SITE_LAMBDA] = "lambda"};
  return WORDS[kind];
}

const Instruction *site_callee(Location site) {
  if (site_kind(site) != SITE_BLOCK) return NULL;
  const Instruction *block = site_instruction(site), *call = block + 1;
  bool takes_it = (call->op == BC_SEND || call->op == BC_SUPER) && call->call.has_block &&
                  call->a + call_register_count(call->call) == block->a;
  return takes_it ? call : NULL;
}

static const char *send_mnemonic(CallShape call, RiteVersion version) {
  if (call.has_block) return call.to_self ? "SSENDB" : "SENDB";
  if (version == RITE_0400 && !call_register_count(call)) return call.to_self ? "SSEND0" : "SEND0";
  return call.to_self ? "SSEND" : "SEND";
}

const char *site_mnemonic(Location site) {
  const Instruction *instruction = site_instruction(site);
  switch (instruction->op) {
  case BC_SEND: return send_mnemonic(instruction->call, site.irep->record->image->version);
  case BC_ARRAY: return instruction->a == instruction->b ? "ARRAY" : "ARRAY2";
  case BC_RANGE: return instruction->b ? "RANGE_EXC" : "RANGE_INC";
  case BC_BLOCK: return instruction->b ? "LAMBDA" : "BLOCK";
  default: return opcode_name(instruction->op);
  }
}
