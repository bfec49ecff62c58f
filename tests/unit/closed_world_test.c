/* The closed world's queries and its three caches, through the public API. */
#include "bc2c/scan.h"
#include "support/file.h"

#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

static Arena arena;

static const char *scratch(const char *name) {
  return file_scratch_path(&arena, name);
}

static const char *put(const char *name, const char *text) {
  assert_true(file_write(scratch(name), text, strlen(text), FILE_PLAIN));
  return scratch(name);
}

/* b.rb, a.rb, broken.rb, b.rb: four paths and three files. */
static const char *paths[4];

static int start_cold(void **state) {
  (void)state;
  bc2c_ruby_parse_cache_clear();
  paths[0] = paths[3] = put("b.rb", "class B; def area; end; def area; end; attr_writer :x; end");
  paths[1] = put("a.rb", "module A; def area; end; attr_accessor :x, :y; alias z y; end");
  paths[2] = put("broken.rb", "def y(");
  return 0;
}

/* `cache` is NULL to bypass the disk cache. */
static Bc2cClosedWorld *open_world(const char *cache) {
  Bc2cOptions options = {.cache_folder = cache ? scratch(cache) : NULL};
  return bc2c_closed_world_new(paths, COUNT_OF(paths), &options);
}

static const char *joined(const Bc2cStrings *strings) {
  assert_non_null(strings);
  const char *text = "";
  for (size_t i = 0; i < strings->count; i++)
    text = arena_printf(&arena, "%s%s%s", text, i ? " " : "", path_name(strings->items[i]));
  return text;
}

static const char *definers(Bc2cClosedWorld *world, const char *name) {
  return joined(bc2c_outside_ruby_definer_paths(world, name));
}

static void assert_counts(Bc2cClosedWorld *world, size_t reads, size_t parses, size_t scans) {
  Bc2cCounters counters = bc2c_closed_world_counters(world);
  assert_int_equal(counters.reads, reads);
  assert_int_equal(counters.parses, parses);
  assert_int_equal(counters.scans, scans);
  assert_int_equal(counters.disk_hits, reads - scans);
}

/* A whole world's life, with the work that it should take. */
static void assert_work(const char *cache, size_t parses, size_t scans) {
  Bc2cClosedWorld *world = open_world(cache);
  assert_string_equal(definers(world, "y"), "a.rb broken.rb");
  assert_counts(world, 3, parses, scans);
  bc2c_closed_world_free(world);
}

static bool uncached_scan_finds(const char *path, const char *name) {
  bc2c_ruby_parse_cache_clear();
  Bc2cClosedWorld *world = bc2c_closed_world_new(&path, 1, NULL);
  const Bc2cStrings *names = bc2c_foreign_method_names(world);
  bool is_found = false;
  for (size_t i = 0; i < names->count; i++)
    is_found |= strcmp(names->items[i], name) == 0;
  bc2c_closed_world_free(world);
  return is_found;
}

static const char *uncached_definers(const char *name) {
  StringList found = {0};
  for (size_t i = 0; i < COUNT_OF(paths); i++)
    if (uncached_scan_finds(paths[i], name)) VEC_PUSH(&arena, found, paths[i]);
  return joined(&(Bc2cStrings){found.items, found.count});
}

static void both_queries_equal_uncached_scans(void **state) {
  (void)state;
  static const char *const CASES[][2] = {{"area", "b.rb a.rb b.rb"},
                                         {"x=", "b.rb a.rb b.rb"},
                                         {"x", "a.rb"},
                                         {"y", "a.rb broken.rb"},
                                         {"z", "a.rb"},
                                         {"absent", ""},
                                         {"", ""}};
  for (size_t i = 0; i < COUNT_OF(CASES); i++)
    assert_string_equal(uncached_definers(CASES[i][0]), CASES[i][1]);
  bc2c_ruby_parse_cache_clear();
  /* Cold, then with parses, then filling the disk cache, then from it. */
  static const char *const CACHES[] = {NULL, NULL, "equal", "equal"};
  for (size_t round = 0; round < COUNT_OF(CACHES); round++) {
    Bc2cClosedWorld *world = open_world(CACHES[round]);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
      assert_string_equal(definers(world, CASES[i][0]), CASES[i][1]);
      assert_string_equal(joined(bc2c_outside_ruby_paths_defining(world, CASES[i][0])),
                          CASES[i][1]);
    }
    bc2c_closed_world_free(world);
  }
}

