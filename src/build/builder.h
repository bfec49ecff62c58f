/* The builder's own declarations.
 *
 * The builder is a partial evaluator. It runs bytecode on abstract values, and what it cannot
 * decide it writes down as IR. Type inference, inlining and the removal of allocations are all this
 * one walk, because each feeds the others: a type selects a method, inlining it shows that a block
 * never escapes, and inlining the block gives the types in the loop.
 *
 * It walks each loop once, assuming the best of it. A back edge that shows otherwise records a
 * lesson, and the unit is built again.
 *
 * Two rules keep snapshots right. An instruction's guards come before it changes a register or an
 * object. And an operation that may run Ruby is the last thing that an instruction does. */
#ifndef BC2C_BUILD_BUILDER_H
#define BC2C_BUILD_BUILDER_H

#include "build/build.h"
#include "compile.h"

/* The abstract machine at one point of one path. */
typedef struct State {
  Block *block;
  ValueList cells; /* RESULT_CELL, then each frame's FRAME_ cells */
  VEC(const Virtual *) objects;
  Snapshot *resume; /* an earlier point from which the interpreter can safely redo the work */
} State;

/* Holds an instruction's result until its paths have joined. */
enum { RESULT_CELL };

/* Paths that wait to be merged. */
typedef VEC(State *) Join;

typedef struct Loop {
  uint64_t place;
  const State *header;
  /* Its first iteration is being built, or has been, ahead of the loop itself. */
  bool is_peeling, is_peeled;
} Loop;

/* An activation being built: the unit's own, or an inlined one. */
typedef struct Frame {
  struct Frame *caller;
  const Irep *irep;
  const Outline *outline;
  const Method *method; /* the one that super starts from, if known */
  const Irep *given;    /* the block that it was passed, if known */
  uint32_t base, depth;
  uint32_t index, order; /* the current instruction, and its block's place in the flow */
  uint64_t place;        /* names this activation in every build of the unit */
  uint64_t context;      /* as in UnitKey */
  bool is_converting;    /* its instruction runs to_proc, and has the call still to make */
  Join *pending;         /* by flow block */
  Loop *loops;           /* by flow block */
  Join returns;
} Frame;

typedef struct Builder {
  Arena *arena;
  Analysis *analysis;
  World *world;
  Types *types;
  Unit *unit;
  Function *function;
  State *state; /* NULL where nothing can run */
  Frame *frame;
  Map constants, links;
  uint32_t made; /* virtual objects, by the current instruction */
  bool must_rebuild;
} Builder;

/* A call as the callee will see it. */
typedef struct Call {
  const Symbol *name;
  ValueList operands; /* the receiver, then the arguments */
  bool has_splat;     /* the one argument is an Array of them all */
  Value *keywords;    /* a Hash, or NULL */
  Value *block;
  bool to_self, is_super;
  const Symbol *sender;      /* `send` or an alias, if the call is made through that */
  bool is_yield;             /* the receiver is a Proc, to be called without a message */
  const Instruction *opcode; /* set if it comes from an operator or index instruction */
  bool is_fallback;          /* the classes that were expected have cases of their own */
  uint32_t case_count;       /* how many classes its receiver was split into */
  /* Once it is known to reach a C method: */
  const Method *method;
  const Link *link;
  uint32_t tested; /* a bit for each operand that has been split on */
} Call;

static inline uint32_t argument_count(const Call *call) {
  return call->operands.count - 1;
}

/* values.c: constants and instructions */

#define OPERANDS(...) (Value *[]){__VA_ARGS__}, COUNT_OF(((Value *[]){__VA_ARGS__}))

Value *constant_nil(Builder *b);
Value *constant_bool(Builder *b, bool truth);
Value *constant_int(Builder *b, int64_t number);
Value *constant_float(Builder *b, double real);
Value *constant_symbol(Builder *b, const Symbol *symbol);
Value *constant_object(Builder *b, Class *singleton);
/* A constant whose payload is `pointer`. It is a Ruby value only if its form is. */
Value *constant_of(Builder *b, ConstantForm form, const void *pointer);
bool is_constant(const Value *value, ConstantForm form);

