#include "world/values.h"

#include <string.h>

/* These keep the building of a long literal linear. */
enum { LONGEST_LIST = 256, LONGEST_TEXT = 4096 };

Value value_of_class(Class *class) {
  return (Value){VALUE_MODULE, .place = {REACH_CLASS, class}};
}

Value value_of_instance(Class *class, Reach reach) {
  return (Value){VALUE_INSTANCE, .place = {reach, class}};
}

Value value_of_symbol(const Symbol *name) {
  return (Value){VALUE_SYMBOL, .text = {name->text, name->length}};
}

Value value_of_list(Arena *arena, Values first, Values second) {
  uint32_t count = first.count + second.count;
  if (count > LONGEST_LIST) return UNKNOWN_VALUE;
  Value *items = NEW_ARRAY(arena, Value, count);
  for (uint32_t i = 0; i < count; i++)
    items[i] = i < first.count ? first.items[i] : second.items[i - first.count];
  List *list = NEW(arena, List);
  list->elements = (Values){items, count};
  return (Value){VALUE_LIST, .list = list};
}

Value value_concatenate(Arena *arena, Value string, Value addition) {
  if (string.kind != VALUE_STRING || !value_has_text(addition)) return UNKNOWN_VALUE;
  size_t length = string.text.length + addition.text.length;
  if (length > LONGEST_TEXT) return UNKNOWN_VALUE;
  char *text = arena_alloc(arena, length);
  memcpy(text, string.text.data, string.text.length);
  memcpy(text + string.text.length, addition.text.data, addition.text.length);
  return (Value){VALUE_STRING, .text = {text, length}};
}

static bool have_same_contents(Value first, Value second) {
  switch (first.kind) {
  case VALUE_SYMBOL:
  case VALUE_STRING:
    return first.text.data == second.text.data && first.text.length == second.text.length;
  case VALUE_MODULE:
  case VALUE_INSTANCE:
    return first.place.reach == second.place.reach && first.place.class == second.place.class;
  case VALUE_ANSWER: return first.answer == second.answer;
  case VALUE_LIST: return first.list == second.list;
  case VALUE_BLOCK: return first.closure == second.closure;
  case VALUE_METHOD: return first.body == second.body;
  default: return true;
  }
}

Value value_join(Value first, Value second) {
  return first.kind == second.kind && have_same_contents(first, second) ? first : UNKNOWN_VALUE;
}

bool value_has_text(Value value) {
  return value.kind == VALUE_SYMBOL || value.kind == VALUE_STRING;
}

const Symbol *value_spelled_name(World *world, Value value) {
  if (!value_has_text(value)) return NULL;
  return symbol_intern(world->symbols, value.text.data, value.text.length);
}

Class *value_class(Value value) {
  return value.kind == VALUE_MODULE && value.place.reach == REACH_CLASS ? value.place.class : NULL;
}

bool value_elements(Value value, Values *elements) {
  if (value.kind != VALUE_LIST || value.list->has_grown) return false;
  *elements = value.list->elements;
  return true;
}

Place value_dispatch(const World *world, Value value) {
  switch (value.kind) {
  case VALUE_NIL: return (Place){REACH_CLASS, world->nil};
  case VALUE_SYMBOL: return (Place){REACH_CLASS, world->symbol};
  case VALUE_STRING: return (Place){REACH_CLASS, world->string};
  case VALUE_LIST: return (Place){REACH_CLASS, world->array};
  case VALUE_BLOCK: return (Place){REACH_CLASS, world->proc};
  case VALUE_INSTANCE: return value.place;
  case VALUE_MODULE:
    if (value.place.class && value.place.class->singleton && value.place.reach != REACH_INSTANCE)
      return (Place){value.place.reach, value.place.class->singleton};
    return (Place){REACH_FAMILY, world->tables->module_class};
  default: return (Place){REACH_ANY, NULL};
  }
}

Place value_as_module(const World *world, Value value) {
  if (value.kind == VALUE_MODULE) return value.place;
  Place dispatch = value_dispatch(world, value);
  const Class *class = dispatch.class;
  if (!class) return dispatch;
  if (class == world->main) return (Place){REACH_CLASS, world->object};
  if (class->attached) return (Place){REACH_FAMILY, class->attached};
  if (class == world->tables->module_class || class == world->tables->class_class)
    return (Place){REACH_ANY, NULL};
  /* A module may be extended, and any class is an Object. */
  bool may_be_module =
      dispatch.reach == REACH_FAMILY &&
      (class->kind == CLASS_MODULE || class == world->object || class->tables->is_opaque);
  return (Place){may_be_module ? REACH_PROGRAM : REACH_NOTHING, NULL};
}

Place value_singleton(const World *world, Value value) {
  Place dispatch = value_dispatch(world, value);
  const Class *class = dispatch.class;
  if (!class || class == world->tables->module_class) return (Place){REACH_PROGRAM, NULL};
  if (dispatch.reach == REACH_CLASS && class->kind != CLASS_SINGLETON && class != world->nil)
    dispatch.reach = REACH_INSTANCE;
  else if (dispatch.reach == REACH_FAMILY && class == world->object)
    return (Place){REACH_PROGRAM, NULL};
  return dispatch;
}

Value value_self_at(Place place) {
  if (!place.class) return UNKNOWN_VALUE;
  Class *attached = place.class->attached;
  if (attached && attached->kind == CLASS_MODULE) return value_of_class(attached);
  if (attached) return (Value){VALUE_MODULE, .place = {REACH_FAMILY, attached}};
  return value_of_instance(place.class, REACH_FAMILY);
}
