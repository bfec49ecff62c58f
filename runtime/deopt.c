/* Handing a unit over to the interpreter: its virtual objects are made, each of its inlined frames
 * gets a callinfo and registers, and the interpreter runs them to the end. */
#include "internal.h"

#include <mruby/irep.h>
#include <mruby/opcode.h>
#include <stdarg.h>

RtStatistics rt_statistics;

enum { CLOSURE_ENV, CLOSURE_UPPER, CLOSURE_REAL };
enum { ENV_IDENTITY, ENV_REAL, ENV_VARIABLES };

/* A cell is a value, or undef and the operand that it still stands for. */
typedef struct Cell {
  mrb_value value;
  uint64_t code;
} Cell;

typedef struct Virtual {
  RtVirtualKind kind;
  uint32_t flags, detail, count;
  Cell *cells;
  mrb_value value; /* undef until it is made */
} Virtual;

typedef struct Activation {
  const mrb_irep *irep;
  bool is_block;
  uint32_t pc;
  Cell identity;
} Activation;

typedef struct Deopt {
  RtFrame *frame;
  RtSiteReader site;
  va_list *arguments;
  RtWord *taken; /* the arguments so far: the site mentions them in order */
  uint32_t taken_count;
  Virtual *objects;
  void *scratch; /* a chain of blocks to free */
} Deopt;

static void *scratch(Deopt *deopt, size_t size) {
  void **block = rt_pool_alloc(size + sizeof(void *));
  *block = deopt->scratch;
  deopt->scratch = block;
  return block + 1;
}

static void free_scratch(Deopt *deopt) {
  for (void **block = deopt->scratch, **next; block; block = next) {
    next = *block;
    rt_pool_free(block);
  }
}

static RtWord argument(Deopt *deopt, uint64_t position) {
  if (position == deopt->taken_count) {
    /* The array is full at each power of two. */
    if ((position & (position - 1)) == 0) {
      RtWord *larger = scratch(deopt, (2 * position + 1) * sizeof *larger);
      deopt->taken = position ? memcpy(larger, deopt->taken, position * sizeof *larger) : larger;
    }
    deopt->taken[deopt->taken_count++].b = va_arg(*deopt->arguments, uint64_t);
  }
  return deopt->taken[position];
}

static Cell read_cell(Deopt *deopt) {
  Cell cell;
  cell.value = rt_read_operand(&deopt->site, deopt->frame, &cell.code);
  uint64_t tag = cell.code % RT_OPERAND_TAGS;
  if (tag >= RT_OPERAND_ARGUMENT && tag < RT_OPERAND_ABSENT)
    cell.value = rt_box_word(argument(deopt, cell.code / RT_OPERAND_TAGS),
                             (RtSiteKind)(tag - RT_OPERAND_ARGUMENT));
  return cell;
}

static uint32_t read_count(Deopt *deopt) {
  return (uint32_t)rt_read_number(&deopt->site);
}

/* Virtual objects */

static mrb_value make(Deopt *deopt, Virtual *object);

/* Undef if the cell is absent. */
static mrb_value value_of(Deopt *deopt, Cell cell) {
  if (cell.code % RT_OPERAND_TAGS != RT_OPERAND_VIRTUAL) return cell.value;
  return make(deopt, &deopt->objects[cell.code / RT_OPERAND_TAGS]);
}

static uint32_t positional_count(mrb_aspec aspec) {
  return MRB_ASPEC_REQ(aspec) + MRB_ASPEC_OPT(aspec) + MRB_ASPEC_REST(aspec) +
         MRB_ASPEC_POST(aspec);
}

static bool takes_keywords(mrb_aspec aspec) {
  return MRB_ASPEC_KEY(aspec) || MRB_ASPEC_KDICT(aspec);
}

static mrb_value make_env(Deopt *deopt, const Virtual *env) {
  const mrb_irep *irep = rt_ireps[env->detail].irep;
  mrb_aspec aspec = rt_aspec_of(irep);
  if (!mrb_undef_p(env->cells[ENV_REAL].value)) return env->cells[ENV_REAL].value;
  if (env->flags & RT_VIRTUAL_FLAG) return rt_env_of_body(deopt->frame);
  return rt_env_new(deopt->frame, env->cells[ENV_IDENTITY].value, irep->nlocals,
                    1 + positional_count(aspec) + takes_keywords(aspec));
}

