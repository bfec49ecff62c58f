/* Calls of C methods, by their rows and flows in the table of core methods. */
#include "escape/tracer.h"

#include <string.h>

typedef struct Evaluation {
  Tracer *t;
  Set self;
  const Message *message;
  Set answer; /* of the latest callback: the term R */
  const char *start, *at;
} Evaluation;

/* Terms */

static Set evaluate_union(Evaluation *e);

static Set evaluate_container(Evaluation *e, bool is_hash) {
  Tracer *t = e->t;
  Class *class = is_hash ? t->world->hash : t->world->array;
  Object *made = object_made(t, class, 1 + (uint32_t)(e->at - e->start));
  if (is_hash) {
    heap_store(t, made->alone, PART_KEYS, evaluate_union(e), event_stored_in(t, made));
    e->at++;
  }
  heap_store(t, made->alone, PART_VALUES, evaluate_union(e), event_stored_in(t, made));
  e->at++;
  return made->alone;
}

static Set transitive_contents(Tracer *t, Set all) {
  for (Set before = EMPTY; all.items != before.items;) {
    before = all;
    SET_EACH(array, before)
    if (object_is(*array, INSTANCE_ARRAY))
      all = set_union(t, all, heap_load(t, (*array)->alone, PART_VALUES));
  }
  return all;
}

static Set without_nil(Tracer *t, Set set) {
  Set others = EMPTY;
  SET_EACH(object, set)
  if ((*object)->class != t->world->nil) others = set_union(t, others, (*object)->alone);
  return others;
}

static Set evaluate_term(Evaluation *e) {
  Tracer *t = e->t;
  const World *world = t->world;
  char letter = *e->at++;
  switch (letter) {
  case 'i': return object_of_class(t, world->integer);
  case 'f': return object_of_class(t, world->float_class);
  case 's': return object_of_class(t, world->string);
  case 'y': return object_of_class(t, world->symbol);
  case 'b': return t->boolean;
  case '0': return t->nil;
  case '!': return EMPTY;
  case 'S': return e->self;
  case 'A':
  case 'B':
  case 'C': return message_argument(e->message, (uint32_t)(letter - 'A'));
  case '*': return message_rest(t, e->message, 0);
  case '&': return without_nil(t, e->message->block);
  case 'R': return e->answer;
  case 'e': return heap_load(t, evaluate_term(e), PART_VALUES);
  case 'k': return heap_load(t, evaluate_term(e), PART_KEYS);
  case 'd': return set_union(t, heap_load(t, evaluate_term(e), PART_DEFAULT), t->nil);
  case 'p': return heap_load(t, evaluate_term(e), PART_DEFAULT_PROC);
  case 't': return transitive_contents(t, evaluate_term(e));
  case '[':
  case '{': return evaluate_container(e, letter == '{');
  case '<': e->at = strchr(e->at, '>') + 1; return t->unknown;
  default: return t->unknown;
  }
}

static Set evaluate_union(Evaluation *e) {
  Set set = evaluate_term(e);
  while (*e->at == '|') {
    e->at++;
    set = set_union(e->t, set, evaluate_term(e));
  }
  return set;
}

static void begin(Evaluation *e, const char *text) {
  e->start = e->at = text;
}

static bool next_item(Evaluation *e) {
  e->at += strspn(e->at, " ");
  return *e->at;
}

static void make_callbacks(Evaluation *e, const char *text) {
  enum { MOST_ARGUMENTS = 2 };
  Tracer *t = e->t;
  for (begin(e, text); next_item(e);) {
    Set receivers = evaluate_term(e), arguments[MOST_ARGUMENTS];
    int length = (int)strcspn(++e->at, "( ");
    Message message = message_new(t, arena_printf(t->scratch, "%.*s", length, e->at), arguments, 0);
    for (e->at += length; *e->at == '(' || *e->at == ',';) {
      e->at++;
      arguments[message.count++] = evaluate_union(e);
    }
    e->at += *e->at == ')';
    e->answer = dispatch(t, receivers, &message);
  }
}

static Set apply(Evaluation *e, const char *result, const char *stores) {
  for (begin(e, stores); next_item(e);) {
    char letter = *e->at;
    Part part = letter == 'k'   ? PART_KEYS
                : letter == 'd' ? PART_DEFAULT
                : letter == 'p' ? PART_DEFAULT_PROC
                                : PART_VALUES;
    e->at += 2;
    heap_store(e->t, e->self, part, evaluate_union(e), event_stored_in(e->t, e->self.items[0]));
  }
  begin(e, result);
  return evaluate_union(e);
}

/* Rows */

static uint32_t named_count(const CoreMethod *row) {
  return (uint32_t)strcspn(row->parameters, "*&");
}

