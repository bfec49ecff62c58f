#include "world/interpreter.h"

#include "world/relevance.h"
#include "world/sites.h"

enum { DEEPEST_CALL = 12, BASE_FUEL = 200000, FUEL_PER_INSTRUCTION = 8 };

static const Outline *outline_of(Interpreter *interpreter, const Irep *irep) {
  Outline **outline = &interpreter->outlines[irep->id];
  if (!*outline) *outline = outline_build(&interpreter->scratch, irep);
  return *outline;
}

/* Runs a frame of which everything but `registers` is filled in. */
static void run_frame(Frame frame) {
  Interpreter *interpreter = frame.interpreter;
  uint32_t id = frame.irep->id;
  if (!bits_has(interpreter->relevant, id) || bits_has(interpreter->running, id)) return;
  interpreter->fuel -= frame.irep->code.count;
  bits_add(interpreter->has_run, id);
  bits_add(interpreter->running, id);
  /* A closure may outlive the run. */
  run_basic_blocks(arena_copy(&interpreter->scratch, &frame, sizeof frame),
                   outline_of(interpreter, frame.irep));
  bits_remove(interpreter->running, id);
}

static Visibility *new_visibility(Interpreter *interpreter, Visibility visibility) {
  return arena_copy(&interpreter->scratch, &visibility, sizeof visibility);
}

/* Only the VM's first frame makes methods private, and a required file runs in a later one. */
void run_file(Interpreter *interpreter, const ProgramFile *file, Condition condition) {
  World *world = interpreter->world;
  if (file->is_foreign || site_of(world, file->irep)->is_entered) return;
  site_enter(world, file->irep, world->object, false);
  run_frame((Frame){.interpreter = interpreter,
                    .irep = file->irep,
                    .self = value_of_instance(world->main, REACH_CLASS),
                    .definee = {REACH_CLASS, world->object},
                    .visibility = new_visibility(interpreter, file->is_required ? VISIBLE_PUBLIC
                                                                                : VISIBLE_PRIVATE),
                    .condition = condition});
}

void run_as_body(Frame *caller, Value code, Value self, Place definee, Arguments arguments) {
  Interpreter *interpreter = caller->interpreter;
  Closure *closure = code.kind == VALUE_BLOCK ? code.closure : NULL;
  const Irep *irep = closure ? closure->irep : code.body;
  if (closure) closure->is_handled = true;
  site_enter(interpreter->world, irep, place_class(definee),
             value_class(self) == place_class(definee));
  run_frame((Frame){.interpreter = interpreter,
                    .irep = irep,
                    .outer = closure ? closure->frame : NULL,
                    .self = self,
                    .definee = definee,
                    .arguments = arguments,
                    .visibility = new_visibility(interpreter, VISIBLE_PUBLIC),
                    .condition = caller->condition,
                    .opening = ++interpreter->opening_count,
                    .depth = caller->depth});
}

static Frame block_frame(Closure *closure, Condition condition, Arguments arguments) {
  Frame frame = *closure->frame;
  frame.irep = closure->irep;
  frame.outer = closure->frame;
  frame.arguments = arguments;
  frame.condition = condition;
  closure->is_handled = true;
  return frame;
}

void run_block(Closure *closure, Condition condition, Arguments arguments) {
  run_frame(block_frame(closure, condition, arguments));
}

void run_block_blindly(Value block) {
  if (block.kind != VALUE_BLOCK || block.closure->is_handled) return;
  run_block(block.closure, new_condition(block.closure->frame->interpreter), UNKNOWN_ARGUMENTS);
}

void run_method(const Call *call, const Method *method) {
  const Frame *caller = call->frame;
  Interpreter *interpreter = caller->interpreter;
  if (!bits_has(interpreter->relevant, method->irep->id)) return;
  if (caller->depth == DEEPEST_CALL || interpreter->fuel <= 0 ||
      bits_has(interpreter->running, method->irep->id)) {
    name_set_add(&interpreter->scratch, &interpreter->blindly_called, method->original_name);
    return;
  }
  run_frame((Frame){.interpreter = interpreter,
                    .irep = method->irep,
                    .self = call->receiver,
                    .definee = {REACH_CLASS, method->owner},
                    .arguments = call->arguments,
                    .visibility = new_visibility(interpreter, VISIBLE_PUBLIC),
                    .condition = caller->condition,
                    .opening = caller->opening,
                    .depth = caller->depth + 1});
}

