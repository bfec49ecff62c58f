#include "front_end_fixture.h"

#include "target/loader.h"

#include <ftw.h>
#include <unistd.h>

static void put_bytes(const char *path, Bytes contents) {
  assert_true(file_make_folder(path_folder(&arena, path), FILE_PRIVATE));
  assert_true(file_write(path, contents.data, contents.length, FILE_PLAIN));
}

static void put(const char *path, const char *source) {
  put_bytes(path, bytes_of(source));
}

static const TargetDescription *vm;

static Program *load(const ProgramInput *inputs, uint32_t count) {
  vm = target_describe(target, &symbols, &error);
  return program_load(target, vm, &symbols, inputs, count, &error);
}

#define LOAD(...) load((ProgramInput[]){__VA_ARGS__}, COUNT_OF(((ProgramInput[]){__VA_ARGS__})))

/* Each path is followed by F if the file is foreign, and by R if it is required. */
static const char *files_of(const Program *program) {
  if (!program) fail_msg("%s", error.message);
  const char *text = "";
  VEC_EACH (file, program->files)
    text = arena_printf(&arena, "%s%s%s%s ", text, (*file)->path, (*file)->is_foreign ? ":F" : "",
                        (*file)->is_required ? ":R" : "");
  return text;
}

static const char *symbols_of(const ProgramFile *file) {
  const char *text = "";
  VEC_EACH (symbol, file->parsed_symbols)
    text = arena_printf(&arena, "%s%s ", text, (*symbol)->text);
  return text;
}

TEST(keeps_the_order_of_the_command_line) {
  put("first.rb", "def a; end");
  put_bytes("second.mrb", image_of("2"));
  put("gems/b.rb", "");
  put("gems/a/z.rb", "");
  put("gems/notes.erb", "(");
  Program *program = LOAD({"first.rb"}, {"second.mrb"}, {"gems", true});
  assert_string_equal(files_of(program), "first.rb second.mrb gems/a/z.rb:F gems/b.rb:F ");
  assert_string_equal(program->script_name, "second.mrb");
  assert_string_equal(program->files.items[0]->irep->path, "first.rb");
  assert_int_equal(program->files.items[0]->irep->id, vm->irep_count);
  assert_int_equal(program->irep_count, vm->irep_count + 5);
  assert_string_equal(files_of(LOAD({"gems", true}, {"gems/b.rb"})), "gems/a/z.rb:F gems/b.rb ");
}

TEST(requires_each_file_once) {
  put("main.rb", "require_relative 'lib/a'\ndef later; require_relative './lib/b.rb'; end");
  put("lib/a.rb", "require_relative 'b'; require_relative '../main'");
  put("lib/b.rb", "require_relative 'a'");
  Program *program = LOAD({"main.rb"});
  assert_string_equal(files_of(program), "main.rb lib/a.rb:R lib/b.rb:R ");
  assert_int_equal(program->requires.count, 5);
  VEC_EACH (require, program->requires)
    assert_true(require->file && require->irep->code.items[require->index].op == BC_SEND);

  assert_int_equal(symlink("lib/b.rb", "link.rb"), 0);
  assert_int_equal(LOAD({"link.rb"})->files.count, 3);
}

TEST(leaves_computed_requires_alone) {
  put("computed.rb",
      "require_relative(x ? 'a' : 'b'); require_relative \"#{x}c\"; x.require_relative 'd'");
  assert_int_equal(LOAD({"computed.rb"})->requires.count, 0);
}

TEST(lists_new_symbols_in_load_order) {
  put("outer.rb", "@shared_one; require_relative 'inner'");
  put("inner.rb", "@inner_two; @shared_one; @inner_one");
  put("last.rb", "@inner_one; @last_one; ARGV; $DEBUG");
  for (int round = 0; round < 2; round++) {
    Program *program = LOAD({"outer.rb"}, {"last.rb"});
    assert_string_equal(symbols_of(program->files.items[2]), "inner.rb @inner_two @inner_one ");
    assert_string_equal(symbols_of(program->files.items[1]), "last.rb @last_one ");
  }
}

TEST(reports_missing_files) {
  assert_null(LOAD({"absent.rb"}));
  assert_string_equal(error.path, "absent.rb");
  put("needy.rb", "p 1\n  require_relative 'absent'\n");
  assert_null(LOAD({"needy.rb"}));
  assert_string_equal(error.path, "needy.rb");
  assert_true(error.line == 2 && error.column == 3);
  assert_contains(error.message, "cannot load absent.rb");
}

TEST(refuses_bytecode_that_the_target_cannot_run) {
  put("text.mrb", "p 1 # and some more");
  assert_null(LOAD({"text.mrb"}));
  assert_contains(error.message, "damaged bytecode at offset 0");

  char image[] = "RITE0300\0\0\0\x3DTEST0000IREP\0\0\0\x21"
                 "0300"
                 "\0\0\0\x15\0\1\0\1\0\0\0\0\0\0\0\1\x69\0\0\0\0END\0\0\0\0\10";
  if (vm->release < 40000) {
    image[5] = image[29] = '4';
    image[48] = 0x76; /* STOP */
  }
  put_bytes("other.mrb", (Bytes){image, sizeof image - 1});
  assert_null(LOAD({"other.mrb"}));
  assert_contains(error.message, "but the target mruby runs RITE");
}

static char folder[] = "/tmp/bc2c-loader-XXXXXX";

static int enter_folder(void **state) {
  (void)state;
  return !mkdtemp(folder) || chdir(folder);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
  (void)status, (void)type, (void)walk;
  return remove(path);
}

static int remove_folder(void **state) {
  (void)state;
  return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WITH_FIXTURE(keeps_the_order_of_the_command_line),
      WITH_FIXTURE(requires_each_file_once),
      WITH_FIXTURE(leaves_computed_requires_alone),
      WITH_FIXTURE(lists_new_symbols_in_load_order),
      WITH_FIXTURE(reports_missing_files),
      WITH_FIXTURE(refuses_bytecode_that_the_target_cannot_run),
  };
  return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
