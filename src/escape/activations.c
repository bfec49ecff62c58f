/* Activations: which calls share one, how arguments reach it, who else may call it, and the fixed
 * point.
 *
 * A method has an activation for each call site, receiver and block. The core's methods are told
 * apart by their whole chain of calls as well, so that `each` in one place says nothing of `each`
 * in another. Past a limit the remaining calls share one activation. */
#include "escape/tracer.h"

enum {
  MOST_ACTIVATIONS = 64,
  MOST_CORE_ACTIVATIONS = 2000,
  DEEPEST_IN_CORE = 7,
  DEEPEST_NESTING = 48 /* of runs on the C stack */
};

/* The contexts that no call site gives. */
enum { CONTEXT_OPEN = 1, CONTEXT_SHARED };

void activation_enqueue(Tracer *t, Activation *activation) {
  if (activation->is_queued) return;
  activation->is_queued = true;
  VEC_PUSH(t->arena, t->queue, activation);
}

Activation *activation_outer(Activation *activation, uint32_t levels) {
  for (; levels && activation; levels--)
    activation = activation->closure ? activation->closure->birth.activation : NULL;
  return activation;
}

static Activation *activation_for(Tracer *t, uint64_t key, Activation model) {
  const Irep *irep = model.irep;
  key = map_mix(map_mix(map_pair(irep->id, model.method ? model.method->id + 1 : 0), key),
                model.context);
  Activation *activation = map_get(&t->activations_by_key, key);
  if (activation) return activation;
  activation = arena_copy(t->arena, &model, sizeof model);
  activation->id = t->activations_by_key.count;
  activation->parameters =
      NEW_ARRAY(t->arena, Cell, parameters_block_register(&irep->parameters) + 1);
  if (irep->children.count) activation->variables = NEW_ARRAY(t->arena, Cell, irep->local_count);
  map_put(t->arena, &t->activations_by_key, key, activation);
  VEC_PUSH(t->arena, t->activations[irep->id], activation);
  activation_enqueue(t, activation);
  return activation;
}

static void run(Tracer *t, Activation *activation) {
  Point at = t->at;
  Arena *outer_scratch = t->scratch, scratch = {0};
  Map native_calls = t->native_calls;
  Event blind_call = t->blind_call;
  t->at = (Point){activation, 0};
  t->scratch = &scratch;
  t->native_calls = (Map){0};
  t->nesting++;
  activation->is_queued = false;
  activation->is_running = true;
  walk_activation(t);
  activation->is_running = false;
  t->nesting--;
  t->at = at;
  t->scratch = outer_scratch;
  t->native_calls = native_calls;
  t->blind_call = blind_call;
  arena_free(&scratch);
}

/* Arguments */

/* A block with several parameters takes a lone Array apart. */
static Set argument_for(Tracer *t, const Message *message, uint32_t position, bool spreads) {
  Set given = message_argument(message, position);
  if (!spreads) return given;
  Set spread = heap_destructure(t, message_argument(message, 0), position);
  return message->has_splat ? set_union(t, given, spread) : spread;
}

static void bind_rest(Tracer *t, Activation *callee, const Message *message, Set spread) {
  const Parameters *parameters = &callee->irep->parameters;
  uint32_t first = (uint32_t)parameters->required + parameters->optional;
  Point caller = t->at;
  t->at = (Point){callee, 0};
  Set rest = object_made(t, t->world->array, 0)->alone;
  Event event = event_here(t, WAY_ARRAY, NULL);
  for (uint32_t i = first; i < message->count; i++)
    heap_store_field(t, rest, position_key(i - first), message->arguments[i], event);
  heap_store(t, rest, PART_VALUES, set_union(t, message->splat, spread), event);
  cell_add(t, &callee->parameters[1 + first], rest);
  t->at = caller;
}

static void bind_positional(Tracer *t, Activation *callee, const Message *message, bool is_strict) {
  const Parameters *parameters = &callee->irep->parameters;
  uint32_t positional = parameters_positional(parameters);
  uint32_t leading = (uint32_t)parameters->required + parameters->optional;
  bool spreads = !is_strict && positional > 1 &&
                 (message->count == 1 || (message->has_splat && message->count < 2));
  Set spread = spreads ? heap_load(t, message_argument(message, 0), PART_VALUES) : EMPTY;
  for (uint32_t i = 0; i < positional; i++) {
    if (i == leading && parameters->rest) continue;
    Set value = i < leading ? argument_for(t, message, i, spreads)
                            : set_union(t, message_rest(t, message, parameters->required), spread);
    bool may_be_absent = i >= leading || i >= message->count || message->has_splat;
    if (!is_strict && may_be_absent) value = set_union(t, value, t->nil);
    cell_add(t, &callee->parameters[1 + i], value);
  }
  if (parameters->rest) bind_rest(t, callee, message, spread);
}

