/* Calls whose target is found at run time. Where it is compiled they go straight to its entry. */
#include "internal.h"

#include "frame_readers.h"

#include <mruby/irep.h>
#include <mruby/opcode.h>

typedef struct Call {
  RtMessage message;
  mrb_value self, keywords, block; /* `keywords` is undef if there are none */
  mrb_int count;
  const mrb_value *arguments;
} Call;

typedef enum TargetKind {
  TARGET_VM, /* missing, or a C method that rearranges the VM's frames: the VM has to send it */
  TARGET_FRAME_READER,
  TARGET_SEND,
  TARGET_PROC_CALL,
  TARGET_METHOD_CALL,
  TARGET_NATIVE,
  TARGET_READER,
  TARGET_BYTECODE
} TargetKind;

typedef struct Target {
  const struct RClass *klass;
  mrb_sym name;
  uint32_t generation;
  TargetKind kind;
  int32_t plain_count; /* as in RtIrep */
  bool is_public;
  mrb_sym ivar;
  RtIvarCache ivar_cache;
  const RtIrepInfo *compiled;
  RtFound found;
} Target;

enum { TARGET_BITS = 9, MOST_REGISTERS = 24 };

/* Compiled code runs under a hook's callinfo or a fiber's first, which hold self and a block. */
enum { DOOR_REGISTERS = 2 };

static Target targets[1 << TARGET_BITS];
static uint32_t generation = 1;
static mrb_sym call_name, hash_name, eql_name;

static struct {
  mrb_func_t function;
  TargetKind kind;
} specials[64];
static size_t special_count;

static void add_special(const char *owner, const char *name, TargetKind kind) {
  specials[special_count].function = rt_find_function(owner, name);
  specials[special_count].kind = kind;
  special_count += specials[special_count].function != NULL;
}

void rt_sends_start(void) {
  static const char *const MOVERS[][2] = {{"Object", "instance_exec"},
                                          {"Module", "class_exec"},
                                          {"Module", "module_exec"},
                                          {"Object", "public_send"},
                                          {"UnboundMethod", "bind_call"},
                                          {"Binding", "eval"},
                                          {"Proc", "yield"},
                                          {"Proc", "==="}};
  add_special("Object", "send", TARGET_SEND);
  add_special("Object", "__send__", TARGET_SEND);
  add_special("Method", "call", TARGET_METHOD_CALL);
  add_special("Object", "block_given?", TARGET_FRAME_READER);
#define READER(name) add_special("Module", name, TARGET_FRAME_READER);
  FRAME_READERS(READER, READER)
#undef READER
  for (size_t i = 0; i < sizeof MOVERS / sizeof *MOVERS; i++)
    add_special(MOVERS[i][0], MOVERS[i][1], TARGET_VM);
  call_name = mrb_intern_lit(rt_vm, "call");
  hash_name = mrb_intern_lit(rt_vm, "hash");
  eql_name = mrb_intern_lit(rt_vm, "eql?");
}

void rt_sends_forget(void) {
  generation++;
}

static TargetKind kind_of_function(mrb_func_t function) {
  for (size_t i = 0; i < special_count; i++)
    if (specials[i].function == function) return specials[i].kind;
  return TARGET_NATIVE;
}

static void classify(Target *target, RtFound found) {
  const mrb_irep *irep = rt_irep_of(found.method.proc);
  target->found = found;
  target->compiled = irep ? rt_irep_info(irep) : NULL;
  target->is_public = rt_is_public(found.entry);
  /* A block that define_method was given needs rt_enter only for the blocks inside it. */
  bool is_plain = target->compiled && (!target->compiled->is_block ||
                                       (MRB_PROC_STRICT_P(found.method.proc) && !irep->rlen));
  target->plain_count = is_plain ? rt_ireps[rt_irep_number(target->compiled)].plain_count : -1;
  target->ivar = rt_attribute_of(found.method.proc, false);
  target->kind = MRB_METHOD_UNDEF_P(found.entry) ? TARGET_VM
                 : irep         ? (irep->iseq[0] == OP_CALL ? TARGET_PROC_CALL : TARGET_BYTECODE)
                 : target->ivar ? TARGET_READER
                 : MRB_METHOD_CFUNC_P(found.entry) ? kind_of_function(MRB_METHOD_CFUNC(found.entry))
                                                   : TARGET_VM;
}

