/* Checks the verdicts of escape analysis against a run.
 *
 *     escape_audit [--all] [--foreign FILE | FILE]...
 *
 * The program runs on the system's interpreter, so every object is on the heap. Hooks in its
 * bytecode watch the first objects of each confined site, and after each call check that none can
 * be reached whose frame has ended. With --all every site is taken to be confined to its method,
 * which shows that a leak is real, and that the audit sees it.
 *
 * Standard error gets a line for each site that fails, then the number of objects checked. */
#include "reach.h"

#include "bytecode/hooks.h"
#include "driver/translate.h"

#include <mruby/array.h>
#include <mruby/dump.h>
#include <mruby/irep.h>
#include <mruby/proc.h>
#include <stdlib.h>
#include <string.h>

enum {
  OBJECTS_PER_SITE = 6,
  MOST_HOOKS = 300000, /* a longer run is cut short */
  DEEPEST = 256,
  AFTER_SEND = 5 /* bytes of a hook */
};

typedef struct Claim {
  const Verdict *verdict;
  uint32_t watched;
  bool has_failed;
} Claim;

typedef struct Watch {
  Claim *claim;
  mrb_value object;
  /* Its frame: */
  const struct mrb_context *context;
  ptrdiff_t depth;
  const struct RProc *proc;
  bool has_ended;
} Watch;

/* The instruction after a hook, and the claim on the one before. */
typedef struct Stop {
  Location next;
  Claim *claim;
} Stop;

static struct {
  Arena arena;
  Outlines outlines;
  Hooks hooks;
  Map ireps, stops, claims;
  VEC(Watch) watches;
  const Stop *latest[DEEPEST]; /* by depth */
  mrb_value door;
  uint32_t hooks_run, checked, failures;
  bool claims_all;
} audit;

/* Frames */

static const Irep *irep_of(const mrb_callinfo *ci) {
  return ci->proc ? map_get(&audit.ireps, (uintptr_t)ci->proc->body.irep) : NULL;
}

static bool bounds(const Verdict *verdict, const Irep *irep) {
  uint32_t levels;
  if (verdict->way) return irep == irep_home(verdict->site.irep, &levels);
  VEC_EACH (frame, verdict->frames)
    if (*frame == irep) return true;
  return false;
}

/* Where a verdict names several frames, the outermost holds for every call. */
static const mrb_callinfo *bounding_frame(mrb_state *mrb, const Verdict *verdict) {
  const mrb_callinfo *own = mrb->c->ci - 1;
  if (verdict->frames.count <= 1 && bounds(verdict, irep_of(own))) return own;
  for (const mrb_callinfo *ci = mrb->c->cibase; ci <= own; ci++)
    if (irep_of(ci) && bounds(verdict, irep_of(ci))) return ci;
  return NULL;
}

static void fail(Claim *claim, const char *fault) {
  if (claim->has_failed) return;
  claim->has_failed = true;
  audit.failures++;
  (void)fprintf(stderr, "%s:%u: %s %s\n", claim->verdict->path,
                site_instruction(claim->verdict->site)->line,
                site_kind_word(site_kind(claim->verdict->site)), fault);
}

static void watch(mrb_state *mrb, Claim *claim, mrb_value object) {
  if (mrb_immediate_p(object) || claim->watched++ >= OBJECTS_PER_SITE) return;
  if (!claim->verdict->way && !claim->verdict->frames.count)
    fail(claim, "was thought never to run");
  const mrb_callinfo *frame = bounding_frame(mrb, claim->verdict);
  if (!frame) return;
  mrb_gc_register(mrb, object);
  VEC_PUSH(&audit.arena, audit.watches,
           (Watch){claim, object, mrb->c, frame - mrb->c->cibase, frame->proc});
}

/* `depth` is that of the running frame, or -1 once the program has ended. */
static void check(mrb_state *mrb, ptrdiff_t depth, mrb_value result) {
  uint32_t checked = audit.checked;
  VEC_EACH (each, audit.watches) {
    if (each->has_ended || each->context != mrb->c) continue;
    each->has_ended = each->depth > depth || mrb->c->cibase[each->depth].proc != each->proc;
    audit.checked += each->has_ended;
  }
  if (audit.checked == checked && depth >= 0 && audit.hooks_run < MOST_HOOKS) return;
  Reach reach = {mrb, &audit.outlines, &audit.ireps};
  reach_search(&reach, result);
  VEC_EACH (each, audit.watches)
    if (each->has_ended && map_get(&reach.found, (uintptr_t)mrb_ptr(each->object)))
      fail(each->claim, "outlives its frame");
  arena_free(&reach.arena);
}

static void finish(void) {
  (void)fprintf(stderr, "checked %u\n", audit.checked);
  (void)fflush(NULL);
  _Exit(audit.failures ? EXIT_FAILURE : EXIT_SUCCESS);
}

/* Hooks */

mrb_value hook_receiver(mrb_state *mrb, mrb_sym name) __asm__("__wrap_mrb_vm_special_get");
mrb_value hook_receiver(mrb_state *mrb, mrb_sym name) {
  return name == mrb_intern_cstr(mrb, HOOK_SYMBOL) ? audit.door : mrb_nil_value();
}