/* The callee gets a Hash of its own if it is given none. C code passes one as its last argument. */
static void bind_keywords(Tracer *t, Activation *callee, const Message *message) {
  Cell *cell = &callee->parameters[1 + parameters_positional(&callee->irep->parameters)];
  Point caller = t->at;
  t->at = (Point){callee, 0};
  cell_add(t, cell, object_made(t, t->world->hash, 0)->alone);
  t->at = caller;
  cell_add(t, cell, message->keywords);
  Set last =
      message_rest(t, message, message->has_splat || !message->count ? 0 : message->count - 1);
  SET_EACH(object, last)
  if (object_is(*object, INSTANCE_HASH)) cell_add(t, cell, (*object)->alone);
}

static bool accepts(const Irep *irep, const Message *message) {
  const Parameters *parameters = &irep->parameters;
  if (message->has_splat || !irep->has_enter) return true;
  uint32_t hashes = message->keywords.count > 0, slack = parameters_take_keywords(parameters);
  return message->count + hashes >= (uint32_t)parameters->required + parameters->post &&
         (parameters->rest || message->count <= parameters_positional(parameters) + slack);
}

static Set enter(Tracer *t, Activation *callee, Set self, const Message *message, bool is_strict) {
  const Parameters *parameters = &callee->irep->parameters;
  if (is_first_time(t, &callee->callers, map_pair(t->at.activation->id, t->at.index)))
    VEC_PUSH(t->arena, callee->callers, t->at);
  cell_add(t, &callee->parameters[0], self);
  /* Keywords may also fill a required parameter that has no argument. */
  bool takes_keywords = parameters_take_keywords(parameters);
  if (takes_keywords) bind_keywords(t, callee, message);
  bool is_short = message->count < (uint32_t)parameters->required + parameters->post;
  Message flat = takes_keywords && !is_short ? *message : message_flattened(t, message);
  bind_positional(t, callee, &flat, is_strict);
  cell_add(t, &callee->parameters[parameters_block_register(parameters)], message->block);
  if (callee->is_queued && !callee->is_running && t->nesting < DEEPEST_NESTING) run(t, callee);
  return cell_read(t, &callee->result);
}

/* Calls */

/* The core's own blocks tell its calls apart only while the chain of calls does. */
static uint64_t digest_of_blocks(Set blocks, bool core_too) {
  uint64_t digest = 0;
  SET_EACH(block, blocks)
  if ((*block)->block && (core_too || !(*block)->block->is_core))
    digest = map_mix(digest, (*block)->id);
  return digest;
}

/* A call keeps the activation that it was first given. */
static bool has_room(Tracer *t, const Activation *model, uint64_t key) {
  const Irep *irep = model->irep;
  key = map_mix(map_mix(key, model->context), map_pair(irep->id, model->method->id));
  if (t->activations[irep->id].count < (irep->is_core ? MOST_CORE_ACTIVATIONS : MOST_ACTIVATIONS))
    map_put(t->arena, &t->seen, key, irep);
  return map_get(&t->seen, key) != NULL;
}

Set call_method(Tracer *t, const Method *method, Object *receiver, const Message *message) {
  const Irep *irep = method->irep;
  if (!accepts(irep, message)) return EMPTY;
  const Activation *caller = t->at.activation;
  Location here = {caller->irep, t->at.index};
  Activation model = {.irep = irep, .method = method};
  model.origin = caller->irep->is_core && caller->origin.irep ? caller->origin : here;
  model.context = site_key(model.origin);
  /* A guess at the receiver fans out to every class, so it ends the chain. */
  bool is_chained = irep->is_core && receiver->is_exact && caller->depth < DEEPEST_IN_CORE;
  if (irep->is_core) model.depth = is_chained ? caller->depth + 1 : DEEPEST_IN_CORE;
  if (is_chained) model.context = map_mix(site_key(here), caller->context);
  bool is_distinct = is_chained || !irep->is_core;
  uint64_t key =
      map_mix(is_distinct ? receiver->id : 0, digest_of_blocks(message->block, is_distinct));
  if (!has_room(t, &model, key)) {
    model = (Activation){.irep = irep, .method = method, .context = CONTEXT_SHARED};
    model.depth = irep->is_core ? DEEPEST_IN_CORE : 0;
    key = 0;
  }
  return enter(t, activation_for(t, key, model), receiver->alone, message, true);
}

static Activation *activation_of_closure(Tracer *t, Object *closure, bool is_open) {
  const Activation *owner = closure->birth.activation;
  return activation_for(t, map_pair(closure->id, is_open),
                        (Activation){.irep = closure->block,
                                     .method = is_open ? NULL : owner->method,
                                     .closure = closure,
                                     .context = owner->context,
                                     .origin = owner->origin,
                                     .depth = owner->depth,
                                     .is_open = is_open});
}

Set call_closure(Tracer *t, Object *closure, const Message *message) {
  Set self = cell_read(t, &closure->birth.activation->parameters[0]);
  return enter(t, activation_of_closure(t, closure, false), self, message, closure->is_lambda);
}

