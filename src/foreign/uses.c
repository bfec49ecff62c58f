/* The use scan: which methods foreign Ruby may call, and which variables it may read or write. */
#include "foreign/visitors.h"

#include "foreign/call.h"

typedef struct Uses {
  Findings *findings;
  Map seen; /* by kind and symbol */
} Uses;

static void use_text(Uses *uses, FindingKind kind, Bytes name) {
  findings_add(uses->findings, (Finding){kind, .name = name});
}

static void use_symbol(Uses *uses, FindingKind kind, const Symbol *name) {
  uint64_t key = map_pair(kind, name->id);
  if (map_get(&uses->seen, key)) return;
  map_put(uses->findings->arena, &uses->seen, key, name);
  use_text(uses, kind, symbol_bytes(name));
}

/* A constant's name may be a path, as in const_get("A::B"). */
static void use_variables(Uses *uses, FindingKind kind, const Call *call) {
  Bytes sigil = bytes_of(call->word->sigil);
  for (uint32_t i = 0; i < call_name_count(call); i++) {
    Bytes name = origin_name(call->arguments.items[i].value);
    if (name.data && call->word->role == ROLE_DEFINER)
      name = bytes_join(uses->findings->arena, sigil, "", name);
    use_text(uses, kind, name.data ? last_segment(name) : sigil);
  }
}

static void visit_call(Uses *uses, Body *body, const Instruction *instruction) {
  Call call = call_decode(body, instruction);
  if (call.is_reflective) use_text(uses, FOUND_CALL, call.name);
  if (!call.word) return;
  if (call.word->role == ROLE_REFLECTION) use_text(uses, FOUND_REFLECTION, call.name);
  if (call.word->sigil && call.word->traits & READS) use_variables(uses, FOUND_READ, &call);
  if (call.word->sigil && call.word->traits & WRITES) use_variables(uses, FOUND_WRITE, &call);
  Bytes copied = call.word->traits & COPIES ? origin_name(call_argument(&call, 1)) : (Bytes){0};
  if (copied.data) use_text(uses, FOUND_CALL, copied);
}

static void visit_constant(Uses *uses, const Symbol *name) {
  const Word *word = word_of(name);
  use_symbol(uses, FOUND_READ, name);
  if (word && word->role == ROLE_REFLECTION) use_symbol(uses, FOUND_REFLECTION, name);
}

static void visit_instruction(Uses *uses, Body *body, const Instruction *instruction) {
  // clang-format off
  switch (instruction->op) {
  case BC_SEND:
    use_symbol(uses, FOUND_CALL, instruction->name);
    __attribute__((fallthrough));
  case BC_SUPER:
    if (call_word(body, instruction)) visit_call(uses, body, instruction);
    break;
  /* Any Symbol may become a call: as a block, or in the hands of `inject` or of compiled code. */
  case BC_LOAD_SYMBOL: case BC_OPERATE: case BC_OPERATE_INT: case BC_GET_INDEX: case BC_GET_FIRST:
  case BC_SET_INDEX:
    use_symbol(uses, FOUND_CALL, instruction->name);
    break;
  case BC_ALIAS:
    use_symbol(uses, FOUND_CALL, instruction->old_name);
    break;
  case BC_GET_GLOBAL: case BC_GET_SPECIAL: case BC_GET_IVAR: case BC_GET_CVAR: case BC_CLASS:
  case BC_MODULE:
    use_symbol(uses, FOUND_READ, instruction->name);
    break;
  case BC_GET_CONST: case BC_GET_SCOPED:
    visit_constant(uses, instruction->name);
    break;
  case BC_SET_GLOBAL: case BC_SET_SPECIAL: case BC_SET_IVAR: case BC_SET_CVAR: case BC_SET_CONST:
  case BC_SET_SCOPED:
    use_symbol(uses, FOUND_WRITE, instruction->name);
    break;
  default: break;
  }
  // clang-format on
}

static void visit_body(Uses *uses, Body *body) {
  VEC_EACH (instruction, body->irep->code) {
    visit_instruction(uses, body, instruction);
    if (!opens_body(instruction)) continue;
    Body inner = body_inside(body, instruction);
    visit_body(uses, &inner);
  }
}

void hidden_ruby_use_scan(const Irep *file, Findings *findings) {
  visit_body(&(Uses){findings}, &(Body){findings->arena, file});
}
