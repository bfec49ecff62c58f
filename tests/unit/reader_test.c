#include "front_end_fixture.h"

#include "bytecode/flow.h"

static char *put_number(char *at, size_t size, size_t number) {
  for (size_t i = 0; i < size; i++)
    at[i] = (char)(number >> 8 * (size - 1 - i));
  return at + size;
}

static char *put_bytes(char *at, Bytes bytes) {
  return mempcpy(at, bytes.data, bytes.length);
}

#define RAW(literal) ((Bytes){literal, sizeof(literal) - 1})
#define ONE_SYMBOL "\0\1\0\1x\0"

/* A chain of `depth` ireps, each with two locals, eight registers, `code` and `tables`. */
static Bytes assemble(const char *version, Bytes code, Bytes tables, size_t depth) {
  size_t record = 16 + code.length + tables.length, section = 12 + depth * record;
  size_t size = 20 + section + 8;
  char *image = arena_alloc(&arena, size);
  char *at = put_bytes(put_bytes(image, RAW("RITE")), bytes_of(version));
  at = put_bytes(put_number(at, 4, size), RAW("TEST0000IREP"));
  at = put_bytes(put_number(at, 4, section), bytes_of(version));
  for (size_t i = 1; i <= depth; i++) {
    at = put_bytes(put_number(at, 4, record), RAW("\0\2\0\10"));
    at = put_number(put_number(put_number(at, 2, i < depth), 2, 0), 4, code.length);
    at = put_bytes(put_bytes(at, code), tables);
  }
  put_bytes(at, RAW("END\0\0\0\0\10"));
  return (Bytes){image, size};
}

/* In RITE 0300, 0x38 is RETURN and 0x69 is STOP. */
static const char *fault_in(Bytes code) {
  assert_null(try_read(assemble("0300", code, RAW("\0\0" ONE_SYMBOL), 1)));
  return error.message;
}

TEST(gives_each_irep_its_kind_place_and_line) {
  Irep *file = irep_of("class A\n  def b(c)\n    c.each { |d|\n      d\n    }\n  end\nend\n");
  Irep *body = file->children.items[0], *method = body->children.items[0];
  Irep *block = method->children.items[0];
  assert_true(file->kind == IREP_FILE && body->kind == IREP_CLASS_BODY);
  assert_true(method->kind == IREP_METHOD && block->kind == IREP_BLOCK);
  assert_true(block->parent == method && block->index == 3 && !block->is_core);
  assert_true(body->line == 1 && method->line == 2 && block->line == 3);
  assert_string_equal(block->path, "test.rb");
  assert_string_equal(method->local_names[1]->text, "c");
}

TEST(numbers_ireps_across_images) {
  RiteReader reader = {&arena, &symbols, 10};
  rite_read(&reader, "a", image_of("def a; end"), &error);
  assert_int_equal(rite_read(&reader, "b", image_of("1"), &error)->id, 12);
  assert_int_equal(reader.irep_count, 13);
}

TEST(decodes_literals) {
  const char *listing =
      listing_of(irep_of("p(-1, -200, -30000, -70000, 1099511627776, 2.5, \"a\\0b\")"));
  const char *expected[] = {"#-1\n",  "#-200\n",    "#-30000\n", "#-70000\n", "#1099511627776\n",
                            "#2.5\n", "\"a\\x00b\""};
  for (size_t i = 0; i < COUNT_OF(expected); i++)
    assert_contains(listing, expected[i]);
  assert_contains(listing_of(irep_of(arena_printf(&arena, "p %s", repeated("9", 200)))),
                  "LOAD_BIGINT");
}

TEST(decodes_every_64_bit_literal_as_a_plain_integer) {
  const char *listing = listing_of(irep_of(
      "p(0xFFFF_ffff, -0x100000000, 0o40000000001, 9223372036854775807, 0x10000000000000000)"));
  assert_contains(listing, "#4294967295\n");
  assert_contains(listing, "#-4294967296\n");
  assert_contains(listing, "#4294967297\n");
  assert_contains(listing, "#9223372036854775807\n");
  assert_contains(listing, "LOAD_BIGINT");
}

TEST(decodes_calls_and_parameters) {
  const char *listing = listing_of(irep_of("def m(a, b = 1, *c, d, e: 2, **f, &g)\n"
                                           "  a.n(1, k: 2, &g); o(*c, **f); q; b - 3\nend"));
  assert_contains(listing, "required=1 optional=1 post=1 keywords=1 * ** &\n");
  assert_contains(listing, ":n arguments=1 keywords=1 block\n");
  assert_contains(listing, ":o arguments=15 keywords=15 self\n");
  assert_contains(listing, ":q arguments=0 self\n");
  assert_contains(listing, ":- #3\n");
}

TEST(decodes_wide_operands) {
  assert_contains(listing_of(irep_of(NUMBERED_LINES("@v%1$u = 1", 300))), ":@v299\n");
}