static mrb_value run_hook(mrb_state *mrb, mrb_value self) {
  const mrb_callinfo *ci = mrb->c->ci - 1;
  ptrdiff_t depth = ci - mrb->c->cibase;
  const Irep *irep = irep_of(ci);
  uint32_t pc = (uint32_t)(ci->pc - ci->proc->body.irep->iseq) + AFTER_SEND;
  const Stop *stop = map_get(&audit.stops, map_pair(irep->id, pc));
  const Stop *before = depth < DEEPEST ? audit.latest[depth] : NULL;
  if (depth < DEEPEST) audit.latest[depth] = stop;
  /* A jump may also lead here, past the instruction before. */
  bool has_run = before && before->next.irep == irep && before->next.index + 1 == stop->next.index;
  mrb_value result = has_run ? ci->stack[site_instruction(before->next)->a] : mrb_nil_value();
  if (has_run && stop->claim) watch(mrb, stop->claim, result);
  audit.hooks_run++;
  check(mrb, depth, result);
  if (audit.hooks_run == MOST_HOOKS) finish();
  return self;
}

static bool is_watched(const Irep *irep, uint32_t index) {
  return map_get(&audit.claims, site_key((Location){irep, index})) ||
         irep->code.items[index].op == BC_SEND;
}

static bool has_hook(const Irep *irep, uint32_t index) {
  return is_watched(irep, index) || (index && is_watched(irep, index - 1));
}

static void add_hooks(const Irep *irep) {
  VEC_EACH (child, irep->children)
    add_hooks(*child);
  if (!hooks_fit(irep, irep->code.count)) return;
  for (uint32_t i = 0; i < irep->code.count; i++)
    if (has_hook(irep, i)) hooks_add(&audit.arena, &audit.hooks, irep, i);
  for (uint32_t i = 0; i < irep->code.count; i++) {
    Stop stop = {{irep, i}, i ? map_get(&audit.claims, site_key((Location){irep, i - 1})) : NULL};
    map_put(&audit.arena, &audit.stops, map_pair(irep->id, hooks_pc_before(&audit.hooks, irep, i)),
            arena_copy(&audit.arena, &stop, sizeof stop));
  }
}

/* Running */

static void pair_ireps(const mrb_irep *loaded, const Irep *irep) {
  map_put(&audit.arena, &audit.ireps, (uintptr_t)loaded, irep);
  for (uint32_t i = 0; i < irep->children.count; i++)
    pair_ireps(loaded->reps[i], irep->children.items[i]);
}

static void run_file(mrb_state *mrb, const ProgramFile *file) {
  if (!file->is_foreign) add_hooks(file->irep);
  Bytes image = hooks_write(&audit.arena, &audit.hooks, file->irep);
  const mrb_irep *loaded = mrb_read_irep_buf(mrb, image.data, image.length);
  pair_ireps(loaded, file->irep);
  struct RProc *proc = mrb_proc_new(mrb, loaded);
  proc->c = NULL;
  mrb_top_run(mrb, proc, mrb_top_self(mrb), 0);
  /* The file's variables go out of scope, but for those that its closures keep. */
  struct REnv *env = mrb_vm_ci_env(mrb->c->cibase);
  mrb_vm_ci_env_set(mrb->c->cibase, NULL);
  mrb_env_unshare(mrb, env);
  mrb_vm_ci_proc_set(mrb->c->cibase, NULL);
}

static void run(const Program *program) {
  mrb_state *mrb = mrb_open();
  mrb_define_global_const(mrb, "ARGV", mrb_ary_new(mrb));
  struct RClass *door = mrb_class_new(mrb, mrb->object_class);
  mrb_define_method(mrb, door, HOOK_SYMBOL, run_hook, MRB_ARGS_NONE());
  audit.door = mrb_obj_new(mrb, door, 0, NULL);
  mrb_gc_register(mrb, audit.door);
  (void)atexit(finish);
  VEC_EACH (file, program->files)
    if (!mrb->exc) run_file(mrb, *file);
  check(mrb, -1, mrb_nil_value());
}

int main(int count, char **arguments) {
  Settings settings = {.judges_escapes = true, .no_cache = true, .jobs = 1};
  for (int i = 1; i < count; i++) {
    bool is_foreign = !strcmp(arguments[i], "--foreign") && i + 1 < count;
    if (!strcmp(arguments[i], "--all"))
      audit.claims_all = true;
    else
      VEC_PUSH(&audit.arena, settings.inputs,
               (ProgramInput){arguments[i += is_foreign], is_foreign});
  }
  Workspace workspace;
  Translation translation;
  if (!workspace_open(&workspace, &audit.arena, &settings) ||
      !translate(&workspace, &translation)) {
    diagnostic_print(workspace.error, stderr);
    return EXIT_FAILURE;
  }
  outlines_init(&audit.outlines, &audit.arena, translation.world);
  VEC_EACH (verdict, translation.compilation->verdicts)
    if (!verdict->way || audit.claims_all)
      map_put(&audit.arena, &audit.claims, site_key(verdict->site),
              arena_copy(&audit.arena, &(Claim){verdict}, sizeof(Claim)));
  run(translation.program);
  return EXIT_SUCCESS;
}
