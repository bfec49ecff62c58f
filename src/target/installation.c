#include "target/installation.h"

#include "support/process.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* The flags as the installation states them, of which only some are for us. */
typedef struct StatedFlags {
  StringList compile, link;
} StatedFlags;

static const char *existing_file(Arena *arena, const char *folder, const char *name) {
  const char *path = path_join(arena, folder, name);
  return file_exists(path) ? path : NULL;
}

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const char *replace_all(Arena *arena, const char *text, const char *old, const char *new) {
  const char *done = "";
  for (const char *found; (found = strstr(text, old)); text = found + strlen(old))
    done = arena_printf(arena, "%s%.*s%s", done, (int)(found - text), text, new);
  return arena_printf(arena, "%s%s", done, text);
}

static void add_make_variable(Arena *arena, const char *makefile, const char *name,
                              const char *root, StringList *flags) {
  const char *opening = arena_printf(arena, "\n%s =", name);
  const char *value = strstr(makefile, opening);
  if (!value) return;
  value += strlen(opening);
  StringList words = {0};
  process_split_words(arena, arena_printf(arena, "%.*s", (int)strcspn(value, "\n"), value), &words);
  VEC_EACH (word, words)
    VEC_PUSH(arena, *flags, replace_all(arena, *word, "$(MRUBY_PACKAGE_DIR)", root));
}

/* Every build leaves this file, even one for another machine. */
static bool read_makefile(Arena *arena, const char *root, StatedFlags *flags) {
  const char *text = file_read(arena, path_join(arena, root, "lib/libmruby.flags.mak"), NULL);
  if (!text) return false;
  const char *makefile = arena_printf(arena, "\n%s", text);
  add_make_variable(arena, makefile, "MRUBY_CFLAGS", root, &flags->compile);
  add_make_variable(arena, makefile, "MRUBY_LDFLAGS", root, &flags->link);
  add_make_variable(arena, makefile, "MRUBY_LIBS", root, &flags->link);
  return true;
}

static bool add_configured(Arena *arena, const char *root, const char *option, StringList *flags) {
  Process config = {0};
  process_add(arena, &config, path_join(arena, root, "bin/mruby-config"));
  process_add(arena, &config, option);
  if (!process_run(arena, &config)) return false;
  process_split_words(arena, config.output.data, flags);
  return true;
}

static bool ask_config_script(Arena *arena, const char *root, StatedFlags *flags) {
  return add_configured(arena, root, "--cflags", &flags->compile) &&
         add_configured(arena, root, "--ldflags", &flags->link) &&
         add_configured(arena, root, "--libs", &flags->link);
}

static bool has_header(Arena *arena, StringList flags, const char *name) {
  VEC_EACH (flag, flags)
    if (starts_with(*flag, "-I") && existing_file(arena, *flag + 2, name)) return true;
  return false;
}

static void add_once(Arena *arena, StringList *flags, const char *flag) {
  VEC_EACH (known, *flags)
    if (strcmp(*known, flag) == 0) return;
  VEC_PUSH(arena, *flags, flag);
}

/* A packaged mruby names the folders that it was built in, and may lack the presym headers. */
static StringList choose_c_flags(Arena *arena, const char *root, StringList stated) {
  StringList flags = {0};
  VEC_PUSH(arena, flags, arena_printf(arena, "-I%s", path_join(arena, root, "include")));
  VEC_EACH (flag, stated)
    if (starts_with(*flag, "-D") || starts_with(*flag, "-U") ||
        (starts_with(*flag, "-I") && file_is_folder(*flag + 2)))
      add_once(arena, &flags, *flag);
  if (!has_header(arena, flags, "mruby/presym/id.h")) add_once(arena, &flags, "-DMRB_NO_PRESYM");
  return flags;
}

static StringList choose_link_flags(Arena *arena, StringList stated) {
  StringList flags = {0};
  VEC_EACH (flag, stated)
    if (strcmp(*flag, "-lmruby") != 0 && !(starts_with(*flag, "-L") && !file_is_folder(*flag + 2)))
      VEC_PUSH(arena, flags, *flag);
  add_once(arena, &flags, "-lm");
  return flags;
}

static bool fail_without_library(Arena *arena, const char *directory, Diagnostic *error) {
  const char *host = path_join(arena, directory, "build/host");
  if (file_is_folder(host))
    return diagnostic_fail(arena, error, directory, "this is mruby's source; its build is %s",
                           host);
  return diagnostic_fail(arena, error, directory, "no mruby is here: lib/libmruby.a is missing");
}

bool installation_in(Arena *arena, const char *directory, TargetBuild *build, Diagnostic *error) {
  char root[PATH_MAX];
  if (!realpath(directory, root))
    return diagnostic_fail(arena, error, directory, "cannot find mruby: %s", strerror(errno));
  *build = (TargetBuild){.library = existing_file(arena, root, "lib/libmruby.a"),
                         .interpreter = existing_file(arena, root, "bin/mruby")};
  if (!build->library) build->library = existing_file(arena, root, "lib64/libmruby.a");
  if (!build->library) return fail_without_library(arena, directory, error);

  StatedFlags stated = {0};
  if (!read_makefile(arena, root, &stated) && !ask_config_script(arena, root, &stated))
    return diagnostic_fail(arena, error, directory,
                           "cannot tell how this mruby was built: it has neither "
                           "lib/libmruby.flags.mak nor a working bin/mruby-config");
  build->c_flags = choose_c_flags(arena, root, stated.compile);
  build->link_flags = choose_link_flags(arena, stated.link);
  return has_header(arena, build->c_flags, "mruby.h") ||
         diagnostic_fail(arena, error, directory, "this mruby has no headers: mruby.h is missing");
}

/* cmake/Mruby.cmake found these. */
TargetBuild installation_of_system(Arena *arena) {
  TargetBuild build = {.library = SYSTEM_MRUBY_LIBRARY, .interpreter = SYSTEM_MRUBY_INTERPRETER};
  process_split_words(arena, SYSTEM_MRUBY_C_FLAGS, &build.c_flags);
  process_split_words(arena, SYSTEM_MRUBY_LINK_FLAGS, &build.link_flags);
  return build;
}