static mrb_value make_closure(Deopt *deopt, const Virtual *closure) {
  mrb_value proc = closure->cells[CLOSURE_REAL].value;
  if (mrb_undef_p(proc))
    proc = rt_proc_new(rt_ireps[closure->detail].irep, value_of(deopt, closure->cells[CLOSURE_ENV]),
                       rt_proc_of(deopt->frame, value_of(deopt, closure->cells[CLOSURE_UPPER])),
                       closure->flags & RT_VIRTUAL_FLAG);
  if (closure->flags == RT_VIRTUAL_ORPHAN) mrb_proc_ptr(proc)->flags |= MRB_PROC_ORPHAN;
  return proc;
}

/* Makes the object without its contents, which may lead back to it. */
static mrb_value make(Deopt *deopt, Virtual *object) {
  if (!mrb_undef_p(object->value)) return object->value;
  const RtText *text =
      &rt_program.texts.rows[object->kind == RT_VIRTUAL_STRING ? object->detail : 0];
  switch (object->kind) {
  case RT_VIRTUAL_OBJECT:
    return object->value = rt_object_new(rt_classes[rt_program.shapes.rows[object->detail].klass],
                                         rt_shapes[object->detail], object->count);
  case RT_VIRTUAL_STRUCT:
    return object->value =
               rt_array_allocate(MRB_TT_STRUCT, rt_classes[object->detail], object->count);
  case RT_VIRTUAL_ARRAY:
    return object->value = rt_array_allocate(MRB_TT_ARRAY, rt_vm->array_class, object->count);
  case RT_VIRTUAL_HASH: return object->value = rt_hash_new(object->count / 2);
  case RT_VIRTUAL_RANGE:
    return object->value = rt_range_new(rt_int(object->cells[0].value),
                                        rt_int(object->cells[1].value), object->flags);
  case RT_VIRTUAL_STRING: return object->value = rt_string_literal(text->bytes, text->length);
  case RT_VIRTUAL_CLOSURE: return object->value = make_closure(deopt, object);
  case RT_VIRTUAL_ENV: break;
  }
  return object->value = make_env(deopt, object);
}

static void fill(Deopt *deopt, Virtual *object) {
  mrb_value made = make(deopt, object);
  for (uint32_t i = 0; i < object->count; i++) {
    mrb_value value = value_of(deopt, object->cells[i]);
    if (object->kind == RT_VIRTUAL_OBJECT)
      rt_field_init(made, i, object->count, mrb_undef_p(value) ? RT_NIL : value);
    else if (object->kind == RT_VIRTUAL_STRUCT || object->kind == RT_VIRTUAL_ARRAY)
      RARRAY_PTR(made)[i] = value;
    else if (object->kind == RT_VIRTUAL_HASH && i % 2)
      mrb_hash_set(rt_vm, made, object->cells[i - 1].value, value);
    else if (object->kind == RT_VIRTUAL_ENV && i >= ENV_VARIABLES && !mrb_undef_p(value))
      rt_env_set(made, i - ENV_VARIABLES, value);
  }
  if (object->kind == RT_VIRTUAL_OBJECT && object->flags) rt_freeze(made);
}

static void make_objects(Deopt *deopt) {
  uint32_t count = read_count(deopt);
  deopt->objects = scratch(deopt, count * sizeof(Virtual));
  for (Virtual *object = deopt->objects; object < deopt->objects + count; object++) {
    object->kind = (RtVirtualKind)read_count(deopt);
    object->flags = read_count(deopt);
    object->detail = read_count(deopt);
    object->count = read_count(deopt);
    object->cells = scratch(deopt, object->count * sizeof(Cell));
    object->value = RT_DECLINED;
  }
  for (Virtual *object = deopt->objects; object < deopt->objects + count; object++)
    for (uint32_t i = 0; i < object->count; i++)
      object->cells[i] = read_cell(deopt);
  for (Virtual *object = deopt->objects; object < deopt->objects + count; object++)
    fill(deopt, object);
}

/* Frames */

/* Moves a heap env into the frame's registers, where the interpreter expects it. */
static void reopen(struct REnv *env, mrb_callinfo *ci) {
  memcpy(ci->stack, env->stack, (size_t)MRB_ENV_LEN(env) * sizeof(mrb_value));
  rt_pool_free(env->stack);
  env->stack = ci->stack;
  env->cxt = rt_vm->c;
#ifdef MRB_ENV_CLOSED
  env->flags &= ~MRB_ENV_CLOSED;
#endif
  ci->u.env = env;
}