Value *emit(Builder *b, Op op, Rep rep, Value *const *operands, size_t count);
/* Allocates any virtual operand. A call also gets its snapshot and its edge to a handler. */
Value *emit_primitive(Builder *b, const Primitive *primitive, Value *const *operands, size_t count);
#define PRIM(b, id, ...) emit_primitive(b, &PRIMITIVES[P_##id], OPERANDS(__VA_ARGS__))
/* A primitive that can fail, guarded. */
Value *emit_checked(Builder *b, const Primitive *primitive, Value *const *operands, size_t count);
#define CHECKED(b, id, ...) emit_checked(b, &PRIMITIVES[P_##id], OPERANDS(__VA_ARGS__))
Value *succeeded(Builder *b, Value *fallible);
void finish_call(Builder *b, Value *call);
Value *negate(Builder *b, Value *condition);
Value *predicted(Value *value, const Type *type);
Value *proved(Value *value, const Type *type);

void guard(Builder *b, Value *condition);
/* Ends the path by handing over to the interpreter. */
void leave(Builder *b);
void terminate(Builder *b, Op op, Value *operand);
/* Continues on the path where `condition` holds, and returns the other. Either may be NULL. */
State *branch(Builder *b, Value *condition);
/* Like branch, where the other path is rare. */
State *branch_likely(Builder *b, Value *condition);
/* Ends this path's part in an instruction, with `result`. */
void produce(Builder *b, Value *result);
/* Adds the path on which `quick` worked to `join`, and returns the other. */
State *produce_if_succeeded(Builder *b, Join *join, Value *quick, Value *result);
/* Produces a call's result. An empty type means that the call is expected to raise. */
void finish_with_result(Builder *b, Value *result, const Type *type);

const Link *rely_on(Builder *b, Link link);
const Type *consult(Builder *b, Fact *fact);
void teach(Builder *b, Fact *fact, const Type *type);
void remark(Builder *b, NoteKind kind, const char *subject, const char *reason);
/* Whether the unit is only being analysed, because the interpreter will run it. */
bool is_interpreted(const Builder *b);
/* Names the current instruction of the current activation. */
uint64_t current_place(const Builder *b);
/* The context of core code that the current instruction calls. */
uint64_t callee_context(const Builder *b);

typedef struct Lesson {
  const Type *type;
  bool is_unproved;
} Lesson;

const Lesson *lesson_at(const Builder *b, uint64_t place);
/* Records a lesson, or widens it, and asks for another build. */
void learn(Builder *b, uint64_t place, const Type *type, bool is_unproved);

/* classes.c: tests of class, and what they prove */

Class *proved_class(const Value *value);
bool may_gain_singleton(Builder *b, const Type *type);
void teach_singletons(Builder *b, const Type *type);
/* Tells inference if the core method of this name gives the receiver a singleton class. */
void expect_singletons(Builder *b, const Call *call, const Symbol *name);
/* The one class that `value` is expected to have, or NULL. */
Class *expected_class(Builder *b, const Value *value);
Value *test_class(Builder *b, Value *value, Class *class);
Value *test_truth(Builder *b, Value *value);
Value *test_same(Builder *b, Value *left, Value *right);
Value *test_kind(Builder *b, Value *value, Value *module);
/* The same object with a narrower type. It replaces `value` in the state. */
Value *refine(Builder *b, Value *value, const Type *type, bool is_proved);
Value *assume_class(Builder *b, Value *value, Class *class);
Value *guard_class(Builder *b, Value *value, Class *class);
/* Guards and unboxes a value that is expected to be an Integer, or a Float. */
Value *speculate(Builder *b, Value *value);
/* Branches on a Ruby value, refining it and whatever it is a test of. */
State *branch_on_truth(Builder *b, Value *value);
State *branch_on_nil(Builder *b, Value *value);