static RT_COLD void refill(Target *target, struct RClass *klass, mrb_sym name) {
  *target = (Target){.klass = klass, .name = name, .generation = generation};
  classify(target, rt_find_method(klass, name));
}

RT_INLINE Target *find_target(mrb_value receiver, mrb_sym name) {
  struct RClass *klass = rt_receiver_class(receiver);
  uint64_t hash = ((uintptr_t)klass + name) * UINT64_C(0x9e3779b97f4a7c15);
  Target *target = &targets[hash >> (64 - TARGET_BITS)];
  if (RT_UNLIKELY(target->klass != klass || target->name != name ||
                  target->generation != generation))
    refill(target, klass, name);
  return target;
}

/* The VM's way of passing arguments */

static bool has_keywords(const Call *call) {
  return !mrb_undef_p(call->keywords);
}

/* Fills `registers` from self on. Returns the count of arguments, as a callinfo holds it. */
RT_INLINE uint8_t lay_out(const Call *call, mrb_value *registers) {
  bool is_packed =
      call->count >= RT_PACKED - 1 || (RT_MRUBY_4 && call->message.flags & RT_SEND_SPLAT);
  *registers++ = call->self;
  if (is_packed) *registers++ = rt_array_new(call->count, call->arguments);
  for (mrb_int i = 0; !is_packed && i < call->count; i++)
    *registers++ = call->arguments[i];
  if (has_keywords(call)) *registers++ = call->keywords;
  *registers = call->block;
  return is_packed ? RT_PACKED : (uint8_t)call->count;
}

RT_INLINE mrb_callinfo *push_call(const Call *call, mrb_int offset, mrb_int room, RtMethod method) {
  mrb_callinfo *ci = rt_push_callinfo(offset, room + RT_PACKED + 3, method);
  ci->n = lay_out(call, ci->stack) & RT_PACKED;
  ci->nk = has_keywords(call) ? RT_PACKED : 0;
  return ci;
}

static mrb_value send_in_vm(const Call *call) {
  mrb_value registers[RT_PACKED + 3] = {0};
  uint8_t shape = lay_out(call, registers) | (has_keywords(call) ? RT_PACKED << 4 : 0);
  const uint8_t code[] = {call->message.flags & RT_SEND_TO_SELF ? OP_SSENDB : OP_SENDB, 1, 0,
                          shape};
  return rt_run_instruction(code, call->message.name, RT_PACKED + 3, registers);
}

static mrb_value interpret(const Call *call, RtMethod method) {
  const mrb_irep *irep = method.proc->body.irep;
  if (RT_UNLIKELY(rt_statistics.is_tracing)) rt_trace_call(method);
  rt_crossing_begin();
  mrb_callinfo *ci = push_call(call, 1, irep->nregs, method);
  ci->pc = irep->iseq;
  for (mrb_int reg = (ci->n == RT_PACKED ? 1 : ci->n) + (ci->nk != 0) + 2; reg < irep->nregs; reg++)
    ci->stack[reg] = RT_NIL;
  return rt_crossing_run();
}

/* The VM checks what a C method declares, before it calls it. */
RT_INLINE mrb_aspec declared_arguments(mrb_method_t entry) {
#if RT_MRUBY_4
  if (MRB_METHOD_FUNC_P(entry)) return MRB_MT_ASPEC(entry.flags);
  return MRB_PROC_NOARG_P(MRB_METHOD_PROC(entry)) ? MRB_ARGS_NONE() : MRB_ARGS_ANY();
#else
  return MRB_METHOD_FUNC_P(entry) && MRB_METHOD_NOARG_P(entry) ? MRB_ARGS_NONE() : MRB_ARGS_ANY();
#endif
}