static void each_file_is_scanned_once_whichever_query_is_first(void **state) {
  (void)state;
  const Bc2cStrings *(*const queries[])(Bc2cClosedWorld *, const char *) = {
      bc2c_outside_ruby_definer_paths, bc2c_outside_ruby_paths_defining};
  for (int first = 0; first < 2; first++) {
    bc2c_ruby_parse_cache_clear();
    Bc2cClosedWorld *world = open_world(NULL);
    assert_counts(world, 0, 0, 0);
    assert_non_null(queries[first](world, "area"));
    assert_counts(world, 3, 3, 3);
    assert_non_null(queries[!first](world, "x"));
    assert_non_null(bc2c_foreign_method_owners(world));
    assert_string_equal(joined(bc2c_foreign_method_names(world)), "area x x= y y= z");
    assert_counts(world, 3, 3, 3);
    bc2c_closed_world_free(world);
  }
}

static void one_files_names_need_only_that_file(void **state) {
  (void)state;
  Bc2cClosedWorld *world = open_world(NULL);
  assert_string_equal(joined(bc2c_outside_ruby_path_method_names(world, paths[0])), "area x=");
  assert_counts(world, 1, 1, 1);
  assert_string_equal(definers(world, "z"), "a.rb");
  assert_counts(world, 3, 3, 3);
  assert_null(bc2c_outside_ruby_path_method_names(world, "other.rb"));
  assert_string_equal(bc2c_closed_world_error(world), "other.rb: not a file of this world");
  bc2c_closed_world_free(world);
}

static void rewrite_keeping_size_and_mtime(const char *name, const char *text) {
  struct stat before;
  assert_int_equal(stat(scratch(name), &before), 0);
  assert_int_equal(strlen(text), before.st_size);
  struct timespec times[] = {before.st_atim, before.st_mtim};
  assert_int_equal(utimensat(AT_FDCWD, put(name, text), times, 0), 0);
}

static void only_a_new_world_sees_a_rewrite(void **state) {
  (void)state;
  static const char *const CACHES[] = {NULL, "rewrite"};
  for (size_t i = 0; i < COUNT_OF(CACHES); i++) {
    put("a.rb", "def old; end");
    Bc2cClosedWorld *old = open_world(CACHES[i]);
    assert_string_equal(definers(old, "old"), "a.rb");
    rewrite_keeping_size_and_mtime("a.rb", "def new; end");
    Bc2cClosedWorld *new = open_world(CACHES[i]);
    assert_string_equal(definers(new, "new"), "a.rb");
    assert_string_equal(definers(new, "old"), "");
    bc2c_ruby_parse_cache_clear();
    assert_string_equal(definers(old, "new"), "");
    assert_string_equal(joined(bc2c_outside_ruby_path_method_names(old, paths[1])), "old");
    bc2c_closed_world_free(old);
    bc2c_closed_world_free(new);
  }
}

static void parses_are_shared_by_path_and_bytes(void **state) {
  (void)state;
  assert_work(NULL, 3, 3);
  assert_work(NULL, 0, 3);
  put("b.rb", "def other; end");
  assert_work(NULL, 1, 3);
  paths[0] = paths[3] = put("moved.rb", "def other; end");
  assert_work(NULL, 1, 3);
  bc2c_ruby_parse_cache_clear();
  assert_work(NULL, 3, 3);
}

static void the_disk_cache_goes_by_content(void **state) {
  (void)state;
  assert_work("content", 3, 3);
  bc2c_ruby_parse_cache_clear();
  assert_work("content", 0, 0);
  paths[0] = paths[3] = put("moved.rb", file_read(&arena, paths[0], NULL));
  assert_work("content", 0, 0);
  put("moved.rb", "def other; end");
  assert_work("content", 1, 1);
}

static void a_damaged_entry_is_recomputed(void **state) {
  (void)state;
  assert_work("damaged", 3, 3);
  StringList entries = {0};
  assert_null(file_walk(&arena, scratch("damaged"), "", &entries));
  assert_int_equal(entries.count, 3);
  size_t length;
  char *entry = file_read(&arena, entries.items[0], &length);
  entry[length / 2] ^= 1;
  assert_true(file_write(entries.items[0], entry, length, FILE_PLAIN));
  assert_int_equal(truncate(entries.items[1], 5), 0);
  assert_work("damaged", 0, 2);
  assert_work("damaged", 0, 0);
}

