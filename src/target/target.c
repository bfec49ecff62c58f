/* Puts questions to the probe, whether that is linked in or a helper program. */
#include "target/target.h"

#include "support/cache.h"
#include "target/helper.h"
#include "target/installation.h"

#include <inttypes.h>
#include <stdlib.h>

struct Target {
  Arena *arena;
  TargetBuild build;
  Probe linked;
  Helper helper; /* used instead if it has a program */
  const char *digest;
  uint32_t rite_version; /* 0 until it is asked for */
};

Target *target_open(Arena *arena, const char *directory, const char *cache_directory,
                    Diagnostic *error) {
  Target *target = NEW(arena, Target);
  target->arena = arena;
  if (!directory) {
    target->build = installation_of_system(arena);
    return target;
  }
  if (!installation_in(arena, directory, &target->build, error)) return NULL;
  target->helper.program = helper_build(arena, &target->build, cache_directory, error);
  return target->helper.program ? target : NULL;
}

void target_close(Target *target) {
  probe_close(&target->linked);
  helper_stop(&target->helper);
}

const TargetBuild *target_build(const Target *target) {
  return &target->build;
}

const char *target_digest(Target *target) {
  if (target->digest) return target->digest;
  Digest digest = {0};
  digest_add_file(&digest, target->build.library);
  digest_add_list(&digest, target->build.c_flags);
  digest_add_list(&digest, target->build.link_flags);
  target->digest =
      arena_printf(target->arena, "%016" PRIx64 "%016" PRIx64, digest.high, digest.low);
  return target->digest;
}

static bool ask_linked(Probe *probe, Arena *arena, const ProbeRequest *request, Answer *answer,
                       Diagnostic *error) {
  size_t length = 0;
  char *bytes = probe_answer(probe, request, &length);
  if (!bytes) return diagnostic_fail(arena, error, request->path, "out of memory");
  answer->at = arena_copy(arena, bytes, length);
  answer->end = answer->at + length;
  free(bytes);
  return true;
}

/* Leaves `answer` after its status. PROBE_FAILED comes with an error. */
static ProbeStatus ask(Target *target, Arena *arena, const ProbeRequest *request, Answer *answer,
                       Diagnostic *error) {
  bool answered = target->helper.program
                      ? helper_ask(&target->helper, arena, request, answer, error)
                      : ask_linked(&target->linked, arena, request, answer, error);
  if (!answered) return PROBE_FAILED;
  ProbeStatus status = (ProbeStatus)answer_number(answer);
  if (status == PROBE_FAILED)
    diagnostic_fail(arena, error, request->path,
                    "the target mruby did not boot, or ran out of memory");
  return status;
}

static Bytes without_byte_order_mark(Bytes source) {
  static const char MARK[] = {'\xEF', '\xBB', '\xBF'};
  if (source.length < sizeof MARK || memcmp(source.data, MARK, sizeof MARK) != 0) return source;
  return (Bytes){source.data + sizeof MARK, source.length - sizeof MARK};
}

static Diagnostic read_message(Answer *answer, Arena *arena, const char *path, Bytes source) {
  uint32_t line = (uint32_t)answer_number(answer);
  uint32_t column = (uint32_t)answer_number(answer);
  Bytes text = answer_text(answer);
  Diagnostic message;
  diagnostic_fail(arena, &message, path, "%.*s", (int)text.length, text.data);
  diagnostic_locate(arena, &message, line, column, source.data, source.length);
  return message;
}

static void read_compiled(Answer *answer, Arena *arena, const char *path, Bytes source,
                          CompiledSource *compiled) {
  while (answer_more(answer)) {
    Diagnostic warning = read_message(answer, arena, path, source);
    warning.is_warning = true;
    VEC_PUSH(arena, compiled->warnings, warning);
  }
  while (answer_more(answer))
    VEC_PUSH(arena, compiled->new_symbols, answer_text(answer));
  compiled->image = answer_text(answer);
}

static CompileStatus compile(Target *target, ProbeQuestion question, Arena *arena, const char *path,
                             Bytes source, CompiledSource *compiled, Diagnostic *error) {
  *compiled = (CompiledSource){0};
  source = without_byte_order_mark(source);
  ProbeRequest request = {question, path, source.data, source.length};
  Answer answer = {0};
  switch (ask(target, arena, &request, &answer, error)) {
  case PROBE_DONE: read_compiled(&answer, arena, path, source, compiled); return COMPILE_DONE;
  case PROBE_REFUSED: *error = read_message(&answer, arena, path, source); return COMPILE_REFUSED;
  default: return COMPILE_FAILED;
  }
}

CompileStatus target_compile(Target *target, Arena *arena, const char *path, Bytes source,
                             CompiledSource *compiled, Diagnostic *error) {
  return compile(target, PROBE_COMPILE, arena, path, source, compiled, error);
}

CompileStatus target_compile_in_program(Target *target, bool is_first, Arena *arena,
                                        const char *path, Bytes source, CompiledSource *compiled,
                                        Diagnostic *error) {
  ProbeQuestion question = is_first ? PROBE_COMPILE_FIRST : PROBE_COMPILE_NEXT;
  return compile(target, question, arena, path, source, compiled, error);
}

static bool find_rite_version(Target *target, Arena *arena, Diagnostic *error) {
  Answer answer = {0};
  if (ask(target, arena, &(ProbeRequest){PROBE_VERSION}, &answer, error) != PROBE_DONE)
    return false;
  Bytes digits = answer_text(&answer);
  for (size_t i = 0; i < digits.length; i++)
    target->rite_version = target->rite_version * 10 + (uint32_t)(digits.data[i] - '0');
  return true;
}

bool target_can_load(Target *target, Arena *arena, const char *path, const Irep *irep,
                     Diagnostic *error) {
  if (!target->rite_version && !find_rite_version(target, arena, error)) return false;
  uint32_t version = rite_version(irep);
  return version == target->rite_version ||
         diagnostic_fail(
             arena, error, path,
             "this is RITE %04u bytecode, but the target mruby runs RITE %04u; "
             "compile it again with the target's mrbc, or name an mruby %u with --mruby",
             version, target->rite_version, version / 100);
}

const TargetDescription *target_describe(Target *target, Symbols *symbols, Diagnostic *error) {
  Answer answer = {0};
  ProbeStatus status = ask(target, symbols->arena, &(ProbeRequest){PROBE_DESCRIBE}, &answer, error);
  return status == PROBE_DONE ? answer_description(&answer, symbols) : NULL;
}
