#include "front_end_fixture.h"

static const TargetDescription *vm;

static void describe(void) {
  vm = target_describe(target, &symbols, &error);
  assert_non_null(vm);
}

static const BootClass *class_named(const char *name) {
  VEC_EACH (class, vm->classes)
    if ((*class)->name && symbol_is((*class)->name, name)) return *class;
  fail_msg("there is no class %s", name);
  return NULL;
}

static const BootMethod *method_named(const char *class, const char *name) {
  const BootClass *owner = class_named(class);
  VEC_EACH (method, owner->methods)
    if (symbol_is(method->name, name)) return method;
  fail_msg("there is no method %s#%s", class, name);
  return NULL;
}

static void assert_refused(const char *source, uint32_t line, uint32_t column, const char *part) {
  CompiledSource compiled;
  assert_int_equal(target_compile(target, &arena, "a.rb", bytes_of(source), &compiled, &error),
                   COMPILE_REFUSED);
  assert_string_equal(error.path, "a.rb");
  assert_int_equal(error.line, line);
  assert_int_equal(error.column, column);
  assert_contains(error.message, part);
}

TEST(places_syntax_and_generator_errors) {
  assert_refused("p 1\nx = )\n", 2, 5, "syntax error");
  assert_string_equal(error.source_line, "x = )");
  assert_refused("p 1\n  yield\n", 2, 3, "invalid yield");
  irep_of("p 1");
}

TEST(keeps_warnings) {
  CompiledSource compiled;
  target_compile(target, &arena, "a.rb", bytes_of("\np *[1]\n"), &compiled, &error);
  assert_int_equal(compiled.warnings.count, 1);
  assert_true(compiled.warnings.items[0].is_warning && compiled.warnings.items[0].line == 2);
}

TEST(skips_a_byte_order_mark) {
  assert_string_equal(listing_of(irep_of("\xEF\xBB\xBFp 1")), listing_of(irep_of("p 1")));
}

TEST(never_gives_a_damaged_image_for_a_long_string) {
  const char *half = repeated("a", 60000);
  Bytes source = bytes_of(arena_printf(&arena, "p '%s' '%s'", half, half));
  CompiledSource compiled;
  if (target_compile(target, &arena, "a.rb", source, &compiled, &error) == COMPILE_DONE)
    read_image(compiled.image);
  else
    assert_contains(error.message, "65535 bytes");
}

TEST(describes_classes) {
  describe();
  const BootClass *object = class_named("Object"), *array = class_named("Array");
  assert_true(!object->outer && array->outer == object && array->superclass == object);
  assert_ptr_equal(class_named("BasicObject")->outer, object);
  assert_ptr_equal(class_named("Lazy")->outer, class_named("Enumerator"));
  assert_ptr_equal(array->ancestors.items[1], class_named("Enumerable"));
  assert_true(array->singleton->attached == array && array->singleton->kind == CLASS_SINGLETON);
  assert_true(vm->main_singleton->superclass == object && !vm->main_singleton->attached);
  assert_true(array->instances == INSTANCE_ARRAY && object->instances == INSTANCE_OBJECT);
  assert_int_equal(class_named("Struct")->instances, INSTANCE_STRUCT);
  assert_int_equal(class_named("NilClass")->instances, INSTANCE_OTHER);
  assert_int_equal(vm->truncates_floats, vm->release < 40000);
}

TEST(describes_methods) {
  describe();
  const BootMethod *map = method_named("Enumerable", "map");
  assert_ptr_equal(map->irep, method_named("Enumerable", "collect")->irep);
  assert_string_equal(map->original_name->text, "collect");
  assert_true(map->irep->is_core && map->irep->kind == IREP_METHOD &&
              map->irep->id < vm->irep_count);
  assert_true(map->scopes.count == 1 && map->scopes.items[0] == class_named("Enumerable"));
  assert_int_equal(method_named("Array", "size")->function,
                   method_named("Array", "length")->function);
  assert_string_equal(method_named("StopIteration", "result")->ivar->text, "@result");
  assert_non_null(method_named("Class", "new")->irep);
  assert_int_equal(method_named("Proc", "call")->irep->code.items[0].op, BC_CALL_SELF);
}

TEST(decodes_all_core_bytecode) {
  describe();
  VEC_EACH (class, vm->classes)
    VEC_EACH (method, (*class)->methods)
      if (method->scopes.count && !method->irep) fail_msg("%s is not decoded", method->name->text);
}

/* The system's mruby is installed under a prefix, so it can stand for any other. */
TEST(a_helper_answers_as_the_linked_probe_does) {
  Target *linked = target_open(&arena, NULL, NULL, &error);
  const char *prefix = path_folder(&arena, path_folder(&arena, target_build(linked)->interpreter));
  Target *helper = target_open(&arena, prefix, NULL, &error);
  if (!helper) fail_msg("%s", error.message);

  CompiledSource ours, theirs;
  target_compile(linked, &arena, "a.rb", bytes_of(VARIED_SOURCE), &ours, &error);
  target_compile(helper, &arena, "a.rb", bytes_of(VARIED_SOURCE), &theirs, &error);
  assert_int_equal(ours.image.length, theirs.image.length);
  assert_memory_equal(ours.image.data, theirs.image.data, ours.image.length);
  assert_int_equal(target_describe(linked, &symbols, &error)->irep_count,
                   target_describe(helper, &symbols, &error)->irep_count);
  target_close(linked);
  target_close(helper);
}

TEST(says_what_a_folder_lacks) {
  assert_null(target_open(&arena, BC2C_SOURCE_DIR "/absent", NULL, &error));
  assert_contains(error.message, "cannot find mruby");
  assert_null(target_open(&arena, BC2C_SOURCE_DIR, NULL, &error));
  assert_contains(error.message, "libmruby.a is missing");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WITH_FIXTURE(places_syntax_and_generator_errors),
      WITH_FIXTURE(keeps_warnings),
      WITH_FIXTURE(skips_a_byte_order_mark),
      WITH_FIXTURE(never_gives_a_damaged_image_for_a_long_string),
      WITH_FIXTURE(describes_classes),
      WITH_FIXTURE(describes_methods),
      WITH_FIXTURE(decodes_all_core_bytecode),
      WITH_FIXTURE(a_helper_answers_as_the_linked_probe_does),
      WITH_FIXTURE(says_what_a_folder_lacks),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
