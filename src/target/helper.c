#include "target/helper.h"

#include "support/cache.h"
#include "support/embedded.h"
#include "support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static const char CACHE_KIND[] = "probe";

static Digest helper_key(const TargetBuild *build) {
  Digest key = {0};
  for (const EmbeddedFile *file = EMBEDDED_PROBE; file->name; file++)
    digest_add(&key, file->data, file->length);
  digest_add_list(&key, build->c_flags);
  digest_add_list(&key, build->link_flags);
  digest_add_text(&key, build->library);
  digest_add_stamp(&key, build->library);
  return key;
}

static bool add_sources(Arena *arena, Process *compiler) {
  for (const EmbeddedFile *file = EMBEDDED_PROBE; file->name; file++) {
    const char *path = file_scratch_path(arena, file->name);
    if (!path || !file_write(path, file->data, file->length, FILE_PLAIN)) return false;
    if (path_has_suffix(path, ".c")) process_add(arena, compiler, path);
  }
  return true;
}

static bool fail_to_write(Arena *arena, Diagnostic *error) {
  return diagnostic_fail(arena, error, NULL, "cannot write a temporary file: %s", strerror(errno));
}

static bool compile_helper(Arena *arena, const TargetBuild *build, const char *output,
                           Diagnostic *error) {
  Process compiler = {0};
  process_split_words(arena, getenv("CC"), &compiler.arguments);
  if (compiler.arguments.count == 0) process_add(arena, &compiler, "cc");
  process_split_words(arena, "-std=gnu11 -D_GNU_SOURCE -O1 -s -o", &compiler.arguments);
  process_add(arena, &compiler, output);
  process_add_all(arena, &compiler, build->c_flags);
  if (!add_sources(arena, &compiler)) return fail_to_write(arena, error);
  process_add(arena, &compiler, build->library);
  process_add_all(arena, &compiler, build->link_flags);

  if (process_run(arena, &compiler)) return true;
  if (compiler.start_error)
    return diagnostic_fail(arena, error, NULL, "cannot run the C compiler %s: %s",
                           compiler.arguments.items[0], strerror(compiler.start_error));
  return diagnostic_fail(arena, error, build->library, "cannot build against this mruby:\n%s",
                         compiler.errors.data);
}

static const char *build_into(Cache *cache, Digest key, const TargetBuild *build,
                              Diagnostic *error) {
  Arena *arena = cache->arena;
  const char *output = file_scratch_path(arena, CACHE_KIND);
  if (output && !compile_helper(arena, build, output, error)) return NULL;
  size_t length = 0;
  const char *contents = output ? file_read(arena, output, &length) : NULL;
  const char *program = contents ? cache_write(cache, key, CACHE_KIND, contents, length) : NULL;
  if (!program) fail_to_write(arena, error);
  return program;
}

const char *helper_build(Arena *arena, const TargetBuild *build, const char *cache_directory,
                         Diagnostic *error) {
  Cache *cache = cache_open(arena, cache_directory);
  Digest key = helper_key(build);
  const char *program = cache_find(cache, key, CACHE_KIND);
  if (!program) program = build_into(cache, key, build, error);
  cache_close(cache);
  return program;
}

/* Whatever its gems read or print while they boot must not mix with the user's own streams.
 * Returns 0 or an errno. */
static int spawn(Helper *helper, int socket) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, socket, PROBE_SOCKET);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  char *arguments[] = {(char *)helper->program, NULL};
  int failure = posix_spawn(&helper->process, helper->program, &actions, NULL, arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  return failure;
}

/* Returns 0 or an errno. */
static int start(Helper *helper) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return errno;
  int failure = spawn(helper, ends[1]);
  close(ends[1]);
  helper->socket = ends[0];
  if (failure) {
    close(helper->socket);
    helper->process = 0;
  }
  return failure;
}

int helper_stop(Helper *helper) {
  int status = 0;
  if (!helper->process) return status;
  shutdown(helper->socket, SHUT_RDWR);
  close(helper->socket);
  while (waitpid(helper->process, &status, 0) < 0 && errno == EINTR)
    continue;
  helper->process = 0;
  return status;
}

/* A socket, unlike a pipe, can be written to after the helper's death without a SIGPIPE. */
static bool send_all(int socket, const void *bytes, size_t length) {
  for (size_t done = 0; done < length;) {
    ssize_t sent =
        TEMP_FAILURE_RETRY(send(socket, (const char *)bytes + done, length - done, MSG_NOSIGNAL));
    if (sent <= 0) return false;
    done += (size_t)sent;
  }
  return true;
}

static bool receive_all(int socket, void *bytes, size_t length) {
  for (size_t done = 0; done < length;) {
    ssize_t received = TEMP_FAILURE_RETRY(recv(socket, (char *)bytes + done, length - done, 0));
    if (received <= 0) return false;
    done += (size_t)received;
  }
  return true;
}

static bool send_number(int socket, uint64_t number) {
  return send_all(socket, &number, sizeof number);
}

static bool send_text(int socket, const char *text, size_t length) {
  return send_number(socket, length) && send_all(socket, text, length);
}

static bool exchange(int socket, Arena *arena, const ProbeRequest *request, Answer *answer) {
  uint64_t length = 0;
  if (!send_number(socket, request->question) ||
      !send_text(socket, request->path, request->path ? strlen(request->path) : 0) ||
      !send_text(socket, request->source, request->source_length) ||
      !receive_all(socket, &length, sizeof length) || length > FILE_SIZE_LIMIT)
    return false;
  char *bytes = arena_alloc(arena, length);
  *answer = (Answer){bytes, bytes + length};
  return receive_all(socket, bytes, length);
}

bool helper_ask(Helper *helper, Arena *arena, const ProbeRequest *request, Answer *answer,
                Diagnostic *error) {
  int failure = helper->process ? 0 : start(helper);
  if (failure)
    return diagnostic_fail(arena, error, NULL, "cannot run the target mruby on this machine: %s",
                           strerror(failure));
  if (exchange(helper->socket, arena, request, answer)) return true;
  int status = helper_stop(helper);
  return diagnostic_fail(arena, error, request->path, "the target mruby stopped: %s",
                         WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it gave no answer");
}