RT_INLINE void check_argument_count(mrb_aspec aspec, mrb_int count) {
  int fewest = MRB_ASPEC_REQ(aspec) + MRB_ASPEC_POST(aspec);
  int most = MRB_ASPEC_REST(aspec) ? -1 : fewest + (int)MRB_ASPEC_OPT(aspec);
  if (RT_UNLIKELY(count < fewest || (most >= 0 && count > most)))
    mrb_argnum_error(rt_vm, count, fewest, most);
}

/* Calls the C method whose callinfo is on top, and pops that. */
RT_INLINE mrb_value run_native(mrb_func_t function, mrb_value self) {
  mrb_state *mrb = rt_vm;
  int arena = mrb->gc.arena_idx;
  mrb_value result = function(mrb, self);
  mrb->c->ci--;
  mrb->gc.arena_idx = arena;
  if (RT_UNLIKELY(mrb->exc)) rt_throw(mrb->exc);
  return result;
}

static mrb_value call_native(const Call *call, const RtFound *found) {
  mrb_method_t entry = found->entry;
  push_call(call, DOOR_REGISTERS, 0, found->method)->cci = RT_CALLED_FROM_C;
  mrb_int count = call->count;
  mrb_aspec aspec = declared_arguments(entry);
  if (has_keywords(call) && !MRB_ASPEC_KEY(aspec) && !MRB_ASPEC_KDICT(aspec))
    count += !rt_no_keywords(call->keywords);
  check_argument_count(aspec, count);
  return run_native(MRB_METHOD_CFUNC(entry), call->self);
}

/* For values that are already laid out as the VM's registers are. */
RT_INLINE mrb_value call_native_plainly(mrb_method_t entry, const RtMethod *method, mrb_int count,
                                        const mrb_value *values) {
  mrb_callinfo *ci = rt_push_callinfo(DOOR_REGISTERS, count, *method);
  ci->cci = RT_CALLED_FROM_C;
  ci->n = (count - 2) & RT_PACKED;
  for (mrb_int i = 0; i < count; i++)
    ((volatile mrb_value *)ci->stack)[i].w = values[i].w; /* too few for a call of memcpy to pay */
  check_argument_count(declared_arguments(entry), count - 2);
  return run_native(MRB_METHOD_CFUNC(entry), values[0]);
}

/* Compiled code */

/* OP_ENTER for the common cases. Fails where defaults have to run, or where it would raise. */
static bool bind(const Call *call, const struct RProc *proc, mrb_value *registers) {
  const mrb_irep *irep = proc->body.irep;
  if (irep->iseq[0] != OP_ENTER || has_keywords(call)) return false;
  mrb_aspec aspec = rt_aspec_of(irep);
  mrb_int named = MRB_ASPEC_REQ(aspec) + MRB_ASPEC_OPT(aspec), has_rest = MRB_ASPEC_REST(aspec);
  mrb_aspec simple = MRB_ARGS_REQ(31) | MRB_ARGS_OPT(31) | MRB_ARGS_REST() | MRB_ARGS_BLOCK();
  if (aspec & ~simple || named + 3 > MOST_REGISTERS) return false;
  mrb_int count = call->count;
  const mrb_value *arguments = call->arguments;
  if (MRB_PROC_STRICT_P(proc)) {
    if (count < named || (count > named && !has_rest)) return false;
  } else if (count == 1 && named + has_rest > 1 && mrb_array_p(arguments[0])) {
    count = RARRAY_LEN(arguments[0]);
    arguments = RARRAY_PTR(arguments[0]);
  }
  if (count < named && MRB_ASPEC_OPT(aspec)) return false;
  *registers++ = call->self;
  for (mrb_int i = 0; i < named; i++)
    *registers++ = i < count ? arguments[i] : RT_NIL;
  if (has_rest) *registers++ = rt_array_new(count > named ? count - named : 0, arguments + named);
  *registers = call->block;
  return true;
}

