/* A timer draws the line, so that it appears in the middle of a long step. */
#include "driver/progress.h"

#include "support/file.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DELAY_SECONDS = 1, LONGEST_STATUS = 64 };

static const char ERASE_LINE[] = "\r\033[K";

static char status[LONGEST_STATUS];
static volatile sig_atomic_t is_started, is_drawn;

static void put(const char *text) {
  file_write_descriptor(STDERR_FILENO, text, strlen(text));
}

static void draw(int signal_number) {
  (void)signal_number;
  is_drawn = true;
  put(ERASE_LINE);
  put("bc2c: ");
  put(status);
}

static bool has_terminal(void) {
  const char *terminal = getenv("TERM");
  return isatty(STDERR_FILENO) && terminal && strcmp(terminal, "dumb") != 0;
}

void progress_show(const char *format, ...) {
  if (!has_terminal()) return;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(status, sizeof status, format, arguments);
  va_end(arguments);
  if (is_drawn) draw(0);
  if (is_started) return;
  is_started = true;
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = draw, .sa_flags = SA_RESTART}, NULL);
  alarm(DELAY_SECONDS);
}

void progress_clear(void) {
  if (is_started) alarm(0);
  if (is_drawn) put(ERASE_LINE);
  is_started = is_drawn = false;
}
