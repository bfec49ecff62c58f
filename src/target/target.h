/* The mruby that bc2c compiles for: its compiler, its booted VM, and how to build against it.
 *
 * Opening the system's mruby costs nothing, and each part is found on first use. */
#ifndef BC2C_TARGET_TARGET_H
#define BC2C_TARGET_TARGET_H

#include "bytecode/reader.h"
#include "support/file.h"
#include "target/description.h"

typedef struct Target Target;

/* `directory` is a build folder or an install prefix, or NULL for the system's mruby. Only a
 * `directory` needs a helper program, which is kept in `cache_directory` unless that is NULL.
 * The Target lives in `arena`, and must be closed before that is freed. */
Target *target_open(Arena *arena, const char *directory, const char *cache_directory,
                    Diagnostic *error);
void target_close(Target *target);

typedef struct TargetBuild {
  StringList c_flags;      /* the -D and -I options that its headers need */
  const char *library;     /* the path of libmruby.a */
  StringList link_flags;   /* what follows `library` in a link, such as -lm */
  const char *interpreter; /* the path of its `mruby`, or NULL if it has none */
} TargetBuild;

const TargetBuild *target_build(const Target *target);

/* Hexadecimal digits that change whenever the library's contents or its flags do. */
const char *target_digest(Target *target);

typedef enum CompileStatus {
  COMPILE_DONE,
  COMPILE_REFUSED, /* the source is not valid Ruby */
  COMPILE_FAILED   /* the target broke down, which says nothing about the source */
} CompileStatus;

typedef struct CompiledSource {
  Bytes image; /* RITE, with debug information and local names */
  VEC(Diagnostic) warnings;
  VEC(Bytes) new_symbols; /* what the parser interned, in order; only within a program */
} CompiledSource;

/* Compiles `source` as `mruby path` would. This boots no gems, so it is quick to start. Results
 * and errors live in `arena`. */
CompileStatus target_compile(Target *target, Arena *arena, const char *path, Bytes source,
                             CompiledSource *compiled, Diagnostic *error);

/* The same for a program's files, which must come in load order. They share one VM, which the
 * first boots as the `mruby` command does. */
CompileStatus target_compile_in_program(Target *target, bool is_first, Arena *arena,
                                        const char *path, Bytes source, CompiledSource *compiled,
                                        Diagnostic *error);

/* Whether the target's VM can run `irep`'s version of RITE. `path` names it in the error. */
bool target_can_load(Target *target, Arena *arena, const char *path, const Irep *irep,
                     Diagnostic *error);

/* Boots the VM and describes it. The description lives in the arena of `symbols`. */
const TargetDescription *target_describe(Target *target, Symbols *symbols, Diagnostic *error);

#endif
