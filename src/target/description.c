/* Builds the TargetDescription from the probe's answer. */
#include "bytecode/reader.h"
#include "target/answer.h"

#define SAME_VALUE(first, second)                                                                  \
  _Static_assert((int)(first) == (int)(second), #first " is " #second)
SAME_VALUE(PROBE_SINGLETON, CLASS_SINGLETON);
SAME_VALUE(PROBE_AS_OTHER, INSTANCE_OTHER);
SAME_VALUE(PROBE_PRIVATE, VISIBLE_PRIVATE);
SAME_VALUE(PROBE_OBJECT, BOOT_OBJECT);

typedef struct DescriptionReader {
  Answer *answer;
  Arena *arena;
  RiteReader rite;
  TargetDescription *description;
  Map bodies; /* from an address in the probe to the first BootMethod with that body */
  uint32_t function_count;
} DescriptionReader;

/* NULL for the empty text. */
static const Symbol *symbol_or_null(DescriptionReader *reader, Bytes text) {
  return text.length ? symbol_intern(reader->rite.symbols, text.data, text.length) : NULL;
}

static const Symbol *read_symbol(DescriptionReader *reader) {
  Bytes text = answer_text(reader->answer);
  return symbol_intern(reader->rite.symbols, text.data, text.length);
}

/* A class is mentioned before it is described. */
static BootClass *class_at(DescriptionReader *reader, uint64_t index) {
  TargetDescription *description = reader->description;
  while (description->classes.count <= index) {
    BootClass *class = NEW(reader->arena, BootClass);
    class->index = description->classes.count;
    VEC_PUSH(reader->arena, description->classes, class);
  }
  return description->classes.items[index];
}

static BootClass *read_reference(DescriptionReader *reader) {
  uint64_t place = answer_number(reader->answer);
  return place ? class_at(reader, place - 1) : NULL;
}

/* Bytecode that a gem wrote by hand may fail our checks. It then passes for a C function. */
static const BootMethod *find_body(DescriptionReader *reader, uint64_t address, Bytes image) {
  BootMethod *body = map_get(&reader->bodies, address);
  if (body) return body;
  body = NEW(reader->arena, BootMethod);
  if (image.length) body->irep = rite_read(&reader->rite, NULL, image, &(Diagnostic){0});
  if (!body->irep) body->function = ++reader->function_count;
  map_put(reader->arena, &reader->bodies, address, body);
  return body;
}

static BootMethod read_method(DescriptionReader *reader) {
  Answer *answer = reader->answer;
  BootMethod method = {.name = read_symbol(reader)};
  method.original_name = read_symbol(reader);
  method.visibility = (Visibility)answer_number(answer);
  ProbeBody kind = (ProbeBody)answer_number(answer);
  method.is_undefined = kind == PROBE_UNDEFINED;
  if (method.is_undefined) return method;

  uint64_t address = answer_number(answer);
  Bytes text = answer_text(answer);
  const BootMethod *body = find_body(reader, address, kind == PROBE_BYTECODE ? text : (Bytes){0});
  method.irep = body->irep;
  method.function = body->function;
  if (kind == PROBE_FUNCTION) method.ivar = symbol_or_null(reader, text);
  while (kind == PROBE_BYTECODE && answer_more(answer))
    VEC_PUSH(reader->arena, method.scopes, read_reference(reader));
  return method;
}

static BootConstant read_constant(DescriptionReader *reader) {
  BootConstant constant = {.name = read_symbol(reader)};
  constant.kind = (BootValueKind)answer_number(reader->answer);
  uint64_t bits = answer_number(reader->answer);
  if (constant.kind == BOOT_INTEGER) constant.integer = (int64_t)bits;
  if (constant.kind == BOOT_FLOAT) memcpy(&constant.real, &bits, sizeof bits);
  constant.class = read_reference(reader);
  return constant;
}

static Bytes last_segment(Bytes path) {
  const char *colon = memrchr(path.data, ':', path.length);
  return colon ? (Bytes){colon + 1, (size_t)(path.data + path.length - colon - 1)} : path;
}

static void read_class(DescriptionReader *reader, BootClass *class) {
  Answer *answer = reader->answer;
  class->kind = (ClassKind)answer_number(answer);
  class->instances = (InstanceKind)answer_number(answer);
  class->name = symbol_or_null(reader, last_segment(answer_text(answer)));
  class->superclass = read_reference(reader);
  class->singleton = read_reference(reader);
  if (class->singleton) class->singleton->attached = class;
  while (answer_more(answer))
    VEC_PUSH(reader->arena, class->ancestors, read_reference(reader));
  while (answer_more(answer))
    VEC_PUSH(reader->arena, class->methods, read_method(reader));
  while (answer_more(answer))
    VEC_PUSH(reader->arena, class->constants, read_constant(reader));
}

/* A class belongs to the first class that holds it under its own name. Object comes first.
 * BasicObject holds itself, and Object inherits that constant. */
static void find_outers(const TargetDescription *description) {
  VEC_EACH (outer, description->classes)
    VEC_EACH (constant, (*outer)->constants) {
      BootClass *class = constant->class;
      if (constant->kind == BOOT_CLASS && class->name == constant->name && !class->outer &&
          class->index != 0)
        class->outer = class == *outer ? description->classes.items[0] : *outer;
    }
}

const TargetDescription *answer_description(Answer *answer, Symbols *symbols) {
  Arena *arena = symbols->arena;
  TargetDescription *description = NEW(arena, TargetDescription);
  DescriptionReader reader = {answer, arena, {arena, symbols, .reads_core = true}, description};
  description->release = (uint32_t)answer_number(answer);
  description->has_bigint = answer_number(answer);
  description->truncates_floats = answer_number(answer);
  description->has_utf8_strings = answer_number(answer);
  description->main_singleton = read_reference(&reader);
  for (uint32_t index = 0; answer_more(answer); index++)
    read_class(&reader, class_at(&reader, index));
  find_outers(description);
  description->irep_count = reader.rite.irep_count;
  return description;
}