static mrb_callinfo *push_frame(Deopt *deopt, const Activation *activation, bool is_root,
                                mrb_int offset) {
  const mrb_irep *irep = activation->irep;
  RtMethod method =
      rt_identify(deopt->frame, activation->identity.value, activation->is_block && !is_root);
  method.proc = mrb_proc_ptr(rt_proc_of(deopt->frame, value_of(deopt, read_cell(deopt))));
  mrb_value env = value_of(deopt, read_cell(deopt));
  mrb_callinfo *ci = rt_push_callinfo(offset, irep->nregs + 4, method);
  mrb_aspec aspec = rt_aspec_of(irep);
  ci->n = positional_count(aspec) & RT_PACKED;
  ci->nk = takes_keywords(aspec) ? RT_PACKED : 0;
  for (uint32_t reg = 0; reg < irep->nregs; reg++)
    ci->stack[reg] = RT_NIL;
  if (!mrb_undef_p(env)) reopen(rt_env(env), ci);
  return ci;
}

/* A segment's outermost frame is the interpreter's own, under the callinfo of the hook. */
static mrb_callinfo *return_to_body(Deopt *deopt) {
  read_cell(deopt);
  read_cell(deopt);
  return rt_vm->c->ci = rt_vm->c->cibase + ((RtOrigin *)deopt->frame->caller)->callinfo;
}

/* Returns the register that the innermost frame waits to have set, plus one. */
static uint32_t push_frames(Deopt *deopt, bool is_segment) {
  uint32_t count = read_count(deopt), awaited = 2;
  Activation *activations = scratch(deopt, count * sizeof *activations);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t irep = read_count(deopt), pc = read_count(deopt);
    activations[i] = (Activation){rt_ireps[irep].irep, rt_program.ireps.rows[irep].is_block, pc,
                                  read_cell(deopt)};
  }
  make_objects(deopt);
  if (!is_segment) rt_crossing_begin();
  for (uint32_t i = 0; i < count; i++) {
    mrb_int offset = awaited - 1;
    awaited = read_count(deopt);
    mrb_callinfo *ci = is_segment && i == 0 ? return_to_body(deopt)
                                            : push_frame(deopt, &activations[i], i == 0, offset);
    ci->pc = activations[i].irep->iseq + activations[i].pc;
    for (uint32_t registers = read_count(deopt); registers; registers--) {
      uint32_t reg = read_count(deopt);
      ci->stack[reg] = value_of(deopt, read_cell(deopt));
    }
  }
  return awaited;
}

static void count_deopt(bool is_after_call) {
  rt_statistics.deopts++;
  if (!rt_statistics.is_tracing) return;
  const mrb_callinfo *ci = rt_vm->c->ci;
  while (!rt_is_crossing(ci - 1) && ci > rt_vm->c->cibase && !ci->proc->body.irep->debug_info)
    ci--;
  const mrb_irep *irep = ci->proc->body.irep;
  rt_trace_deopt(irep, (uint32_t)(ci->pc - irep->iseq) - (is_after_call || ci != rt_vm->c->ci),
                 is_after_call);
}

static mrb_value hand_over(RtFrame *frame, uint32_t site, va_list *arguments) {
  Deopt deopt = {.frame = frame, .site = rt_read_site(site), .arguments = arguments};
  bool is_segment = rt_program.units.rows[deopt.site.unit].is_segment;
  frame->site = RT_SITE_GONE;
  rt_stack.top = frame;
  RtQuiet quiet = rt_quiet_begin();
  uint32_t awaited = push_frames(&deopt, is_segment);
  mrb_callinfo *ci = rt_vm->c->ci;
  if (awaited) ci->stack[awaited - 1] = rt_surprise;
  if (deopt.site.kind != RT_SITE_END_OF_SEGMENT) count_deopt(awaited);
  free_scratch(&deopt);
  /* A callinfo without a class tells the VM that the frames under it have been changed. */
  if (is_segment) rt_push_callinfo(ci->proc->body.irep->nregs, 4, (RtMethod){0});
  rt_quiet_end(quiet);
  if (!is_segment) return rt_crossing_run();
  ((RtOrigin *)frame->caller)->has_resumed = true;
  return RT_NIL;
}

mrb_value rt_leave(RtFrame *frame, uint32_t site, ...) {
  va_list arguments;
  va_start(arguments, site);
  mrb_value result = hand_over(frame, site, &arguments);
  va_end(arguments);
  return result;
}

mrb_value rt_leave_after_call(RtFrame *frame) {
  return hand_over(frame, frame->site, NULL);
}
