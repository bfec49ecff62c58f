/* Files, processes and the cache. */
#include "support/cache.h"
#include "support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

static Arena arena;

static const char *scratch(const char *name) {
  return file_scratch_path(&arena, name);
}

static void put(const char *path, const char *text) {
  assert_true(file_make_folder(path_folder(&arena, path), FILE_PRIVATE));
  assert_true(file_write(path, text, strlen(text), FILE_PLAIN));
}

static Process command(const char *words) {
  Process process = {0};
  process_split_words(&arena, words, &process.arguments);
  return process;
}

static Digest key_of(const char *text) {
  Digest key = {0};
  digest_add_text(&key, text);
  return key;
}

static void write_replaces_and_read_says_why_not(void **state) {
  (void)state;
  put(scratch("file"), "a long first text");
  put(scratch("file"), "second");
  size_t length;
  assert_string_equal(file_read(&arena, scratch("file"), &length), "second");
  assert_int_equal(length, 6);
  assert_null(file_read(&arena, scratch("absent"), NULL));
  assert_int_equal(errno, ENOENT);
  assert_null(file_read(&arena, scratch(""), NULL));
  assert_int_equal(errno, EISDIR);
}

static void walk_is_sorted_and_survives_a_loop(void **state) {
  (void)state;
  put(scratch("tree/b.rb"), "");
  put(scratch("tree/a/z.rb"), "");
  put(scratch("tree/a/notes.txt"), "");
  assert_int_equal(symlink("..", scratch("tree/a/loop.rb")), 0);
  StringList paths = {0};
  assert_null(file_walk(&arena, scratch("tree/"), ".rb", &paths));
  assert_int_equal(paths.count, 2);
  assert_string_equal(paths.items[0], scratch("tree/a/z.rb"));
  assert_string_equal(paths.items[1], scratch("tree/b.rb"));
  assert_non_null(file_walk(&arena, scratch("absent"), "", &paths));
}

static void words_are_split_as_by_a_shell(void **state) {
  (void)state;
  StringList words = command(" a\\ b  -D'x y'=\"\\\"\" '' $z").arguments;
  const char *expected[] = {"a b", "-Dx y=\"", "", "$z"};
  assert_int_equal(words.count, COUNT_OF(expected));
  for (uint32_t i = 0; i < words.count; i++)
    assert_string_equal(words.items[i], expected[i]);
}

static void process_has_streams_environment_and_status(void **state) {
  (void)state;
  Process process = command("sh -c 'cat; echo $WORD >&2; exit 3'");
  process.input = (Captured){"in", 2};
  VEC_PUSH(&arena, process.environment, "WORD=err");
  assert_false(process_run(&arena, &process));
  assert_string_equal(process.output.data, "in");
  assert_string_equal(process.errors.data, "err\n");
  assert_int_equal(process.status, 3);

  process = command("sh -c 'kill $$'");
  assert_false(process_run(&arena, &process));
  assert_int_equal(process.signal, SIGTERM);
  process = command("no-such-program");
  assert_false(process_run(&arena, &process));
  assert_int_equal(process.start_error, ENOENT);
}

static void a_failure_stops_the_batch(void **state) {
  (void)state;
  Process batch[] = {command("true"), command("false"), command("echo late")};
  assert_ptr_equal(process_run_all(&arena, batch, COUNT_OF(batch), 1, NULL), &batch[1]);
  assert_int_equal(batch[2].output.length, 0);
  batch[1] = command("true");
  assert_null(process_run_all(&arena, batch, COUNT_OF(batch), 2, NULL));
  assert_string_equal(batch[2].output.data, "late\n");
}

static void damaged_entry_is_a_miss(void **state) {
  (void)state;
  Cache *cache = cache_open(&arena, scratch("damaged"));
  const char *path = cache_write(cache, key_of("key"), "txt", "value", 5);
  assert_string_equal(cache_read(cache, key_of("key"), "txt", NULL), "value");
  assert_null(cache_find(cache, key_of("other"), "txt"));
  assert_int_equal(truncate(path, 20), 0);
  assert_null(cache_find(cache, key_of("key"), "txt"));
}

static void folder_that_others_can_write_is_not_used(void **state) {
  (void)state;
  assert_true(file_make_folder(scratch("open"), FILE_PRIVATE));
  assert_int_equal(chmod(scratch("open"), 0777), 0);
  Cache *cache = cache_open(&arena, scratch("open"));
  assert_true(file_exists(cache_write(cache, key_of("key"), "txt", "value", 5)));
  assert_null(cache_find(cache, key_of("key"), "txt"));
}

static void make_old(const char *path, time_t seconds) {
  struct timespec times[] = {{seconds, 0}, {seconds, 0}};
  assert_int_equal(utimensat(AT_FDCWD, path, times, 0), 0);
}

static void only_the_oldest_entries_are_dropped(void **state) {
  (void)state;
  Cache *cache = cache_open(&arena, scratch("full"));
  cache->size_limit = 2 * (sizeof(Digest) + 1);
  const char *keys[] = {"used again", "oldest", "newer"};
  for (size_t i = 0; i < COUNT_OF(keys); i++)
    make_old(cache_write(cache, key_of(keys[i]), "txt", "x", 1), (time_t)i);
  put(scratch("full/notes.txt"), "not an entry");
  make_old(scratch("full/notes.txt"), 0);
  assert_non_null(cache_find(cache, key_of("used again"), "txt"));
  cache_close(cache);
  assert_null(cache_find(cache, key_of("oldest"), "txt"));
  assert_non_null(cache_find(cache, key_of("newer"), "txt"));
  assert_non_null(cache_find(cache, key_of("used again"), "txt"));
  assert_true(file_exists(scratch("full/notes.txt")));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(write_replaces_and_read_says_why_not),
      cmocka_unit_test(walk_is_sorted_and_survives_a_loop),
      cmocka_unit_test(words_are_split_as_by_a_shell),
      cmocka_unit_test(process_has_streams_environment_and_status),
      cmocka_unit_test(a_failure_stops_the_batch),
      cmocka_unit_test(damaged_entry_is_a_miss),
      cmocka_unit_test(folder_that_others_can_write_is_not_used),
      cmocka_unit_test(only_the_oldest_entries_are_dropped),
  };
  int failures = cmocka_run_group_tests(tests, NULL, NULL);
  arena_free(&arena);
  return failures;
}