/* Builds the part of a call in which its operand has `class`, or none of the listed ones. */
typedef void CaseBuilder(Builder *b, Call *call, Class *class);
/* Builds a case for each class, and joins them. Without `has_rest`, other classes leave. */
void split(Builder *b, const Call *call, uint32_t operand, ClassList classes, bool has_rest,
           CaseBuilder *build_case);

/* state.c: cells and virtual objects */

State *state_copy(Builder *b, const State *state);
void state_replace(State *state, Arena *arena, const Value *old, Value *replacement);
void state_drop_garbage(Builder *b);
Value **frame_cell(const Builder *b, const Frame *frame, uint32_t cell);
/* Forgets the registers that are dead at `index`, or while the current instruction calls. */
void keep_registers_live_at(Builder *b, uint32_t index);
void keep_registers_across_call(Builder *b);
bool is_needed_across_call(const Frame *frame, uint32_t reg);

const Virtual *virtual_in(const State *state, const Value *value);
/* The contents of `value`, if it is virtual and of that kind. */
const Virtual *virtual_of(const Builder *b, const Value *value, VirtualKind kind);
Value *virtual_new(Builder *b, Virtual contents, const Type *type);
/* A copy of the contents that only this state has. */
Virtual *virtual_edit(Builder *b, const Value *node);
/* Records, for the escape report, that a virtual object goes on as `later`, and returns that. */
Value *descend(Builder *b, const Value *earlier, Value *later);
/* What a value that was virtual has become. */
Value *current(const Builder *b, Value *value);

/* allocate.c: making virtual objects real */

Value *allocate(Builder *b, Value *value);
Value *real_env(Builder *b, Value *env);
/* The Proc of a frame or closure, for use as an upper. A closure does not escape by this. */
Value *real_proc(Builder *b, Value *proc);
void share_variable(Builder *b, Value *env, uint32_t reg);
void teach_shared(Builder *b, const Irep *owner, uint32_t reg, uint64_t context, const Type *type);
/* Whether the value is, or holds, a closure that would jump out of compiled frames. */
bool holds_exit(Builder *b, Value *value);
uint64_t no_inlining_place(const Frame *frame);

/* snapshot.c */

Snapshot *snapshot_take(Builder *b, bool is_in_call);
/* A snapshot from which the current instruction will be run again. */
Snapshot *snapshot_here(Builder *b);

/* merge.c and loops.c */

void join_add(Builder *b, Join *join);
void join_finish(Builder *b, Join *join);
bool virtuals_match(const Virtual *left, const Virtual *right);
Value *phi_new(Builder *b, Block *block, const Type *type, bool is_proved);

typedef struct Pairing {
  VEC(const Value *) left, right;
} Pairing;

typedef enum Pair { PAIR_NEW, PAIR_KNOWN, PAIR_CONFLICT } Pair;

/* Records that two paths' virtual objects stand for each other, and for no third. */
Pair pair_up(Builder *b, Pairing *pairing, const Value *left, const Value *right);

/* Enters the loop, or starts to peel it. */
void loop_enter(Builder *b, Loop *loop);
void loop_close(Builder *b, const Loop *loop);

/* control.c: frames, jumps, returns and handlers */

/* Pushes a frame whose first registers are `registers`, and whose others are nil. */
void frame_push(Builder *b, Frame *frame, Value *identity, Value *proc, ValueList registers);
void walk(Builder *b, uint32_t start);
void build_control(Builder *b, const Instruction *instruction);
/* Sends the current path to the handler of what its call raises. Needs has_handler. */
void catch_exception(Builder *b);
bool has_handler(const Builder *b);

/* instructions.c */

void build_instruction(Builder *b, const Instruction *instruction);

/* variables.c */

