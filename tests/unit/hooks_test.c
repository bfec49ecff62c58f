#include "front_end_fixture.h"

#include "bytecode/flow.h"
#include "bytecode/hooks.h"
#include "support/process.h"

static Irep *rewritten(const Hooks *hooks, const Irep *file) {
  return read_image(hooks_write(&arena, hooks, file));
}

static uint32_t pc_of(const Irep *irep, uint32_t index) {
  return irep->code.items[index].pc;
}

static void hook_everywhere(Hooks *hooks, const Irep *irep) {
  uint32_t first = irep->has_enter ? irep->parameters.optional + 1U : 0;
  for (uint32_t i = irep->code.count; i-- > first;)
    hooks_add(&arena, hooks, irep, i);
  VEC_EACH (child, irep->children)
    hook_everywhere(hooks, *child);
}

/* Without our runtime GETSV gives 0, so with Integer#call a hook declines and does nothing else. */
static const char *output_of(Bytes image) {
  const char *prelude = file_scratch_path(&arena, "prelude.rb");
  const char *program = file_scratch_path(&arena, "program.mrb");
  Bytes source = bytes_of("class Integer; def call; end; end");
  assert_true(file_write(prelude, source.data, source.length, FILE_PLAIN));
  assert_true(file_write(program, image.data, image.length, FILE_PLAIN));
  const char *arguments[] = {target_build(target)->interpreter, "-r", prelude, program};
  Process mruby = {.arguments = {arguments, COUNT_OF(arguments)}};
  if (!process_run(&arena, &mruby)) fail_msg("%s", mruby.errors.data);
  return mruby.output.data;
}

TEST(writes_the_same_program_without_hooks) {
  Irep *file = irep_of(VARIED_SOURCE);
  assert_string_equal(listing_of(rewritten(&(Hooks){0}, file)), listing_of(file));
}

TEST(hooks_that_decline_change_nothing) {
  Bytes image = image_of(VARIED_SOURCE);
  Irep *file = read_image(image);
  Hooks hooks = {0};
  hook_everywhere(&hooks, file);
  const char *expected = output_of(image);
  assert_contains(expected, "test.rb:7");
  assert_string_equal(output_of(hooks_write(&arena, &hooks, file)), expected);
}

TEST(writes_one_hook_however_often_it_is_asked) {
  Irep *file = irep_of("p 1");
  Hooks hooks = {0};
  hooks_add(&arena, &hooks, file, 1);
  hooks_add(&arena, &hooks, file, 1);
  Irep *written = rewritten(&hooks, file);
  const Instruction *hook = &written->code.items[1];
  assert_int_equal(written->byte_length, file->byte_length + HOOK_SIZE);
  assert_true(hook[0].op == BC_GET_SPECIAL && hook[1].op == BC_SEND && hook[3].op == BC_RETURN);
  assert_true(symbol_is(hook[1].name, HOOK_SYMBOL) && hook[1].a == file->register_count);
  assert_int_equal(hook[2].target, 5);
  assert_int_equal(hooks_pc_after(&hooks, file, 0), hook[0].pc);
  assert_int_equal(hooks_pc_before(&hooks, file, 1), hook[4].pc);
  assert_int_equal(hooks_pc_after(&hooks, file, 1), hook[5].pc);
}

/* With a hook before each, instruction i becomes instruction 5i + 4. */
TEST(only_forward_jumps_reach_a_hook) {
  Irep *file = irep_of("begin\n  a while b\nrescue\n  retry\nend");
  Hooks hooks = {0};
  hook_everywhere(&hooks, file);
  Irep *written = rewritten(&hooks, file);
  for (uint32_t i = 0; i < file->code.count; i++) {
    const Instruction *old = &file->code.items[i], *new = &written->code.items[5 * i + 4];
    assert_int_equal(new->pc, hooks_pc_before(&hooks, file, i));
    assert_true(new->line == old->line &&new[-4].line == old->line);
    if (flow_is_jump(old))
      assert_int_equal(new->target, 5 * old->target + (old->target > i ? 0 : 4));
  }
  const Handler *old = file->handlers.items, *new = written->handlers.items;
  assert_int_equal(pc_of(written, new->begin), hooks_pc_before(&hooks, file, old->begin));
  assert_int_equal(pc_of(written, new->end), hooks_pc_after(&hooks, file, old->end - 1));
  assert_int_equal(pc_of(written, new->target), hooks_pc_before(&hooks, file, old->target));
}

TEST(knows_when_hooks_do_not_fit) {
  const char *many_names = NUMBERED_LINES("m%1$u", 256);
  assert_false(hooks_fit(irep_of(many_names), 1));
  assert_true(hooks_fit(irep_of(arena_printf(&arena, "call\n%s", many_names)), 1));

  Irep *long_jump = irep_of(arena_printf(&arena, "if a\n%send", repeated("b 1\n", 5000)));
  assert_true(hooks_fit(long_jump, 1));
  assert_false(hooks_fit(long_jump, 1000));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WITH_FIXTURE(writes_the_same_program_without_hooks),
      WITH_FIXTURE(hooks_that_decline_change_nothing),
      WITH_FIXTURE(writes_one_hook_however_often_it_is_asked),
      WITH_FIXTURE(only_forward_jumps_reach_a_hook),
      WITH_FIXTURE(knows_when_hooks_do_not_fit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
