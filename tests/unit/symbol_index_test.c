/* The index must leave mruby's symbol table as mruby would have made it. */
#ifndef MRB_NO_PRESYM
#define MRB_NO_PRESYM
#endif
#include <mruby.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

mrb_sym __real_mrb_intern(mrb_state *mrb, const char *name, size_t length);

/* Enough for chains whose links do not fit in a byte. */
enum { NAME_COUNT = 3000 };

static void ids_are_those_of_a_vm_without_it(void **state) {
  (void)state;
  /* Long, packed into the id, beyond ASCII, and, with no number, known to every VM. */
  static const char *const STEMS[] = {"name_", "n", "größe", "initialize"};
  mrb_state *indexed = mrb_open(), *plain = mrb_open();
  for (int i = 0; i < 2 * NAME_COUNT; i++) {
    char name[32];
    (void)snprintf(name, sizeof name, "%s%.0d", STEMS[i % 4], i % 4 == 3 ? 0 : i % NAME_COUNT);
    size_t length = strlen(name);
    mrb_sym expected = __real_mrb_intern(plain, name, length);
    /* Some reach the table behind the index's back, as they do from inside mruby. */
    if (i % 7 == 0) __real_mrb_intern(indexed, name, length);
    assert_int_equal(mrb_intern_cstr(indexed, name), expected);
    assert_int_equal(__real_mrb_intern(indexed, name, length), expected);
  }
  mrb_close(indexed);
  mrb_close(plain);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(ids_are_those_of_a_vm_without_it)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