Value *register_get(Builder *b, uint32_t reg);
void register_set(Builder *b, uint32_t reg, Value *value);
/* A variable of the frame `level` blocks out. NULL if nothing is known to reach it yet. */
Value *upvar_get(Builder *b, uint32_t level, uint32_t reg);
void upvar_set(Builder *b, uint32_t level, uint32_t reg, Value *value);
Value *shared_get(Builder *b, Value *real_env, const Irep *owner, uint32_t reg, uint64_t context);
/* The method's block, or NULL if the path has left. */
Value *block_of_method(Builder *b);
void build_ivar_get(Builder *b, Value *self, const Symbol *name);
void build_ivar_set(Builder *b, Value *self, const Symbol *name, Value *value);
/* The type of an ivar in the instances of `class` and its descendants. */
const Type *field_type_in(Builder *b, Class *class, const Symbol *name);
void teach_all_fields(Builder *b, const Type *objects, const Type *type);
const Shape *shape_empty(Builder *b, const Class *class);
const Shape *shape_after(Builder *b, const Shape *shape, uint32_t field);
void build_variable(Builder *b, const Instruction *instruction);
/* Produces a loaded value with the fact's type, or leaves if that is empty. */
void produce_loaded(Builder *b, Value *loaded, const Type *type);

/* constants.c */

void build_constant(Builder *b, const Instruction *instruction);
void note_constant(Builder *b, const Instruction *instruction);

/* contents.c: what Arrays, Hashes and Ranges hold */

typedef enum Part { PART_ELEMENTS, PART_KEYS, PART_DEFAULTS, PART_MISSES } Part;

const Type *site_type(Builder *b, Class *class, uint32_t ordinal);
const Type *closure_type(Builder *b, const Irep *block, uint64_t context, bool is_lambda);
const Type *contents_of(Builder *b, const Type *type, Part part);
/* The element at a constant index, or nil. */
const Type *element_at(Builder *b, const Type *type, int64_t index);
void teach_contents(Builder *b, const Type *type, Part part, const Type *gained);
/* The length that every Array of the type is made with and keeps, or -1. */
int expected_length(Builder *b, const Type *type);
/* A Hash keeps the types of its values apart by constant Symbol key. */
const Type *entry_at(Builder *b, const Type *type, const Value *key);
void teach_entry(Builder *b, const Type *type, const Value *key, const Type *value);
void teach_positions(Builder *b, const Type *type, Value *const *elements, uint32_t count);
/* Evaluates the type and the stores of the table of core methods. `block` is the term R. */
const Type *evaluate_type(Builder *b, const Call *call, const char **text, const Type *block);
void evaluate_stores(Builder *b, const Call *call, const char *text, const Type *block);

/* collections.c */

Value *array_new(Builder *b, Value *const *elements, uint32_t count);
/* A virtual Hash of these pairs, or NULL if their keys are not distinct constant Symbols. */
Value *hash_new(Builder *b, Value *const *pairs, uint32_t count);
/* A virtual copy of a real Array whose length is expected, or of an empty Hash; or else the value.
 */
Value *unpack_if_expected(Builder *b, Value *value);
int hash_find(const Virtual *hash, const Symbol *key);
/* A new Array of the elements between the first `before` and the last `after`. */
Value *rest_of_array(Builder *b, Value *value, uint32_t before, uint32_t after);
Value *destructure(Builder *b, Value *value, uint32_t index);
/* Reads a virtual Array. NULL if it has to be real for that. */
Value *virtual_array_get(Builder *b, Value *array, Value *index);
/* Returns whether it built the call, which reaches Enumerable#zip. */
bool build_zip(Builder *b, Call *call);
void build_collection(Builder *b, const Instruction *instruction);
void build_keyword(Builder *b, const Instruction *instruction);

/* operators.c */

Value *as_float(Builder *b, Value *number);
void build_operator(Builder *b, const Instruction *instruction);
void build_index(Builder *b, const Instruction *instruction);
/* `left == right` as the VM compares, if that needs no call. `left` has a proved class. */
Value *plain_equality(Builder *b, Value *left, Value *right);