static mrb_value call_bytecode(const Call *call, RtMethod method, const RtIrepInfo *compiled) {
  mrb_value registers[MOST_REGISTERS];
  if (compiled && compiled->entry && bind(call, method.proc, registers)) {
    RtOrigin origin;
    origin.method = method;
    origin.callinfo = -1;
    mrb_value result = rt_enter(compiled, &origin, registers);
    if (!mrb_undef_p(result)) return result;
  }
  return interpret(call, method);
}

static mrb_value call_proc(Call *call) {
  const struct RProc *proc = mrb_proc_ptr(call->self);
  if (!rt_irep_of(proc) || !MRB_PROC_ENV_P(proc) || !proc->e.env->stack) {
    if (!call->message.name) call->message.name = call_name;
    return send_in_vm(call);
  }
  const struct REnv *env = proc->e.env;
  call->self = env->stack[0];
  return call_bytecode(call, (RtMethod){proc, env->c, env->mid}, rt_irep_info(proc->body.irep));
}

mrb_value rt_run_fiber_body(const struct RProc *proc, mrb_int count, const mrb_value *arguments) {
  Call call = {.self = proc->e.env->stack[0],
               .keywords = RT_DECLINED,
               .count = count,
               .arguments = arguments};
  return call_bytecode(&call, (RtMethod){proc, proc->e.env->c, 0}, rt_irep_info(proc->body.irep));
}

/* Method objects */

typedef struct Bound {
  mrb_value object, receiver;
  Target target;
} Bound;

enum { BOUND_BITS = 5 };
static Bound bound_methods[1 << BOUND_BITS];

void rt_forget_method_objects(void) {
  for (size_t i = 0; i < sizeof bound_methods / sizeof *bound_methods; i++)
    bound_methods[i].object = RT_NIL;
}

static mrb_value hidden_ivar(mrb_value object, const char *name) {
  return mrb_iv_get(rt_vm, object, mrb_intern_check_cstr(rt_vm, name));
}

static RT_COLD void read_method_object(Bound *bound, mrb_value object) {
  mrb_value proc = hidden_ivar(object, "_proc"), owner = hidden_ivar(object, "_owner");
  mrb_value name = hidden_ivar(object, "_name");
  *bound = (Bound){object, hidden_ivar(object, "_recv"), {.kind = TARGET_VM, .plain_count = -1}};
  if (!mrb_proc_p(proc) || !rt_is_module(owner) || !mrb_symbol_p(name)) return;
  RtFound found = {.method = {mrb_proc_ptr(proc), mrb_class_ptr(owner), mrb_symbol(name)}};
  MRB_METHOD_FROM_PROC(found.entry, mrb_proc_ptr(proc));
  classify(&bound->target, rt_resolve_alias(found));
  /* Only the VM checks a Proc's own claim to take no arguments. */
  if (bound->target.kind == TARGET_NATIVE && MRB_PROC_NOARG_P(found.method.proc))
    bound->target.kind = TARGET_VM;
}

RT_INLINE Bound *find_bound(mrb_value object) {
  Bound *bound = &bound_methods[object.w * UINT64_C(0x9e3779b97f4a7c15) >> (64 - BOUND_BITS)];
  if (RT_UNLIKELY(bound->object.w != object.w)) read_method_object(bound, object);
  return bound;
}

/* Dispatch */

bool rt_reads_frame(mrb_value receiver, mrb_value name, bool is_splat) {
  if (is_splat) name = rt_array_first(name);
  mrb_sym symbol = mrb_symbol_p(name)   ? mrb_symbol(name)
                   : mrb_string_p(name) ? mrb_intern_check_str(rt_vm, name)
                                        : 0;
  TargetKind kind = symbol ? find_target(receiver, symbol)->kind : TARGET_VM;
  if (kind == TARGET_METHOD_CALL) kind = find_bound(receiver)->target.kind;
  return kind == TARGET_FRAME_READER || kind == TARGET_SEND;
}

