/* The core methods that make a class. It stays anonymous until a constant holds it. */
#include "world/interpreter.h"

static Class *make_plain_class(const Call *call) {
  World *world = call->frame->interpreter->world;
  Values given = call->arguments.values;
  Class *superclass = given.count ? value_class(given.items[0]) : world->object;
  return class_new_below(world, call->arguments.has_more ? NULL : superclass,
                         call->frame->condition);
}

/* A first argument that is no Symbol names the class, and keywords change what `new` takes. */
static bool has_plain_members(const Call *call) {
  Values given = call->arguments.values;
  for (uint32_t i = 0; i < given.count; i++)
    if (i == 0 ? given.items[i].kind != VALUE_SYMBOL : !value_has_text(given.items[i]))
      return false;
  return given.count && !call->arguments.has_more;
}

static void add_member(Interpreter *interpreter, Class *class, const Symbol *name) {
  World *world = interpreter->world;
  Method accessor = {
      .kind = METHOD_MEMBER_READER, .name = name, .owner = class, .member = class->members.count};
  VEC_PUSH(world->arena, class->members, name);
  method_install(world, accessor);
  accessor.kind = METHOD_MEMBER_WRITER;
  accessor.name = writer_name(interpreter, name);
  method_install(world, accessor);
}

static Class *make_struct(const Call *call, Class *superclass) {
  World *world = call->frame->interpreter->world;
  if (!has_plain_members(call)) return class_new_opaque(world, superclass, call->frame->condition);
  Class *class = class_new(world, superclass, call->frame->condition);
  class->instances = INSTANCE_STRUCT;
  for (uint32_t i = 0; i < call->arguments.values.count; i++)
    add_member(call->frame->interpreter, class,
               value_spelled_name(world, call->arguments.values.items[i]));

  Method constructor = {.kind = METHOD_STRUCT_NEW, .owner = class->singleton};
  constructor.name = symbol_of(world->symbols, "new");
  method_install(world, constructor);
  constructor.name = symbol_of(world->symbols, "[]");
  method_install(world, constructor);
  /* This C method is made on the spot, so the booted VM has none to stand for it. */
  method_doubt(world, (Place){REACH_CLASS, class->singleton}, symbol_of(world->symbols, "members"));
  return class;
}

/* Returns NULL if the call makes no class. */
static Class *make_class(const Call *call, Verb verb, Class *maker) {
  World *world = call->frame->interpreter->world;
  Condition condition = call->frame->condition;
  if (!maker->is_core) return NULL;
  if (verb == VERB_DEFINE_DATA)
    return maker == world_core_class(world, "Data") ? class_new_opaque(world, maker, condition)
                                                    : NULL;
  if (maker == world->tables->class_class) return make_plain_class(call);
  if (maker == world->tables->module_class) return class_new(world, NULL, condition);
  return maker == world_core_class(world, "Struct") ? make_struct(call, maker) : NULL;
}

Value apply_factory(const Call *call, Verb verb) {
  Class *maker = value_class(call->receiver);
  if (!maker || maker->kind != CLASS_PLAIN) return UNKNOWN_VALUE;
  Class *class = make_class(call, verb, maker);
  if (!class) return verb == VERB_NEW ? value_of_instance(maker, REACH_CLASS) : UNKNOWN_VALUE;

  Value self = value_of_class(class), block = call->arguments.block;
  if (class->superclass) call_hook(call->frame, class->superclass, "inherited", self);
  if (block.kind == VALUE_BLOCK)
    run_as_body(call->frame, block, self, self.place, (Arguments){.values = {&self, 1}});
  else if (block.kind != VALUE_NIL && class->superclass)
    class_make_opaque(class);
  else if (block.kind != VALUE_NIL)
    method_doubt(call->frame->interpreter->world, self.place, NULL);
  return self;
}