/* calls.c: finding what a call reaches */

Call call_new(Builder *b, const Symbol *name, Value *const *operands, size_t count);
Call call_copy(Builder *b, const Call *call);
/* A call of `name`, such as method_missing, with this call's name and then its arguments. */
Call call_with_name_first(Builder *b, const Call *call, const Symbol *name);
void build_send(Builder *b, const Instruction *instruction);
void build_super_arguments(Builder *b, const Instruction *instruction);
void send_message(Builder *b, Call *call);
/* Sends to a receiver of exactly `class`, or dynamically if that is NULL. */
void send_to_class(Builder *b, Call *call, Class *class);
/* Adds the receiver classes that deserve a case of their own. Returns whether others may come. */
bool plan_cases(Builder *b, const Call *call, ClassList *classes);
/* The method that instances of `class` run for `name`, if it is the booted VM's; and in C. */
const Method *rely_on_booted(Builder *b, Class *class, const char *name);
const Method *rely_on_native(Builder *b, Class *class, const char *name);

/* dynamic.c: calls that are resolved at run time */

void send_dynamically(Builder *b, Call *call, const char *reason);
/* Calls the method that `link` found through the VM's conventions. */
Value *send_linked(Builder *b, Call *call, const Link *link);
/* Tells inference that unseen code will call any block in `value`. */
void expose_blocks(Builder *b, const Value *value);
/* The same for the block of a call, which a method such as instance_eval gives another self. */
void expose_block_of(Builder *b, const Call *call, const Symbol *method);
/* Does an operator or index instruction as the VM would. */
Value *send_opcode(Builder *b, Call *call);
/* Has the interpreter make a call that compiled code cannot. */
void leave_for_call(Builder *b, const Call *call, const char *reason);
/* Notes a call that may make a Method which reads frames, and guards one that may run it. */
void guard_method_objects(Builder *b, const Call *call);
/* A Method object's atom has its name, and the type of its receiver as keys. */
const Type *method_object_type(Builder *b, Class *class, const Value *receiver, const Symbol *name);
/* Tells inference of a call to Method#call, and returns the type of its result. */
const Type *call_method_objects(Builder *b, const Call *call);
/* Whether the block may break or return, which leaves results unknown. */
bool leaves_by_block(Builder *b, const Call *call);

/* bind.c: OP_ENTER at compile time */

typedef struct Binding {
  ValueList registers; /* self, the parameters, and the block; NULL for an absent optional one */
  uint32_t start;
  bool raises; /* why it failed: the count of arguments is wrong */
} Binding;

/* Fails if the call raises, or if only the run time can tell how its arguments fall. */
bool bind_arguments(Builder *b, const Call *call, const Irep *irep, bool is_strict,
                    Binding *binding);

/* invoke.c: running Ruby code that is known */

/* Whether the current instruction may run more than a few times. */
bool may_repeat(const Builder *b);
void invoke_method(Builder *b, Call *call, const Method *method, const Link *link);
void invoke_proc(Builder *b, Call *call);
/* The result of C code's calling the call's block with these arguments. */
const Type *predict_yield(Builder *b, const Value *block, const Type *const *arguments,
                          uint32_t count);

/* natives.c and intrinsics.c: methods written in C */

void invoke_native(Builder *b, Call *call, const Method *method, const Link *link);
void invoke_accessor(Builder *b, Call *call, const Method *method, const Link *link);
void invoke_by_table(Builder *b, Call *call);
/* `owner` is a class path, or NULL for any. */
bool is_boot_method(const Method *method, const char *owner, const char *name);
/* The result of a primitive on constants, or NULL. */
Value *fold_primitive(Builder *b, const Primitive *primitive, ValueList operands);
/* Each returns whether it built the call. */
bool build_intrinsic(Builder *b, Call *call);
bool build_universal(Builder *b, Call *call);

#endif