/* Callers that are out of sight */

static void fill_parameters(Tracer *t, Activation *activation, Set self) {
  cell_add(t, &activation->parameters[0], self);
  for (uint32_t reg = 1; reg <= parameters_block_register(&activation->irep->parameters); reg++)
    cell_add(t, &activation->parameters[reg], t->unknown);
}

/* It may be run for another self, as by instance_eval. */
void open_closure(Tracer *t, Object *closure) {
  fill_parameters(t, activation_of_closure(t, closure, true), t->unknown);
}

static void open_irep(Tracer *t, const Irep *irep, const Method *method, Set self) {
  Activation model = {.irep = irep, .method = method, .context = CONTEXT_OPEN, .is_open = true};
  fill_parameters(t, activation_for(t, 0, model), self);
}

static void open_method(Tracer *t, const Method *method) {
  if (method->kind != METHOD_BYTECODE || method->irep->is_core) return;
  /* A module may extend any object. */
  bool has_family = method->owner->kind != CLASS_MODULE;
  open_irep(t, method->irep, method, has_family ? object_of_family(t, method->owner) : t->unknown);
}

void open_name(Tracer *t, const Symbol *name) {
  if (!is_first_time(t, name, CONTEXT_OPEN)) return;
  MethodList methods = world_methods_named(t->world, name);
  VEC_EACH (method, methods)
    open_method(t, *method);
  if (symbol_is(name, "new") || symbol_is(name, "allocate")) open_every_class(t);
}

void open_every_method(Tracer *t) {
  if (!is_first_time(t, t, CONTEXT_OPEN)) return;
  VEC_EACH (method, t->world->methods)
    open_method(t, *method);
}

void open_class(Tracer *t, const Class *class) {
  VEC_EACH (ancestor, class->ancestors) {
    if (t->is_class_open[(*ancestor)->id]) continue;
    t->is_class_open[(*ancestor)->id] = true;
    MethodList methods = survey_methods_of(t->survey, *ancestor);
    VEC_EACH (method, methods)
      if (survey_may_be_called_unseen(t->survey, (*method)->name)) open_method(t, *method);
  }
}

void open_every_class(Tracer *t) {
  if (t->are_classes_open) return;
  t->are_classes_open = true;
  VEC_EACH (class, t->world->classes)
    open_class(t, *class);
}

/* Whether its instances come only from a `new` that the tracer follows. */
static bool has_followed_instances(const Class *class) {
  return class->kind == CLASS_PLAIN && !class->is_core &&
         (class->instances == INSTANCE_OBJECT || class->instances == INSTANCE_STRUCT);
}

/* The fixed point */

static void run_queue(Tracer *t) {
  while (t->queue.count) {
    ActivationList round = t->queue;
    t->queue = (ActivationList){0};
    for (uint32_t i = round.count; i-- > 0;)
      if (round.items[i]->is_queued) run(t, round.items[i]);
  }
}

static void start(Tracer *t, const Irep *irep) {
  World *world = t->world;
  if (irep->kind == IREP_FILE) {
    Activation *file = activation_for(t, 0, (Activation){.irep = irep});
    cell_add(t, &file->parameters[0], object_of_class(t, world->main));
  } else if (irep->kind == IREP_CLASS_BODY) {
    const Class *class = world_body_class(world, irep);
    open_irep(t, irep, NULL,
              class && class->singleton ? object_of_class(t, class->singleton) : t->unknown);
  } else if (irep->kind == IREP_METHOD && survey_is_unplaced(t->survey, irep)) {
    open_irep(t, irep, NULL, t->unknown);
  }
}

/* Code that nothing calls is judged as if anything might. */
static void start_uncalled(Tracer *t, const Irep *irep) {
  if (t->activations[irep->id].count) return;
  if (irep->kind == IREP_METHOD) open_method(t, world_method_of(t->world, irep));
  if (irep->kind != IREP_BLOCK) return;
  for (uint32_t i = 0; i < t->objects.count; i++)
    if (t->objects.items[i]->block == irep) open_closure(t, t->objects.items[i]);
}

void trace_program(Tracer *t) {
  World *world = t->world;
  VEC_EACH (irep, t->survey->ireps)
    start(t, *irep);
  VEC_EACH (class, world->classes)
    if (!has_followed_instances(*class)) open_class(t, *class);
  if (t->survey->constructs_unseen) open_every_class(t);
  run_queue(t);
  /* First those that no call names: they may be the callers of the rest. */
  for (int is_named = 0; is_named < 2; is_named++) {
    VEC_EACH (irep, t->survey->ireps) {
      if (!is_named && ((*irep)->kind != IREP_METHOD || survey_is_named(t->survey, *irep)))
        continue;
      start_uncalled(t, *irep);
      run_queue(t);
    }
  }
}