TEST(decodes_what_is_new_in_0400) {
  Bytes code = RAW("\x24\2\1"   /* GETIDX0 */
                   "\x30\2\0"   /* SSEND0 */
                   "\x36\2\2"   /* BLKCALL */
                   "\x4A\1\2\7" /* SUBILV */
                   "\x41");     /* RETTRUE */
  const char *listing = listing_of(read_image(assemble("0400", code, RAW("\0\0" ONE_SYMBOL), 1)));
  assert_contains(listing, "GET_FIRST 2 1 :[]\n");
  assert_contains(listing, "SEND 2 :x arguments=0 self\n");
  assert_contains(listing, "CALL_BLOCK 2 arguments=2\n");
  assert_contains(listing, "OPERATE_INT 1 1 :- #7\n");
  assert_contains(listing, "RETURN_BOOL 0 1\n");
}

TEST(reads_both_layouts_of_a_big_integer) {
  read_image(assemble("0300", RAW("\x69"),
                      RAW("\0\1\7\1\12"
                          "9\0" ONE_SYMBOL),
                      1));
  read_image(assemble("0300", RAW("\x69"),
                      RAW("\0\1\7\1\12"
                          "9" ONE_SYMBOL),
                      1));
}

TEST(accepts_super_and_yield_outside_a_method) {
  const char *listing =
      listing_of(irep_of("super\ndef m(a)\n  class << a; super; yield; end\nend"));
  assert_null(strstr(listing, "GET_UPVAR"));
  assert_null(strstr(listing, "SUPER_ARGS"));
  assert_contains(listing, "JUMP_ERROR \"unexpected yield\"");
}

TEST(names_the_cause_and_offset_of_damage) {
  assert_string_equal(fault_in(RAW("\0\xFF")), "damaged bytecode at offset 49: unknown opcode 255");
  assert_contains(fault_in(RAW("\x38")), "an instruction is cut short");
  assert_contains(fault_in(RAW("\x38\x40")), "register 64 does not exist");
  assert_contains(fault_in(RAW("\x10\1\1\x69")), "symbol 1 does not exist");
  assert_contains(fault_in(RAW("\x02\1\0\x69")), "literal 0 does not exist");
  assert_contains(fault_in(RAW("\x57\1\0\x69")), "child irep 0 does not exist");
  assert_contains(fault_in(RAW("\x25\0\1\x38\0")), "target 4 is not an instruction");
  assert_contains(fault_in(RAW("\x11\1")), "control runs off the end");
  assert_contains(fault_in(RAW("\0\x34\0\0\0\x69")), "ENTER is not the first");
  assert_contains(fault_in(RAW("\x34\0\x20\0\x69")), "optional parameter has no jump");
}

TEST(refuses_other_versions_and_deep_nesting) {
  assert_null(try_read(assemble("0200", RAW("\x69"), RAW("\0\0\0\0"), 1)));
  assert_contains(error.message, "RITE 0200 is not supported");
  read_image(assemble("0300", RAW("\x69"), RAW("\0\0\0\0"), RITE_DEEPEST_NESTING));
  assert_null(try_read(assemble("0300", RAW("\x69"), RAW("\0\0\0\0"), RITE_DEEPEST_NESTING + 1)));
  assert_contains(error.message, "nest more than");
}

TEST(tells_images_from_source) {
  assert_true(rite_is_image(image_of("1")));
  assert_false(rite_is_image(bytes_of("RITE = 1")));
}

static void assert_sound(const Irep *irep) {
  VEC_EACH (instruction, irep->code) {
    RegisterRange written = flow_registers(irep, instruction).writes;
    assert_true(!written.count || written.first + written.count <= irep->register_count);
    assert_true(!flow_is_jump(instruction) || instruction->target < irep->code.count);
  }
  VEC_EACH (child, irep->children)
    assert_sound(*child);
}

TEST(survives_every_truncation_and_bit_flip) {
  Bytes image = image_of(VARIED_SOURCE);
  for (size_t length = 0; length < image.length; length++)
    assert_null(try_read((Bytes){image.data, length}));

  char *damaged = test_malloc(image.length);
  for (size_t bit = 0; bit < image.length * 8; bit++) {
    memcpy(damaged, image.data, image.length);
    damaged[bit / 8] ^= 1 << bit % 8;
    Arena scratch = {0};
    RiteReader reader = {&scratch, &(Symbols){&scratch}};
    const Irep *irep = rite_read(&reader, "test.mrb", (Bytes){damaged, image.length}, &error);
    if (irep) assert_sound(irep);
    arena_free(&scratch);
  }
  test_free(damaged);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WITH_FIXTURE(gives_each_irep_its_kind_place_and_line),
      WITH_FIXTURE(numbers_ireps_across_images),
      WITH_FIXTURE(decodes_literals),
      WITH_FIXTURE(decodes_every_64_bit_literal_as_a_plain_integer),
      WITH_FIXTURE(decodes_calls_and_parameters),
      WITH_FIXTURE(decodes_wide_operands),
      WITH_FIXTURE(decodes_what_is_new_in_0400),
      WITH_FIXTURE(reads_both_layouts_of_a_big_integer),
      WITH_FIXTURE(accepts_super_and_yield_outside_a_method),
      WITH_FIXTURE(names_the_cause_and_offset_of_damage),
      WITH_FIXTURE(refuses_other_versions_and_deep_nesting),
      WITH_FIXTURE(tells_images_from_source),
      WITH_FIXTURE(survives_every_truncation_and_bit_flip),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