static bool is_ordinary(const Target *target) {
  return target->kind == TARGET_BYTECODE || target->kind == TARGET_NATIVE;
}

static mrb_value dispatch(Call *call, Target *target) {
  switch (target->kind) {
  case TARGET_READER:
    if (!call->count && !has_keywords(call))
      return rt_ivar_get(call->self, target->ivar, &target->ivar_cache);
    return call_native(call, &target->found);
  case TARGET_NATIVE: return call_native(call, &target->found);
  case TARGET_BYTECODE: return call_bytecode(call, target->found.method, target->compiled);
  case TARGET_PROC_CALL: return call_proc(call);
  case TARGET_METHOD_CALL: {
    Bound bound = *find_bound(call->self);
    if (!is_ordinary(&bound.target)) break;
    call->self = bound.receiver;
    return dispatch(call, &bound.target);
  }
  case TARGET_SEND:
    if (!call->count || !mrb_symbol_p(call->arguments[0])) break;
    target = find_target(call->self, mrb_symbol(call->arguments[0]));
    if (target->kind == TARGET_VM) break;
    call->message.name = target->name;
    call->message.flags |= RT_SEND_TO_SELF;
    call->arguments++;
    call->count--;
    return dispatch(call, target);
  default: break;
  }
  return send_in_vm(call);
}

RT_INLINE Call read_call(RtMessage message, mrb_int count, const mrb_value *values) {
  Call call = {message, values[0], RT_DECLINED, values[count - 1], count - 2, values + 1};
  if (message.flags & RT_SEND_KEYWORDS) call.keywords = call.arguments[--call.count];
  if (message.flags & RT_SEND_SPLAT) {
    call.count = RARRAY_LEN(values[1]);
    call.arguments = RARRAY_PTR(values[1]);
  }
  return call;
}

static __attribute__((noinline)) mrb_value send_in_general(RtMessage message, mrb_int count,
                                                           const mrb_value *values) {
  Call call = read_call(message, count, values);
  if (message.flags & RT_SEND_YIELD) return call_proc(&call);
  Target *target = find_target(call.self, message.name);
  bool is_plain = (mrb_nil_p(call.block) || mrb_proc_p(call.block)) &&
                  (!has_keywords(&call) || mrb_hash_p(call.keywords)) &&
                  (message.flags & RT_SEND_TO_SELF || target->is_public);
  return RT_LIKELY(is_plain) ? dispatch(&call, target) : send_in_vm(&call);
}

/* Calls an ordinary method on values that are laid out as registers, or declines. */
RT_INLINE mrb_value call_plainly(RtFrame *frame, const Target *target, mrb_int count,
                                 const mrb_value *values) {
  if (target->plain_count == count) {
    RtOrigin origin;
    origin.method = target->found.method;
    origin.callinfo = -1;
    mrb_value result = rt_enter_method(target->compiled, &origin, frame, values);
    if (RT_UNLIKELY(mrb_undef_p(result))) rt_stack.top = frame;
    return result;
  }
  return target->kind == TARGET_NATIVE && count < RT_PACKED
             ? call_native_plainly(target->found.entry, &target->found.method, count, values)
             : RT_DECLINED;
}

/* The same through `send` or a Method. `values` is as it was if this declines. */
RT_INLINE mrb_value forward_plainly(RtFrame *frame, const Target *target, mrb_int count,
                                    mrb_value *values) {
  mrb_value receiver = values[0];
  if (target->kind == TARGET_METHOD_CALL) {
    const Bound *bound = find_bound(receiver);
    receiver = bound->receiver;
    target = &bound->target;
  } else if (target->kind == TARGET_SEND && count > 2 && mrb_symbol_p(values[1])) {
    target = find_target(receiver, mrb_symbol(*++values));
    count--;
  } else {
    return RT_DECLINED;
  }
  mrb_value replaced = values[0];
  values[0] = receiver;
  mrb_value result = call_plainly(frame, target, count, values);
  values[0] = replaced;
  return result;
}