static bool takes_count(const CoreMethod *row, const Message *message) {
  uint32_t named = named_count(row);
  return message->has_splat || message->count == named ||
         (message->count > named && row->parameters[named] == '*');
}

static bool takes_object(Tracer *t, const CoreMethod *row, uint32_t position,
                         const Object *object) {
  return position >= named_count(row) ||
         core_letter_accepts(t->world, row->parameters[position],
                             object->is_exact ? object->class : NULL);
}

typedef enum Fit { FIT_NONE, FIT_SOME, FIT_ALL } Fit;

static Fit row_fit(Tracer *t, const CoreMethod *row, const Message *message) {
  Fit fit = message->has_splat ? FIT_SOME : FIT_ALL;
  for (uint32_t i = 0; i < message->count; i++) {
    uint32_t taken = 0;
    SET_EACH(object, message->arguments[i])
    taken += takes_object(t, row, i, *object);
    if (!taken) return FIT_NONE;
    if (taken < message->arguments[i].count) fit = FIT_SOME;
  }
  return fit;
}

/* The arguments that no row takes. The method converts them or raises, and for nil always raises.
 */
static Set odd_arguments(Tracer *t, CoreMethodList rows, const Message *message) {
  Set odd = message->splat;
  for (uint32_t i = 0; i < message->count; i++) {
    SET_EACH(object, message->arguments[i]) {
      bool is_taken = (*object)->class == t->world->nil;
      VEC_EACH (row, rows)
        is_taken |= takes_count(*row, message) && takes_object(t, *row, i, *object);
      if (!is_taken) odd = set_union(t, odd, (*object)->alone);
    }
  }
  return odd;
}

static Set apply_rows(Evaluation *e, CoreMethodList rows) {
  Tracer *t = e->t;
  const Message *message = e->message;
  Set odd = odd_arguments(t, rows, message), result = odd.count ? t->unknown : EMPTY;
  dispatch_error_message(t, odd);
  bool has_row = false, has_fit = false;
  VEC_EACH (row, rows)
    has_fit |= takes_count(*row, message) && row_fit(t, *row, message);
  VEC_EACH (row, rows) {
    if (!takes_count(*row, message)) continue;
    has_row = true;
    Fit fit = odd.count || !has_fit ? FIT_SOME : row_fit(t, *row, message);
    if (fit) result = set_union(t, result, apply(e, (*row)->result, (*row)->stores));
    if (fit == FIT_ALL) break;
  }
  return has_row ? result : dispatch_blindly(t, e->self.items[0], message, BLIND_NATIVE);
}

/* Calls */

static bool is_described(Tracer *t, const CoreFlow *flow, const Method *method,
                         const Object *receiver, const Message *message) {
  if (!flow) return false;
  /* An Array or String of a subclass may make more of its own class. */
  const Class *owner = method->boot->owner;
  if (!flow->result && receiver->is_exact && !receiver->class->is_core &&
      (owner == t->world->array || owner == t->world->string))
    return false;
  return !without_nil(t, message->block).count || strchr(flow->callbacks, '&') ||
         (flow->stores && strchr(flow->stores, '&'));
}

static uint64_t digest_of_call(Tracer *t, const Method *method, const Object *receiver,
                               const Message *message) {
  uint64_t digest = map_mix(map_pair(method->id, receiver->id), t->at.index);
  for (uint32_t i = 0; i <= message->count + 1; i++) {
    Set operand = i <= message->count ? message_argument(message, i) : message->block;
    digest = map_mix(digest, operand.count);
    SET_EACH(object, operand)
    digest = map_mix(digest, (*object)->id);
  }
  return digest;
}

Set call_native(Tracer *t, const Method *method, Object *receiver, const Message *message) {
  const CoreFlow *flow = core_flow_find(t->analysis->core, method);
  if (!is_described(t, flow, method, receiver, message))
    return dispatch_blindly(t, receiver, message, BLIND_NATIVE);
  Message flat = message_flattened(t, message);
  /* Callbacks may come round to the same call, as `inspect` does on a cycle. */
  uint64_t digest = digest_of_call(t, method, receiver, &flat);
  Set *result = map_get(&t->native_calls, digest);
  if (result) return *result;
  map_put(t->scratch, &t->native_calls, digest, result = NEW(t->scratch, Set));

  Evaluation e = {t, receiver->alone, &flat};
  make_callbacks(&e, flow->callbacks);
  Set given = flow->result ? apply(&e, flow->result, flow->stores)
                           : apply_rows(&e, core_methods_find(t->analysis->core, method));
  return *result = receiver->is_exact ? given : set_union(t, given, t->unknown);
}
