/* Running other programs, without a shell, and collecting what they print. */
#ifndef BC2C_SUPPORT_PROCESS_H
#define BC2C_SUPPORT_PROCESS_H

#include "support/file.h"

/* NUL-terminated, and may contain NUL. */
typedef struct Captured {
  const char *data;
  size_t length;
} Captured;

/* Zeroed, with `arguments` set, it is ready to run. */
typedef struct Process {
  StringList arguments;   /* the first is the program, which is searched for in PATH */
  StringList environment; /* NAME=VALUE, on top of our own */
  Captured input;         /* all of its standard input */

  int start_error; /* the errno if it could not be started; the rest is then empty */
  int status;      /* the exit status, or 128 + `signal` */
  int signal;      /* what killed it, or 0 */
  Captured output, errors;
  double seconds; /* of wall time */
} Process;

void process_add(Arena *arena, Process *process, const char *argument);
void process_add_all(Arena *arena, Process *process, StringList arguments);

/* Returns whether it started and exited with 0. */
bool process_run(Arena *arena, Process *process);

typedef void ProcessProgress(uint32_t finished, uint32_t count);

/* Runs them in order, up to `jobs` at once. Returns NULL, or the first that failed, after which no
 * more are started. `progress` may be NULL. */
const Process *process_run_all(Arena *arena, Process *processes, uint32_t count, uint32_t jobs,
                               ProcessProgress *progress);

/* Ends the running children and their own. Safe in a signal handler. */
void process_stop_all(void);

/* The file that `program` would run, or NULL. */
const char *process_find_program(Arena *arena, const char *program);

/* Appends the words of a setting such as CFLAGS, honouring quotes and backslashes as a shell does,
 * but expanding nothing. `text` may be NULL. */
void process_split_words(Arena *arena, const char *text, StringList *words);

#endif