static void owners_keep_each_refusal(void **state) {
  (void)state;
  put("b.rb", "class B\n def f; end\n attr_reader x\n include M\n undef g\nend");
  put("a.rb", "\ndef self.h; end");
  Bc2cClosedWorld *world = open_world(NULL);
  const Bc2cOwners *owners = bc2c_foreign_method_owners(world);
  assert_int_equal(owners->owned_count, 1);
  assert_string_equal(owners->owned->name, "f");
  assert_string_equal(joined(&owners->owned->owners), "B");
  assert_string_equal(joined(&owners->wild), "B");
  assert_string_equal(joined(&owners->mixins), "M");
  assert_string_equal(joined(&owners->changed), "g");
  const Bc2cRefusal *refusal = owners->refused_names.items;
  assert_string_equal(refusal->name, "h");
  assert_string_equal(refusal->path, paths[1]);
  assert_int_equal(refusal->line, 2);
  assert_string_equal(refusal->reason, "singleton_def");
  assert_int_equal(owners->refusals.count, 1);
  assert_string_equal(owners->refusals.items->reason, "parse_error");
  bc2c_closed_world_free(world);
}

static void assert_queries_fail(Bc2cClosedWorld *world, const char *cause) {
  assert_null(bc2c_outside_ruby_definer_paths(world, "area"));
  assert_null(bc2c_outside_ruby_paths_defining(world, "area"));
  assert_null(bc2c_foreign_method_names(world));
  assert_null(bc2c_foreign_method_owners(world));
  assert_non_null(strstr(bc2c_closed_world_error(world), cause));
  bc2c_closed_world_free(world);
}

static void bad_input_fails_every_query(void **state) {
  (void)state;
  Bc2cOptions options = {.mruby_folder = scratch("no-mruby")};
  assert_queries_fail(bc2c_closed_world_new(paths, 1, &options), "no-mruby");
  paths[1] = scratch("absent.rb");
  assert_queries_fail(open_world(NULL), "absent.rb: cannot read: No such file");
  paths[1] = NULL;
  assert_queries_fail(open_world(NULL), "a path is NULL");
}

enum { THREAD_COUNT = 4, WORLDS_PER_THREAD = 20 };

static void *count_right_answers(void *count) {
  for (int i = 0; i < WORLDS_PER_THREAD; i++) {
    Bc2cClosedWorld *world = open_world(NULL);
    *(int *)count += bc2c_outside_ruby_definer_paths(world, "area")->count == 3;
    bc2c_ruby_parse_cache_clear();
    bc2c_closed_world_free(world);
  }
  return NULL;
}

static void threads_may_have_a_world_each(void **state) {
  (void)state;
  pthread_t threads[THREAD_COUNT];
  int counts[THREAD_COUNT] = {0};
  for (int i = 0; i < THREAD_COUNT; i++)
    assert_int_equal(pthread_create(&threads[i], NULL, count_right_answers, &counts[i]), 0);
  for (int i = 0; i < THREAD_COUNT; i++) {
    assert_int_equal(pthread_join(threads[i], NULL), 0);
    assert_int_equal(counts[i], WORLDS_PER_THREAD);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup(both_queries_equal_uncached_scans, start_cold),
      cmocka_unit_test_setup(each_file_is_scanned_once_whichever_query_is_first, start_cold),
      cmocka_unit_test_setup(one_files_names_need_only_that_file, start_cold),
      cmocka_unit_test_setup(only_a_new_world_sees_a_rewrite, start_cold),
      cmocka_unit_test_setup(parses_are_shared_by_path_and_bytes, start_cold),
      cmocka_unit_test_setup(the_disk_cache_goes_by_content, start_cold),
      cmocka_unit_test_setup(a_damaged_entry_is_recomputed, start_cold),
      cmocka_unit_test_setup(owners_keep_each_refusal, start_cold),
      cmocka_unit_test_setup(bad_input_fails_every_query, start_cold),
      cmocka_unit_test_setup(threads_may_have_a_world_each, start_cold),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
