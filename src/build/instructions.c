/* One bytecode instruction: the simple ones here, and the way to each of the others. */
#include "build/builder.h"

#include "escape/sites.h"

static Value *closure_new(Builder *b, const Irep *block, bool is_lambda) {
  const Frame *frame = b->frame;
  Value *cells[CLOSURE_CELLS] = {*frame_cell(b, frame, FRAME_ENV),
                                 *frame_cell(b, frame, FRAME_PROC)};
  return virtual_new(b,
                     (Virtual){.kind = VIRTUAL_CLOSURE,
                               .flag = is_lambda,
                               .count = CLOSURE_CELLS,
                               .cells = cells,
                               .irep = block,
                               .index = frame->index,
                               .context = frame->context},
                     closure_type(b, block, frame->context, is_lambda));
}

static void build_get_block(Builder *b, FrameShape shape) {
  uint32_t reg = frame_block_register(shape);
  Value *block = shape.level ? upvar_get(b, shape.level, reg) : register_get(b, reg);
  if (!block) return;
  if (block->type == b->types->nil && block->is_proved) {
    leave(b);
    return;
  }
  produce(b, guard_class(b, block, b->world->proc));
}

static void build_rescue(Builder *b, const Instruction *instruction) {
  Value *exception = register_get(b, instruction->a), *module = register_get(b, instruction->b);
  if (!b->state) return;
  const Class *singleton = proved_class(module);
  if (!singleton || !singleton->attached) guard(b, PRIM(b, IS_MODULE, module));
  register_set(b, instruction->b, PRIM(b, IS_KIND_OF, exception, module));
}

/* Only a unit that the interpreter will run comes to these, so just their types matter. */
static void build_definition(Builder *b, const Instruction *instruction) {
  Opcode op = instruction->op;
  if (op == BC_SET_CONST || op == BC_SET_SCOPED) note_constant(b, instruction);
  if (op == BC_SINGLETON || op == BC_DEF_SINGLETON) {
    const Value *object = register_get(b, instruction->a);
    if (object) teach_singletons(b, object->type);
  }
  if (b->state && flow_registers(b->frame->irep, instruction).writes.count)
    produce(b, emit(b, OP_PARAMETER, REP_BOXED, NULL, 0));
}

static void dispatch(Builder *b, const Instruction *instruction) {
  // clang-format off
  switch (instruction->op) {
  case BC_NOP: break;
  case BC_LOAD_NIL: case BC_EXCEPT: produce(b, constant_nil(b)); break;
  case BC_LOAD_BOOL: produce(b, constant_bool(b, instruction->b)); break;
  case BC_LOAD_INT: produce(b, constant_int(b, instruction->integer)); break;
  case BC_LOAD_FLOAT: produce(b, constant_float(b, instruction->real)); break;
  case BC_LOAD_SYMBOL: produce(b, constant_symbol(b, instruction->name)); break;
  case BC_OBJECT_CLASS: produce(b, constant_object(b, b->world->object->singleton)); break;
  case BC_BLOCK: produce(b, closure_new(b, instruction->child, instruction->b)); break;
  case BC_GET_BLOCK: build_get_block(b, instruction->frame); break;
  case BC_RESCUE: build_rescue(b, instruction); break;
  case BC_MOVE: case BC_GET_GLOBAL: case BC_SET_GLOBAL: case BC_GET_IVAR: case BC_SET_IVAR:
  case BC_GET_CVAR: case BC_SET_CVAR: case BC_GET_UPVAR: case BC_SET_UPVAR:
    build_variable(b, instruction);
    break;
  case BC_GET_CONST: case BC_GET_SCOPED: build_constant(b, instruction); break;
  case BC_GET_INDEX: case BC_GET_FIRST: case BC_SET_INDEX: build_index(b, instruction); break;
  case BC_OPERATE: case BC_OPERATE_INT: build_operator(b, instruction); break;
  case BC_SEND: case BC_SUPER: case BC_CALL_BLOCK: build_send(b, instruction); break;
  case BC_SUPER_ARGS: build_super_arguments(b, instruction); break;
  case BC_HAS_KEYWORD: case BC_TAKE_KEYWORD: case BC_END_KEYWORDS:
    build_keyword(b, instruction);
    break;
  case BC_JUMP: case BC_JUMP_IF: case BC_JUMP_UNLESS: case BC_JUMP_NIL: case BC_JUMP_UNWIND:
  case BC_RAISE_IF: case BC_MATCH_ERROR: case BC_JUMP_ERROR: case BC_RETURN: case BC_RETURN_NIL:
  case BC_RETURN_BOOL: case BC_RETURN_METHOD: case BC_BREAK: case BC_STOP: case BC_CALL_SELF:
  case BC_ENTER:
    build_control(b, instruction);
    break;
  case BC_STRING: case BC_STRING_CONCAT: case BC_INTERN: case BC_ARRAY: case BC_ARRAY_CONCAT:
  case BC_ARRAY_PUSH: case BC_ARRAY_SPLAT: case BC_ARRAY_GET: case BC_ARRAY_SET: case BC_ARRAY_REST:
  case BC_HASH: case BC_HASH_ADD: case BC_HASH_MERGE: case BC_RANGE:
    build_collection(b, instruction);
    break;
  case BC_LOAD_BIGINT: case BC_GET_SPECIAL: case BC_SET_SPECIAL: case BC_SET_CONST:
  case BC_SET_SCOPED: case BC_METHOD: case BC_TARGET_CLASS: case BC_SINGLETON: case BC_CLASS:
  case BC_MODULE: case BC_EXEC: case BC_DEF: case BC_DEF_TARGET: case BC_DEF_SINGLETON:
  case BC_ALIAS: case BC_UNDEF:
    build_definition(b, instruction);
    break;
  }
  // clang-format on
}

void build_instruction(Builder *b, const Instruction *instruction) {
  dispatch(b, instruction);
  if (!b->state) return;
  Value *result = b->state->cells.items[RESULT_CELL];
  b->state->cells.items[RESULT_CELL] = NULL;
  if (!result || !flow_registers(b->frame->irep, instruction).writes.count) return;
  const Frame *frame = b->frame;
  if (!frame->irep->is_core && site_kind((Location){frame->irep, frame->index}))
    VEC_PUSH(b->arena, b->function->births,
             (Birth){frame->irep, frame->index, result, b->state->block});
  register_set(b, instruction->a, result);
  if (!bits_has(b->frame->outline->live[b->frame->index + 1], instruction->a)) return;
  /* The guard belongs to the next instruction: this one is done. */
  b->frame->index++;
  speculate(b, result);
  b->frame->index--;
}