RT_INLINE mrb_value send_plainly(RtFrame *frame, RtMessage message, mrb_int count,
                                 mrb_value *values) {
  const Target *target = find_target(values[0], message.name);
  if (!(message.flags & RT_SEND_TO_SELF) && !target->is_public) return RT_DECLINED;
  return is_ordinary(target) ? call_plainly(frame, target, count, values)
                             : forward_plainly(frame, target, count, values);
}

static __attribute__((noinline)) mrb_value send_splat_plainly(RtFrame *frame, RtMessage message,
                                                              const mrb_value *values) {
  mrb_value spread[RT_PACKED];
  mrb_int count = rt_array_length(values[1]);
  if (count > RT_PACKED - 3) return RT_DECLINED;
  spread[0] = values[0];
  for (mrb_int i = 0; i < count; i++)
    ((volatile mrb_value *)spread)[i + 1].w = rt_array_items(values[1])[i].w;
  spread[count + 1] = RT_NIL;
  return send_plainly(frame, message, count + 2, spread);
}

mrb_value rt_send(RtFrame *frame, RtMessage message, mrb_int count, mrb_value *values) {
  rt_stack.top = frame;
  mrb_value result = RT_DECLINED;
  if (!(message.flags & (RT_SEND_KEYWORDS | RT_SEND_YIELD)) && mrb_nil_p(values[count - 1]))
    result = message.flags & RT_SEND_SPLAT ? send_splat_plainly(frame, message, values)
                                           : send_plainly(frame, message, count, values);
  return RT_LIKELY(!mrb_undef_p(result)) ? result : send_in_general(message, count, values);
}

mrb_value rt_send_linked(RtFrame *frame, RtMessage message, const RtLink *link, mrb_int count,
                         mrb_value *values) {
  rt_stack.top = frame;
  if (RT_LIKELY(link->is_plain && message.flags <= RT_SEND_TO_SELF && count < RT_PACKED))
    return call_native_plainly(link->found, &link->method, count, values);
  const mrb_irep *irep = rt_irep_of(link->method.proc);
  if (!irep && !link->is_plain && rt_program.links.rows[link - rt_links].kind != RT_LINK_SUPER)
    return rt_send(frame, message, count, values);
  Call call = read_call(message, count, values);
  RtFound found = {link->found, link->method};
  return irep ? call_bytecode(&call, found.method, rt_irep_info(irep)) : call_native(&call, &found);
}

/* Callbacks. A Hash asks keys for `hash` and `eql?`, which need not go through the interpreter. */

static mrb_value call_back(mrb_state *mrb, mrb_sym name, mrb_int count, const mrb_value *values) {
  if (mrb != rt_vm || !call_name) return RT_DECLINED;
  const Target *target = find_target(values[0], name);
  return target->plain_count == count && !target->compiled->is_block
             ? rt_enter_from_c(target->compiled, target->found.method, count, values)
             : RT_DECLINED;
}

RT_WRAP(mrb_value, mrb_funcall_argv,
        (mrb_state * mrb, mrb_value self, mrb_sym name, mrb_int count,
         const mrb_value *arguments)) {
  mrb_value result = !count && name == hash_name
                         ? call_back(mrb, name, 2, (mrb_value[]){self, RT_NIL})
                         : RT_DECLINED;
  return mrb_undef_p(result) ? RT_REAL(mrb_funcall_argv)(mrb, self, name, count, arguments)
                             : result;
}

RT_WRAP(mrb_bool, mrb_eql, (mrb_state * mrb, mrb_value left, mrb_value right)) {
  mrb_value result = rt_same(left, right) || !mrb_object_p(left)
                         ? RT_DECLINED
                         : call_back(mrb, eql_name, 3, (mrb_value[]){left, right, RT_NIL});
  return mrb_undef_p(result) ? RT_REAL(mrb_eql)(mrb, left, right) : mrb_test(result);
}

bool rt_is_plain_function(mrb_func_t function) {
  return kind_of_function(function) == TARGET_NATIVE;
}