void note_method(Frame *frame, Value body, Place owner, const Symbol *name) {
  Interpreter *interpreter = frame->interpreter;
  if (body.kind == VALUE_METHOD) {
    site_enter(interpreter->world, body.body, place_class(owner), false);
    if (bits_has(interpreter->relevant, body.body->id))
      VEC_PUSH(&interpreter->scratch, interpreter->macros, (Macro){body.body, owner, name, false});
  } else if (body.kind == VALUE_BLOCK) {
    /* Its upvars are best read now. */
    Frame run = block_frame(body.closure, new_condition(interpreter), UNKNOWN_ARGUMENTS);
    run.self = value_self_at(owner);
    run.definee = owner;
    site_enter(interpreter->world, run.irep, place_class(owner), false);
    run_frame(run);
  }
}

static bool needs_blind_run(const Interpreter *interpreter, const Macro *macro) {
  return !macro->has_run_blindly && (!bits_has(interpreter->has_run, macro->body->id) ||
                                     name_set_has(&interpreter->blindly_called, macro->name));
}

/* Returns whether any ran. Each may define more methods, and call others blindly. */
static bool run_macros_blindly(Interpreter *interpreter) {
  bool has_run = false;
  for (uint32_t i = 0; i < interpreter->macros.count; i++) {
    Macro *macro = &interpreter->macros.items[i];
    if (!needs_blind_run(interpreter, macro)) continue;
    has_run = macro->has_run_blindly = true;
    run_frame((Frame){.interpreter = interpreter,
                      .irep = macro->body,
                      .self = value_self_at(macro->owner),
                      .definee = macro->owner,
                      .arguments = UNKNOWN_ARGUMENTS,
                      .visibility = new_visibility(interpreter, VISIBLE_PUBLIC),
                      .condition = new_condition(interpreter)});
  }
  return has_run;
}

static void set_up(Interpreter *interpreter) {
  const World *world = interpreter->world;
  Arena *scratch = &interpreter->scratch;
  interpreter->relevant = relevant_ireps(scratch, world);
  interpreter->outlines = NEW_ARRAY(scratch, Outline *, world->ireps.count);
  interpreter->running = bits_new(scratch, world->ireps.count);
  interpreter->has_run = bits_new(scratch, world->ireps.count);
  VEC_EACH (require, world->program->requires)
    map_put(scratch, &interpreter->requires, map_pair(require->irep->id, require->index),
            require->file);
  interpreter->fuel = BASE_FUEL;
  VEC_EACH (irep, world->ireps) {
    if (!*irep) continue;
    interpreter->fuel += (int64_t)FUEL_PER_INSTRUCTION * (*irep)->code.count;
    const Symbol *name = site_of(world, *irep)->method_name;
    if (name && symbol_is(name, "eval")) interpreter->defines_eval = true;
  }
}

void interpret_program(World *world) {
  Interpreter interpreter = {.world = world};
  set_up(&interpreter);
  world->methods_by_file = NEW_ARRAY(world->arena, MethodList, world->program->files.count);
  VEC_EACH (file, world->program->files) {
    uint32_t known = world->tables->methods.count;
    if (!(*file)->is_required) run_file(&interpreter, *file, ALWAYS);
    for (; known < world->tables->methods.count; known++)
      VEC_PUSH(world->arena, world->methods_by_file[(*file)->index],
               world->tables->methods.items[known]);
  }
  /* What is left is required from a method, or from foreign code. */
  VEC_EACH (file, world->program->files)
    run_file(&interpreter, *file, new_condition(&interpreter));
  while (run_macros_blindly(&interpreter)) {
  }
  arena_free(&interpreter.scratch);
}
