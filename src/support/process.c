/* A child's three streams are anonymous files and not pipes, so nothing can fill up and block it.
 * Each child leads a process group, so that stopping `cc` stops the programs that it started. */
#include "support/process.h"

#include <ctype.h>
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { STREAM_COUNT = 3, MOST_CHILDREN = 128, SIGNAL_STATUS_BASE = 128 };

typedef struct Child {
  volatile pid_t id; /* 0 for a free slot */
  Process *process;
  int streams[STREAM_COUNT];
  double started;
} Child;

static Child children[MOST_CHILDREN];

void process_add(Arena *arena, Process *process, const char *argument) {
  VEC_PUSH(arena, process->arguments, argument);
}

void process_add_all(Arena *arena, Process *process, StringList arguments) {
  VEC_EACH (argument, arguments)
    process_add(arena, process, *argument);
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Both lists as one that ends with NULL, as exec wants it. `rest` may be NULL. */
static char **terminated(Arena *arena, StringList first, char **rest) {
  StringList all = {0};
  VEC_EACH (each, first)
    VEC_PUSH(arena, all, *each);
  for (; rest && *rest; rest++)
    VEC_PUSH(arena, all, *rest);
  VEC_PUSH(arena, all, NULL);
  return (char **)all.items;
}

static bool open_streams(Child *child) {
  bool opened = true;
  for (int i = 0; i < STREAM_COUNT; i++) {
    child->streams[i] = memfd_create("bc2c", MFD_CLOEXEC);
    opened &= child->streams[i] >= 0;
  }
  Captured input = child->process->input;
  int descriptor = child->streams[STDIN_FILENO];
  return opened && file_write_descriptor(descriptor, input.data, input.length) &&
         lseek(descriptor, 0, SEEK_SET) == 0;
}

static void release(Child *child) {
  for (int i = 0; i < STREAM_COUNT; i++)
    close(child->streams[i]);
  child->id = 0;
}

/* Returns 0 or an errno. Signals wait until process_stop_all can see the child. */
static int spawn(Arena *arena, Child *child) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < STREAM_COUNT; i++)
    posix_spawn_file_actions_adddup2(&actions, child->streams[i], i);

  sigset_t all, previous;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &previous);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &previous);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

  pid_t id;
  char **arguments = terminated(arena, child->process->arguments, NULL);
  char **environment = terminated(arena, child->process->environment, environ);
  int cause = posix_spawnp(&id, arguments[0], &actions, &attributes, arguments, environment);
  if (cause == 0) child->id = id;

  sigprocmask(SIG_SETMASK, &previous, NULL);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return cause;
}

static Child *child_with_id(pid_t id) {
  for (Child *child = children; child < children + MOST_CHILDREN; child++)
    if (child->id == id) return child;
  return NULL;
}

/* Returns NULL if it could not be started. */
static Child *start(Arena *arena, Process *process) {
  Child *child = child_with_id(0);
  child->process = process;
  child->started = now();
  process->output = process->errors = (Captured){"", 0};
  process->start_error = open_streams(child) ? spawn(arena, child) : errno;
  if (process->start_error == 0) return child;
  release(child);
  return NULL;
}

static Captured capture(Arena *arena, int descriptor) {
  Captured captured = {0};
  if (lseek(descriptor, 0, SEEK_SET) == 0)
    captured.data = file_read_descriptor(arena, descriptor, &captured.length);
  return captured.data ? captured : (Captured){"", 0};
}

/* Waits for the child `wanted`, or for any if that is -1. */
static Process *finish(Arena *arena, pid_t wanted) {
  Child *child = NULL;
  int status = 0;
  while (!child) {
    pid_t id = waitpid(wanted, &status, 0);
    if (id < 0 && errno != EINTR) abort();
    child = child_with_id(id);
  }
  Process *process = child->process;
  process->seconds = now() - child->started;
  process->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  process->status = process->signal ? SIGNAL_STATUS_BASE + process->signal : WEXITSTATUS(status);
  process->output = capture(arena, child->streams[STDOUT_FILENO]);
  process->errors = capture(arena, child->streams[STDERR_FILENO]);
  release(child);
  return process;
}

bool process_run(Arena *arena, Process *process) {
  const Child *child = start(arena, process);
  return child && finish(arena, child->id)->status == 0;
}

const Process *process_run_all(Arena *arena, Process *processes, uint32_t count, uint32_t jobs,
                               ProcessProgress *progress) {
  const Process *failed = NULL;
  uint32_t started = 0, finished = 0;
  if (jobs > MOST_CHILDREN) jobs = MOST_CHILDREN;
  for (;;) {
    while (!failed && started < count && (started == finished || started - finished < jobs)) {
      if (start(arena, &processes[started]))
        started++;
      else
        failed = &processes[started];
    }
    if (started == finished) return failed;
    if (progress) progress(finished, count);
    const Process *process = finish(arena, -1);
    finished++;
    if (!failed && process->status != 0) failed = process;
  }
}

void process_stop_all(void) {
  for (const Child *child = children; child < children + MOST_CHILDREN; child++)
    if (child->id) kill(-child->id, SIGTERM);
  for (const Child *child = children; child < children + MOST_CHILDREN; child++)
    if (child->id) waitpid(child->id, NULL, 0);
}

static bool is_program(const char *path) {
  return access(path, X_OK) == 0 && !file_is_folder(path);
}

const char *process_find_program(Arena *arena, const char *program) {
  if (strchr(program, '/')) return is_program(program) ? program : NULL;
  const char *search = getenv("PATH");
  char *rest = arena_printf(arena, "%s", search ? search : "/bin:/usr/bin");
  for (const char *folder; (folder = strsep(&rest, ":"));) {
    const char *path = path_join(arena, *folder ? folder : ".", program);
    if (is_program(path)) return path;
  }
  return NULL;
}

/* Copies one word to `word` without its quoting. Returns what follows it. */
static const char *take_word(const char *text, char *word) {
  for (char quote = '\0'; *text && (quote || !isspace((unsigned char)*text)); text++) {
    if (*text == '\\' && text[1] && quote != '\'')
      *word++ = *++text;
    else if (*text == quote)
      quote = '\0';
    else if (!quote && (*text == '\'' || *text == '"'))
      quote = *text;
    else
      *word++ = *text;
  }
  return text;
}

void process_split_words(Arena *arena, const char *text, StringList *words) {
  while (text && *text) {
    if (isspace((unsigned char)*text)) {
      text++;
      continue;
    }
    char *word = arena_alloc(arena, strlen(text) + 1);
    text = take_word(text, word);
    VEC_PUSH(arena, *words, word);
  }
}
